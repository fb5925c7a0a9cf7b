package approval

import (
	"slices"

	"airsl/internal/hosts"
)

// ServesGit reports whether any of git's hooks is installed.
func (a *Approvals) ServesGit() bool {
	return slices.ContainsFunc(a.wires, func(w Wire) bool { return w.Event.Host == hosts.Git })
}
