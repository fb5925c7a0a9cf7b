package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"airsl/internal/git"
	"airsl/internal/term"
)

// A Listing returns an event's changes, sorted by path.
type Listing func(context.Context) ([]git.Change, error)

// FromGit returns the Set of changes whose content is in the index or in commits.
func FromGit(ctx context.Context, checkout *git.Checkout, origin Origin, listing Listing) (*Set, error) {
	s := newSet(checkout.Repo.WorkTree, checkout, origin)
	var err error
	if origin == Index {
		s.index, err = watchIndex(checkout.IndexFile())
	}
	if err == nil {
		s.Files, s.Deleted, err = s.list(ctx, listing)
	}
	if err == nil {
		err = s.Load(ctx, s.Files)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if s.OnDisk = s.Files; origin == Commits {
		s.OnDisk = s.workingCopies()
	}
	return s, nil
}

// FromDisk returns the Set of the listed entries as the work tree at root has them, without
// the ones that it lacks. Outside a repository, checkout is nil.
func FromDisk(ctx context.Context, root string, checkout *git.Checkout, listing Listing) (*Set, error) {
	s := newSet(root, checkout, WorkTree)
	listed, _, err := s.list(ctx, listing)
	if err == nil {
		err = s.Load(ctx, listed)
	}
	s.Files = filter(listed, func(f *File) bool { return f.Kind != "" })
	s.OnDisk = s.Files
	return s, err
}

// list returns the files of a listing, with their attributes, and the paths that it deletes.
func (s *Set) list(ctx context.Context, listing Listing) (files []*File, deleted []string, err error) {
	listed := sync.OnceValues(func() ([]git.Change, error) { return listing(ctx) })
	go listed() //nolint:errcheck // the calls below get the error
	attributes, attributesErr := s.attributes(listed)
	changes, err := listed()
	if err := cmp.Or(err, attributesErr); err != nil {
		return nil, nil, err
	}
	for _, change := range changes {
		switch {
		case change.Status == git.Deleted:
			deleted = append(deleted, change.Path)
		case s.Origin == Commits && !git.IsSafePath(change.Path):
			return nil, nil, fmt.Errorf("a commit holds %s, which git refuses to check out", term.Quote(change.Path))
		default:
			change.Attributes = attributes[change.Path]
			files = append(files, newFile(change))
		}
	}
	return files, deleted, nil
}

// attributes starts git before it waits for the changes, so that git loads the index meanwhile.
func (s *Set) attributes(listed func() ([]git.Change, error)) (map[string][]git.Attribute, error) {
	if s.checkout == nil {
		return nil, nil
	}
	query := s.checkout.AskAttributes(s.Origin == Index)
	changes, _ := listed()
	return query.Finish(changes)
}

func newFile(change git.Change) *File {
	listed := version{kind: change.Kind, object: change.Object}
	return &File{Change: change, listed: listed, newest: listed}
}

// workingCopies returns s.Files as the work tree has them.
func (s *Set) workingCopies() []*File {
	var copies []*File
	for _, f := range s.Files {
		if f.differs {
			// One that the work tree lacks, as on another branch, is judged as it was committed.
			if standIn := (&File{Change: git.Change{File: f.File}, isStandIn: true}); s.examine(standIn) == nil && standIn.Kind != "" {
				f = standIn
			}
		}
		copies = append(copies, f)
	}
	return OnePerPath(copies)
}

// OnePerPath drops all but the first version of each file. Two pushed branches can each have their own.
func OnePerPath(files []*File) []*File {
	return slices.CompactFunc(files, func(a, b *File) bool { return a.Path == b.Path })
}
