package git

import (
	"context"
	"os"
	"slices"
	"strings"
)

// Tracked returns every path in the index, from the top of the work tree.
func (c *Client) Tracked(ctx context.Context) ([]string, error) {
	var out strings.Builder
	_, err := c.run(ctx, &out, "ls-files", "-z", "--full-name", ":/")
	return slices.Compact(splitNUL(out.String())), err // a conflict lists its path once for each side
}

// Unignored returns the files that git tracks, and those that "git add ." would add, sorted.
func (c *Client) Unignored(ctx context.Context) ([]string, error) {
	var out strings.Builder
	_, err := c.run(ctx, &out, "ls-files", "-z", "--full-name", "--cached", "--others", "--exclude-standard", ":/")
	return slices.Compact(slices.Sorted(slices.Values(splitNUL(out.String())))), err
}

// Merging reports whether a merge is under way, or a rebase, cherry-pick or revert, which also merge.
func (c *Client) Merging(ctx context.Context) (bool, error) {
	operation, err := c.Operation(ctx)
	return operation != "", err
}

// mergeHeadsInEnvironment returns the commits that "git merge" is merging. It
// writes MERGE_HEAD only after the pre-merge-commit hook, but names them in variables.
func mergeHeadsInEnvironment() (heads []string) {
	for _, entry := range os.Environ() {
		if rest, ok := strings.CutPrefix(entry, "GITHEAD_"); ok {
			head, _, _ := strings.Cut(rest, "=")
			heads = append(heads, head)
		}
	}
	return heads
}
