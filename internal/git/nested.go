package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
)

// container returns the work tree among whose files r lies, or "". A commit or a package can
// bring such a repository, with any configuration and any pointer to another.
//
// A submodule and a linked worktree have none, since git made them and keeps them elsewhere.
func (r Repo) container() string {
	top := cmp.Or(r.WorkTree, r.GitDir)
	outer := workTreeAround(top)
	switch {
	case outer.WorkTree == "" || !isContentOf(outer.WorkTree, top):
		return ""
	case paths.Within(r.GitDir, outer.CommonDir):
		return outer.container()
	case paths.Within(r.GitDir, outer.WorkTree):
		return outer.WorkTree
	}
	isNamedByUser := At(top).GitDir != r.GitDir // through GIT_DIR
	if isNamedByUser || r.pointsBack() {
		return ""
	}
	return outer.WorkTree
}

// workTreeAround returns the nearest repository with a work tree above the real path dir.
func workTreeAround(dir string) Repo {
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		if !paths.Exists(paths.Join(parent, ".git")) {
			continue
		}
		if repo := At(parent); repo.WorkTree != "" {
			return repo
		}
	}
	return Repo{}
}

// CheckoutsAround returns the real tops of all work trees of the repositories around the real path dir.
// A pull can fill any of them. It leaves out one that holds the home folder, since the user's own programs are there too.
func CheckoutsAround(dir string) (tops []string) {
	for repo := workTreeAround(filepath.Join(dir, ".git")); repo.WorkTree != ""; repo = workTreeAround(repo.WorkTree) {
		for _, top := range repo.WorkTrees() {
			if top = realPath(top); top != "" && top != "/" && !holdsHome(top) {
				tops = append(tops, top)
			}
		}
	}
	return tops
}

// pointsBack reports whether the git dir of a linked worktree knows that worktree as its own.
func (r Repo) pointsBack() bool {
	pointer := firstLine(r.GitDir + "/gitdir")
	return pointer != "" && realPath(filepath.Dir(paths.Join(r.GitDir, pointer))) == r.WorkTree
}

// isContentOf reports whether a path lies in a work tree. The home folder is the user's own
// even where a work tree lies around it, as with a repository of dotfiles.
func isContentOf(workTree, path string) bool {
	if workTree == "" || !paths.Within(path, workTree) {
		return false
	}
	return !holdsHome(workTree) || !paths.Within(path, realPath(os.Getenv("HOME")))
}

// isCheckedOut reports whether a path whose folder is real is one that a pull can change.
func (r Repo) isCheckedOut(path string) bool {
	isGitsOwn := paths.Within(path, r.GitDir) || paths.Within(path, r.CommonDir)
	if isGitsOwn {
		return false
	}
	main, hasMain := strings.CutSuffix(r.CommonDir, "/.git")
	return isContentOf(r.WorkTree, path) || hasMain && isContentOf(main, path)
}

// leadsThroughCheckout reports whether a checked-out link lies on the way to a place, which may then be anywhere.
func (r Repo) leadsThroughCheckout(place string) (leads bool) {
	place, _ = paths.Absolute(place)
	_, _ = paths.Trace("/", place, func(link string) { leads = leads || r.isCheckedOut(link) }) // a broken way opens nothing
	return leads
}
