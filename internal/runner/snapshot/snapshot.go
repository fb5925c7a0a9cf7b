// Package snapshot keeps a checkout of exactly what an event judges, for programs to run in.
//
//   - The work tree is the user's own folder. This package only reads it.
//   - The judged files are those of the index, of a commit, or on disk, with the fixes so far.
//   - An input is a file that is there without being judged, such as an installed package.
//   - A loan is the inputs that one hook gets while it runs.
//   - A source says what one path is to hold, and the layout has a source for each path.
//   - The ledger records what each path does hold. It lasts between runs, and each record is
//     checked against the disk before it is believed.
//
// Every method that changes the snapshot changes the layout, and then writes only what differs.
// The snapshot's folder holds:
//
//	lock
//	ledger
//	index          the runner's own; programs get a copy
//	tree/PATH      the checkout, where PATH is that of the work tree
//	exported       filtered files and those of submodules, where the work tree has other content
//	dependencies   mirrors of installed packages that lead back into the project
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
)

// Options say which snapshot to open.
type Options struct {
	Dir      string        // the real folder that is the snapshot's own
	Cache    string        // the real folder of all that airsl caches, or ""
	WorkTree string        // a real folder
	Checkout *git.Checkout // nil outside a repository
	// Progress is told of anything that takes long enough to notice.
	Progress func(string)
}

// A Snapshot is the checkout of one work tree, locked for one event. Methods that take a
// context are for one goroutine at a time, and not for while a program runs there.
type Snapshot struct {
	// Root is the top of the checkout.
	Root string

	Options
	lock *os.File

	// What it is to hold.
	layout, loan layout
	given        map[string]bool
	private      map[string]bool // the untracked files that were left out, as if git ignored them
	untracked    map[string]bool // those that are there, and are not given
	dependencies []string
	readable     []string // the real places that the layout's links lead to

	// What it holds.
	ledger        *ledger
	suspects      []string // the paths that may not hold their source; all others do
	isScanned     bool     // Changes has made the ledger true since a program last ran
	indexIsBehind bool     // git has not noted the stamp of some file

	// What can be lent.
	lent        []string
	ignored     func() ([]string, error) // what git ignores in the judged folders among lent
	madeIgnored bool                     // Changes has found new ignored files

	// These are nil outside a repository.
	entries []git.Entry
	copy    *git.Copy
	replica *git.Replica

	// commit is the one that is judged, if any.
	commit   string
	isOnDisk bool
}

// Open locks a snapshot, and waits for any other event that has it. The caller must Update it
// before any other use, and close it.
func Open(ctx context.Context, options Options) (*Snapshot, error) {
	s := &Snapshot{Options: options}
	s.Root = filepath.Join(s.top(), options.WorkTree)
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	if err := s.acquire(ctx); err != nil {
		return nil, fmt.Errorf("can't lock the snapshot: %w", err)
	}
	_ = os.Remove(s.index() + ".lock") // a killed git leaves it
	return s, nil
}

// Close saves the ledger, and lets the next event in.
func (s *Snapshot) Close() error {
	var err error
	if s.ledger != nil {
		err = s.ledger.save(s.ledgerFile())
	}
	return errors.Join(err, s.lock.Close())
}

// top stands for the root of the file system.
func (s *Snapshot) top() string        { return s.Dir + "/tree" }
func (s *Snapshot) index() string      { return s.Dir + "/index" }
func (s *Snapshot) ledgerFile() string { return s.Dir + "/ledger" }
func (s *Snapshot) mirrors() string    { return s.Dir + "/dependencies" }
func (s *Snapshot) exported() string   { return s.Dir + "/exported" }
func (s *Snapshot) gitDir() string     { return s.Root + "/.git" }

// Place returns where the snapshot has a path of the work tree. Any other path stays as it is.
func (s *Snapshot) Place(path string) string {
	if !paths.Within(path, s.WorkTree) || paths.Within(path, s.Dir) {
		return path
	}
	return filepath.Join(s.top(), path)
}

// Unplace returns text with the snapshot's paths turned into the user's own.
func (s *Snapshot) Unplace(text string) string {
	return strings.NewReplacer(s.top()+"/", "/", s.mirrors(), s.WorkTree).Replace(text)
}

// Readable returns the real places that a program must be able to read, Root among them.
func (s *Snapshot) Readable() []string {
	places := append([]string{s.Root}, s.readable...)
	if s.replica != nil {
		places = append(places, s.replica.Objects...)
	}
	return places
}

// Dependencies returns the dependency folders, as paths from the top.
func (s *Snapshot) Dependencies() []string { return s.dependencies }

// GitVariables returns the variables that keep git from the user's own config files.
func (s *Snapshot) GitVariables() []string {
	if s.replica == nil {
		return nil
	}
	return git.ReplicaVariables(s.gitDir())
}

// Has reports whether a path from the top is a file or folder that every hook sees, or lies behind such a link.
func (s *Snapshot) Has(path string) bool { return !s.layout.hasRoomFor(path) }

// HasFile is Has, but false for a folder.
func (s *Snapshot) HasFile(path string) bool { return s.Has(path) && !s.layout.folders[path] }

// IsInstalled reports whether a path from the top is one of the Dependencies, or lies in one.
func (s *Snapshot) IsInstalled(path string) bool {
	return slices.ContainsFunc(s.dependencies, func(folder string) bool { return paths.Within(path, folder) })
}
