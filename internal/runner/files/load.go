package files

import (
	"cmp"
	"context"
	"encoding/hex"
	"io"
	"os"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
)

// Load readies files to be read: it finds their sizes, and which of them the work tree holds.
// No blob is touched before that, which in a partial clone would mean a fetch.
func (s *Set) Load(ctx context.Context, files []*File) error {
	var fresh []*File
	for _, f := range files {
		if !f.isLoaded {
			f.isLoaded = true
			fresh = append(fresh, f)
		}
	}
	if s.Origin == WorkTree {
		return inParallel(len(fresh), func(i int) error { return s.examine(fresh[i]) })
	}
	_ = inParallel(len(fresh), func(i int) error { s.compare(fresh[i]); return nil })

	inGit := filter(fresh, func(f *File) bool { return f.differs && f.Kind != "" })
	objects := make([]string, len(inGit))
	for i, f := range inGit {
		objects[i] = f.Object
	}
	sizes, err := s.checkout.BlobSizes(ctx, objects)
	for i, size := range sizes {
		inGit[i].list(size, nil)
	}
	return err
}

// list completes the version that f was listed with.
func (f *File) list(size int64, content *io.SectionReader) {
	f.Size, f.listed.size, f.listed.content = size, size, content
	f.newest = f.listed
}

// inParallel calls work for each number below n, on several processors if that pays.
func inParallel(n int, work func(int) error) error {
	const worthAThread = 200
	errs := make([]error, min(1+n/worthAThread, runtime.GOMAXPROCS(0)))
	share := func(part int) {
		for i := part * n / len(errs); i < (part+1)*n/len(errs) && errs[part] == nil; i++ {
			errs[part] = work(i)
		}
	}
	var others sync.WaitGroup
	for part := 1; part < len(errs); part++ {
		others.Go(func() { share(part) })
	}
	share(0)
	others.Wait()
	return cmp.Or(errs...)
}

// examine takes f's kind and size from the work tree. It leaves no Kind if there is no such file.
func (s *Set) examine(f *File) error {
	stamp, err := disk.StampOf(s.Path(f))
	if err != nil && !disk.IsAbsent(err) {
		return &os.PathError{Op: "examine", Path: f.Path, Err: err}
	}
	f.stamp, f.listed = stamp, version{}
	if stamp.Type() == unix.S_IFDIR { // as disk.WithEntry has it
		f.stamp = disk.Stamp{}
	}
	switch entryType := stamp.Type(); {
	case entryType == unix.S_IFREG:
		f.listed.kind = kindOfFile(stamp.Mode&unix.S_IXUSR != 0)
		f.list(stamp.Size, nil)
	case entryType == unix.S_IFLNK:
		target, err := os.Readlink(s.Path(f))
		if err != nil {
			return err
		}
		f.listed.kind = git.Symlink
		f.list(int64(len(target)), sectionOfText(target))
	case entryType == unix.S_IFDIR && f.Kind == git.Submodule:
		f.listed.kind = git.Submodule
		f.list(0, sectionOf(nil))
	default:
		f.list(0, nil)
	}
	// The index knows better which files are executable: some file systems say that all are.
	if !f.Kind.IsFile() || !f.listed.kind.IsFile() {
		f.Kind = f.listed.kind
	}
	return nil
}

func kindOfFile(isExecutable bool) git.Kind {
	if isExecutable {
		return git.Executable
	}
	return git.Regular
}

func kindOf(entry disk.Entry) git.Kind {
	switch {
	case !entry.Exists():
		return ""
	case entry.IsLink():
		return git.Symlink
	}
	return kindOfFile(entry.IsExecutable())
}

// isSameSort reports whether two kinds differ at most in being executable.
func isSameSort(a, b git.Kind) bool { return a == b || a.IsFile() && b.IsFile() }

// compare finds out whether the work tree holds f's blob. It goes by content, since git
// itself misses an edit to a file that is assumed unchanged.
func (s *Set) compare(f *File) {
	if f.Kind == git.Submodule {
		f.list(0, sectionOf(nil))
		return
	}
	f.differs = true
	// Whatever goes wrong with the working file, git has the content.
	_ = disk.WithEntry(s.Path(f), func(working disk.Entry, stamp disk.Stamp) (err error) {
		f.stamp = stamp
		if !isSameSort(kindOf(working), f.Kind) {
			return nil
		}
		if !working.Exists() {
			f.differs = false
			return nil
		}
		content, size := working.Content, working.Content.Size()
		if size > maxHeld && f.IsFiltered() {
			return nil
		}
		var held *io.SectionReader
		if working.IsLink() || s.store.mayHold(size) {
			text, err := readPiece(content, 0, size)
			if err != nil {
				return err
			}
			held = sectionOfText(text)
		}
		if object, err := objectName(f.Object, cmp.Or(held, content)); err == nil && object == f.Object {
			f.differs = false
			f.list(size, held)
		}
		return nil
	})
}

// objectName returns the name that content has as a blob, with the algorithm of the name like.
func objectName(like string, content *io.SectionReader) (string, error) {
	hash := git.NewObjectHash(like, "blob", content.Size())
	err := copyAll(hash, content)
	return hex.EncodeToString(hash.Sum(nil)), err
}
