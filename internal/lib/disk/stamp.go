package disk

import (
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"
)

// StampSize is the length of an encoded Stamp.
const StampSize = 6 * 8

// StampIn is StampOf for an entry of an open folder.
func StampIn(folder int, name string) (Stamp, error) {
	var stat unix.Stat_t
	err := unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	return stampOf(&stat), err
}

// Modified returns the time of the last write, which a program can set.
func (s Stamp) Modified() time.Time { return time.Unix(s.modified.Unix()) }

// Changed returns the time of the last change of any sort, which no program can set.
func (s Stamp) Changed() time.Time { return time.Unix(s.changed.Unix()) }

// Append encodes s.
func (s Stamp) Append(to []byte) []byte {
	for _, field := range [...]uint64{uint64(s.Size), uint64(s.Mode), s.inode, s.links, uint64(s.modified.Nano()), uint64(s.changed.Nano())} {
		to = binary.LittleEndian.AppendUint64(to, field)
	}
	return to
}

// DecodeStamp reads the StampSize bytes that Append wrote.
func DecodeStamp(from []byte) Stamp {
	field := func(i int) uint64 { return binary.LittleEndian.Uint64(from[8*i:]) }
	return Stamp{
		Size: int64(field(0)), Mode: uint32(field(1)), inode: field(2), links: field(3),
		modified: unix.NsecToTimespec(int64(field(4))), changed: unix.NsecToTimespec(int64(field(5))),
	}
}

// HasOtherNames reports whether a regular file has hard links.
func (s Stamp) HasOtherNames() bool { return s.Type() == unix.S_IFREG && s.links > 1 }
