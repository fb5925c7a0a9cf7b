package disk

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Why an entry can't be read or replaced.
var (
	ErrNotAnEntry = errors.New("it is neither a regular file nor a link")
	ErrChanged    = errors.New("it has changed")

	errFullFolder = errors.New("a folder with other files has its name")
	errNoFolder   = errors.New("a file has the name of its folder")
)

// An Entry is what a path holds, as far as git can record it: a regular file, a symbolic link,
// or, as the zero Entry, nothing. The functions on entries check no grant, and follow no link.
type Entry struct {
	Mode fs.FileMode // the permissions, and fs.ModeSymlink for a link
	// Content is a file's bytes, or a link's target.
	Content *io.SectionReader
}

// Exists reports whether the entry is a file or a link.
func (e Entry) Exists() bool { return e.Content != nil }

// IsLink reports whether the entry is a symbolic link.
func (e Entry) IsLink() bool { return e.Mode&fs.ModeSymlink != 0 }

// IsExecutable reports whether the entry is a file that its owner may run.
func (e Entry) IsExecutable() bool { return !e.IsLink() && e.Mode&unix.S_IXUSR != 0 }

// Reader reads the content from its start.
func (e Entry) Reader() io.Reader { return io.NewSectionReader(e.Content, 0, e.Content.Size()) }

// WithEntry calls use with the entry at a real path, which it may read until it returns.
// As for git, a folder is nothing, and so is a path that leads through a link or a file. The stamp of nothing is zero.
func WithEntry(name string, use func(Entry, Stamp) error) error {
	file, err := OpenExact(name)
	if err == nil {
		defer file.Close()
		content := io.NewSectionReader(file, 0, file.Stamp.Size)
		return use(Entry{fs.FileMode(file.Stamp.Mode).Perm(), content}, file.Stamp)
	}
	stamp, stampErr := exactStamp(name)
	switch {
	case stampErr != nil:
		return describe(name, stampErr)
	case stamp == Stamp{}:
		return use(Entry{}, stamp)
	case stamp.Type() == unix.S_IFREG:
		return err
	case stamp.Type() != unix.S_IFLNK:
		return ErrNotAnEntry
	}
	target := make([]byte, unix.PathMax)
	size, err := unix.Readlink(name, target)
	if err != nil {
		return describe(name, err)
	}
	return use(Entry{fs.ModeSymlink | fs.ModePerm, io.NewSectionReader(bytes.NewReader(target), 0, int64(size))}, stamp)
}

// exactStamp returns the zero Stamp if nothing is at the path but a folder, or only behind a link.
func exactStamp(name string) (Stamp, error) {
	info, err := statReal(name)
	if stamp := stampOf(&info.sys); !IsAbsent(err) && stamp.Type() != unix.S_IFDIR {
		return stamp, err
	}
	return Stamp{}, nil
}

// Swap puts next at a real path, and makes the folders above it. It returns ErrChanged unless
// the path still has the stamp seen. A file keeps its owner, its extended attributes and its
// other names. A folder gives way if it holds no file. If Swap fails, the path holds what it did.
func Swap(name string, seen Stamp, next Entry) error {
	unchanged := func() error {
		if now, err := exactStamp(name); err != nil || now != seen {
			return cmp.Or(err, ErrChanged)
		}
		return nil
	}
	if err := unchanged(); err != nil {
		return err
	}
	if !next.Exists() {
		return inParent(name, func(dir int, base string) error { return unlessGone(unix.Unlinkat(dir, base, 0)) })
	}
	if err := makeExactFolder(path.Dir(name)); err != nil {
		return err
	}
	if err := removeIfOnlyFolders(name); err != nil {
		return err
	}
	switch wasFile := seen.Type() == unix.S_IFREG; {
	case next.IsLink():
		return putLink(name, next)
	case !wasFile:
		return putFile(name, next, unchanged)
	case seen.HasOtherNames():
		return rewriteInPlace(name, next)
	}
	return replaceFile(name, next.Reader(), next.Mode, unchanged)
}

// makeExactFolder makes a folder and those above it, through no link.
func makeExactFolder(name string) error {
	switch info, err := statReal(name); {
	case err == nil && stampOf(&info.sys).Type() != unix.S_IFDIR:
		return errNoFolder
	case !IsAbsent(err):
		return err
	}
	if err := makeExactFolder(path.Dir(name)); err != nil {
		return err
	}
	return inParent(name, func(dir int, base string) error { return unix.Mkdirat(dir, base, folderPerm) })
}

