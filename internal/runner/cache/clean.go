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

// Parents returns the folders that may hold the folders of worktrees.
func Parents() (parents []string) {
	if root := Root(); root != "" {
		parents = append(parents, filepath.Join(root, "worktrees"))
	}
	if spare := spareFolder(); filepath.IsAbs(spare) && disk.IsPrivateFolder(spare) {
		parents = append(parents, spare)
	}
	return parents
}

// Clean removes each worktree's snapshot and caches in one of Parents, and counts those that an event is using.
func Clean(parent string) (busy int, err error) {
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
	_ = os.Remove(parent) // unless something is left
	return busy, err
}
