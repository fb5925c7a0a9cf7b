// Package clean is "airsl clean": it shows and frees what airsl keeps in the user's cache folder, or has left in TMPDIR.
package clean

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/kernel"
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

// A part is the folders that hold one sort of thing.
type part struct {
	name string
	dirs []string
	// free frees one of them, and returns how many things it left because they are in use.
	free func(dir string) (busy int, err error)
}

func (p part) size() (size int64) {
	for _, dir := range p.dirs {
		size += sizeOf(dir)
	}
	return size
}

func (p part) freeAll() (busy int, err error) {
	for _, dir := range p.dirs {
		left, failure := p.free(dir)
		busy, err = busy+left, errors.Join(err, failure)
	}
	return busy, err
}

// Run prints the size of each part, and frees it.
func Run(w io.Writer, options Options) error {
	s, err := store.Open(store.Options{})
	if err != nil {
		return err
	}
	root := filepath.Dir(s.Folder())
	places := term.Quote(root)
	parts := []part{
		{"repositories and environments", []string{s.Folder()}, func(string) (int, error) { return s.Clean() }},
		{"snapshots and caches", cache.Parents(), cache.Clean},
	}
	if left := abandonedTemps(); len(left) > 0 {
		parts = append(parts, part{"temporary files of runs that were killed", left, removeTemp})
		places += " and " + term.Quote(kernel.TempParent())
	}
	if old := root + "/hooks"; paths.Exists(old) {
		parts = append(parts, part{"caches of an earlier airsl", []string{old}, func(dir string) (int, error) { return 0, disk.RemoveScratch(dir) }})
	}

	var failures []error
	var freed int64
	for _, p := range parts {
		size := p.size()
		fmt.Fprintf(w, "%10s  %s\n", inMiB(size), p.name)
		if options.DryRun {
			freed += size
			continue
		}
		busy, err := p.freeAll()
		if busy > 0 {
			fmt.Fprintf(w, "%10s  left %d that another airsl is using\n", "", busy)
		}
		failures = append(failures, err)
		freed += max(size-p.size(), 0)
	}
	if options.DryRun {
		fmt.Fprintf(w, "would free %s in %s\n", inMiB(freed), places)
		return nil
	}
	if options.Tags {
		failures = append(failures, s.ForgetTags())
	}
	fmt.Fprintf(w, "freed %s in %s\n", inMiB(freed), places)
	return errors.Join(failures...)
}

// abandonedTemps returns this user's private folders in TMPDIR that no process holds.
func abandonedTemps() (dirs []string) {
	parent := kernel.TempParent()
	entries, _ := os.ReadDir(parent) // there may be no TMPDIR
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), disk.TempPrefix) {
			continue
		}
		if temp, isHeld := disk.HoldTemp(filepath.Join(parent, entry.Name())); isHeld {
			temp.Release()
			dirs = append(dirs, temp.Path)
		}
	}
	return dirs
}

// removeTemp leaves a folder that an event has taken over since it was listed.
func removeTemp(dir string) (busy int, err error) {
	temp, isHeld := disk.HoldTemp(dir)
	if !isHeld {
		return 1, nil
	}
	return 0, temp.Remove()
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
