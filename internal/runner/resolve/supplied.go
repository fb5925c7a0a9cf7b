package resolve

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/runner/store"
	"airsl/internal/term"
	"airsl/internal/toolchain"
)

// This file is about the hooks whose code comes from the store. That is as untrusted as a checkout.

// IsInRepo reports whether one of the hook's Targets is a file of its repository, and not of the project.
func (h *Hook) IsInRepo(t Target) bool { return h.Repo.HoldsCode && t.Key == ScriptKey }

// codeFolder returns the folder that the path of h's script or program starts at.
func (h *Hook) codeFolder() string {
	if h.Repo.HoldsCode {
		return h.Repo.Dir
	}
	return h.Base
}

// findSupplies looks for what the store holds for h.
func (r *Resolver) findSupplies(h *Hook) (err error) {
	switch {
	case h.Installs():
		h.Supplies, err = r.Supplier.Environment(h.Hook)
	case h.Repo.HoldsCode:
		h.Supplies = store.Environment{Read: []string{h.Repo.Dir}}
	}
	return err
}

// locationOf returns where h's program runs, if it starts in dir.
func (r *Resolver) locationOf(h *Hook, dir string) toolchain.Location {
	location := r.location(dir)
	location.Path = slices.Concat(h.Supplies.Path, h.SearchPath)
	location.Poses = func(place string) bool { return r.posesAsInstallation(h, place) }
	for _, entry := range []string{h.Supplies.Dir, h.Repo.Dir} {
		if entry != "" {
			location.Untrusted = append(location.Untrusted, entry)
		}
	}
	return location
}

// suppliedVariables returns those that put h's environment to use.
func (r *Resolver) suppliedVariables(h *Hook) []string {
	if h.Supplies.Path == nil {
		return nil
	}
	path := strings.Join(r.locationOf(h, h.Start).Path, string(filepath.ListSeparator))
	return append([]string{"PATH=" + path}, h.Supplies.Variables...)
}

// checkSupplied refuses a file of the store that is a link to anything but what the store gave h.
func (r *Resolver) checkSupplied(h *Hook, path string) error {
	holds := func(file string) func(string) bool {
		return func(dir string) bool { return paths.Within(file, dir) }
	}
	if !slices.ContainsFunc(r.locationOf(h, h.Start).Untrusted, holds(filepath.Clean(path))) {
		return nil
	}
	target, err := r.real(path)
	if err == nil && !slices.ContainsFunc(h.Supplies.Read, holds(target)) {
		err = fmt.Errorf("%s is a link that leads out of the hook's own files, to %s", term.Quote(filepath.Base(path)), term.Quote(target))
	}
	return err
}

// ownProgram returns airsl's real path, which is that of every applet.
func ownProgram() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return paths.Real(path)
}

// findHome returns the real folder of an entry's own config. A link could lead it out of the project.
func (r *Resolver) findHome(base string, entry config.Hook) (string, error) {
	if entry.Home == "" {
		return base, nil
	}
	home := filepath.Join(base, entry.Home)
	if target, _ := r.real(home); target != home {
		return base, fmt.Errorf("the folder of %s is a link; include the file by its real path", term.Quote(entry.File))
	}
	return home, nil
}
