package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
)

// Content says what is judged. The zero Content is the index.
type Content struct {
	// Commit is the full name of a commit, to judge that.
	Commit string
	// OnDisk says to judge the files of the work tree that git does not ignore.
	OnDisk bool
	// IsPrivate, if not nil, tells which untracked files to leave out even so.
	IsPrivate func(name string) bool
	// Given are the files that programs are given. They are there even if git ignores them, or a
	// sparse checkout leaves them out.
	Given []string
	// Folders are those that programs run in.
	Folders []string
	// Lent are all the paths that any Loan will name.
	Lent []string
}

func (c Content) isPrivate(name string) bool { return c.IsPrivate != nil && c.IsPrivate(name) }

// Update makes the snapshot hold that content and the project's dependencies, and nothing else.
func (s *Snapshot) Update(ctx context.Context, content Content) error {
	err := s.update(ctx, content)
	if err != nil && ctx.Err() == nil { // What an earlier run left may be the cause.
		if err = s.wipe(); err == nil {
			err = s.update(ctx, content)
		}
	}
	if err != nil {
		return fmt.Errorf("can't make the snapshot: %w", err)
	}
	return nil
}

func (s *Snapshot) update(ctx context.Context, content Content) error {
	if err := s.makeRoot(); err != nil {
		return err
	}
	var surroundErr, scanErr, indexErr error
	var scanning, meanwhile sync.WaitGroup
	meanwhile.Go(func() { surroundErr = s.surround() })
	scanning.Go(func() {
		if s.ledger == nil {
			s.ledger = loadLedger(s.ledgerFile())
		}
		_, scanErr = s.ledger.scan(s.Root)
	})
	listed, err := s.list(ctx, content)
	if err == nil {
		meanwhile.Go(func() { indexErr = s.updateIndex(ctx, listed) })
		err = s.layOut(ctx, content, listed)
	}
	if err == nil {
		s.searchForIgnored(ctx, content.Lent)
	}
	scanning.Wait()
	if err == nil {
		s.findSuspects(listed.conversion)
	}
	meanwhile.Wait()
	if err := errors.Join(err, surroundErr, scanErr, indexErr); err != nil {
		return err
	}
	return s.write(ctx)
}

// findSuspects compares the layout with the ledger.
func (s *Snapshot) findSuspects(conversion string) {
	if s.ledger.conversion != conversion {
		s.ledger.convert(conversion)
	}
	s.suspects = nil
	present := 0
	for name, from := range s.layout.files {
		known := s.ledger.files[name]
		if known != nil {
			present++
		}
		if from.object == "" || !known.isCheckoutOf(from) {
			s.suspects = append(s.suspects, name)
		}
	}
	if present < len(s.ledger.files) {
		s.suspects = slices.AppendSeq(s.suspects, s.strays)
	}
}

// strays yields the files that are there, and that the layout lacks.
func (s *Snapshot) strays(yield func(string) bool) {
	for name := range s.ledger.files {
		if s.layout.files[name] == nil && !yield(name) {
			return
		}
	}
}

// wipe removes the checkout, and all that is known of it.
func (s *Snapshot) wipe() error {
	s.ledger = newLedger()
	return errors.Join(disk.RemoveScratch(s.top()), disk.RemoveScratch(s.index()), disk.RemoveScratch(s.mirrors()))
}

// A listing is what git says about the content.
type listing struct {
	entries    []git.Entry
	indexed    []git.Entry // what the runner's index holds so far
	unignored  []string    // only for content on disk
	conversion string
}

// list asks git about the content.
func (s *Snapshot) list(ctx context.Context, content Content) (listed listing, err error) {
	if s.Checkout == nil {
		return listed, nil
	}
	settings, err := s.Checkout.Settings()
	if err != nil {
		return listed, err
	}
	s.copy = s.Checkout.NewCopy(settings, s.Root, s.index(), s.lock)

	var errs [4]error
	var asking sync.WaitGroup
	asking.Go(func() { listed.entries, errs[0] = s.Checkout.Entries(ctx, settings, content.Commit) })
	asking.Go(func() { listed.indexed, errs[1] = s.copy.Entries(ctx) })
	asking.Go(func() { s.replica, errs[2] = s.Checkout.Replicate(ctx, settings, content.Commit) })
	if content.OnDisk && !s.holdsHome() {
		listed.unignored, errs[3] = s.Checkout.Unignored(ctx)
	}
	asking.Wait()
	if err := errors.Join(errs[:]...); err != nil {
		return listed, err
	}

	given := setOf(content.Given)
	for i := range listed.entries {
		entry := &listed.entries[i]
		entry.Skipped = entry.Skipped && !given[entry.Path]
	}
	listed.conversion = conversionOf(settings.Conversion(s.Checkout.Repo), listed.entries)
	return listed, nil
}

// updateIndex makes the runner's index hold the listed entries.
func (s *Snapshot) updateIndex(ctx context.Context, listed listing) error {
	if s.copy == nil {
		return nil
	}
	removed, added := difference(listed.indexed, listed.entries)
	return s.copy.SetEntries(ctx, removed, added)
}

// conversionOf returns a digest of all that decides how the entries are checked out.
func conversionOf(settings []string, entries []git.Entry) string {
	parts := slices.Clone(settings)
	for _, entry := range entries {
		if _, name := path.Split(entry.Path); name == ".gitattributes" {
			parts = append(parts, entry.Path, entry.Object)
		}
	}
	digest := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(digest[:])
}

// convert forgets which blobs the files came from, since git would now write other bytes for them.
func (l *ledger) convert(conversion string) {
	l.conversion, l.saved = conversion, 0
	for _, r := range l.files {
		r.object = ""
	}
}

// difference returns what turns one list of entries into another. git sorts both by path.
func difference(from, to []git.Entry) (removed, added []git.Entry) {
	for _, entry := range to {
		for len(from) > 0 && from[0].Path < entry.Path {
			removed = append(removed, from[0])
			from = from[1:]
		}
		switch {
		case len(from) > 0 && from[0] == entry:
			from = from[1:]
		case entry.Kind != "":
			added = append(added, entry)
		}
	}
	return append(removed, from...), added
}

// holdsHome reports whether the work tree is or holds the home folder, as a repository of
// dotfiles does. Then only the files that git tracks are part of the project.
func (s *Snapshot) holdsHome() bool {
	home, err := os.UserHomeDir()
	return err == nil && isWithinReal(home, s.WorkTree)
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
