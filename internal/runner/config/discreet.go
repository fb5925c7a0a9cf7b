package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/term"
)

// A pull can include any file, or make a config a link to one. An error would quote it, and an agent reads errors.

// withoutQuotes returns the error of loading c, or one that quotes nothing if a private file may be its cause.
func (l Loader) withoutQuotes(err error, c Config) error {
	if !l.IsDiscreet {
		return err
	}
	var files []string
	if target, _ := paths.Real(c.Path); target != c.Path { // The user has installed the file of that name.
		files = append(files, c.Path)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Inputs.Files)) {
		files = append(files, paths.Join(c.Dir, name))
	}
	for _, file := range files {
		if isBroken(file) && l.mayBePrivate(file) {
			name := term.Quote(paths.Relative(l.Root, file))
			return fmt.Errorf("%s is no valid config; git does not track its content, so only airsl install says why", name)
		}
	}
	return err
}

// isBroken reports whether a file can be read, but not as a config.
func isBroken(file string) bool {
	text, err := readFile(file)
	if err != nil {
		return false
	}
	if IsPreCommits(file) {
		_, err = precommit.ParseConfig(file, text)
	} else {
		_, err = parseFile(file, text)
	}
	return err != nil
}

// mayBePrivate reports whether a path leads to a file that neither has a config's name nor is tracked. If git fails, it may.
func (l Loader) mayBePrivate(file string) bool {
	target, err := paths.Real(file)
	if err != nil {
		return true
	}
	if name := filepath.Base(target); name == DefaultName || slices.Contains(precommit.ConfigNames(), name) {
		return false
	}
	return !git.SurelyTracks(l.Root, target)
}
