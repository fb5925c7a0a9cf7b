package git

import (
	"context"
	"slices"
	"strings"
)

// ChangesBetween lists the files changed in the commits that to has and from lacks, as they are in to.
func (c *Checkout) ChangesBetween(ctx context.Context, from, to string) ([]Change, error) {
	commits, err := c.Between(ctx, from, to)
	if err != nil {
		return nil, err
	}
	return commits.Changes(ctx, commits.Tips[0])
}

// PushedChanges lists the files changed in the commits that the remote lacks, as they are at each tip.
func (c *Checkout) PushedChanges(ctx context.Context, remote string, pushes []Push) ([]Change, error) {
	commits, err := c.Pushed(ctx, remote, pushes)
	if err != nil {
		return nil, err
	}
	var all []Change
	for _, tip := range commits.Tips {
		changes, err := commits.Changes(ctx, tip)
		if err != nil {
			return nil, err
		}
		all = append(all, changes...)
	}
	slices.SortStableFunc(all, func(a, b Change) int { return strings.Compare(a.Path+"\x00"+a.Object, b.Path+"\x00"+b.Object) })
	return slices.CompactFunc(all, func(a, b Change) bool { return a.Path == b.Path && a.Object == b.Object }), nil
}
