package runner

import (
	"path/filepath"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/resolve"
)

// A workspace is the project of one event, opened.
type workspace struct {
	resolve.Project
	resolve.Occasion
	checkout *git.Checkout // nil outside a repository
	// servesPreCommit says that some hook of the event follows pre-commit.
	servesPreCommit bool
}

// openWorkspace returns the workspace that a resolver is for. The caller must close it.
func openWorkspace(r *resolve.Resolver) workspace {
	w := workspace{Project: r.Project, Occasion: r.Occasion}
	if w.Repo.GitDir != "" {
		w.checkout = git.OpenCheckout(w.Repo)
	}
	return w
}

func (w workspace) close() {
	if w.checkout != nil {
		w.checkout.Close()
	}
}

// nameOf returns a path that the caller gave as seen from the root, and false if it lies elsewhere or in a git folder.
func (w workspace) nameOf(given string) (string, bool) {
	dir, base := filepath.Split(paths.Join(w.Started, given))
	dir, err := paths.Real(dir)
	if err != nil {
		return "", false
	}
	name := paths.Relative(w.Root, filepath.Join(dir, base))
	return name, filepath.IsLocal(name) && !git.EntersDotGit(name)
}
