package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// This file has git convert between a blob and the file that a checkout makes of it. The two
// differ under core.autocrlf, and with the attributes text, eol, ident, filter and working-tree-encoding.

// scratchSettings keep git from taking a scratch folder for the user's work tree.
var scratchSettings = [...]string{
	"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false",
	"-c", "core.sparseCheckout=false", "-c", "core.ignoreStat=false", "-c", "core.safecrlf=false",
}

// filtersIn returns the variables with which git starts the user's filters in their work tree. A filter
// is not confined, and finds its script or modules from where it starts. Hooks choose what a scratch folder holds.
func (s Settings) filtersIn(workTree string) []string {
	const goThere = `cd "$AIRSL_WORK_TREE" || exit; export GIT_WORK_TREE="$PWD"; unset GIT_INDEX_FILE; `
	var moved Settings
	for _, driver := range s.filters() {
		for _, name := range [...]string{"clean", "smudge", "process"} {
			if key := "filter." + driver + "." + name; s.last(key) != "" {
				moved = append(moved, Setting{key, goThere + s.last(key)})
			}
		}
	}
	return append(moved.variables(), "AIRSL_WORK_TREE="+workTree)
}

// inScratch runs git on the files of changes in dir, with a copy of the index that
// holds their objects. The copy gives git the attributes and line ends that it goes by.
func (c *Checkout) inScratch(ctx context.Context, dir string, changes []Change, args ...string) (direct, error) {
	index := dir + ".index"
	git := direct{dir, []string{"GIT_DIR=" + c.Repo.GitDir, "GIT_WORK_TREE=" + dir, "GIT_INDEX_FILE=" + index}}
	settings, err := c.Settings()
	if err != nil {
		return git, err
	}
	git.env = append(git.env, settings.filtersIn(c.git.dir)...)
	if err := CopyIndex(c.IndexFile(), index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return git, err
	}
	withObjects := slices.DeleteFunc(slices.Clone(changes), func(change Change) bool { return change.Object == "" })
	if err := setEntries(ctx, git, withObjects, scratchSettings[:]...); err != nil {
		return git, err
	}
	_, err = git.output(ctx, joinPaths(changes), slices.Concat(scratchSettings[:], args, []string{"-z", "--stdin"})...)
	return git, err
}

// WriteFiles puts each change's Object at its path in dir, converted as a checkout would.
// It uses the name dir+".index" too.
func (c *Checkout) WriteFiles(ctx context.Context, dir string, changes []Change) error {
	_, err := c.inScratch(ctx, dir, changes, "checkout-index", "--force")
	return err
}

// StoreFiles stores the file at each change's path in dir, converted as "git add" would in place
// of its Object, if it has one. It returns the new objects by path, and uses the name dir+".index" too.
func (c *Checkout) StoreFiles(ctx context.Context, dir string, changes []Change) (map[string]string, error) {
	git, err := c.inScratch(ctx, dir, changes, "update-index", "--add", "--replace")
	if err != nil {
		return nil, err
	}
	listing, err := git.output(ctx, "", append(scratchSettings[:], "ls-files", "--stage", "-z")...)
	objects := map[string]string{}
	for _, entry := range parseEntries(listing) {
		objects[entry.Path] = entry.Object
	}
	return objects, err
}

// HashWorkingFile returns the object that "git add" would make of a working file.
func (c *Checkout) HashWorkingFile(ctx context.Context, path string) (string, error) {
	object, err := c.git.output(ctx, "", "hash-object", "--", path)
	return strings.TrimSpace(object), err
}
