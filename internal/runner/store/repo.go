package store

import (
	"context"
	"errors"
	"fmt"
	"os"

	"airsl/internal/paths"
	"airsl/internal/toolchain/language"
)

// A Repo is the checkout of a Source.
type Repo struct {
	Source
	Commit string
	Dir    string // real
}

// ReadFile returns a regular file of at most limit bytes. It follows no link out of the checkout.
func (r Repo) ReadFile(name string, limit int64) ([]byte, error) {
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return language.ReadIn(root, name, limit)
}

// A revision is what a rev turned out to be. It is the marker of a Repo's entry.
type revision struct {
	Commit string
	// IsFixed is false for a branch, which is free to move.
	IsFixed bool
}

// FindRepo returns src's checkout, or ErrMissing. It starts no program.
func (s *Store) FindRepo(src Source) (Repo, error) {
	return s.repo(src, func(Source) error { return ErrMissing })
}

// Repo returns src's checkout, and fetches it if need be. A branch stays where it was first
// fetched, or where the lock has it.
func (s *Store) Repo(ctx context.Context, src Source) (Repo, error) {
	return s.repos.get(keyOf(src.URL, src.Rev, src.Net), func() (Repo, error) {
		return s.repo(src, func(missing Source) error { return s.fetchRepo(ctx, missing, src) })
	})
}

// repo calls fetch for each entry that it lacks.
func (s *Store) repo(src Source, fetch func(Source) error) (Repo, error) {
	if err := src.Check(); err != nil {
		return Repo{}, err
	}
	e, found, err := s.repoEntry(src, fetch)
	if err != nil {
		return Repo{}, err
	}
	if err := s.checkLock(src, found); err != nil {
		return Repo{}, err
	}
	if locked := s.obeyed().commit(src); locked != "" && locked != found.Commit {
		if e, found, err = s.repoEntry(Source{src.URL, locked, src.Net}, fetch); err != nil {
			return Repo{}, err
		}
	}
	s.record(func(used *Lock) { used.addRepo(src, found.Commit) })
	return Repo{Source: src, Commit: found.Commit, Dir: e.files()}, nil
}

func (s *Store) repoKey(src Source) string { return keyOf(s.locate(src), src.Rev) }

func (s *Store) repoEntry(src Source, fetch func(Source) error) (entry, revision, error) {
	e := s.entry(reposFolder, s.repoKey(src))
	found, isWhole := e.revision()
	if isWhole {
		return e, found, nil
	}
	if err := fetch(src); err != nil {
		return "", revision{}, err
	}
	if found, isWhole = e.revision(); !isWhole {
		return "", revision{}, fmt.Errorf("%s was removed just as it was fetched", src)
	}
	return e, found, nil
}

func (e entry) revision() (found revision, isWhole bool) {
	isWhole = readRecord(e.marker(), &found) && paths.IsFolder(e.files())
	return found, isWhole
}

// fetchRepo builds the entry of src, which is asked itself, or else the commit at which the lock has that.
func (s *Store) fetchRepo(ctx context.Context, src, asked Source) error {
	e := s.entry(reposFolder, s.repoKey(src))
	return s.build(ctx, task{
		entry: e,
		title: "fetching " + src.String(),
		isDone: func() bool {
			_, isWhole := e.revision()
			return isWhole
		},
		fill: func() (any, error) {
			if s.options.Lock.commit(asked) == "" {
				s.warnOfUnlocked(asked.String())
			}
			return s.fillRepo(ctx, e, src)
		},
	})
}

func (s *Store) fillRepo(ctx context.Context, e entry, src Source) (revision, error) {
	location := s.locate(src)
	if err := s.checkLocation(location); err != nil {
		return revision{}, err
	}
	// A killed run's git may still be writing to its own folder.
	gitDir, err := os.MkdirTemp(e.scratch(), "git-")
	if err != nil {
		return revision{}, err
	}
	bare := bareRepo{program: s.path.Tool("git"), dir: gitDir, variables: []string{s.path.Variable()}}
	if bare.program == "" {
		return revision{}, errors.New("git is not installed")
	}
	found, err := bare.fetch(ctx, location, src.Rev)
	if err != nil {
		return revision{}, err
	}
	if err := s.checkLock(src, found); err != nil {
		return revision{}, err
	}
	if err := s.rememberTag(src, found); err != nil {
		return revision{}, err
	}
	return found, s.checkOut(ctx, e, bare, src, found.Commit)
}

// checkLock refuses a tag that is not where the lock has it.
func (s *Store) checkLock(src Source, found revision) error {
	locked := s.options.Lock.commit(src)
	if locked == "" || locked == found.Commit || !found.IsFixed {
		return nil
	}
	return fmt.Errorf("the tag has moved: %s has %s at %s, but it was fetched as %s\n"+
		"make the commit that you trust the rev, or run airsl clean --tags and take the entry out of the lock",
		LockName, src, locked, found.Commit)
}

// rememberTag refuses a tag that is not where it was, even if it has become a branch.
func (s *Store) rememberTag(src Source, found revision) error {
	record := s.tags + "/" + s.repoKey(src)
	var earlier revision
	isKnown := readRecord(record, &earlier)
	switch {
	case isKnown && earlier.Commit != found.Commit:
		return fmt.Errorf("the tag has moved: it was %s, and now is %s\n"+
			"if you trust the new commit, make that the rev, or run airsl clean --tags", earlier.Commit, found.Commit)
	case !isKnown && found.IsFixed:
		return writeRecord(record, found)
	}
	return nil
}
