package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// This file finds content that a Copy does not check out: filtered files, and those of
// submodules. The work tree has most of it. An export writes the rest to a scratch folder.

// Holders give, by path from the top of a work tree, the real file that holds that path's content.
type Holders map[string]string

// EditedSince returns the paths whose working files may differ from a commit, or with no commit,
// from the index. It goes by the times of the files, so it may name too many.
func (c *Checkout) EditedSince(ctx context.Context, commit string) (map[string]bool, error) {
	return c.readOnly().editedSince(ctx, commit)
}

func (a aside) editedSince(ctx context.Context, commit string) (map[string]bool, error) {
	options := []string{"--name-only", "-z", "--no-renames", "--ignore-submodules"}
	args := slices.Concat([]string{"diff-files"}, options)
	if commit != "" {
		args = slices.Concat([]string{"diff-index"}, options, []string{commit, "--"})
	}
	listing, err := a.output(ctx, "", args...)
	if err != nil {
		return nil, err
	}
	overlooked, err := a.overlooked(ctx)
	edited := map[string]bool{}
	for _, path := range slices.Concat(splitNUL(listing), overlooked) {
		edited[path] = true
	}
	return edited, err
}

// overlooked returns the working files that git has been told not to look at. People keep their own settings in those.
func (a aside) overlooked(ctx context.Context) (names []string, err error) {
	listing, err := a.output(ctx, "", "ls-files", "-v", "-z")
	for _, record := range splitNUL(listing) {
		tag, name, _ := strings.Cut(record, " ")
		isAssumedUnchanged := tag != strings.ToUpper(tag)
		isSkipped := tag == "S"
		if (isAssumedUnchanged || isSkipped) && paths.Exists(filepath.Join(a.dir, name)) {
			names = append(names, name)
		}
	}
	return names, err
}

// Export writes entries of an index file below dir, through the user's filters.
func (c *Checkout) Export(ctx context.Context, index, dir string, paths []string) (Holders, error) {
	return c.readOnly().export(ctx, c.Repo, index, dir, paths)
}

func (a aside) export(ctx context.Context, repo Repo, index, dir string, paths []string) (Holders, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// git-lfs would download what it lacks, which no hook may need.
	a.env = append(slices.Clip(a.env), "GIT_INDEX_FILE="+index, "GIT_LFS_SKIP_SMUDGE=1")
	_, err := a.output(ctx, strings.Join(paths, "\x00")+"\x00", "checkout-index", "--force", "--prefix="+dir+"/", "-z", "--stdin")
	holders := Holders{}
	for _, path := range paths {
		holders[path] = repo.followLFSPointer(dir + "/" + path)
	}
	return holders, err
}

// SubmoduleAt returns the files of a submodule as one of its commits has them, and those of the
// submodules within it. What differs from its work tree is exported to the same path below dir.
// One that is not checked out has no files, and one that lacks the commit has its working files.
func (c *Checkout) SubmoduleAt(ctx context.Context, submodule Entry, dir string) (Holders, error) {
	inside, isCheckedOut := c.inSubmodule(ctx, submodule)
	if !isCheckedOut {
		return nil, nil
	}
	holders := Holders{}
	listing, err := inside.output(ctx, "", "ls-tree", "-r", "-z", submodule.Object)
	if err != nil {
		files, err := c.SubmoduleFiles(ctx, submodule)
		for _, path := range files {
			holders[path] = filepath.Join(c.git.dir, path)
		}
		return holders, err
	}
	edited, err := inside.editedSince(ctx, submodule.Object)
	if err != nil {
		return nil, err
	}

	var differing []string
	for _, record := range splitNUL(listing) {
		header, name, _ := strings.Cut(record, "\t")
		words := strings.Fields(header) // mode, type, object
		entry := Entry{Path: submodule.Path + "/" + name, Kind: kindOf(words[0]), Object: words[2]}
		switch {
		case !IsSafePath(name):
		case entry.Kind == Submodule:
			nested, err := c.SubmoduleAt(ctx, entry, dir)
			if err != nil {
				return nil, err
			}
			maps.Copy(holders, nested)
		case edited[name]:
			differing = append(differing, name)
		default:
			holders[entry.Path] = filepath.Join(c.git.dir, entry.Path)
		}
	}
	exported, err := inside.exportFrom(ctx, submodule.Object, dir+"/"+submodule.Path, differing)
	for name, file := range exported {
		holders[submodule.Path+"/"+name] = file
	}
	return holders, err
}

// exportFrom is export for the files of a commit.
func (a aside) exportFrom(ctx context.Context, commit, dir string, paths []string) (Holders, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	index := dir + "/.git" // a name that no exported file has
	a.env = append(slices.Clip(a.env), "GIT_INDEX_FILE="+index)
	if _, err := a.output(ctx, "", "-c", "core.splitIndex=false", "-c", "core.hooksPath="+os.DevNull, "read-tree", commit); err != nil {
		return nil, err
	}
	return a.export(ctx, At(a.dir), index, dir, paths)
}
