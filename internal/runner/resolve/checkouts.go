package resolve

import (
	"slices"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/code"
	"airsl/internal/runner/credentials"
)

// This file is about the programs that lie in a checkout. A pull can add one to a folder on
// PATH, name any file in a "#!" line, and give any folder a bin and a lib.

// otherCheckouts returns the checkouts around a project and their worktrees, but for those within it.
func otherCheckouts(root string) []string {
	return slices.DeleteFunc(git.CheckoutsAround(root), func(top string) bool { return paths.Within(top, root) })
}

// checkoutOf returns the top of the checkout that holds a real place, or "".
func (r *Resolver) checkoutOf(place string) string {
	for _, top := range slices.Concat([]string{r.Root}, r.others) {
		if paths.Within(place, top) {
			return top
		}
	}
	return ""
}

// holdsPulled reports whether git tracks anything in a real folder of the checkout at top. If git fails, it may.
func (r *Resolver) holdsPulled(top, folder string) bool {
	if _, isKnown := r.pulled[folder]; !isKnown {
		listPulled := git.PulledInOther
		if top == r.Root {
			listPulled = git.PulledBelow
		}
		tracked, err := listPulled(top, []string{folder})
		r.pulled[folder] = err != nil || len(tracked) > 0
	}
	return r.pulled[folder]
}

// posesAsInstallation reports whether a real place holds more than a tool that the user put there.
func (r *Resolver) posesAsInstallation(h *Hook, place string) bool {
	switch top := r.checkoutOf(place); {
	case top == "":
		return false
	case top == r.Root && h.IsProgram(): // It reads the project anyway, or else the snapshot decides.
		return false
	case paths.IsFolder(place):
		return r.holdsPulled(top, place)
	default:
		return credentials.AreAt(paths.Relative(top, place))
	}
}

// searchPathOf returns the folders in which h looks for programs. Nothing tells which of them
// a script will start, so a pinned one gets no folder whose programs a pull can change.
func (r *Resolver) searchPathOf(h *Hook) []string {
	if h.IsProgram() || !h.IsPinned() || !h.startsPrograms() {
		return r.Path
	}
	return slices.DeleteFunc(slices.Clone(r.Path), func(dir string) bool {
		dir, _ = r.real(dir)
		top := r.checkoutOf(dir)
		if top == "" || paths.Within(r.realHome(), top) {
			return false
		}
		if packages := code.InstalledIn(dir + "/"); paths.Within(packages, top) {
			dir = packages
		}
		return r.holdsPulled(top, dir)
	})
}
