package approval

import (
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/code"
)

// A Checkout is one copy of a project's files, and the place where its approvals are kept.
type Checkout struct {
	// Root is the top of the work tree, a bare repository, or else the config's folder.
	Root string
	// Store is a folder that no hook and no checkout can write. Worktrees share it.
	Store string
	// Repo is zero if the project has no repository.
	Repo git.Repo
}

// InRepository returns the checkout of a repository.
func InRepository(repo git.Repo) Checkout {
	c := Checkout{Root: repo.WorkTree, Store: filepath.Join(repo.CommonDir, "airsl"), Repo: repo}
	if c.Root == "" {
		c.Root = repo.GitDir
		if filepath.Base(c.Root) == ".git" { // git starts the hooks of a push there.
			c.Root = filepath.Dir(c.Root)
		}
	}
	return c
}

// InFolder returns the checkout of a project that has no repository.
func InFolder(dir string) Checkout {
	return Checkout{Root: dir, Store: filepath.Join(paths.StateDir(), "projects", code.Sum(dir))}
}

// around lists the installed checkouts that hold the real path dir, innermost first. It passes
// over a bare repository, since a clone can hold one, with a record of its author's making.
func around(dir string) (found []Checkout) {
	for ; ; dir = filepath.Dir(dir) {
		if repo := git.At(dir); repo.WorkTree != "" && InRepository(repo).isInstalled() {
			found = append(found, InRepository(repo))
		} else if c := InFolder(dir); c.isInstalled() {
			found = append(found, c)
		}
		if dir == "/" {
			return found
		}
	}
}

func (c Checkout) isInstalled() bool { return paths.Exists(c.RecordFile()) }

// worktree names a linked worktree, and is empty for the main one.
func (c Checkout) worktree() string {
	if c.Repo.GitDir == c.Repo.CommonDir {
		return ""
	}
	return filepath.Base(c.Repo.GitDir)
}

// Relative returns a clean absolute path as seen from the root, if it lies below it. Records
// hold paths in this form, so that they suit each worktree, and a project that has moved.
func (c Checkout) Relative(path string) string { return paths.Relative(c.Root, path) }

// Absolute undoes Relative.
func (c Checkout) Absolute(path string) string { return filepath.Clean(paths.Join(c.Root, path)) }

// holds reports whether a real path is one of the checkout's own files, which git's are not.
func (c Checkout) holds(path string) bool {
	return paths.Within(path, c.Root) && !slices.Contains(strings.Split(c.Relative(path), "/"), ".git")
}
