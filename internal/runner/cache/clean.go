package cache

import (
	"errors"
	"os"
	"path/filepath"

	"airsl/internal/lib/disk"
	"airsl/internal/runner/snapshot"
)

// Snapshot returns the folder of the snapshot in a Worktree's folder.
func Snapshot(worktree string) string { return filepath.Join(worktree, "snapshot") }

// Clean removes each worktree's snapshot and caches, and counts those that an event is using.
func Clean() (busy int, err error) {
	if Root() == "" {
		return 0, nil
	}
	parent := filepath.Join(Root(), "worktrees")
	worktrees, _ := os.ReadDir(parent) // there may be none
	for _, entry := range worktrees {
		dir := filepath.Join(parent, entry.Name())
		isInUse, failure := snapshot.UnlessInUse(Snapshot(dir), func() error {
			// It goes in one step, lock and all, so the next event starts afresh.
			doomed := dir + ".removed"
			if err := errors.Join(disk.RemoveScratch(doomed), os.Rename(dir, doomed)); err != nil {
				return err
			}
			return disk.RemoveScratch(doomed)
		})
		if isInUse {
			busy++
		}
		err = errors.Join(err, failure)
	}
	return busy, err
}
