package resolve

import (
	"slices"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/credentials"
)

// This file is about the installations that lie in a checkout. A pull can name any file
// there in a "#!" line, and give any folder a bin and a lib.

// otherCheckouts returns the checkouts around a project and their worktrees, but for those within it.
func otherCheckouts(root string) []string {
	return slices.DeleteFunc(git.CheckoutsAround(root), func(top string) bool { return paths.Within(top, root) })
}

// posesAsInstallation reports whether a real place holds more than a tool that the user put there.
func (r *Resolver) posesAsInstallation(h *Hook, place string) bool {
	top, listPulled := r.Root, git.PulledBelow
	if !paths.Within(place, r.Root) {
		at := slices.IndexFunc(r.others, func(other string) bool { return paths.Within(place, other) })
		if at < 0 {
			return false
		}
		top, listPulled = r.others[at], git.PulledInOther
	} else if h.IsProgram() { // It reads the project anyway, or else the snapshot decides.
		return false
	}
	if !paths.IsFolder(place) {
		return credentials.AreAt(paths.Relative(top, place))
	}
	if _, isKnown := r.pulled[place]; !isKnown {
		tracked, err := listPulled(top, []string{place})
		r.pulled[place] = err != nil || len(tracked) > 0
	}
	return r.pulled[place]
}
