package approval

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// currentFormat is the format of the records that this airsl writes. The first had no number.
const currentFormat = 2

// migrate brings a record of the first format up to date.
//
// That format listed fewer files as a program's code: only the whole words of its command.
// What the others held at the install is unknown, so each is approved until it is touched.
func (c Checkout) migrate(record *Record) {
	for _, in := range record.Configs {
		for i, v := range in.Versions {
			if info, err := os.Stat(filepath.Join(c.Copies(v), textName)); err == nil {
				in.Versions[i].UnlistedUntil = info.ModTime().UnixNano()
			}
		}
	}
}

// predates reports whether a file that v does not list is approved by its age. No checkout can
// set back the time of a file's last change of status.
func (v Version) predates(path string) bool {
	var link, target unix.Stat_t
	if v.UnlistedUntil == 0 || unix.Lstat(path, &link) != nil || unix.Stat(path, &target) != nil {
		return false
	}
	return max(link.Ctim.Nano(), target.Ctim.Nano()) <= v.UnlistedUntil
}
