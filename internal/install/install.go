// Package install wires the hooks of a config file into git and coding agents, and takes them out.
//
// Planning only reads, and yields whole files; applying writes them. So a dry run is the same code,
// and one hook that can't be installed leaves every file as it was.
package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"airsl/grants"
	"airsl/internal/hosts"
)

// Change is one file to write or remove.
type Change struct {
	Path string
	// Before and After are nil where there is no file.
	Before, After []byte
	mode          fs.FileMode // for a new file
}

// Plan returns the changes after which the project runs exactly these hooks from its config
// file. Hooks from anywhere else stay. With no hooks, it plans the uninstall.
func (p Project) Plan(hooks []Hook) ([]Change, error) {
	var changes []Change
	plan := func(change Change, edit func(before []byte) ([]byte, error)) (err error) {
		if change.Before, err = readIfPresent(change.Path); err == nil {
			change.After, err = edit(change.Before)
		}
		if err != nil {
			return fmt.Errorf("%s is left alone: %w", grants.Quote(change.Path), err)
		}
		if !bytes.Equal(change.Before, change.After) || change.lostItsMode(p.tag()) {
			changes = append(changes, change)
		}
		return nil
	}
	for _, event := range hosts.Git.Events() {
		if p.hooksDir == "" {
			break
		}
		wanted := filter(hooks, func(h Hook) bool { return h.Host == hosts.Git && h.Event == event })
		err := plan(Change{Path: filepath.Join(p.hooksDir, event), mode: 0o755}, func(before []byte) ([]byte, error) {
			return editGitHook(before, p.tag(), event, wanted)
		})
		if err != nil {
			return nil, err
		}
	}
	for _, a := range agents {
		wanted := filter(hooks, func(h Hook) bool { return h.Host == a.name })
		err := plan(Change{Path: filepath.Join(p.Root, a.file), mode: 0o644}, func(before []byte) ([]byte, error) {
			return a.edit(before, p.tag(), wanted)
		})
		if err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// lostItsMode reports a hook of ours that git would skip, because it is no longer executable.
func (c Change) lostItsMode(tag string) bool {
	info, err := os.Stat(c.Path)
	return err == nil && c.mode&^info.Mode()&0o100 != 0 && bytes.Contains(c.After, []byte(tag))
}

func filter(hooks []Hook, keep func(Hook) bool) []Hook {
	return slices.DeleteFunc(slices.Clone(hooks), func(h Hook) bool { return !keep(h) })
}

// readIfPresent takes a link that leads nowhere for an empty file: it is still someone's.
func readIfPresent(path string) ([]byte, error) {
	if _, err := os.Lstat(path); err != nil {
		return nil, nil // If it is more than absent, writing it will say so.
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return []byte{}, nil
	}
	return text, errors.Unwrap(err)
}

// Apply makes the changes. Every new file is written in full before the first takes its place.
func Apply(changes []Change) error {
	type staged struct{ temp, path string }
	var ready []staged
	var newDirs []string
	defer func() {
		for _, s := range ready {
			_ = os.Remove(s.temp) // It is already gone if it took its place.
		}
		for _, dir := range newDirs {
			_ = os.Remove(dir) // It is empty only after a failure.
		}
	}()
	for _, c := range changes {
		if c.After == nil {
			continue
		}
		path, err := grants.RealPath(c.Path) // Settings are often a link into a dotfiles folder.
		if err != nil {
			return err
		}
		if _, err := os.Lstat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
			newDirs = append(newDirs, filepath.Dir(path))
		}
		temp, err := c.stage(path)
		ready = append(ready, staged{temp, path})
		if err != nil {
			return err
		}
	}
	for _, s := range ready {
		if err := os.Rename(s.temp, s.path); err != nil {
			return err
		}
	}
	for _, c := range changes {
		if c.After == nil {
			if err := c.remove(); err != nil {
				return err
			}
		}
	}
	return nil
}

// stage writes the new content beside path, with the mode that path has.
func (c Change) stage(path string) (temp string, err error) {
	if info, err := os.Stat(path); err == nil {
		c.mode = info.Mode().Perm() | c.mode&0o100
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".airsl-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(c.After)
	return file.Name(), errors.Join(err, file.Chmod(c.mode), file.Sync(), file.Close())
}

// remove also takes away an agent's folder that held nothing else.
func (c Change) remove() error {
	if err := os.Remove(c.Path); err != nil {
		return err
	}
	dir := filepath.Dir(c.Path)
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && filepath.Ext(c.Path) == ".json" {
		_ = os.Remove(dir) // It fails, rightly, on a folder that is in use.
	}
	return nil
}
