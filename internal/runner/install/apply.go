package install

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// apply makes all of the changes, or none. A signal that would end airsl waits for the outcome.
func (pl *plan) apply() error {
	_, release := disk.HoldSignals(context.Background())
	defer release()
	var newDirs []string
	for i, c := range pl.changes {
		for dir := filepath.Dir(c.path); c.after != nil && !paths.Exists(dir); dir = filepath.Dir(dir) {
			newDirs = append(newDirs, dir)
		}
		if err := c.make(); err != nil {
			for _, done := range slices.Backward(pl.changes[:i]) {
				_ = done.reversed().make() // The first failure is the one to report.
			}
			slices.Sort(newDirs)
			for _, dir := range slices.Backward(newDirs) {
				_ = os.Remove(dir)
			}
			return err
		}
	}
	for _, c := range pl.changes {
		isRemoval := c.after == nil && c.movesTo == ""
		if isRemoval && (c.private || filepath.Ext(c.path) == ".json") {
			pl.removeEmptyFolders(filepath.Dir(c.path))
		}
	}
	if pl.HooksDir != "" {
		pl.removeMirror()
	}
	return nil
}

func (c change) make() error {
	switch {
	case c.movesTo != "":
		return os.Rename(c.path, c.movesTo)
	case c.after == nil:
		return os.Remove(c.path)
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o777); err != nil {
		return err
	}
	return disk.Replace(c.path, c.after, c.mode) // It follows links: settings often lie in a dotfiles folder.
}

func (c change) reversed() change {
	if c.movesTo != "" {
		c.path, c.movesTo = c.movesTo, c.path
	}
	c.before, c.after = c.after, c.before
	return c
}

// removeEmptyFolders goes up from dir, and stops at a link or a folder that is in use.
func (pl *plan) removeEmptyFolders(dir string) {
	for ; pl.mayHaveMade(dir); dir = filepath.Dir(dir) {
		if syscall.Rmdir(dir) != nil {
			return
		}
	}
}

// mayHaveMade reports whether a folder lies where an install makes folders.
func (pl *plan) mayHaveMade(dir string) bool {
	if dir == pl.Root || dir == pl.HooksDir {
		return false
	}
	return paths.Within(dir, pl.Root) || paths.Within(dir, pl.RecordDir) || filepath.Dir(dir) == pl.HooksDir
}
