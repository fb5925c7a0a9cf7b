package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/credentials"
	"airsl/internal/runner/files"
	"airsl/internal/term"
)

// A Choice picks files in place of the event's own. At most one of its ways is set.
type Choice struct {
	AllFiles bool
	History  bool
	Paths    []string
	From, To string
}

func (c Choice) isMade() bool { return c.AllFiles || c.Paths != nil || c.isOfCommits() }

func (c Choice) isOfCommits() bool { return c.History || c.From != "" }

// listFiles returns the files of a choice, or else those of a git event, given what git sent on stdin.
func (w workspace) listFiles(ctx context.Context, choice Choice, stdin string) (*files.Set, error) {
	switch {
	case !w.Event.MayHaveFiles() && choice.isMade():
		return nil, fmt.Errorf("%s has no files, so none can be chosen", w.Event)
	case !w.Event.MayHaveFiles():
		return files.None(w.Root), nil
	case choice.Paths != nil:
		return w.namedFiles(ctx, choice.Paths)
	case w.Repo.WorkTree == "":
		return nil, fmt.Errorf("%s is not in a git work tree; name the files with --files", term.Quote(w.Root))
	case choice.AllFiles:
		return files.FromDisk(ctx, w.Root, w.checkout, func(ctx context.Context) ([]git.Change, error) {
			return w.trackedFiles(ctx)
		})
	case choice.isOfCommits(), w.Event.Name == "pre-push":
		commits, err := w.newCommits(ctx, choice, stdin)
		if err != nil {
			return nil, err
		}
		return files.FromCommits(ctx, w.checkout, commits)
	case w.Event.Name == "pre-merge-commit" && w.servesPreCommit: // There it takes all that the merge brings.
		return files.FromIndex(ctx, w.checkout, w.checkout.StagedAndMergedChanges)
	}
	return files.FromIndex(ctx, w.checkout, w.checkout.StagedChanges)
}

// trackedFiles lists the project's files that lie below some paths, or all of them.
func (w workspace) trackedFiles(ctx context.Context, below ...string) ([]git.Change, error) {
	tracked, err := w.checkout.TrackedFiles(ctx, below...)
	return withoutOwnCredentials(w.Root, tracked), err
}

// withoutOwnCredentials leaves out the files of credentials that only pass for tracked.
func withoutOwnCredentials(root string, changes []git.Change) []git.Change {
	names := make([]string, len(changes))
	for i, change := range changes {
		names[i] = change.Path
	}
	own := credentials.PassingForTracked(root, names)
	return slices.DeleteFunc(changes, func(change git.Change) bool { return slices.Contains(own, change.Path) })
}

// newCommits returns the commits that are chosen, or else those of the push.
func (w workspace) newCommits(ctx context.Context, choice Choice, stdin string) (*git.Range, error) {
	if choice.History {
		return w.checkout.UpTo(ctx, cmp.Or(choice.To, "HEAD"))
	}
	if choice.From != "" {
		return w.checkout.Between(ctx, choice.From, cmp.Or(choice.To, "HEAD"))
	}
	if len(w.Args) == 0 {
		return nil, errors.New("git names the remote and sends the refs of a push; to run these hooks by hand, add --from REF or --all-files")
	}
	pushes, err := git.Pushes(stdin)
	if err != nil {
		return nil, err
	}
	return w.checkout.Pushed(ctx, w.Args[0], pushes)
}

// namedFiles returns the files that --files names. A folder stands for the tracked files below it.
func (w workspace) namedFiles(ctx context.Context, named []string) (*files.Set, error) {
	var entries []git.Change
	for _, given := range named {
		name, inside := w.nameOf(given)
		info, err := os.Lstat(paths.Join(w.Started, given))
		switch {
		case err != nil:
			return nil, fmt.Errorf("--files %s: %w", term.Quote(given), errors.Unwrap(err))
		case !inside:
			return nil, fmt.Errorf("--files %s is outside the project, %s", term.Quote(given), term.Quote(w.Root))
		case !info.IsDir():
			entries = append(entries, unchanged(name))
		case w.checkout == nil:
			return nil, fmt.Errorf("--files %s is a folder, and there is no repository to list its files", term.Quote(given))
		default:
			below, err := w.trackedFiles(ctx, name)
			if err != nil {
				return nil, err
			}
			entries = append(entries, below...)
		}
	}
	return w.filesOnDisk(ctx, entries)
}

func unchanged(path string) git.Change {
	return git.Change{File: git.File{Path: path, Status: git.Unchanged}}
}

func (w workspace) filesOnDisk(ctx context.Context, entries []git.Change) (*files.Set, error) {
	if len(entries) == 0 {
		return files.None(w.Root), nil
	}
	slices.SortFunc(entries, func(a, b git.Change) int { return strings.Compare(a.Path, b.Path) })
	entries = slices.CompactFunc(entries, func(a, b git.Change) bool { return a.Path == b.Path })
	return files.FromDisk(ctx, w.Root, w.checkout, func(context.Context) ([]git.Change, error) { return entries, nil })
}
