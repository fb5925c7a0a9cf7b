package files

import (
	"context"
	"io"
	"strings"

	"airsl/internal/git"
	"airsl/internal/term"
)

// A Handling says what becomes of a fixer's changes.
type Handling uint8

// The handlings.
const (
	// Stage is for a fixer that succeeded. In a commit, its changes are staged.
	Stage Handling = iota
	// Salvage is for one that failed, and so may have crashed. Its changes go only to the
	// working files, and those that merely destroy content are withheld.
	Salvage
	// LeaveUnstaged sends the changes only to the working files, whatever they are.
	LeaveUnstaged
)

// Protected says why a fixer may not change the file at a path from the root, or "" if it may.
type Protected func(path string) (why string)

// A Fix is one change that a hook made to a file.
type Fix struct {
	Path string
	// Withheld, if not empty, tells the user why the change is not applied.
	Withheld string

	file          *File
	before, after version
}

// A Revision counts a Set's fixes.
type Revision int

// ChangedSince returns the files that were fixed after a revision, and the revision that the Set
// is at. No file is fixed at revision 0.
func (s *Set) ChangedSince(revision Revision) ([]*File, Revision) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return filter(s.fixed, func(f *File) bool { return f.revision > revision && s.fileAt(f.Path) == f }), s.revision
}

// IsStaged reports whether f's fixes are for the index too, and not only for the working file.
func (f *File) IsStaged() bool { return !f.isUnstaged }

// Write makes text the content of f, for a script. It returns no Fix if that changes nothing.
func (s *Set) Write(ctx context.Context, f *File, text string, handling Handling, protected Protected) ([]Fix, error) {
	written := sectionOfText(text)
	if same, err := s.holds(f, written); same || err != nil {
		return nil, err
	}
	content, err := s.store.keepCopy(written)
	if err != nil {
		return nil, err
	}
	fix, err := s.propose(ctx, f, version{kind: f.newest.kind, size: content.Size(), content: content}, handling, protected)
	if err != nil {
		return nil, err
	}
	return []Fix{fix}, nil
}

// holds reports whether content is that of f's newest version.
func (s *Set) holds(f *File, content *io.SectionReader) (same bool, err error) {
	if content.Size() != f.newest.size {
		return false, nil
	}
	err = s.with(f, f.newest, func(newest *io.SectionReader) error {
		same, err = sameBytes(newest, content)
		return err
	})
	return same, err
}

// propose makes next the newest version of f, unless that must be withheld.
func (s *Set) propose(ctx context.Context, f *File, next version, handling Handling, protected Protected) (Fix, error) {
	fix := Fix{Path: f.Path, file: f, before: f.newest, after: next}
	if handling == Salvage {
		damage, err := s.damageOf(fix)
		if damage != "" || err != nil {
			fix.Withheld = "it " + damage + " and then failed, so that is not applied"
			return fix, err
		}
	}
	if why := protected(f.Path); why != "" && !s.keepsData(fix) {
		fix.Withheld = term.Quote(f.Path) + " " + why + ", so this fix is not applied:\n" + s.diff(ctx, fix) +
			"make that change yourself, or leave the file out with exclude"
		return fix, nil
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if f.revision == 0 {
		s.fixed = append(s.fixed, f)
	}
	if next.kind != f.newest.kind {
		f.Kind = next.kind
	}
	s.revision++
	f.newest, f.Size, f.revision, f.protected = next, next.size, s.revision, protected
	f.isUnstaged = f.isUnstaged || handling != Stage
	return fix, nil
}

// damageOf says what a fix does if it only destroys content, as a crash in the middle of a write would.
func (s *Set) damageOf(fix Fix) (damage string, err error) {
	name := term.Quote(fix.Path)
	switch {
	case fix.after.kind == "":
		return "removed " + name, nil
	case fix.after.size >= fix.before.size:
		return "", nil
	case fix.after.size == 0:
		return "emptied " + name, nil
	}
	err = s.withBoth(fix, func(before, after *io.SectionReader) error {
		if isCut, err := startsWith(before, after); !isCut {
			return err
		}
		// To drop blanks from the end is a fix like any other.
		lost, err := readPiece(before, after.Size(), maxHeld)
		if before.Size()-after.Size() > maxHeld || strings.TrimSpace(lost) != "" {
			damage = "cut " + name + " short"
		}
		return err
	})
	return damage, err
}

func (s *Set) withBoth(fix Fix, use func(before, after *io.SectionReader) error) error {
	return s.with(fix.file, fix.before, func(before *io.SectionReader) error {
		return s.with(fix.file, fix.after, func(after *io.SectionReader) error { return use(before, after) })
	})
}

// keepsData reports whether a fix changes only how a file of settings is laid out.
func (s *Set) keepsData(fix Fix) (keeps bool) {
	isContentOnly := fix.before.kind == fix.after.kind && fix.after.kind != git.Symlink
	if !isContentOnly || max(fix.before.size, fix.after.size) > maxHeld {
		return false
	}
	err := s.withBoth(fix, func(before, after *io.SectionReader) error {
		old, err := io.ReadAll(fromStart(before))
		if err != nil {
			return err
		}
		fixed, err := io.ReadAll(fromStart(after))
		keeps = isSameData(fix.Path, old, fixed)
		return err
	})
	return keeps && err == nil
}
