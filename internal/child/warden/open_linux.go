package warden

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/child/refusal"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

const (
	// openFlags are those that the warden repeats. open ignores others, but openat2 would fail.
	openFlags = unix.O_ACCMODE | unix.O_CREAT | unix.O_EXCL | unix.O_TRUNC | unix.O_APPEND | unix.O_NONBLOCK |
		unix.O_SYNC | unix.O_DSYNC | unix.O_DIRECT | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_NOATIME
	changingFlags = unix.O_ACCMODE | unix.O_CREAT | unix.O_TRUNC
	createsAnew   = unix.O_CREAT | unix.O_EXCL
)

// terminal would be airsl's own if the warden opened it. A child has none.
const terminal = "/dev/tty"

// open serves an open of the path in argument i, from the folder dir.
func (w *Warden) open(c *call, dir, i, flags int, mode uint32) (err error) {
	known := &w.lastCwd
	if flags&changingFlags != 0 {
		known = nil
	}
	n := c.nameFrom(dir, i, known)
	switch own, isShared := w.sharedObject(n, flags&unix.O_CREAT != 0); {
	case n.err != nil || n.path == "/dev/null":
		err = errPass
	case isShared:
		err = w.openShared(c, own, flags, mode)
	case paths.Within(n.path, "/proc"):
		err = w.openInProc(c, n, flags, mode)
	case flags&changingFlags == 0:
		err = w.openToRead(c, n, flags)
	default:
		err = w.openToWrite(c, n, flags, mode)
	}
	// Before ABI 3, Landlock lets this empty any file that may be read.
	if flags&(unix.O_ACCMODE|unix.O_TRUNC) == unix.O_RDONLY|unix.O_TRUNC && errors.Is(err, errPass) {
		return unix.EACCES
	}
	return err
}

func (w *Warden) openToWrite(c *call, n name, flags int, mode uint32) error {
	if flags&unix.O_TMPFILE == unix.O_TMPFILE {
		return unix.EOPNOTSUPP // a file with no name can't be checked, and programs have other ways
	}
	changes.Lock()
	defer changes.Unlock()
	// Most paths pass through no link. One that does fails here with ELOOP, and takes the long way.
	if guess, ok := w.files.Guess(grants.Write, n.path); ok {
		if err := w.openChecked(c, guess+n.slash(), flags, mode); !errors.Is(err, unix.ELOOP) {
			return err
		}
	}
	check := w.files.CheckPath
	if flags&unix.O_NOFOLLOW != 0 || flags&createsAnew == createsAnew {
		check = w.files.CheckEntry
	}
	resolved, err := check(grants.Write, n.path)
	if denial, ok := errors.AsType[*grants.Denial](err); ok {
		exists := kindOf(n.path) != 0
		isInTheWay := exists && flags&createsAnew == createsAnew
		wouldFailAnyway := isInTheWay || !exists && flags&unix.O_CREAT == 0
		if !wouldFailAnyway {
			w.noteDenialAs(denial, refusal.Refusal{Temporary: c.makesTemporary(n.path, flags)})
		}
	}
	if err != nil {
		return errPass
	}
	return w.openChecked(c, resolved+n.slash(), flags, mode)
}

// makesTemporary guesses whether an open is of a file that the caller will rename or remove, or name
// otherwise next time. mkstemp and its like ask to read as well, which cp and gzip don't.
// Others put a process id or a random number in a name that the user did not give.
func (c *call) makesTemporary(name string, flags int) bool {
	if flags&unix.O_EXCL == 0 || flags&unix.O_ACCMODE == unix.O_RDWR {
		return flags&unix.O_EXCL != 0
	}
	const fewestDigits = 4
	isNoDigit := func(r rune) bool { return !unicode.IsDigit(r) }
	commandLine, _ := os.ReadFile(c.proc() + "/cmdline")
	return slices.ContainsFunc(strings.FieldsFunc(path.Base(name), isNoDigit), func(number string) bool {
		return len(number) >= fewestDigits && !strings.Contains(string(commandLine), number)
	})
}

// openChecked opens a real path that may be written.
func (w *Warden) openChecked(c *call, resolved string, flags int, mode uint32) error {
	if w.isVetoed(resolved, either) {
		return unix.EROFS
	}
	isNew := flags&unix.O_CREAT != 0 && kindOf(resolved) == 0
	if flags&unix.O_ACCMODE != unix.O_WRONLY && !w.isReadable(resolved) {
		// Writing does not imply reading. But many programs ask for both when they start a file afresh.
		startsAfresh := flags&unix.O_ACCMODE == unix.O_RDWR && (isNew || flags&(unix.O_TRUNC|unix.O_EXCL) != 0)
		if !startsAfresh {
			if kindOf(resolved) == unix.S_IFLNK {
				return unix.ELOOP
			}
			w.mayRead(resolved, refusal.Read)
			return errPass
		}
		flags = flags&^unix.O_ACCMODE | unix.O_WRONLY
	}
	if !isNew {
		return w.handOver(c, resolved, flags, mode&permissions)
	}
	return w.create(c, resolved, mode&permissions, func(mode uint32) error { return w.handOver(c, resolved, flags, mode) })
}

// handOver opens a real path for the caller. It never blocks, since all the tree would wait.
func (w *Warden) handOver(c *call, resolved string, flags int, mode uint32) error {
	if resolved == terminal {
		return unix.ENXIO
	}
	if flags&unix.O_CREAT == 0 {
		mode = 0
	}
	var fd int
	err := c.perform(func() (err error) {
		fd, err = disk.OpenChecked(resolved, flags&openFlags|unix.O_NONBLOCK|unix.O_NOCTTY, mode)
		return err
	})
	if errors.Is(err, unix.ENXIO) && flags&unix.O_NONBLOCK == 0 && kindOf(resolved) == unix.S_IFIFO {
		w.waiting = append(w.waiting, *c)
		return errAnswered
	}
	if err != nil {
		return err
	}
	if disk.IsProcfs(fd) { // mounted inside a grant, it would show the warden's own process
		unix.Close(fd)
		return unix.EACCES
	}
	return c.giveBlocking(fd, flags)
}

// giveBlocking is give for a file that the warden opened with O_NONBLOCK.
func (c *call) giveBlocking(fd, flags int) error {
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags&openFlags); err != nil {
		unix.Close(fd)
		return err
	}
	return c.give(fd, flags)
}
