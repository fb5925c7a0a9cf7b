package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/runner/undo"
)

// Why a working file does not get its fix.
var (
	errConflict  = errors.New("the fix conflicts with your unstaged changes")
	errUntracked = errors.New("git does not track it, and the hook made a different file")
	errAbsent    = errors.New("the work tree has no such file")
	errChanged   = errors.New("it changed while the hooks ran")
	errElsewhere = errors.New("the fix is for a branch that is not checked out")
)

// An Outcome says what became of the fixes.
type Outcome struct {
	// Staged counts the files whose fixes were staged.
	Staged int
	// InWorkTree counts the working files that have their fixes, and Unstaged those of them that were not staged.
	InWorkTree, Unstaged int
	// IsDoubtful says that a working file was changed by a fixer that failed.
	IsDoubtful bool
	// LacksFixes says that some fix is not staged, so what was judged does not have it.
	LacksFixes bool
	// CommitsNothing says that the fixes undid all that was staged.
	CommitsNothing bool
	Left           []Unapplied
}

// An Unapplied is a working file that was left alone.
type Unapplied struct {
	Path string
	Why  error
}

// A rewrite is the fix to one working file, ready to be written.
type rewrite struct {
	undo.Replacement
	file *File
}

// Apply brings the fixes into the index, if the content came from there, and into the working files.
// What they replace is in the journal of package undo first. After an error, nothing has changed.
func (s *Set) Apply(ctx context.Context) (Outcome, error) {
	if s.Origin == Index {
		if err := s.checkIndex(ctx); err != nil {
			return Outcome{}, err
		}
	}
	if len(s.fixed) == 0 {
		return Outcome{}, nil
	}
	outcome, err := s.apply(ctx)
	if err != nil && !errors.Is(err, errIndexChanged) {
		err = fmt.Errorf("no fix was applied: %w", err)
	}
	return outcome, err
}

func (s *Set) apply(ctx context.Context) (outcome Outcome, err error) {
	ours, err := s.fixedOnThisBranch(ctx)
	if err != nil {
		return outcome, err
	}
	fixed := s.fixedByPath(ours)
	restagings, err := s.restagings(ctx, fixed)
	if err != nil {
		return outcome, err
	}
	outcome.LacksFixes = slices.ContainsFunc(fixed, func(f *File) bool { return !s.stages(f) })
	var rewrites []rewrite
	for _, f := range fixed {
		if s.Origin == Commits && !ours[f] {
			outcome.Left = append(outcome.Left, Unapplied{f.Path, errElsewhere})
			continue
		}
		switch r, why := s.rewriteOf(ctx, f); {
		case errors.Is(why, errAbsent) && s.stages(f): // removed, or outside a sparse checkout
		case why != nil:
			outcome.Left = append(outcome.Left, Unapplied{f.Path, why})
		case r == nil:
			s.count(&outcome, f)
		default:
			rewrites = append(rewrites, *r)
		}
	}
	// A file must be gone before a folder takes its name.
	slices.SortStableFunc(rewrites, func(a, b rewrite) int { return falseFirst(a.Next.Exists(), b.Next.Exists()) })

	discard, err := s.record(ctx, rewrites, restagings)
	if err != nil {
		return Outcome{}, fmt.Errorf("the old files could not be saved for airsl undo: %w", err)
	}
	if len(restagings) > 0 {
		if err := s.stage(ctx, restagings); err != nil {
			discard()
			return Outcome{}, err
		}
	}
	for _, r := range rewrites {
		if why := s.write(r); why != nil {
			outcome.Left = append(outcome.Left, Unapplied{r.Path, why})
		} else {
			s.count(&outcome, r.file)
		}
	}
	outcome.Staged = len(restagings)
	if outcome.Staged > 0 {
		s.refresh(ctx)
		if len(s.Files)+len(s.Deleted) > 0 {
			outcome.CommitsNothing, _ = s.checkout.CommitsNothing(ctx) // a git that can't tell can't commit either
		}
	}
	return outcome, nil
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// fixedByPath returns the fixed files. Of a path's versions in a push, it prefers one of
// ours, and then the one that the work tree holds.
func (s *Set) fixedByPath(ours map[*File]bool) []*File {
	fixed := slices.Clone(s.fixed)
	slices.SortStableFunc(fixed, func(a, b *File) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), falseFirst(!ours[a], !ours[b]), falseFirst(a.differs, b.differs))
	})
	return slices.CompactFunc(fixed, func(a, b *File) bool { return a.Path == b.Path })
}

func (s *Set) stages(f *File) bool { return s.Origin == Index && f.IsStaged() }

func (s *Set) count(outcome *Outcome, f *File) {
	outcome.InWorkTree++
	if !s.stages(f) {
		outcome.Unstaged++
	}
	outcome.IsDoubtful = outcome.IsDoubtful || f.isDoubtful
}

// restagings stores the fixes that are to be staged, and returns the changes to the index.
func (s *Set) restagings(ctx context.Context, fixed []*File) (restagings []git.Restaging, err error) {
	staged := filter(fixed, s.stages)
	if err := s.storeBlobs(ctx, newestOf(staged)); err != nil {
		return nil, err
	}
	for _, f := range staged {
		if from, to := f.listed.blob(), f.newest.blob(); from != to {
			restagings = append(restagings, git.Restaging{Path: f.Path, From: from, To: to})
		}
	}
	return restagings, nil
}

