package files

import (
	"context"
	"slices"
	"strings"

	"airsl/internal/git"
)

// A Tip is one of the commits that a push or --from judges, with its share of the Set.
type Tip struct {
	git.Tip
	Files   []*File
	Deleted []string
}

// FromCommits returns the Set of what a range's tips change.
func FromCommits(ctx context.Context, checkout *git.Checkout, commits *git.Range) (*Set, error) {
	s := newSet(checkout.Repo.WorkTree, checkout, Commits)
	s.commits, s.Tips = commits, make([]Tip, len(commits.Tips))

	// Tips share most of their versions, so each is kept once, and the tips get its position.
	var versions []git.Change
	positions, seen := make([][]int, len(s.Tips)), map[versionKey]int{}
	for i, tip := range commits.Tips {
		changes, err := commits.Changes(ctx, tip)
		if err != nil {
			return nil, err
		}
		s.Tips[i].Tip = tip
		for _, change := range changes {
			at, isSeen := seen[keyOf(change)]
			if !isSeen {
				change = change.Clone() // or it would keep all of git's listing in memory
				at = len(versions)
				versions = append(versions, change)
				seen[keyOf(change)] = at
			}
			positions[i] = append(positions[i], at)
		}
	}
	var err error
	if s.Files, s.Deleted, err = s.list(ctx, listingOf(versions)); err != nil {
		return nil, err
	}

	byKey := make(map[versionKey]*File, len(s.Files))
	for _, f := range s.Files {
		byKey[keyOf(f.Change)] = f
	}
	for i := range s.Tips {
		for _, at := range positions[i] {
			if tip, f := &s.Tips[i], byKey[keyOf(versions[at])]; f != nil {
				tip.Files = append(tip.Files, f)
			} else {
				tip.Deleted = append(tip.Deleted, versions[at].Path)
			}
		}
	}
	slices.SortStableFunc(s.Files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	s.Turn(s.Tips[0])
	return s, nil
}

// A versionKey is equal for two changes that leave the same file.
type versionKey struct {
	path string
	git.Blob
}

func keyOf(change git.Change) versionKey {
	return versionKey{change.Path, git.Blob{Kind: change.Kind, Object: change.Object}}
}

func listingOf(changes []git.Change) Listing {
	return func(context.Context) ([]git.Change, error) { return changes, nil }
}

// Turn makes a tip the one that programs judge. No hook may be running.
func (s *Set) Turn(tip Tip) {
	s.Commit, s.current = tip.Commit, tip.Files
	s.byPath, s.tracked = nil, nil
}

// fixedOnThisBranch returns the fixed files that the work tree may take. A fix to another branch
// has no place there: a generator's output would be that of the other branch's sources.
func (s *Set) fixedOnThisBranch(ctx context.Context) (map[*File]bool, error) {
	ours := map[*File]bool{}
	for _, tip := range s.Tips {
		others := filter(s.fixed, func(f *File) bool { return f.foundIn == tip.Commit })
		fixed := filter(slices.Concat(tip.Files, others), func(f *File) bool { return f.revision > 0 && !ours[f] })
		if len(fixed) == 0 {
			continue
		}
		isOurs, err := s.checkout.LeadsToHead(ctx, tip.Commit)
		if err != nil {
			return nil, err
		}
		for _, f := range fixed {
			ours[f] = isOurs
		}
	}
	return ours, nil
}

// History returns each version that any of the new commits made, sorted by path. Where the
// files come from no commits, that is Files.
func (s *Set) History(ctx context.Context) (history []*File, err error) {
	if s.Origin != Commits {
		return s.Files, nil
	}
	if s.history == nil {
		s.history, _, err = s.list(ctx, s.commits.History)
	}
	return s.history, err
}

// All returns every file that a script may have been given: Files, and then any History.
func (s *Set) All() []*File { return slices.Concat(s.Files, s.history) }
