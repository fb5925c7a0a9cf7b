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

// IgnoredAt returns the outermost files and folders that git ignores, at or below some paths.
func (c *Checkout) IgnoredAt(ctx context.Context, paths []string) ([]string, error) {
	unseen, err := c.status(ctx, paths)
	var ignored []string
	for _, path := range paths {
		for _, match := range unseen.Ignored {
			switch match = strings.TrimSuffix(match, "/"); {
			case path == "." || strings.HasPrefix(match+"/", path+"/"):
				ignored = append(ignored, match)
			case strings.HasPrefix(path, match+"/"):
				ignored = append(ignored, path)
			}
		}
	}
	return ignored, err
}

// UnseenBy compares the work tree with a commit, or with no commit, with the index.
func (c *Checkout) UnseenBy(ctx context.Context, commit string) (Unseen, error) {
	unseen, err := c.status(ctx, nil)
	if err != nil || commit == "" {
		return unseen, err
	}
	listing, err := c.readOnly().output(ctx, "", "diff", "--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules", commit, "--")
	unseen.Edited = splitNUL(listing)
	return unseen, err
}

// status compares the work tree with the index, at or below some paths, or with none, everywhere.
func (c *Checkout) status(ctx context.Context, paths []string) (unseen Unseen, err error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored=matching", "--ignore-submodules", "--"}
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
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