// record saves what is about to be replaced.
func (s *Set) record(ctx context.Context, rewrites []rewrite, restagings []git.Restaging) (discard func(), err error) {
	// A temporary index becomes the real one only along with the commit, and then it is too late to undo.
	if len(restagings) > 0 && !s.checkout.StagesForGood() {
		restagings = nil
	}
	if len(rewrites)+len(restagings) == 0 {
		return func() {}, nil
	}
	replacements := make([]undo.Replacement, len(rewrites))
	for i, r := range rewrites {
		replacements[i] = r.Replacement
	}
	discard, err = undo.JournalOf(s.Root, s.checkout).Record(ctx, replacements, restagings)
	// An agent's sandbox may let it write the working files, and not git's folder. Its formatters must work.
	isReadOnly := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
	if isReadOnly && !slices.ContainsFunc(rewrites, func(r rewrite) bool { return r.file.isUnstaged }) {
		return func() {}, nil
	}
	return discard, err
}

func (s *Set) write(r rewrite) error {
	// Several new files may together make a protected one, such as the config of a bare repository.
	if isNew := r.Seen == (disk.Stamp{}); isNew {
		if why := r.file.protected(r.Path); why != "" {
			return errors.New("it " + why)
		}
	}
	err := disk.Swap(s.Path(r.file), r.Seen, r.Next)
	switch {
	case !errors.Is(err, disk.ErrChanged):
		return err
	case s.isInWorkTree(r.file, r.Next): // it was fixed under another of its names
		return nil
	}
	return errChanged
}

// rewriteOf works out what f's working file is to become. It returns nil if the file is that already.
func (s *Set) rewriteOf(ctx context.Context, f *File) (r *rewrite, why error) {
	why = disk.WithEntry(s.Path(f), func(working disk.Entry, stamp disk.Stamp) error {
		if stamp != f.stamp {
			return errChanged
		}
		next, err := s.withFixes(ctx, f, working)
		if err != nil {
			return err
		}
		if same, err := isSameEntry(working, next); same || err != nil {
			return err
		}
		r = &rewrite{undo.Replacement{Path: f.Path, Seen: stamp, Next: next}, f}
		return nil
	})
	if errors.Is(why, disk.ErrNotAnEntry) {
		return nil, errConflict
	}
	return r, why
}

// withFixes returns a working file with f's fixes in it.
func (s *Set) withFixes(ctx context.Context, f *File, working disk.Entry) (disk.Entry, error) {
	isNew, isRemoved := f.listed.kind == "", f.newest.kind == ""
	switch {
	case isRemoved && !working.Exists():
		return working, nil
	case !isNew && !working.Exists():
		return working, errAbsent
	case !isNew && !f.differs && !isRemoved: // it had the blob's own bytes, so it gets the new blob's
		content, err := s.fixedContent(f)
		return disk.Entry{Mode: f.modeFor(working), Content: content}, err
	}

	isMergeable := kindOf(working).IsFile() && f.listed.kind.IsFile() && f.newest.kind.IsFile()
	if isMergeable && !f.IsFiltered() && !f.IsRecoded() {
		merged, err := s.merge(ctx, f, working.Content)
		if !errors.Is(err, errConflict) {
			return disk.Entry{Mode: f.modeFor(working), Content: merged}, err
		}
	}

	var fixed disk.Entry
	if !isRemoved {
		content, err := s.fixedContent(f)
		if err != nil {
			return fixed, err
		}
		fixed = disk.Entry{Mode: f.modeFor(working), Content: cmp.Or(f.newest.checkedOut, content)}
	}
	if same, err := isSameEntry(working, fixed); same || err != nil || !s.hasEdits(ctx, f, working) {
		return fixed, err
	}
	if isNew {
		return working, errUntracked
	}
	return working, errConflict
}

// fixedContent returns the bytes of f's newest version, which a fix has made.
func (s *Set) fixedContent(f *File) (*io.SectionReader, error) {
	if f.newest.content != nil {
		return f.newest.content, nil
	}
	blob, err := s.blobs.read(f.newest.object)
	if err != nil || blob.Size() > maxHeld { // it is in the store already
		return blob, err
	}
	return s.store.keepCopy(blob)
}

// hasEdits reports whether a working file differs from what was listed by more than git's conversion.
func (s *Set) hasEdits(ctx context.Context, f *File, working disk.Entry) bool {
	if !f.differs || !kindOf(working).IsFile() || !f.listed.kind.IsFile() {
		return f.differs
	}
	object, err := s.checkout.HashWorkingFile(ctx, f.Path)
	return err != nil || object != f.listed.object
}

// modeFor returns the mode of f's working file after its fixes, which may have made it executable or not.
func (f *File) modeFor(working disk.Entry) fs.FileMode {
	const readable, executable = 0o444, 0o111
	switch {
	case f.newest.kind == git.Symlink:
		return fs.ModeSymlink
	case !kindOf(working).IsFile():
		return permissionsOf(f.newest.kind)
	case f.newest.kind == f.listed.kind:
		return working.Mode
	case f.newest.kind == git.Executable:
		return working.Mode | (working.Mode&readable)>>2
	}
	return working.Mode &^ executable
}
