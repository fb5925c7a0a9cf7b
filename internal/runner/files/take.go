package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// A Handover is the changes that a program has made in a checkout of the Set.
type Handover struct {
	Dir string // the checkout's real top
	// Paths may have changed. They need not be among the event's files, and may be new or gone.
	Paths     []string
	Handling  Handling
	Protected Protected
	// OnlyNew are those of the Paths at which it may make a file, but take the place of none in the work tree.
	OnlyNew map[string]bool
	// HasFailed says that the program did not exit with 0, and so may have crashed.
	HasFailed bool
}

// Take makes fixes of a program's changes, and returns them by path. It follows no link: a program
// could plant one to have airsl stage a file that it may not read.
func (s *Set) Take(ctx context.Context, h Handover) (fixes []Fix, err error) {
	var names []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(h.Paths))) {
		if s.isOutOfBounds(name) {
			fixes = append(fixes, Fix{Path: name, Withheld: term.Quote(name) + " belongs to git, so its change is not applied"})
		} else {
			names = append(names, name)
		}
	}
	files, err := s.filesAt(ctx, names)
	if err != nil {
		return nil, err
	}
	var proposals []proposal
	for _, f := range files {
		next, err := s.readChange(h, f)
		if err != nil {
			return nil, err
		}
		if next != nil {
			proposals = append(proposals, proposal{f, next})
		}
	}
	if err := s.storeBlobs(ctx, proposals); err != nil {
		return nil, err
	}
	for _, p := range proposals {
		isUnchanged, err := s.isNewest(p)
		if err != nil {
			return nil, err
		}
		if isUnchanged {
			continue
		}
		if submodule := s.submoduleAround(p.file.Path); submodule != "" {
			why := term.Quote(p.file.Path) + " is in the submodule " + term.Quote(submodule) + ", so its change is not applied"
			fixes = append(fixes, Fix{Path: p.file.Path, Withheld: why})
			continue
		}
		if h.OnlyNew[p.file.Path] && s.displacesUntracked(p) {
			why := term.Quote(p.file.Path) + " is an untracked file of yours, so the one that it made is not applied"
			fixes = append(fixes, Fix{Path: p.file.Path, Withheld: why})
			continue
		}
		fix, err := s.propose(ctx, p.file, *p.version, h.Handling, h.Protected)
		if err != nil {
			return nil, err
		}
		if h.HasFailed && fix.Withheld == "" {
			p.file.isDoubtful = true
		}
		fixes = append(fixes, fix)
	}
	return fixes, nil
}

// isOutOfBounds reports whether a path leaves the work tree, or enters a git folder of any name.
func (s *Set) isOutOfBounds(name string) bool {
	if !git.IsSafePath(name) {
		return true
	}
	if s.checkout == nil {
		return false
	}
	target, repo := paths.Join(s.Root, name), s.checkout.Repo
	isEntered := func(gitDir string) bool { return !paths.Within(s.Root, gitDir) && paths.WithinFold(target, gitDir) }
	return isEntered(repo.GitDir) || isEntered(repo.CommonDir)
}

// readChange returns what a program has left of f, or nil if that is plainly no change.
func (s *Set) readChange(h Handover, f *File) (next *version, err error) {
	if f.newest.kind == git.Submodule {
		return nil, nil
	}
	err = disk.WithEntry(paths.Join(h.Dir, f.Path), func(left disk.Entry, _ disk.Stamp) error {
		if !left.Exists() {
			next = &version{}
			return nil
		}
		if kindOf(left) == f.newest.kind {
			if same, err := s.holds(f, left.Content); same || err != nil {
				return err
			}
		}
		if h.Handling == LeaveUnstaged && f.newest.kind == "" && s.isInWorkTree(f, left) {
			return nil
		}
		content, err := s.store.keepCopy(left.Content)
		next = &version{kind: kindOf(left), size: left.Content.Size(), content: content}
		return err
	})
	if errors.Is(err, disk.ErrNotAnEntry) { // to git, a pipe is no file
		return &version{}, nil
	}
	return next, err
}

