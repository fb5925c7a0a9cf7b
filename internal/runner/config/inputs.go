package config

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"airsl/internal/git"
	"airsl/internal/lib/glob"
	"airsl/internal/paths"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/term"
)

// Inputs are what a config's hooks were read from, besides its own text. They are
// zero for a config that draws on nothing. Replay makes the same hooks of them again.
type Inputs struct {
	// Files holds the included files, by their paths from the config's folder.
	Files    map[string][]byte `json:"files,omitempty"`
	Personal []byte            `json:"personal,omitempty"`
	// Repos holds the repositories that had been fetched, by URL, a space and rev.
	Repos map[string]Fetched `json:"repos,omitempty"`
	// Stages are the events on which pre-commit's hooks run, besides those that their configs name.
	Stages []string `json:"stages,omitempty"`
	// Lock is the digest of the project's lock, if a pinned hook depends on it.
	Lock string `json:"lock,omitempty"`
}

// IsZero reports whether the config drew on nothing.
func (in Inputs) IsZero() bool { return len(in.Files)+len(in.Personal)+len(in.Repos) == 0 }

// Fetched is a repository at one rev.
type Fetched struct {
	Commit string `json:"commit"`
	Dir    string `json:"dir"`
	// Manifest is empty if it has none.
	Manifest []byte `json:"manifest,omitempty"`
}

func repoKey(r Repo) string { return r.URL + " " + r.Rev }

// A reader gets a config's inputs: from the machine, or from the Inputs of an earlier reading.
type reader interface {
	// candidates lists the files that a glob in "include" may match.
	candidates() ([]string, error)
	file(name string) ([]byte, error)
	repo(h Hook) (Fetched, error)
	lock() string
}

// ErrNotFetched says that a repository is not on this machine.
var ErrNotFetched = errors.New("its repository has not been fetched; run airsl install")

func (in Inputs) candidates() ([]string, error) { return slices.Sorted(maps.Keys(in.Files)), nil }

func (in Inputs) file(name string) ([]byte, error) {
	if text, wasRead := in.Files[name]; wasRead {
		return text, nil
	}
	return nil, fs.ErrNotExist
}

func (in Inputs) repo(h Hook) (Fetched, error) {
	if fetched, wasFetched := in.Repos[repoKey(h.Repo)]; wasFetched {
		return fetched, nil
	}
	return Fetched{}, ErrNotFetched
}

func (in Inputs) lock() string { return in.Lock }

// A machineReader reads the files below a config's folder.
type machineReader struct {
	dir string
	Loader
}

// candidates lists the tracked files, so that a glob finds no config of an installed package.
func (m machineReader) candidates() (names []string, err error) {
	repo := git.Enclosing(m.dir)
	if repo.WorkTree == "" {
		return nil, errors.New("a glob matches the files that git tracks, and there is no repository")
	}
	checkout := git.OpenCheckout(repo)
	defer checkout.Close()
	tracked, err := checkout.TrackedFiles(context.Background())
	for _, f := range tracked {
		if name, isBelow := strings.CutPrefix(filepath.Join(repo.WorkTree, f.Path), m.dir+"/"); isBelow {
			names = append(names, name)
		}
	}
	return names, err
}

func (m machineReader) file(name string) ([]byte, error) { return readFile(paths.Join(m.dir, name)) }

func (m machineReader) repo(h Hook) (Fetched, error) {
	if m.Find == nil {
		return Fetched{}, ErrNotFetched
	}
	return m.Find(h)
}

func (m machineReader) lock() string {
	if m.Lock == nil {
		return ""
	}
	return m.Lock()
}

// readFile reads a config that a checkout supplies, where a link may lead to a pipe or a device.
func readFile(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	text, err := io.ReadAll(io.LimitReader(file, int64(precommit.MaxSize)+1))
	if len(text) > int(precommit.MaxSize) {
		return nil, fmt.Errorf("it is larger than %s", precommit.MaxSize)
	}
	return text, err
}

// maxIncluded bounds the files that one config includes.
const maxIncluded = 200

// readIncluded reads the files that f includes, and returns the names of those that had not been read.
// Of a glob's matches the deepest come first, so that a folder's own hooks run before those above it.
func (a *assembly) readIncluded(f *file) (names []string, err error) {
	for _, pattern := range f.include {
		matches, isGlob := []string{pattern}, strings.ContainsAny(pattern, "*?[{")
		if isGlob {
			if matches, err = a.match(pattern); err != nil {
				return nil, f.faultIn("include", err)
			}
		}
		for _, name := range matches {
			if _, isRead := a.Inputs.Files[name]; isRead || name == DefaultName && isGlob {
				continue
			}
			text, err := a.reader.file(name)
			switch {
			case isGlob && errors.Is(err, fs.ErrNotExist): // It has been deleted, or a sparse checkout leaves it out.
				continue
			case err != nil:
				return nil, f.faultIn("include", fmt.Errorf("can't read %s: %w", term.Quote(name), err))
			case len(a.Inputs.Files) == maxIncluded:
				return nil, f.faultIn("include", fmt.Errorf("there are more than %d files", maxIncluded))
			}
			a.Inputs.Files[name] = text
			names = append(names, name)
		}
	}
	return names, nil
}

func (a *assembly) match(text string) ([]string, error) {
	pattern, err := glob.Parse(text)
	if err != nil {
		return nil, err
	}
	all, err := a.candidates()
	matches := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !pattern.Match(name, func(int) {}) })
	slices.SortStableFunc(matches, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	return matches, err
}

// fetched returns the repository of a hook, and notes it among the inputs.
func (a *assembly) fetched(h Hook) (Fetched, error) {
	if known, err := a.Inputs.repo(h); err == nil {
		return known, nil
	}
	fetched, err := a.reader.repo(h)
	if err == nil {
		a.Inputs.Repos[repoKey(h.Repo)] = fetched
	}
	return fetched, err
}

// pinLock makes the lock a part of each entry whose code is approved along with its grants.
func (a *assembly) pinLock() {
	for i, h := range a.Hooks {
		if h.Installs() && h.IsPinned() {
			a.Inputs.Lock = a.reader.lock()
			a.Hooks[i].Environment.Lock = a.Inputs.Lock
		}
	}
}
