package warden

import (
	"golang.org/x/sys/unix"

	"airsl/internal/child/refusal"
)

// The calls in this file tell what a file holds or what happens to it, and so take the
// right to read it. Landlock ignores them, so none is ever passed on.

func (w *Warden) getAttribute(c *call, f file) error {
	key, err := c.text(1)
	if err != nil {
		return err
	}
	get := func(self string, value []byte) (int, error) { return unix.Getxattr(self, key, value) }
	return w.readAttributes(c, f, c.args[2], c.args[3], get)
}

func (w *Warden) listAttributes(c *call, f file) error {
	return w.readAttributes(c, f, c.args[1], c.args[2], unix.Listxattr)
}

// readAttributes fills the caller's buffer, at address, by way of one of the warden's.
func (w *Warden) readAttributes(c *call, f file, address, size uint64, read func(self string, buffer []byte) (int, error)) error {
	handle, entry, err := f.hold()
	if err != nil {
		return err
	}
	defer unix.Close(handle)
	if entry == "" {
		return unix.EOPNOTSUPP
	}
	if !w.isReadable(entry) {
		// ls and cp ask as a matter of course, and this is the one error that they take in silence.
		w.notes.Add(refusal.Refusal{Action: refusal.Read, Subject: entry, Probe: true})
		return unix.EOPNOTSUPP
	}
	buffer := make([]byte, min(size, maxAttributeSize))
	length, err := read(ownDescriptor(handle), buffer)
	if err != nil {
		return err
	}
	if size > 0 { // otherwise the caller asks only for the length
		if err := c.write(address, buffer[:length]); err != nil {
			return err
		}
	}
	c.result = length
	return nil
}

// addWatch serves inotify_add_watch. A watch on a folder tells only of the entries in it, which may be read too.
func (w *Warden) addWatch(c *call) error {
	events := uint32(c.args[2])
	watched := file{name: c.name(1), noFollow: events&unix.IN_DONT_FOLLOW != 0}
	handle, entry, err := watched.hold()
	if err != nil {
		return err
	}
	defer unix.Close(handle)
	if entry == "" || !w.mayRead(entry, refusal.Read) {
		return unix.EACCES
	}
	inotify, err := c.copyDescriptor(c.int(0))
	if err != nil {
		return err
	}
	defer unix.Close(inotify)
	c.result, err = unix.InotifyAddWatch(inotify, ownDescriptor(handle), events&^unix.IN_DONT_FOLLOW)
	return err
}
