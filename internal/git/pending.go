package git

import (
	"context"
	"strings"

	"airsl/internal/paths"
)

// An Operation is a command of git's that has stopped part of the way, and goes on with the next commit.
type Operation string

// The operations. The zero value is none.
const (
	Merge      Operation = "merge"
	Rebase     Operation = "rebase"
	CherryPick Operation = "cherry-pick"
	Revert     Operation = "revert"
)

// Operation returns the one that is under way.
func (c *Client) Operation(ctx context.Context) (Operation, error) {
	operation, _, err := c.operation(ctx)
	return operation, err
}

func (c *Client) operation(ctx context.Context) (_ Operation, hasMessage bool, _ error) {
	gitDir, _, err := c.query(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return "", false, err
	}
	has := func(name string) bool { return paths.Exists(gitDir + "/" + name) }
	var operation Operation
	switch {
	case has("rebase-merge"), has("rebase-apply"):
		operation = Rebase
	case has("MERGE_HEAD"), len(mergeHeadsInEnvironment()) > 0:
		operation = Merge
	case has("CHERRY_PICK_HEAD"):
		operation = CherryPick
	case has("REVERT_HEAD"):
		operation = Revert
	}
	return operation, has("MERGE_MSG"), nil
}

// Pending describes the next commit, whatever the event and its files are.
type Pending struct {
	// Added are the paths that it adds, from the top of the work tree. A renamed file is not one.
	Added     []string
	Operation Operation
	// HasMessage says that the operation has left a message for it, as it does on a conflict.
	HasMessage bool
}

// Pending looks at the index, and at the operation under way.
func (c *Client) Pending(ctx context.Context) (p Pending, err error) {
	var out strings.Builder
	if _, err := c.run(ctx, &out, "diff", "--cached", "--name-only", "-z", "--diff-filter=A", "--no-relative"); err != nil {
		return p, err
	}
	p.Added = splitNUL(out.String())
	p.Operation, p.HasMessage, err = c.operation(ctx)
	return p, err
}
