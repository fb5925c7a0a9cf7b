package paths

import (
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// Mark returns a moment that parts the changes to files that have been made from those that are to come.
func Mark() time.Time {
	mark := time.Now()
	for Now() <= mark.UnixNano() { // It takes one of the kernel's ticks.
		time.Sleep(time.Millisecond)
	}
	return mark
}

// ChangedAfter reports whether a folder entry has changed since a Mark. It goes by the time that no
// program can set. Of an entry that is gone, the nearest folder that is left tells.
func ChangedAfter(entry string, mark time.Time) bool {
	var stat unix.Stat_t
	for unix.Lstat(entry, &stat) != nil && entry != filepath.Dir(entry) {
		entry = filepath.Dir(entry)
	}
	return time.Unix(stat.Ctim.Unix()).After(mark)
}
