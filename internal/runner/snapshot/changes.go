package snapshot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// Changes are what programs did to the snapshot, as sorted paths from the top.
type Changes struct {
	// Judged are the judged files that have other content or another mode, or are gone.
	Judged []string
	// New are the other files that were written, and that git does not ignore.
	New []string
	// Ignored are those that it does ignore.
	Ignored []string
	// Touched counts the judged files that were written or removed, even if they are as they were.
	Touched int
}

// Changes finds what programs have changed. It must be followed by Restore.
func (s *Snapshot) Changes(ctx context.Context) (changes Changes, err error) {
	touched, err := s.ledger.scan(s.Root)
	if err != nil {
		return changes, fmt.Errorf("can't look for changes in the snapshot: %w", err)
	}
	s.isScanned = true
	s.suspects = append(s.suspects, touched...)
	slices.Sort(touched)
	var judged, others []string
	for _, name := range touched {
		from, exists := s.sourceOf(name), s.ledger.files[name] != nil
		switch {
		case from != nil && !from.isInput:
			judged = append(judged, name)
		case exists && (from == nil || !s.isCurrent(name, from)):
			others = append(others, name)
		}
	}
	s.indexIsBehind = len(judged) > 0
	changes.Touched = len(judged)
	if changes.Judged, err = s.differing(ctx, judged); err != nil {
		return changes, err
	}
	ignored, err := s.ignoredAmong(ctx, others)
	for _, name := range others {
		if ignored[name] || s.IsInstalled(name) {
			changes.Ignored = append(changes.Ignored, name)
		} else {
			changes.New = append(changes.New, name)
		}
	}
	s.madeIgnored = len(changes.Ignored) > 0
	return changes, err
}

// ignoredAmong tells which new files are ignored. The work tree's rules count as well as the
// snapshot's, which a program may have changed in order to reach the user's own files.
func (s *Snapshot) ignoredAmong(ctx context.Context, names []string) (map[string]bool, error) {
	if s.copy == nil || len(names) == 0 {
		return nil, nil
	}
	ignored := map[string]bool{}
	inSnapshot, snapshotErr := s.copy.Ignored(ctx, names)
	var rest []string
	for _, name := range names {
		real := paths.Join(s.WorkTree, name)
		folder, _ := paths.Real(filepath.Dir(real))
		switch {
		case inSnapshot[name], s.private[name]:
			ignored[name] = true
		case folder == filepath.Dir(real) && git.IsSafePath(name): // git answers for no other, and no fix is written there
			rest = append(rest, name)
		}
	}
	inWorkTree, err := s.Checkout.Ignored(ctx, rest)
	maps.Copy(ignored, inWorkTree)
	return ignored, errors.Join(snapshotErr, err)
}

// differing returns those of the touched files that are not what their source gives. Many
// formatters write a file that they have nothing to change in.
func (s *Snapshot) differing(ctx context.Context, touched []string) ([]string, error) {
	pristine := s.Dir + "/pristine"
	blobs := slices.DeleteFunc(slices.Clone(touched), func(name string) bool {
		return s.sourceOf(name).object == "" || s.ledger.files[name] == nil
	})
	if len(blobs) > 0 {
		if err := disk.RemoveScratch(pristine); err != nil {
			return nil, err
		}
		defer os.RemoveAll(pristine)
		if err := s.copy.CheckOutBelow(ctx, pristine, blobs); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(touched, func(name string) bool {
		from := s.sourceOf(name)
		if from.object == "" {
			return s.isCurrent(name, from)
		}
		checkedOut, ok := sourceAt(pristine + "/" + name)
		if !ok || !s.isCurrent(name, checkedOut) {
			return false
		}
		known := s.ledger.files[name]
		known.object, known.kind = from.object, from.kind
		return true
	}), nil
}

// A Fix is a change that later hooks are to see.
type Fix struct {
	Path string
	// File is the real path of a file or link with the new content. It must stay until the snapshot
	// is closed. If nothing is there, the fix is a removal.
	File string
	// IsStaged says that the index has it too.
	IsStaged bool
}

// Restore takes back the loan, undoes all that programs have done, and applies fixes. Those
// then count as judged content.
func (s *Snapshot) Restore(ctx context.Context, fixes ...Fix) error {
	if s.madeIgnored { // which the caller may have taken to the work tree
		s.madeIgnored = false
		s.searchForIgnored(ctx, s.lent)
	}
	if !s.isScanned {
		touched, err := s.ledger.scan(s.Root)
		if err != nil {
			return err
		}
		s.suspects = append(s.suspects, touched...)
		s.indexIsBehind = len(touched) > 0
	}
	s.suspects = slices.AppendSeq(s.suspects, maps.Keys(s.loan.files))
	s.isScanned = false
	s.loan = newLayout(0)
	return s.apply(ctx, fixes)
}

// Apply is Restore for when no program can have written since the last one.
func (s *Snapshot) Apply(ctx context.Context, fixes ...Fix) error {
	if len(fixes) == 0 {
		return nil
	}
	return s.apply(ctx, fixes)
}

func (s *Snapshot) apply(ctx context.Context, fixes []Fix) error {
	s.layOver(fixes)
	var staged, removed []string
	for _, fix := range fixes {
		switch {
		case !fix.IsStaged:
		case s.layout.files[fix.Path] == nil:
			removed = append(removed, fix.Path)
		default:
			staged = append(staged, fix.Path)
		}
	}
	if err := s.writeFiles(ctx); err != nil {
		return err
	}
	if s.copy != nil {
		if err := s.copy.Stage(ctx, staged, removed); err != nil {
			return err
		}
	}
	return s.writeGitFolder()
}

// layOver puts fixes into the layout. Removals come first, since a file may take a folder's place.
func (s *Snapshot) layOver(fixes []Fix) {
	sources := map[string]*source{}
	for _, fix := range fixes {
		delete(s.layout.files, fix.Path)
		s.suspects = append(s.suspects, fix.Path)
		if from, ok := sourceAt(fix.File); ok {
			sources[fix.Path] = from
		}
	}
	for name, from := range sources {
		if s.layout.folders[name] {
			maps.DeleteFunc(s.layout.folders, func(folder string, _ bool) bool { return paths.Within(folder, name) })
			maps.DeleteFunc(s.layout.files, func(file string, _ *source) bool { return paths.Within(file, name) })
			s.suspects = slices.AppendSeq(s.suspects, s.strays)
		}
		s.layout.add(name, from)
	}
}
