package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
)

// manyFiles take long enough to write that the user is told.
const manyFiles = 1000

// sourceOf returns what a path is to hold now, or nil.
func (s *Snapshot) sourceOf(name string) *source {
	return cmp.Or(s.loan.files[name], s.layout.files[name])
}

// write makes the checkout hold the layout and the loan. The ledger must be true.
func (s *Snapshot) write(ctx context.Context) error {
	if err := s.writeFiles(ctx); err != nil {
		return err
	}
	return s.writeGitFolder()
}

func (s *Snapshot) writeFiles(ctx context.Context) error {
	stale, err := s.takeFiltered(ctx, s.takeStale())
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(s.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	replaced, err := s.clear(root, stale)
	if err != nil {
		return err
	}

	stale = slices.DeleteFunc(stale, func(name string) bool { return s.sourceOf(name) == nil })
	if len(stale) >= manyFiles {
		s.Progress(fmt.Sprintf("Writing %d files to the snapshot that programs run in. Later runs write only what has changed.", len(stale)))
	}

	var blobs, objects []string
	indexIsBehind := s.indexIsBehind
	s.indexIsBehind = false
	for _, name := range stale {
		from := s.sourceOf(name)
		if from.object != "" {
			blobs = append(blobs, name)
			objects = append(objects, from.object)
		} else if err := cmp.Or(ctx.Err(), place(root, name, from)); err != nil {
			return err
		} else if !from.isInput {
			indexIsBehind = true
		}
	}
	if s.copy != nil {
		s.Checkout.Prefetch(ctx, objects)
		if err := s.copy.CheckOut(ctx, blobs); err != nil {
			return err
		}
	}
	wasPostdated, err := s.record(root, stale, replaced)
	if err != nil || s.copy == nil {
		return err
	}
	if indexIsBehind || wasPostdated {
		return s.copy.Refresh(ctx)
	}
	return nil
}

// takeStale returns those of the suspects that do not hold what they are to hold, sorted.
func (s *Snapshot) takeStale() []string {
	names := slices.Compact(slices.Sorted(slices.Values(s.suspects)))
	s.suspects = nil
	return slices.DeleteFunc(names, func(name string) bool {
		if from := s.sourceOf(name); from != nil {
			return s.isCurrent(name, from)
		}
		return s.ledger.files[name] == nil
	})
}

// isCurrent reports whether a path is known or found to hold its source. Such a file is left
// alone, since tools that cache go by its time.
func (s *Snapshot) isCurrent(name string, from *source) bool {
	const ownersRights = 0o600
	known := s.ledger.files[name]
	switch {
	case known == nil:
		return false
	case known.holds == from:
		return true
	case from.object != "":
		return known.isCheckoutOf(from)
	case kindOf(known.stamp) != from.kind || known.stamp.Mode&ownersRights != ownersRights:
		return false
	case from.file == "":
		target, _ := os.Readlink(s.Root + "/" + name)
		return target == from.target
	case known.copyOf == from.stamp:
		return true
	case !haveSameBytes(from.file, s.Root+"/"+name):
		return false
	}
	known.holds, known.copyOf = from, settled(from.stamp)
	s.ledger.unsaved[name] = known
	return true
}

// coarsestClock is the longest step in which a file system's times move.
const coarsestClock = 2 * time.Second

// settled returns a stamp, or zero if it is so new that a change could leave it as it is.
func settled(stamp disk.Stamp) disk.Stamp {
	if time.Since(stamp.Changed()) < coarsestClock {
		return disk.Stamp{}
	}
	return stamp
}

// takeFiltered has the files for which git would run a filter come from the work tree, where
// it has run already, unless they have been edited there. It returns the paths that are still stale.
func (s *Snapshot) takeFiltered(ctx context.Context, stale []string) ([]string, error) {
	if s.copy == nil {
		return stale, nil
	}
	tracked := slices.DeleteFunc(slices.Clone(stale), func(name string) bool { return !s.isIndexed(name) })
	filtered, err := s.copy.Filtered(ctx, tracked)
	if err != nil || len(filtered) == 0 {
		return stale, err
	}
	blobs := slices.DeleteFunc(slices.Clone(filtered), func(name string) bool { return s.layout.files[name].object == "" })
	if err := s.findFiltered(ctx, blobs); err != nil {
		return nil, err
	}
	s.suspects = stale
	return s.takeStale(), s.copy.AssumeUnchanged(ctx, filtered)
}

// findFiltered gives each of the blobs a source that has been through its filter.
func (s *Snapshot) findFiltered(ctx context.Context, blobs []string) error {
	if len(blobs) == 0 {
		return nil
	}
	edited, err := s.Checkout.EditedSince(ctx, s.commit)
	if err != nil {
		return err
	}
	var lacking []string
	for _, name := range blobs {
		if edited[name] {
			lacking = append(lacking, name)
		} else if from, ok := s.workingFile(name); ok {
			s.layout.files[name] = from
		}
	}
	holders, err := s.Checkout.Export(ctx, s.index(), s.exported(), lacking)
	for name, file := range holders {
		if from, ok := s.heldBy(name, file); ok {
			s.layout.files[name] = from
		}
	}
	return err
}

// clear removes the stale files and the folders that do not belong, and makes the missing folders.
// It returns the stamps that the stale files had.
func (s *Snapshot) clear(root *os.Root, stale []string) (map[string]disk.Stamp, error) {
	replaced := map[string]disk.Stamp{}
	for _, name := range stale {
		known := s.ledger.files[name]
		if known == nil {
			continue
		}
		replaced[name] = known.stamp
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		delete(s.ledger.files, name)
	}

	wanted := maps.Clone(s.layout.folders)
	maps.Copy(wanted, s.loan.folders)
	for folder := range s.ledger.folders {
		if !wanted[folder] {
			if err := root.RemoveAll(folder); err != nil {
				return nil, err
			}
		}
	}
	for folder := range wanted {
		if !s.ledger.folders[folder] {
			if err := root.MkdirAll(folder, 0o755); err != nil {
				return nil, err
			}
		}
	}
	s.ledger.folders = wanted
	return replaced, nil
}

// place makes a link or a copy. A file that has gone meanwhile, or that the user can't read, is left out.
func place(root *os.Root, name string, from *source) error {
	if from.file == "" {
		return root.Symlink(from.target, name)
	}
	err := copyFile(from.file, func() (*os.File, error) {
		return root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissionsOf(from.kind))
	})
	if disk.IsAbsent(err) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func permissionsOf(kind git.Kind) fs.FileMode {
	if kind == git.Executable {
		return 0o755
	}
	return 0o644
}

// record enters files that were just written in the ledger, and reports whether it postdated any.
func (s *Snapshot) record(root *os.Root, written []string, replaced map[string]disk.Stamp) (wasPostdated bool, err error) {
	for _, name := range written {
		stamp, err := disk.StampOf(s.Root + "/" + name)
		if err != nil {
			continue // it was left out
		}
		if before, ok := replaced[name]; ok && looksUnchanged(before, stamp) {
			if err := root.Chtimes(name, time.Time{}, before.Modified().Truncate(time.Second).Add(time.Second)); err != nil {
				return false, err
			}
			stamp, _ = disk.StampOf(s.Root + "/" + name)
			wasPostdated = true
		}
		from := s.sourceOf(name)
		s.ledger.enter(name, &record{stamp: stamp, object: from.object, kind: from.kind, copyOf: settled(from.stamp), holds: from})
	}
	return wasPostdated, s.awaitClock()
}

// looksUnchanged reports whether Python and mypy would take one file for the other. They go by
// the size and by whole seconds.
func looksUnchanged(before, after disk.Stamp) bool {
	return kindOf(after).IsFile() && before.Size == after.Size && after.Modified().Unix() <= before.Modified().Unix()
}

// awaitClock returns once the file system's clock, which moves in steps, is past every record.
// From then on, no write can leave a stamp as it is.
func (s *Snapshot) awaitClock() error {
	const longestStep = 3 * time.Second
	past := s.ledger.newest
	s.ledger.newest = time.Time{}
	for start := time.Now(); !past.IsZero() && time.Since(start) < longestStep; time.Sleep(time.Millisecond) {
		if _, err := s.lock.WriteAt([]byte{'\n'}, 0); err != nil {
			return err
		}
		if now, err := disk.StampOf(s.lock.Name()); err != nil || now.Changed().After(past) {
			return err
		}
	}
	return nil
}
