// Package cache places what lasts between the runs of a worktree's hooks.
//
// A cache belongs to one entry in one worktree, with its authority and the code that its
// command names. Tools load what they find in theirs, so no two of those may share one.
package cache

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/kernel"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// Root returns the real folder of all that airsl caches. It is "" if the user has no cache folder, as in some CI jobs.
func Root() string { return below(".") }

// Worktree returns the real folder for all that is kept for the worktree at root, or "" if there is no Root.
func Worktree(root string) string { return below("worktrees/" + digest(root)) }

func below(name string) string {
	caches, err := paths.CacheDir()
	if err != nil {
		return ""
	}
	dir, err := paths.Real(filepath.Join(caches, name))
	if err != nil {
		return ""
	}
	return dir
}

// WritableWorktree is Worktree, or where that can't be written, a folder in TMPDIR that takes
// its place. It is "" if there is neither.
func WritableWorktree(root string) string {
	if dir := Worktree(root); isWritable(dir) {
		return dir
	}
	spare := spareFolder()
	_ = os.Mkdir(spare, 0o700) // it may be there, and another user's
	if dir := filepath.Join(spare, digest(root)); filepath.IsAbs(dir) && disk.IsPrivateFolder(spare) && isWritable(dir) {
		return dir
	}
	return ""
}

func spareFolder() string {
	return filepath.Join(kernel.TempParent(), fmt.Sprint("airsl-cache-", os.Getuid()))
}

// isWritable makes a folder, and tries to write in it: only trying tells under Landlock.
func isWritable(folder string) bool {
	if folder == "" || os.MkdirAll(folder, 0o700) != nil {
		return false
	}
	probe, err := os.CreateTemp(folder, "") // an empty file takes no block, and so is quick to remove
	return err == nil && errors.Join(probe.Close(), os.Remove(probe.Name())) == nil
}

// Folder returns the cache, in a Worktree's folder, of the hook with that title. Identity is all
// else that must be the same for two runs to share it.
func Folder(worktree, title string, identity ...string) string {
	if worktree == "" {
		return ""
	}
	return filepath.Join(worktree, "caches", digest(title), digest(identity...))
}

// keptPerHook leaves room for a few branches on which a hook differs.
const keptPerHook = 3

// Open makes a Folder ready, and reports whether it can be written. Inside an agent's sandbox it may not.
func Open(folder string) bool {
	isNew := !paths.Exists(folder)
	if !isWritable(folder) { // which also marks it as used
		return false
	}
	if isNew {
		prune(filepath.Dir(folder))
	}
	return true
}

// prune removes a hook's caches but for those that were used last.
func prune(dir string) {
	entries, _ := os.ReadDir(dir) // What is missed now goes next time.
	lastUse := func(entry fs.DirEntry) int64 {
		info, err := entry.Info()
		if err != nil {
			return 0
		}
		return info.ModTime().UnixNano()
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(lastUse(b), lastUse(a)) })
	for _, entry := range entries[min(keptPerHook, len(entries)):] {
		_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
	}
}

// Forget removes all that is kept for the worktree at root.
func Forget(root string) error { return os.RemoveAll(Worktree(root)) }

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
