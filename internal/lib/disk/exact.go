package disk

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path"

	"airsl/grants"

	"golang.org/x/sys/unix"
)

// An ExactFile is a regular file that was opened through no link. It checks no grant.
// Unlike an os.File it costs no system call beyond those asked for.
type ExactFile struct {
	Stamp Stamp

	fd int
}

// A Stamp tells one state of a file from any later one.
type Stamp struct {
	Size int64
	Mode uint32 // as stat gives it

	inode, links      uint64
	modified, changed unix.Timespec
}

func stampOf(stat *unix.Stat_t) Stamp {
	return Stamp{stat.Size, uint32(stat.Mode), stat.Ino, uint64(stat.Nlink), stat.Mtim, stat.Ctim} //nolint:unconvert // they are narrower on macOS
}

// Type returns the unix.S_IF* constant for the kind of file.
func (s Stamp) Type() uint32 { return s.Mode & unix.S_IFMT }

// ChangedAfter reports whether the file was last changed after a time that paths.Now gave.
func (s Stamp) ChangedAfter(nanoseconds int64) bool { return s.changed.Nano() > nanoseconds }

// StampOf examines an entry without following a final link.
func StampOf(path string) (Stamp, error) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	return stampOf(&stat), err
}

// OpenExact opens the regular file at a real path for reading. Anything else there,
// or a link on the way, is an error.
func OpenExact(path string) (ExactFile, error) {
	fd, err := openNoLinks(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	if err != nil {
		return ExactFile{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	var stat unix.Stat_t
	if err = unix.Fstat(fd, &stat); err == nil && stat.Mode&unix.S_IFMT != unix.S_IFREG {
		err = unix.EINVAL
	}
	if err != nil {
		unix.Close(fd)
		return ExactFile{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return ExactFile{stampOf(&stat), fd}, nil
}

// ReadAt implements io.ReaderAt.
func (f ExactFile) ReadAt(p []byte, offset int64) (total int, err error) {
	for total < len(p) {
		n, err := uninterrupted(func() (int, error) { return unix.Pread(f.fd, p[total:], offset+int64(total)) })
		if err != nil {
			return total, err
		}
		if n == 0 {
			return total, io.EOF
		}
		total += n
	}
	return total, nil
}

// Close releases the descriptor.
func (f ExactFile) Close() error { return unix.Close(f.fd) }

// ReplaceIf is Replace for an existing file at a real path, whose mode it keeps. Once the
// new content is written it calls unchanged, and on an error leaves the file as it is.
func ReplaceIf(path string, body io.Reader, unchanged func() error) error {
	old, err := statReal(path)
	if err != nil {
		return cmp.Or(unchanged(), describe(path, err))
	}
	return replaceFile(path, body, fs.FileMode(old.sys.Mode), unchanged)
}

// replaceFile is ReplaceIf with the permissions of mode.
func replaceFile(path string, body io.Reader, mode fs.FileMode, unchanged func() error) error {
	var refusal error
	write := func(temp *File) error {
		if _, err := io.Copy(temp, body); err != nil {
			return err
		}
		old, err := statReal(path)
		if err == nil {
			err = cmp.Or(copyExtendedAttributes(path, temp.fd), temp.succeed(old), unix.Fchmod(temp.fd, uint32(mode.Perm())))
		}
		refusal = unchanged()
		return cmp.Or(refusal, err)
	}
	err := newFile{path, filePerm & privateMask, write}.putAt(context.Background(), path)
	return cmp.Or(refusal, err)
}

// Reader reads the file from its start, as far as it reached when it was opened.
func (f ExactFile) Reader() io.Reader { return io.NewSectionReader(f, 0, f.Stamp.Size) }

// Deliver copies a file to one that held may write, and makes the folders above it.
func Deliver(held grants.Set, name string, from ExactFile) error {
	f := FS{Grants: held, Meter: unmetered{}}
	if _, err := os.Stat(path.Dir(name)); err != nil {
		if err := f.MakeDir(path.Dir(name)); err != nil {
			return err
		}
	}
	return f.write(name, unix.O_TRUNC, func(file *File) error {
		if _, err := io.Copy(file, from.Reader()); err != nil {
			return err
		}
		return unix.Fchmod(file.fd, from.Stamp.Mode&uint32(fs.ModePerm))
	})
}

type unmetered struct{}

func (unmetered) Context() context.Context { return context.Background() }
func (unmetered) Reserve(int)              {}
func (unmetered) Charge(int)               {}
