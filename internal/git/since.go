package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"airsl/internal/paths"
)

// A Moment is a point in the life of a work tree. Everything is later than the zero Moment.
type Moment struct {
	Time time.Time
	// Head is the commit that was checked out, or "" before the first one.
	Head string
}

// Now returns the present Moment.
func (c *Checkout) Now(ctx context.Context) (Moment, error) {
	head, err := c.Head(ctx)
	return Moment{paths.Mark(), head}, err
}

// WorkSince lists the files that have been worked on since a moment, whether or not that work has been
// committed. It leaves out what git ignores, and what came with another branch or a pull.
func (c *Checkout) WorkSince(ctx context.Context, start Moment) ([]Change, error) {
	head, err := c.Head(ctx)
	if err != nil {
		return nil, err
	}
	work, err := c.changesFrom(ctx, head)
	hasMovedOn := !start.Time.IsZero() && start.Head != head && head != ""
	if err == nil && hasMovedOn {
		work, err = c.withCommitted(ctx, work, start)
	}
	isOlder := func(change Change) bool {
		return !paths.ChangedAfter(filepath.Join(c.Repo.WorkTree, change.Path), start.Time)
	}
	return slices.DeleteFunc(work, isOlder), err
}

// withCommitted adds to the uncommitted changes those of the commits that were made since start.
func (c *Checkout) withCommitted(ctx context.Context, uncommitted []Change, start Moment) ([]Change, error) {
	log := []string{"log", "-z", "--name-only", "--format=", "--no-renames", "--no-show-signature", "--root", fmt.Sprint("--max-age=", start.Time.Unix()), "HEAD"}
	if start.Head != "" {
		log = append(log, "^"+start.Head)
	}
	committed, err := c.git.output(ctx, "", append(log, "--")...)
	if err != nil {
		return nil, err
	}
	isWork := map[string]bool{}
	for _, path := range splitNUL(committed) {
		isWork[path] = true
	}
	for _, change := range uncommitted {
		isWork[change.Path] = true
	}
	all, err := c.changesFrom(ctx, start.Head)
	return slices.DeleteFunc(all, func(change Change) bool { return !isWork[change.Path] }), err
}

// changesFrom lists how the work tree differs from a commit, or from nothing, sorted by path.
// A file that git neither tracks nor ignores counts as added.
func (c *Checkout) changesFrom(ctx context.Context, commit string) ([]Change, error) {
	if commit == "" {
		empty, err := c.git.output(ctx, "", "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		commit = strings.TrimSpace(empty)
	}
	tracked, err := c.diff(ctx, "--find-renames", commit)
	if err != nil {
		return nil, err
	}
	untracked, err := c.git.output(ctx, "", "ls-files", "--others", "--exclude-standard", "-z")
	var changes []Change
	for _, path := range splitNUL(untracked) {
		if isRepository := strings.HasSuffix(path, "/"); !isRepository {
			changes = append(changes, Change{File: File{Path: path, Status: Added}})
		}
	}
	changes = append(changes, tracked...)
	slices.SortStableFunc(changes, byPath)
	// A file that was only taken out of the index is listed twice, and is still there.
	return slices.CompactFunc(changes, func(a, b Change) bool { return a.Path == b.Path }), err
}
