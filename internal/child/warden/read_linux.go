package warden

import (
	"errors"
	"path"
	"slices"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/child/refusal"
	"airsl/internal/kernel"
	"airsl/internal/paths"
)

// Landlock judges reads. The warden looks at them to name what will be refused,
// and to open the granted files that are newer than the rules.

// openToRead is for Landlock to judge, unless the granted file is newer than the rules.
func (w *Warden) openToRead(c *call, n name, flags int) error {
	resolved, ok := w.unheld(n, flags)
	if !ok || !w.mayRead(resolved, refusal.Read) {
		return errPass
	}
	return w.handOver(c, resolved+n.slash(), flags, 0)
}

// execute only takes notes. The warden can't run a program in the caller's place.
func (w *Warden) execute(n name) error {
	resolved, ok := w.unheld(n, 0)
	isProgram := ok && kindOf(resolved) == unix.S_IFREG && unix.Access(resolved, unix.X_OK) == nil
	if isProgram && w.mayRead(resolved, refusal.Execute) {
		const reason = "lies in a grant that was made during this run, and can be run from the next one on"
		w.notes.Add(refusal.Refusal{Action: refusal.Execute, Subject: resolved, Reason: reason, Final: true})
	}
	return errPass
}

// unheld returns the real path of an existing file that no Landlock rule lets the caller read.
func (w *Warden) unheld(n name, flags int) (resolved string, ok bool) {
	if n.err != nil {
		return "", false
	}
	resolved, ok = w.resolve(n.path, flags)
	if !ok || w.held.Allows(resolved, kernel.Read) {
		return "", false
	}
	kind := kindOf(resolved)
	mayList := kind == unix.S_IFDIR && w.held.Allows(resolved, kernel.List)
	return resolved, kind != 0 && kind != unix.S_IFLNK && !mayList
}

// resolve returns the path by which the rules judge an open of name, or false if the open
// will fail anyway. Every open for reading comes this way, and most cost one system call.
func (w *Warden) resolve(name string, flags int) (string, bool) {
	// With no link on the way, the text of a path says where it leads.
	// Asking for a folder spares opening, and then closing, any other file.
	asWritten := path.Clean(name)
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC | unix.O_DIRECTORY, Resolve: unix.RESOLVE_NO_SYMLINKS}
	fd, err := unix.Openat2(unix.AT_FDCWD, name, &how)
	switch {
	case err == nil:
		unix.Close(fd)
		return asWritten, true
	case errors.Is(err, unix.ENOTDIR):
		return asWritten, flags&unix.O_DIRECTORY == 0
	case errors.Is(err, unix.ENOENT):
		w.noteMiss(asWritten)
		return "", false
	case !errors.Is(err, unix.ELOOP):
		return "", false
	}

	// A rule on a system file, such as /etc/localtime, covers what that leads to.
	isSystemLink := func(r kernel.Rule) bool {
		return r.Path == asWritten && r.Source != kernel.FromGrant && r.Rights&kernel.Read != 0
	}
	if slices.ContainsFunc(w.held.Rules, isSystemLink) {
		return asWritten, true
	}
	fd, err = unix.Open(name, unix.O_PATH|unix.O_CLOEXEC|flags&(unix.O_NOFOLLOW|unix.O_DIRECTORY), 0)
	if err != nil {
		return "", false
	}
	defer unix.Close(fd)
	resolved, err := pathOf(fd)
	return resolved, err == nil
}

// isReadable reports whether the plan allows reading a real path.
func (w *Warden) isReadable(resolved string) bool {
	return w.files.Allows(grants.Read, resolved) || w.Layer.Allows(resolved, kernel.Read)
}

// mayRead is isReadable, and notes a refusal.
func (w *Warden) mayRead(resolved string, action refusal.Action) bool {
	if w.isReadable(resolved) {
		return true
	}
	w.notes.Add(refusal.Refusal{Action: action, Subject: resolved, Final: paths.Within(resolved, "/proc")})
	return false
}
