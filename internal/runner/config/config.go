package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"airsl/internal/hosts"
	"airsl/internal/paths"
	"airsl/internal/term"
	"airsl/preset"
)

// DefaultName is the config file that commands look for.
const DefaultName = "airsl.toml"

// A Config is a config file, with the hooks of all that it draws on.
type Config struct {
	Path string // absolute
	Dir  string // the real folder that its paths start at
	Text []byte
	// Agents lists those that agent:KIND means. It is nil, and not just empty, if the file does not say.
	Agents []hosts.Name
	Spec   preset.Spec // the top level
	Hooks  []Hook

	// Inputs are all else that its hooks were read from.
	Inputs Inputs
	// Stages are the events on which airsl takes pre-commit's place, even if no hook runs on them.
	Stages []Event
	// Warnings tell of what is allowed in its files, but is likely a mistake.
	Warnings []string
}

// Locate returns a config file's absolute path, in its real folder. The file need not exist.
func Locate(path string) (string, error) {
	dir, name := filepath.Split(path)
	dir, err := paths.Real(dir + ".")
	return filepath.Join(dir, name), err
}

// On returns the hooks that serve an event, in their order.
func (c Config) On(event Event) []Hook {
	return slices.DeleteFunc(slices.Clone(c.Hooks), func(h Hook) bool { return !h.RunsOn(event) })
}

// HomeOf returns the folder that a hook's relative paths start at.
func (c Config) HomeOf(h Hook) string { return filepath.Join(c.Dir, h.Home) }

// CodeFolder returns the folder that the path of a hook's script or program starts at.
func (c Config) CodeFolder(h Hook) string {
	if h.Repo.HoldsCode {
		return h.Repo.Dir
	}
	return c.HomeOf(h)
}

// Fault returns err with the file and the line of the hook that caused it.
func (c Config) Fault(h Hook, err error) error {
	return fmt.Errorf("%s:%d: %w", term.Quote(cmp.Or(h.File, filepath.Base(c.Path))), h.Line, err)
}
