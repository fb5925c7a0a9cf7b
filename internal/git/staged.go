package git

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// maxReadAhead bounds the blobs that git is asked for before the script wants them.
const maxReadAhead = 128

// Inflating blobs is most of the work in a large commit, so it is shared among
// git processes: one more for each filesPerLane files.
const (
	filesPerLane = 500
	maxLanes     = 4
)

// An entry is a staged change.
type entry struct {
	path, object string
	kind         Kind
}

// Staged returns the paths that the next commit adds or changes, sorted and
// relative to the top of the work tree. The listing buffers git's raw output.
func (c *Client) Staged(ctx context.Context, listing Buffer) ([]string, error) {
	// Without rename detection a copy or rename is an addition. The other options
	// overrule settings that would hide entries.
	_, err := c.run(ctx, listing, "diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-color",
		"--diff-filter=AMT", "--no-renames", "--no-relative", "--ignore-submodules=none")
	if err != nil {
		// Outside a repository, diff only reports that its options are unknown.
		if _, rootErr := c.Root(ctx); rootErr != nil {
			return nil, rootErr
		}
		return nil, err
	}
	c.Close() // they may hold an older index
	changes, err := parseChanges(splitNUL(listing.String()))
	if err != nil {
		return nil, err
	}
	c.staged = make([]entry, len(changes))
	for i, change := range changes {
		c.staged[i] = entry{change.Path, change.Object, change.Kind}
	}
	c.lanes = make([]blobReader, min(1+len(c.staged)/filesPerLane, runtime.GOMAXPROCS(0), maxLanes))
	paths := make([]string, len(c.staged))
	for i, e := range c.staged {
		lane := &c.lanes[i%len(c.lanes)]
		paths[i] = e.path
		lane.share = append(lane.share, e)
	}
	return paths, nil
}

// StagedContent writes to out what the index holds for a path relative to the
// top of the work tree. For a submodule that is the line that git diff shows.
func (c *Client) StagedContent(ctx context.Context, path string, out Buffer) error {
	at, listed := slices.BinarySearchFunc(c.staged, path, func(e entry, path string) int { return strings.Compare(e.path, path) })
	if listed && c.staged[at].kind == Submodule {
		_, err := fmt.Fprintf(out, "Subproject commit %s\n", c.staged[at].object)
		return err
	}

	var name string
	var following []entry
	var err error
	lane := &c.lanes[at%len(c.lanes)]
	if listed {
		name, following = c.staged[at].object, lane.share[at/len(c.lanes)+1:]
	} else if name, err = c.indexName(ctx, path); err != nil {
		return err
	}
	if lane.server == nil {
		if lane.server, err = c.starter.Serve([]string{"cat-file", "--batch"}, &lane.stderr); err != nil {
			return err
		}
	}
	if err = lane.read(ctx, name, following, out); errors.Is(err, errMissing) && !listed {
		return notStaged(path)
	}
	return err
}

// indexName returns a name for path's blob that fits on one line.
func (c *Client) indexName(ctx context.Context, path string) (string, error) {
	name := ":0:" + path
	switch {
	case path == "" || strings.Contains(path, "\x00"):
		return "", notStaged(path)
	case !strings.ContainsAny(path, "\r\n"):
		return name, nil
	}
	object, found, err := c.query(ctx, "rev-parse", "--quiet", "--verify", name)
	if err == nil && !found {
		err = notStaged(path)
	}
	return object, err
}

func notStaged(path string) error {
	return fmt.Errorf("%q is not in the index (paths start at the top of the work tree)", path)
}
