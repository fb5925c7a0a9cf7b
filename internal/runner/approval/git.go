package approval

import (
	"slices"

	"airsl/internal/hosts"
)

// ServesGit reports whether any of git's hooks is installed.
func (a *Approvals) ServesGit() bool {
	return slices.ContainsFunc(a.subscriptions, func(sub Subscription) bool { return sub.Event.Host == hosts.Git })
}
