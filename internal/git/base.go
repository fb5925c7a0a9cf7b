package git

import (
	"context"
	"slices"
	"strings"
)

// BaseOf returns the commit that a push builds on: what the remote's ref has now, or else the parent of the first
// commit that the remote lacks, if that has one. A deletion moves nothing, nor does a new name for a commit that the remote has.
func (c *Checkout) BaseOf(ctx context.Context, remote string, push Push) (base string, moves bool, err error) {
	if isNone(push.LocalObject) {
		return "", false, nil
	}
	if !isNone(push.RemoteObject) {
		_, isKnown, err := c.query(ctx, "rev-parse", "--quiet", "--verify", push.RemoteObject+"^{object}")
		if isKnown || err != nil {
			return push.RemoteObject, true, err
		}
	}
	listing, err := c.git.output(ctx, "", "rev-list", "--parents", "--topo-order", "--reverse", push.LocalObject, "--not", "--remotes="+remote, "--")
	oldest, _, _ := strings.Cut(listing, "\n")
	commits := strings.Fields(oldest)
	if len(commits) > 1 {
		base = commits[1]
	}
	return base, len(commits) > 0, err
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
