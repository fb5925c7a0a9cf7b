package approval

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"airsl/internal/paths"
	"airsl/internal/runner/code"
)

// currentFormat is the format of the records that this airsl writes. The first had no number.
const currentFormat = 2

// migrate brings a record of the first format up to date.
//
// That format listed fewer files as a program's code: only the whole words of its command.
// What the others held at the install is unknown, so each is approved until it is touched.
func (p Project) migrate(record *Record) {
	for _, in := range record.Configs {
		for i, v := range in.Versions {
			if info, err := os.Stat(filepath.Join(p.Copies(v), textName)); err == nil {
				in.Versions[i].UnlistedUntil = info.ModTime().UnixNano()
			}
		}
	}
}

// approvesUnlisted reports whether a file that p does not list is approved: by its age, or by
// that of the same file in another worktree. A new worktree has only new files.
func (p permit) approvesUnlisted(name, digest string) bool {
	if p.version.UnlistedUntil == 0 {
		return false
	}
	if code.IsListing(name) { // A folder's times don't tell which of its entries are new.
		return true
	}
	return slices.ContainsFunc(append(p.Repo.WorkTrees(), p.Root), func(root string) bool {
		return p.version.predates(paths.Join(root, name)) && code.Digest(root, name) == digest
	})
}

// predates reports whether a file that v does not list is approved by its age. No checkout can
// set back the time of a file's last change of status.
func (v Version) predates(path string) bool {
	var link, target unix.Stat_t
	if unix.Lstat(path, &link) != nil || unix.Stat(path, &target) != nil {
		return false
	}
	return max(link.Ctim.Nano(), target.Ctim.Nano()) <= v.UnlistedUntil
}
