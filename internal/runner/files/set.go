// Package files holds the files of one event: which they are, the content that
// hooks judge, and what fixers make of it.
//
// A file is listed as the event has it: in the index, in a commit, or on disk. Each fix makes
// a new version of it. Fixes collect in the Set, and reach the index and the working files only
// in Apply. So until then, killing airsl changes nothing.
package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// An Origin is where a Set's content comes from.
type Origin uint8

// The origins.
const (
	WorkTree Origin = iota
	Index
	Commits
)

// A Set is the files of one event. Several goroutines may use it, provided that none
// reads a file while another fixes it.
type Set struct {
	Root   string // the real folder that the paths start at
	Origin Origin
	// Files are the files that the event adds or changes, sorted by path. In a push, a
	// path comes once for each of its versions.
	Files []*File
	// Deleted are the paths that it deletes.
	Deleted []string
	// Under Commits, Tips are the commits that programs judge in turn, and Commit is the current one.
	Tips   []Tip
	Commit string

	commits  *git.Range    // nil unless the Origin is Commits
	history  []*File       // nil until asked for
	checkout *git.Checkout // nil outside a repository
	began    int64         // as paths.Now gives it
	index    *indexWatch   // nil unless the Origin is Index
	scratch  scratch
	store    store
	blobs    blobs

	mu       sync.Mutex
	current  []*File             // the files that programs judge now
	byPath   map[string]*File    // those, and the others that a program has changed; nil until needed
	tracked  map[string]git.Blob // all that the index or the Commit holds; nil until needed
	fixed    []*File
	revision Revision
}

// A File is one file of a Set. Its Kind and Size are those of its newest version, so it
// has no Kind once a hook has removed it. Its Object is as listed.
type File struct {
	git.Change

	listed, newest version
	revision       Revision // of the last fix, or 0
	// isUnstaged says that some fix to it is only for the working file, and so are all on top of that.
	isUnstaged bool
	// isDoubtful says that a fixer that failed has changed it.
	isDoubtful bool
	protected  Protected // as the last fixer saw it
	// foundIn is the commit in which a program changed it, if it is none of that Tip's Files.
	foundIn string

	isLoaded bool
	// differs says that the work tree does not hold the bytes that were listed.
	differs bool
	stamp   disk.Stamp // of the working file, when the file was loaded
}

// A version is one state of a file. Unless the Origin is WorkTree, its bytes are as git stores them.
type version struct {
	kind git.Kind // "" if there is no such file
	size int64
	// content is nil if the bytes are only in the work tree or in git.
	content *io.SectionReader
	// object is the blob that holds the bytes, or "" if there is none yet.
	object string
	// checkedOut is the file that a fixer wrote, if git stores other bytes for it.
	checkedOut *io.SectionReader
}

func (v version) blob() git.Blob { return git.Blob{Kind: v.kind, Object: v.object} }

func newSet(root string, checkout *git.Checkout, origin Origin) *Set {
	s := &Set{Root: root, Origin: origin, checkout: checkout, began: paths.Now(), scratch: scratch{project: root}}
	s.store.folder = s.NewFolder
	s.blobs = blobs{checkout: checkout, store: &s.store, large: map[string]*io.SectionReader{}}
	return s
}

// None returns the Set of an event that has no files.
func None(root string) *Set { return newSet(root, nil, WorkTree) }

// Close removes all that the Set has put on disk.
func (s *Set) Close() error {
	s.index.close()
	s.store.close()
	return s.scratch.temp.Remove()
}

// NewFolder makes an empty private folder, which Close removes.
func (s *Set) NewFolder() (string, error) {
	dir, err := s.scratch.path()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(dir, "")
}

// Path returns where the work tree has f.
func (s *Set) Path(f *File) string { return paths.Join(s.Root, f.Path) }

// IsFiltered reports whether git stores something else in the file's place, as LFS has it do.
func (f *File) IsFiltered() bool { return f.Has("filter") }

// IsRecoded reports whether git stores the file in another encoding.
func (f *File) IsRecoded() bool { return f.Has("working-tree-encoding") }

// IsBrokenLink reports whether the symlink f leads nowhere.
func (s *Set) IsBrokenLink(f *File) (bool, error) {
	target, err := s.Read(f, 0, f.Size)
	if err != nil {
		return false, err
	}
	_, err = os.Stat(paths.Join(filepath.Dir(s.Path(f)), target))
	return err != nil && !errors.Is(err, os.ErrPermission), nil
}

func filter(files []*File, keep func(*File) bool) []*File {
	var kept []*File
	for _, f := range files {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}
