package warden

import (
	"errors"
	"os"
	"path"
	"time"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/child/refusal"
	"airsl/internal/lib/disk"
)

// Landlock ignores the calls in this file, so none is ever passed on.

// A file is what a call would read or change the metadata of.
type file struct {
	name
	noFollow bool
	isOpen   bool // the name is a link in /proc, to a file that the caller has open
}

// file returns the file that the first argument names.
func (c *call) file(flags int) file {
	return file{name: c.name(0), noFollow: flags&unix.AT_SYMLINK_NOFOLLOW != 0}
}

// openFile returns the file that the first argument has open.
func (c *call) openFile() file { return file{name: name{path: c.descriptor(c.int(0))}, isOpen: true} }

// fileAt returns the file that the first two arguments name, as a folder and a path.
func (c *call) fileAt(flags int) file {
	if c.args[1] == 0 {
		return c.openFile()
	}
	n := c.nameAt(0)
	if flags&unix.AT_EMPTY_PATH != 0 && errors.Is(n.err, unix.ENOENT) {
		return c.openFile()
	}
	return file{name: n, noFollow: flags&unix.AT_SYMLINK_NOFOLLOW != 0}
}

// A change is made to a file through self, a path that leads to that very file.
type change func(self string, info *unix.Stat_t) error

// withFile makes a change to the entry at a real path.
func withFile(entry string, do change) error {
	fd, err := disk.OpenChecked(entry, unix.O_PATH|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return withHandle(fd, do)
}

func withHandle(fd int, do change) error {
	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err != nil {
		return err
	}
	return do(ownDescriptor(fd), &info)
}

// hold takes hold of f first and then asks where that is, so that the file which is judged is
// the one used. The caller must close the handle. The entry is "" for a pipe, a socket or a file in /proc.
func (f file) hold() (handle int, entry string, err error) {
	if f.err != nil {
		return -1, "", f.err
	}
	flags := unix.O_PATH | unix.O_CLOEXEC
	if f.noFollow {
		flags |= unix.O_NOFOLLOW
	}
	handle, err = unix.Open(f.path, flags, 0)
	if err != nil && f.isOpen {
		return -1, "", unix.EBADF
	} else if err != nil {
		return -1, "", err
	}
	entry, err = pathOf(handle)
	if err != nil || !path.IsAbs(entry) || disk.IsProcfs(handle) {
		entry = ""
	}
	return handle, entry, nil
}

// alter makes a change to f if check allows it.
func (w *Warden) alter(c *call, f file, check func(string) (string, error), do change) error {
	changes.Lock()
	defer changes.Unlock()
	fd, entry, err := f.hold()
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	if entry == "" {
		return unix.EPERM
	}
	if _, err := check(entry); err != nil {
		if denial, ok := errors.AsType[*grants.Denial](err); ok {
			w.noteDenial(denial)
		}
		return unix.EPERM
	}
	if w.isVetoed(entry, present) {
		return unix.EROFS
	}
	return withHandle(fd, func(self string, info *unix.Stat_t) error {
		if kind := info.Mode & unix.S_IFMT; kind == unix.S_IFCHR || kind == unix.S_IFBLK {
			return unix.EPERM // a grant on a device is leave to use it, not to give it away
		}
		return c.perform(func() error { return do(self, info) })
	})
}

func (w *Warden) chmod(c *call, f file, mode uint64) error {
	check := w.checkEntry
	if mode&unix.S_IXUSR == 0 { // closing a folder would hide the protected files in it
		check = w.files.CheckTree
	}
	return w.alter(c, f, check, func(self string, info *unix.Stat_t) error {
		switch kind := info.Mode & unix.S_IFMT; {
		case kind == unix.S_IFLNK:
			return unix.EOPNOTSUPP
		case kind != unix.S_IFDIR && mode&(unix.S_ISUID|unix.S_ISGID) != 0:
			entry, _ := os.Readlink(self)
			w.notes.Add(refusal.Refusal{Action: refusal.Write, Subject: entry, Reason: "would become setuid or setgid", Final: true})
			return unix.EPERM
		}
		return unix.Chmod(self, uint32(mode))
	})
}

func (w *Warden) chown(c *call, f file, user, group int) error {
	return w.alter(c, f, w.checkEntry, func(self string, _ *unix.Stat_t) error { return unix.Chown(self, user, group) })
}

func (w *Warden) truncate(c *call, f file, size int64) error {
	return w.alter(c, f, w.checkEntry, func(self string, _ *unix.Stat_t) error { return unix.Truncate(self, size) })
}

// setTimes sets the two times at an address, or both to now if that is 0.
func (w *Warden) setTimes(c *call, f file, address uint64, read func(*call, uint64) ([2]unix.Timespec, error)) (err error) {
	times := [2]unix.Timespec{{Nsec: unix.UTIME_NOW}, {Nsec: unix.UTIME_NOW}}
	if address != 0 {
		if times, err = read(c, address); err != nil {
			return err
		}
	}
	return w.alter(c, f, w.checkEntry, func(self string, _ *unix.Stat_t) error { return unix.UtimesNanoAt(unix.AT_FDCWD, self, times[:], 0) })
}

func inSeconds(c *call, address uint64) ([2]unix.Timespec, error) {
	seconds, err := readValue[[2]int64](c, address)
	return [2]unix.Timespec{{Sec: seconds[0]}, {Sec: seconds[1]}}, err
}

func inMicroseconds(c *call, address uint64) ([2]unix.Timespec, error) {
	times, err := readValue[[2]unix.Timespec](c, address)
	times[0].Nsec *= int64(time.Microsecond)
	times[1].Nsec *= int64(time.Microsecond)
	return times, err
}

// maxAttributeSize is the kernel's bound on a value, and on a list of names.
const maxAttributeSize = 64 << 10

func (w *Warden) setAttribute(c *call, f file) error {
	if c.args[3] > maxAttributeSize {
		return unix.E2BIG
	}
	value := make([]byte, c.args[3])
	key, err := c.text(1)
	if err := errors.Join(err, c.read(c.args[2], value)); err != nil {
		return err
	}
	return w.alter(c, f, w.checkEntry, func(self string, _ *unix.Stat_t) error { return unix.Setxattr(self, key, value, c.int(4)) })
}

func (w *Warden) removeAttribute(c *call, f file) error {
	key, err := c.text(1)
	if err != nil {
		return err
	}
	return w.alter(c, f, w.checkEntry, func(self string, _ *unix.Stat_t) error { return unix.Removexattr(self, key) })
}
