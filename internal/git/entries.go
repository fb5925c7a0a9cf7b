package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
	"airsl/internal/term"
)

// An Entry is one path of an index or of a commit.
type Entry struct {
	Path   string
	Kind   Kind
	Object string
	// Skipped is git's skip-worktree bit: git neither writes the file nor looks at it.
	Skipped bool
}

// emptyTree returns the name of the tree with no entries, which every repository knows.
func (s Settings) emptyTree() string {
	const sha256Digits = 64
	if s.last("extensions.objectformat") == "sha256" {
		return objectName(strings.Repeat("0", sha256Digits), "tree", "")
	}
	return objectName("", "tree", "")
}

// Entries lists all that a commit holds, or with no commit, all that the next one will hold.
// That leaves out what "git add -N" only announced. A path in conflict has no Kind.
func (c *Checkout) Entries(ctx context.Context, settings Settings, commit string) ([]Entry, error) {
	options := []string{"-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none", settings.emptyTree()}
	args := slices.Concat([]string{"diff-index", "--cached", "--ita-invisible-in-index"}, options)
	if commit != "" {
		args = slices.Concat([]string{"diff-tree"}, options, []string{commit})
	}
	raw, err := c.readOnly().listing(c.IndexFile()).output(ctx, "", append(args, "--")...)
	if err != nil {
		return nil, err
	}
	fields := splitNUL(raw)
	entries := make([]Entry, 0, len(fields)/2)
	for ; len(fields) >= 2; fields = fields[2:] {
		var header [4]string // ":oldmode mode oldobject object"
		rest := fields[0]
		for i := range header {
			header[i], rest, _ = strings.Cut(rest, " ")
		}
		entry := Entry{Path: fields[1], Kind: kindOf(header[1]), Object: header[3]}
		if !IsSafePath(entry.Path) {
			return nil, fmt.Errorf("git would refuse to check out %s", term.Quote(entry.Path))
		}
		entries = append(entries, entry)
	}
	if settings.isSparse() {
		err = c.markSkipped(ctx, entries)
	}
	return entries, err
}

// markSkipped marks the entries that a sparse checkout leaves out.
func (c *Checkout) markSkipped(ctx context.Context, entries []Entry) error {
	listing, err := c.git.output(ctx, "", "ls-files", "-t", "-z")
	skipped := map[string]bool{}
	for _, record := range splitNUL(listing) {
		if path, ok := strings.CutPrefix(record, "S "); ok {
			skipped[path] = true
		}
	}
	for i := range entries {
		entries[i].Skipped = skipped[entries[i].Path]
	}
	return err
}

// SubmoduleFiles returns the paths that a submodule and those within it track, from the top of
// the work tree. One that is not checked out has none.
func (c *Checkout) SubmoduleFiles(ctx context.Context, submodule Entry) ([]string, error) {
	inside, isCheckedOut := c.inSubmodule(ctx, submodule)
	if !isCheckedOut {
		return nil, nil
	}
	listing, err := inside.output(ctx, "", "ls-files", "-z", "--recurse-submodules")
	files := splitNUL(listing)
	for i, file := range files {
		files[i] = submodule.Path + "/" + file
	}
	return files, err
}

// IsSetUp reports whether git made what lies at a submodule's path, or the user has added it as that submodule.
// Any other clone there may be a private fork, of which only the entry's commit belongs to the project.
func (c *Checkout) IsSetUp(submodule Entry) bool {
	if c.keepsGitDirOf(At(filepath.Join(c.git.dir, submodule.Path))) {
		return true
	}
	settings, _ := c.Settings() // without them, nothing shows that it was added
	isRegistered := settings.last("submodule."+submodule.Path+".url") != ""
	isClonedElsewhere := paths.Exists(filepath.Join(c.Repo.GitDir, "modules", submodule.Path)) // a pull can give a name another path
	return isRegistered && !isClonedElsewhere
}

// keepsGitDirOf reports whether git made a repository as a submodule of this one.
func (c *Checkout) keepsGitDirOf(repo Repo) bool {
	isLinkedWorktree := repo.GitDir != repo.CommonDir
	return repo.GitDir != "" && !isLinkedWorktree && paths.Within(realPath(repo.GitDir), c.Repo.CommonDir)
}

// inSubmodule runs git in a submodule. A pull can put the entry of one where the user keeps an
// unrelated clone or a worktree. So one that git did not make as a submodule counts only if it has the entry's commit.
func (c *Checkout) inSubmodule(ctx context.Context, submodule Entry) (inside aside, isCheckedOut bool) {
	dir := filepath.Join(c.git.dir, submodule.Path)
	inside = aside{dir: dir, env: WithoutRepoVariables(os.Environ())}
	repo := At(dir)
	isOwnWorktree := repo.CommonDir == c.Repo.CommonDir
	if realPath(dir) != dir || repo.WorkTree == "" || isOwnWorktree {
		return inside, false
	}
	if c.keepsGitDirOf(repo) {
		return inside, true
	}
	_, err := inside.output(ctx, "", "cat-file", "-e", submodule.Object+"^{commit}")
	return inside, err == nil
}
