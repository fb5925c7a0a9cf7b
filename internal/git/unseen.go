package git

import (
	"context"
	"os"
	"strings"
)

// Unseen is how the work tree differs from what is judged. A path that ends in a slash is a whole folder.
type Unseen struct {
	Edited, Untracked, Ignored []string
}

// IgnoredIn returns the outermost files and folders that git ignores in some tracked folders.
func (c *Checkout) IgnoredIn(ctx context.Context, folders []string) (ignored []string, err error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--"}
	for _, folder := range folders {
		args = append(args, ":(literal)"+folder)
	}
	listing, err := c.readOnly().output(ctx, "", args...)
	listed := splitNUL(listing)
	for i, path := range listed {
		// git also lists a folder that merely holds nothing but ignored files, and then those files.
		holdsNext := strings.HasSuffix(path, "/") && i+1 < len(listed) && strings.HasPrefix(listed[i+1], path)
		if !holdsNext {
			ignored = append(ignored, strings.TrimSuffix(path, "/"))
		}
	}
	return ignored, err
}

// UnseenBy compares the work tree with a commit, or with no commit, with the index.
func (c *Checkout) UnseenBy(ctx context.Context, commit string) (Unseen, error) {
	unseen, err := c.status(ctx)
	if err != nil || commit == "" {
		return unseen, err
	}
	listing, err := c.readOnly().output(ctx, "", "diff", "--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=untracked", commit, "--")
	unseen.Edited = splitNUL(listing)
	return unseen, err
}

// status compares the work tree with the index.
func (c *Checkout) status(ctx context.Context) (unseen Unseen, err error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored=matching", "--ignore-submodules=untracked"}
	listing, err := c.readOnly().output(ctx, "", args...)
	for _, record := range splitNUL(listing) {
		switch inWorkTree, path := record[1], record[3:]; {
		case inWorkTree == '?':
			unseen.Untracked = append(unseen.Untracked, path)
		case inWorkTree == '!':
			unseen.Ignored = append(unseen.Ignored, path)
		case inWorkTree != ' ':
			unseen.Edited = append(unseen.Edited, path)
		}
	}
	return unseen, err
}

// readOnly runs git in the work tree, and keeps it from refreshing the index.
func (c *Checkout) readOnly() aside {
	return aside{dir: c.git.dir, env: append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=0")}
}
