// Package clean is "airsl clean": it shows and frees what airsl keeps in the user's cache folder.
package clean

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/runner/cache"
	"airsl/internal/runner/store"
	"airsl/internal/term"
)

// Options are the command's flags.
type Options struct {
	DryRun bool
	Tags   bool // also forget which commit each tag had
}

// A part is one folder of airsl's cache.
type part struct {
	name, dir string
	// free returns how many things it left because they are in use.
	free func() (busy int, err error)
}

// Run prints the size of each part, and frees it.
func Run(w io.Writer, options Options) error {
	s, err := store.Open(store.Options{})
	if err != nil {
		return err
	}
	root := filepath.Dir(s.Folder())
	parts := []part{
		{"repositories and environments", s.Folder(), s.Clean},
		{"snapshots and caches", root + "/worktrees", cache.Clean},
	}
	if old := root + "/hooks"; paths.Exists(old) {
		parts = append(parts, part{"caches of an earlier airsl", old, func() (int, error) { return 0, disk.RemoveScratch(old) }})
	}

	var failures []error
	var freed int64
	for _, p := range parts {
		size := sizeOf(p.dir)
		fmt.Fprintf(w, "%10s  %s\n", inMiB(size), p.name)
		if options.DryRun {
			freed += size
			continue
		}
		busy, err := p.free()
		if busy > 0 {
			fmt.Fprintf(w, "%10s  left %d that another airsl is using\n", "", busy)
		}
		failures = append(failures, err)
		freed += max(size-sizeOf(p.dir), 0)
	}
	if options.DryRun {
		fmt.Fprintf(w, "would free %s in %s\n", inMiB(freed), term.Quote(root))
		return nil
	}
	if options.Tags {
		failures = append(failures, s.ForgetTags())
	}
	fmt.Fprintf(w, "freed %s in %s\n", inMiB(freed), term.Quote(root))
	return errors.Join(failures...)
}

// sizeOf adds up the files below dir. It follows no link, and leaves out what it can't list.
func sizeOf(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}

func inMiB(bytes int64) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20)) }
