package warden

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"airsl/internal/lib/disk"
)

// ownProcFiles are what a process may read of itself. Its environment is not among them.
var ownProcFiles = [...]string{
	"auxv", "cgroup", "cmdline", "comm", "fd", "limits", "maps", "smaps", "smaps_rollup", "stat", "statm", "status", "task",
}

// openInProc serves the caller's own folder in /proc, which no Landlock rule can name in advance.
func (w *Warden) openInProc(c *call, n name, flags int, mode uint32) error {
	file, isOwn := strings.CutPrefix(strings.TrimSuffix(n.path, "/"), c.proc()+"/")
	if isOwn && flags&changingFlags == 0 && slices.Contains(ownProcFiles[:], file) {
		process, err := c.process()
		if err != nil {
			return err
		}
		fd, err := disk.OpenChecked("/proc/"+strconv.Itoa(process)+"/"+file, flags&openFlags, 0)
		if err != nil {
			return err
		}
		return c.give(fd, flags) // this fails if the id has passed to another process
	}
	if process, ok := meteredProcess(n.path); ok && flags&changingFlags == 0 && w.isInTree(process) {
		fd, err := disk.OpenChecked(n.path, flags&openFlags, 0)
		if err != nil {
			return err
		}
		if w.isInTree(process) { // the id has not passed to an outsider meanwhile
			return c.give(fd, flags)
		}
		unix.Close(fd)
	}
	if isOwn && path.Dir(file) == "fd" {
		if err := w.reopenStream(c, n, flags); !errors.Is(err, errPass) {
			return err
		}
	}
	if flags&changingFlags == 0 {
		return w.openToRead(c, n, flags)
	}
	return w.openToWrite(c, n, flags, mode)
}

// meteredFiles are what a process may read of any other in the tree. With them, an airsl
// that runs under this one finds its own programs and measures their memory.
var meteredFiles = [...]string{"status", "smaps_rollup", "task", "task/[0-9]*/children", "task/[0-9]*/status", "task/[0-9]*/smaps_rollup"}

// meteredProcess returns the process of which name is one of the meteredFiles.
func meteredProcess(name string) (process int, ok bool) {
	id, file, _ := strings.Cut(strings.TrimPrefix(strings.TrimSuffix(name, "/"), "/proc/"), "/")
	process, err := strconv.Atoi(id)
	return process, err == nil && process > 0 && slices.ContainsFunc(meteredFiles[:], func(pattern string) bool {
		matches, _ := path.Match(pattern, file)
		return matches
	})
}

// reopenStream serves /dev/stderr and its like when they lead to a stream that the
// program was given. A terminal, or a file that a shell redirected to, has no rule.
func (w *Warden) reopenStream(c *call, n name, flags int) error {
	handle, err := unix.Open(n.path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return errPass
	}
	defer unix.Close(handle)
	given := w.streams[1:]
	if flags&changingFlags == 0 {
		given = w.streams[:1]
	} else if flags&unix.O_ACCMODE != unix.O_WRONLY {
		return errPass
	}
	target, _ := pathOf(handle)
	id, err := identify(handle)
	wasGiven := err == nil && slices.Contains(given, id)
	if !wasGiven || !path.IsAbs(target) || kindOf(target) == unix.S_IFDIR {
		return errPass
	}
	// The stream may have been opened only to append, so what it holds stays.
	if flags&changingFlags != 0 {
		flags = flags&^(unix.O_TRUNC|createsAnew) | unix.O_APPEND
	}
	fd, err := unix.Open(ownDescriptor(handle), flags&openFlags|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return c.giveBlocking(fd, flags)
}
