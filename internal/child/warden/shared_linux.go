package warden

import (
	"errors"
	"path"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/lib/disk"
)

// The C library keeps POSIX semaphores and shared memory as files in /dev/shm, where
// all programs meet. It only opens, links and removes them. The warden makes those
// calls in a folder in TMPDIR instead, so a program has names of its own, which end with it.

const (
	sharedFolder    = "/dev/shm/"
	ownSharedFolder = ".shm" // in TMPDIR
)

// sharedObject returns the program's own file that stands for n, if there is one or the call creates it.
// Any other name keeps its meaning, and needs a grant.
func (w *Warden) sharedObject(n name, creates bool) (own name, ok bool) {
	folder, base := path.Split(n.path)
	isShared := folder == sharedFolder && base != "" && n.isEntry()
	if !isShared || w.Temp == "" || w.files.Allows(grants.Write, n.path) {
		return n, false
	}
	own = name{path: path.Join(w.Temp, ownSharedFolder, base)}
	if !creates && kindOf(own.path) == 0 {
		return n, false
	}
	return own, true
}

func (w *Warden) openShared(c *call, own name, flags int, mode uint32) error {
	changes.Lock()
	defer changes.Unlock()
	err := disk.InCheckedParent(path.Dir(own.path), func(temp int, base string) error { return unix.Mkdirat(temp, base, 0o700) })
	if err != nil && !errors.Is(err, unix.EEXIST) {
		return err
	}
	// This follows no link that the program has put in TMPDIR.
	return w.openChecked(c, own.path, flags, mode)
}
