package files

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"airsl/internal/git"
	"airsl/internal/term"
)

// A Listing returns an event's changes.
type Listing func(context.Context) ([]git.Change, error)

// FromIndex returns the Set of what the next commit changes.
func FromIndex(ctx context.Context, checkout *git.Checkout, listing Listing) (*Set, error) {
	s := newSet(checkout.Repo.WorkTree, checkout, Index)
	var err error
	if s.index, err = watchIndex(checkout.IndexFile()); err != nil {
		return nil, err
	}
	if s.Files, s.Deleted, err = s.list(ctx, listing); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.current = s.Files
	return s, nil
}

// FromDisk returns the Set of the listed entries as the work tree at root has them, without
// the ones that it lacks. Outside a repository, checkout is nil.
func FromDisk(ctx context.Context, root string, checkout *git.Checkout, listing Listing) (*Set, error) {
	s := newSet(root, checkout, WorkTree)
	listed, deleted, err := s.list(ctx, listing)
	s.Deleted = deleted
	if err == nil {
		err = s.Load(ctx, listed)
	}
	s.Files = filter(listed, func(f *File) bool { return f.Kind != "" })
	s.current = s.Files
	return s, err
}

// list returns the files of a listing, with their attributes, and the paths that it deletes.
func (s *Set) list(ctx context.Context, listing Listing) (files []*File, deleted []string, err error) {
	listed := sync.OnceValues(func() ([]git.Change, error) { return listing(ctx) })
	go listed() //nolint:errcheck // the calls below get the error
	attributes, attributesErr := s.attributes(listed)
	changes, err := listed()
	if err != nil {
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
	return files, deleted, attributesErr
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
