package snapshot

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/term"
	"airsl/internal/toolchain"
)

// maxCopy is the size of the largest file that is copied from the work tree. A larger one is
// data and no source code, so a link to it will do.
const maxCopy = 64 << 20

// layOut makes the layout for the content.
func (s *Snapshot) layOut(ctx context.Context, content Content, listed listing) error {
	s.layout, s.loan = newLayout(len(listed.entries)), newLayout(0)
	s.readable, s.given, s.entries = nil, setOf(content.Given), listed.entries
	s.commit, s.isOnDisk, s.private = content.Commit, content.OnDisk, map[string]bool{}
	s.untracked = map[string]bool{}
	if err := disk.RemoveScratch(s.exported()); err != nil {
		return err
	}
	if content.OnDisk {
		s.notePassingForTracked(content.isPrivate)
	}
	for _, entry := range listed.entries {
		if err := s.addEntry(ctx, entry, content.OnDisk); err != nil {
			return err
		}
	}
	if content.OnDisk {
		s.addWorkingFiles(content.Given)
		s.addUntracked(listed.unignored, content.isPrivate)
	}
	if s.Checkout == nil && !s.holdsHome() {
		s.addPlainFolder()
	}
	for _, folder := range content.Folders {
		s.layout.addFolder(folder)
	}
	return s.addDependencies(ctx, content.Folders)
}

// notePassingForTracked notes the private files over which a pull into a sparse checkout may have put an entry.
func (s *Snapshot) notePassingForTracked(isPrivate func(string) bool) {
	if !git.IsSparse(s.WorkTree) {
		return
	}
	var suspects []string
	for _, entry := range s.entries {
		if isPrivate(entry.Path) {
			suspects = append(suspects, entry.Path)
		}
	}
	s.private = setOf(git.UnstagedAmong(s.WorkTree, suspects))
}

func (s *Snapshot) addEntry(ctx context.Context, entry git.Entry, onDisk bool) error {
	isInConflict := entry.Kind == ""
	switch {
	case s.private[entry.Path]:
	case entry.Kind == git.Submodule && !entry.Skipped:
		return s.addSubmodule(ctx, entry, onDisk)
	case onDisk || isInConflict:
		s.addWorkingFiles([]string{entry.Path})
	case entry.Skipped:
	case !s.layout.add(entry.Path, &source{kind: entry.Kind, object: entry.Object}):
		return fmt.Errorf("git would refuse to check out %s", term.Quote(entry.Path))
	}
	return nil
}

func (s *Snapshot) addSubmodule(ctx context.Context, entry git.Entry, onDisk bool) error {
	s.layout.addFolder(entry.Path)
	if onDisk && s.Checkout.IsSetUp(entry) {
		files, err := s.Checkout.SubmoduleFiles(ctx, entry)
		s.addWorkingFiles(files)
		return err
	}
	holders, err := s.Checkout.SubmoduleAt(ctx, entry, s.exported())
	for name, file := range holders {
		if onDisk && s.given[name] { // as the work tree has it, later
			continue
		}
		if from, ok := s.heldBy(name, file); ok {
			s.layout.add(name, from)
		}
	}
	return err
}

// isIndexed reports whether the content had an entry for a path that the layout has.
func (s *Snapshot) isIndexed(name string) bool {
	at, found := slices.BinarySearchFunc(s.entries, name, func(entry git.Entry, name string) int { return strings.Compare(entry.Path, name) })
	return found && s.entries[at].Kind != "" && s.layout.files[name] != nil
}

// TrackedBelow returns the judged files in some of the snapshot's folders that git tracks, or will
// with the fixes so far. The folders are absolute, and the files start at the top.
func (s *Snapshot) TrackedBelow(folders []string) (names []string) {
	for name, from := range s.layout.files {
		holdsIt := func(folder string) bool { return paths.Within(paths.Join(s.Root, name), folder) }
		isTracked := !from.isInput && (!s.isOnDisk || s.isIndexed(name))
		if isTracked && slices.ContainsFunc(folders, holdsIt) {
			names = append(names, name)
		}
	}
	return names
}

// addUntracked adds those of the files that the layout still lacks, but for the private ones.
func (s *Snapshot) addUntracked(names []string, isPrivate func(string) bool) {
	for _, name := range names {
		switch {
		case s.Has(name):
		case isPrivate(name):
			s.private[name] = true
		default:
			s.untracked[name] = true
			s.addWorkingFiles([]string{name})
		}
	}
}

// IsUntracked reports whether a file is there only because git does not ignore it: no program is given it.
func (s *Snapshot) IsUntracked(name string) bool { return s.untracked[name] }

// addWorkingFiles adds those of the files that the work tree has, and the layout has room for.
func (s *Snapshot) addWorkingFiles(names []string) {
	for _, name := range names {
		if !s.layout.hasRoomFor(name) {
			continue
		}
		if from, ok := s.workingFile(name); ok {
			s.layout.add(name, from)
		}
	}
}

// workingFile returns the source for a judged file that comes from the work tree.
func (s *Snapshot) workingFile(name string) (*source, bool) {
	file := paths.Join(s.WorkTree, name)
	if s.isOwn(file) {
		return nil, false
	}
	return s.heldBy(name, file)
}

// heldBy returns the source for a judged file whose content another file holds.
func (s *Snapshot) heldBy(name, file string) (*source, bool) {
	if !git.IsSafePath(name) {
		return nil, false
	}
	from, ok := sourceAt(file)
	if !ok || from.stamp.Size <= maxCopy || s.given[name] {
		return from, ok
	}
	if real, err := paths.Real(file); err != nil || real != file {
		return nil, false
	}
	s.readable = append(s.readable, file)
	return linkTo(file), true
}

// isOwn reports whether a real path lies in airsl's cache, which some people keep in the work tree.
func (s *Snapshot) isOwn(file string) bool {
	isCached := func(path string) bool { return s.Cache != "" && paths.Within(path, s.Cache) }
	return paths.Within(file, s.Dir) || isCached(file) && !isCached(s.WorkTree)
}

// addPlainFolder adds the files of a project that is no repository. Nothing there is ignored.
func (s *Snapshot) addPlainFolder() {
	var names []string
	_ = walk(s.WorkTree, func(name string, stamp disk.Stamp) bool { // what can't be listed, no program could list
		if !isFolder(stamp) {
			names = append(names, name)
			return false
		}
		file := paths.Join(s.WorkTree, name)
		return path.Base(name) != ".git" && !toolchain.IsDependencyFolder(file) && !s.isOwn(file)
	})
	s.addWorkingFiles(names)
}

// isWithinReal reports whether a path leads into a real folder.
func isWithinReal(path, folder string) bool {
	real, err := paths.Real(path)
	return err == nil && paths.Within(real, folder)
}
