package git

import (
	"context"
	"slices"
	"strings"
)

// BaseOf returns the commit that a push builds on: what the remote's ref has now, or else the parent
// of the first commit that the remote lacks. It is "" if there is no such commit, or it has no parent.
func (c *Checkout) BaseOf(ctx context.Context, remote string, push Push) (string, error) {
	if !isNone(push.RemoteObject) {
		_, isKnown, err := c.query(ctx, "rev-parse", "--quiet", "--verify", push.RemoteObject+"^{object}")
		if isKnown || err != nil {
			return push.RemoteObject, err
		}
	}
	listing, err := c.git.output(ctx, "", "rev-list", "--parents", "--topo-order", "--reverse", push.LocalObject, "--not", "--remotes="+remote, "--")
	oldest, _, _ := strings.Cut(listing, "\n")
	if commits := strings.Fields(oldest); len(commits) > 1 {
		return commits[1], err
	}
	return "", err
}

// StagedAndMergedChanges is StagedChanges, with the files that a merge takes unchanged from the other side.
func (c *Checkout) StagedAndMergedChanges(ctx context.Context) ([]Change, error) {
	changes, err := c.StagedChanges(ctx)
	if err != nil {
		return nil, err
	}
	isListed := make(map[string]bool, len(changes))
	for _, change := range changes {
		isListed[change.Path] = true
	}
	all, err := c.diff(ctx, "--cached", "--no-renames")
	for _, change := range all {
		if !isListed[change.Path] && change.Status != Deleted {
			change.IsMergedIn = true
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, byPath)
	return changes, err
}
