package approval

import (
	"path/filepath"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
)

// A Project is one checkout of a project, and the place where its approvals are kept.
type Project struct {
	// Root is the top of the work tree, a bare repository, or else the config's folder.
	Root string
	// RecordDir is a folder that no hook and no checkout can write. Worktrees share it.
	RecordDir string
	// Repo is zero if the project has no repository.
	Repo git.Repo
}

// InRepository returns the Project of a repository.
func InRepository(repo git.Repo) Project {
	p := Project{Root: repo.WorkTree, RecordDir: filepath.Join(repo.CommonDir, "airsl"), Repo: repo}
	if p.Root == "" {
		p.Root = repo.GitDir
		if filepath.Base(p.Root) == ".git" { // git starts the hooks of a push there.
			p.Root = filepath.Dir(p.Root)
		}
	}
	return p
}

// InFolder returns a Project that has no repository.
func InFolder(dir string) Project {
	return Project{Root: dir, RecordDir: filepath.Join(paths.StateDir(), "projects", code.Sum(dir))}
}

// around lists the installed checkouts that hold the real path dir, innermost first. It passes
// over a bare repository, since a clone can hold one, with a record of its author's making.
func around(dir string) (found []Project) {
	for ; ; dir = filepath.Dir(dir) {
		if repo := git.At(dir); repo.WorkTree != "" && InRepository(repo).isInstalled() {
			found = append(found, InRepository(repo))
		} else if p := InFolder(dir); p.isInstalled() {
			found = append(found, p)
		}
		if dir == "/" {
			return found
		}
	}
}

func (p Project) hasConfig() bool {
	return paths.Exists(p.Absolute(config.DefaultName)) || config.Implied(p.Root) != ""
}

func (p Project) isInstalled() bool { return paths.Exists(p.RecordFile()) }

// worktree names a linked worktree, and is empty for the main one.
func (p Project) worktree() string {
	if p.Repo.GitDir == p.Repo.CommonDir {
		return ""
	}
	return filepath.Base(p.Repo.GitDir)
}

// Relative returns a clean absolute path as seen from the root, if it lies below it. Records
// hold paths in this form, so that they suit each worktree, and a project that has moved.
func (p Project) Relative(path string) string { return paths.Relative(p.Root, path) }

// Absolute undoes Relative.
func (p Project) Absolute(path string) string { return filepath.Clean(paths.Join(p.Root, path)) }

// holds reports whether a real path is one of the checkout's own files, which git's are not.
func (p Project) holds(path string) bool {
	return paths.Within(path, p.Root) && !git.EntersDotGit(p.Relative(path))
}