// removeIfOnlyFolders removes the folder at a path, if there is one, and fails if any file is below it.
func removeIfOnlyFolders(name string) error {
	if info, err := statReal(name); err != nil || stampOf(&info.sys).Type() != unix.S_IFDIR {
		return nil
	}
	var folders []string
	err := filepath.WalkDir(name, func(below string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			return errFullFolder
		}
		folders = append(folders, below)
		return err
	})
	for i := len(folders) - 1; i >= 0 && err == nil; i-- {
		err = inParent(folders[i], func(dir int, base string) error { return unix.Unlinkat(dir, base, unix.AT_REMOVEDIR) })
	}
	return err
}

func putLink(name string, link Entry) error {
	var target strings.Builder
	if _, err := io.Copy(&target, link.Reader()); err != nil {
		return err
	}
	return inParent(name, func(dir int, base string) error {
		return throughTemp(context.Background(), dir, base, func(_ context.Context, temp string) error {
			return unix.Symlinkat(target.String(), dir, temp)
		})
	})
}

// putFile makes a new file, to whose permissions the umask applies.
func putFile(name string, file Entry, unchanged func() error) error {
	var refusal error
	write := func(temp *File) error {
		if _, err := io.Copy(temp, file.Reader()); err != nil {
			return err
		}
		refusal = unchanged()
		return refusal
	}
	err := newFile{name, uint32(file.Mode.Perm()), write}.putAt(context.Background(), name)
	return cmp.Or(refusal, err)
}

// rewriteInPlace serves a file with several names, which a new file would part from the others.
// What lies past the old end is written first, so a disk that fills up finds the old bytes whole.
// A kill can leave the file between the two contents, which IsBetween tells.
func rewriteInPlace(name string, next Entry) error {
	fd, err := openNoLinks(name, unix.O_WRONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return describe(name, err)
	}
	defer unix.Close(fd)
	_, release := HoldSignals(context.Background())
	defer release()
	file := &File{fd: fd, name: name, ctx: context.Background()}
	writeFrom := func(offset, length int64) error {
		if _, err := unix.Seek(fd, offset, io.SeekStart); err != nil {
			return err
		}
		_, err := io.Copy(file, io.NewSectionReader(next.Content, offset, length))
		return err
	}

	oldSize, err := unix.Seek(fd, 0, io.SeekEnd)
	if err != nil {
		return describe(name, err)
	}
	size := next.Content.Size()
	overlap := min(oldSize, size)
	if err := writeFrom(overlap, size-overlap); err != nil {
		return errors.Join(err, unix.Ftruncate(fd, oldSize))
	}
	if err := writeFrom(0, overlap); err != nil {
		return err
	}
	_ = unix.Fchmod(fd, uint32(next.Mode.Perm())) // only the owner may, and the content is there
	return describe(name, cmp.Or(unix.Ftruncate(fd, size), unix.Fsync(fd)))
}

// IsBetween reports whether a file could be a rewrite in place that was cut off, from either of two
// contents to the other. Each of its bytes is then what one of them has at that place.
func IsBetween(file, one, other Entry) bool {
	size := file.Content.Size()
	if file.IsLink() || size < min(one.Content.Size(), other.Content.Size()) {
		return false
	}
	ofFile, ofOne, ofOther := bufio.NewReader(file.Reader()), bufio.NewReader(one.Reader()), bufio.NewReader(other.Reader())
	for range size {
		got, err := ofFile.ReadByte()
		a, errA := ofOne.ReadByte()
		b, errB := ofOther.ReadByte()
		isOnes := errA == nil && got == a
		isOthers := errB == nil && got == b
		if err != nil || !isOnes && !isOthers {
			return false
		}
	}
	return true
}

// copyExtendedAttributes gives the open file those of the file at name, its access list among them.
// It leaves out one that only root may set.
func copyExtendedAttributes(name string, to int) error {
	const maxSize = 64 << 10 // of a list and of a value, on Linux
	if size, _ := unix.Llistxattr(name, nil); size <= 0 {
		return nil
	}
	list := make([]byte, maxSize)
	size, err := unix.Llistxattr(name, list)
	if err != nil {
		return err
	}
	for attribute := range strings.SplitSeq(strings.TrimSuffix(string(list[:size]), "\x00"), "\x00") {
		size, err := unix.Lgetxattr(name, attribute, nil)
		value := make([]byte, max(size, 0))
		if err == nil {
			size, err = unix.Lgetxattr(name, attribute, value)
		}
		if err == nil {
			err = unix.Fsetxattr(to, attribute, value[:size], 0)
		}
		if err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	return nil
}