// displacesUntracked reports whether the work tree has another file than a proposal, and git has none.
// Even to stage the proposal would make the user's file a tracked one, which hooks may read.
func (s *Set) displacesUntracked(p proposal) bool {
	if p.file.Object != "" || p.kind == "" || p.file.stamp == (disk.Stamp{}) {
		return false
	}
	made := disk.Entry{Mode: permissionsOf(p.kind), Content: cmp.Or(p.checkedOut, p.content)}
	if p.kind == git.Symlink {
		made.Mode = fs.ModeSymlink
	}
	return !s.isInWorkTree(p.file, made)
}

// isInWorkTree reports whether f's working file is just like entry.
func (s *Set) isInWorkTree(f *File, entry disk.Entry) (same bool) {
	err := disk.WithEntry(s.Path(f), func(working disk.Entry, _ disk.Stamp) (err error) {
		same, err = isSameEntry(working, entry)
		return err
	})
	return same && err == nil
}

func isSameEntry(a, b disk.Entry) (bool, error) {
	if kindOf(a) != kindOf(b) || !a.Exists() {
		return kindOf(a) == kindOf(b), nil
	}
	return sameBytes(a.Content, b.Content)
}

// isNewest reports whether a proposal, once converted, is what its file holds already.
func (s *Set) isNewest(p proposal) (same bool, err error) {
	if p.kind != p.file.newest.kind || p.kind == "" {
		return p.kind == p.file.newest.kind, nil
	}
	if p.checkedOut == nil { // readChange has compared these bytes
		return false, nil
	}
	converted, err := s.blobs.read(p.object)
	if err != nil {
		return false, err
	}
	return s.holds(p.file, converted)
}

// filesAt returns the loaded file for each path. Where there is none, it has no Kind.
func (s *Set) filesAt(ctx context.Context, names []string) ([]*File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.fileAt(name) != nil })
	if len(others) > 0 {
		listed, _, err := s.list(ctx, func(ctx context.Context) ([]git.Change, error) { return s.lookUp(ctx, others) })
		if err != nil {
			return nil, err
		}
		if err := s.Load(ctx, listed); err != nil {
			return nil, err
		}
		for _, f := range listed {
			// The program began with an older copy than this one.
			if s.Origin == WorkTree && f.stamp.ChangedAfter(s.began) {
				f.stamp = disk.Stamp{}
			}
			f.foundIn = s.Commit
			s.byPath[f.Path] = f
		}
	}
	files := make([]*File, len(names))
	for i, name := range names {
		files[i] = s.fileAt(name)
	}
	return files, s.Load(ctx, files)
}

// fileAt returns the file that a path stands for, or nil if the Set has none yet. The caller holds s.mu.
func (s *Set) fileAt(name string) *File {
	if s.byPath == nil {
		s.byPath = make(map[string]*File, len(s.current))
		for _, f := range s.current {
			s.byPath[f.Path] = f
		}
	}
	return s.byPath[name]
}

// lookUp lists paths that are not among the event's.
func (s *Set) lookUp(ctx context.Context, names []string) ([]git.Change, error) {
	if s.tracked == nil && s.checkout != nil {
		tracked, err := s.listTracked(ctx)
		if err != nil {
			return nil, err
		}
		s.tracked = make(map[string]git.Blob, len(tracked))
		for _, entry := range tracked {
			s.tracked[entry.Path] = git.Blob{Kind: entry.Kind, Object: entry.Object}
		}
	}
	changes := make([]git.Change, len(names))
	for i, name := range names {
		blob := s.tracked[name]
		changes[i] = git.Change{File: git.File{Path: name, Kind: blob.Kind, Status: git.Unchanged}, Object: blob.Object}
	}
	return changes, nil
}

func (s *Set) listTracked(ctx context.Context) ([]git.Change, error) {
	if s.Origin == Commits {
		return s.checkout.CommittedFiles(ctx, s.Commit)
	}
	return s.checkout.TrackedFiles(ctx)
}

// submoduleAround returns the submodule that a path lies in, or "". Staging the path would drop the submodule.
func (s *Set) submoduleAround(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for strings.Contains(name, "/") {
		name = path.Dir(name)
		if s.tracked[name].Kind == git.Submodule {
			return name
		}
	}
	return ""
}
