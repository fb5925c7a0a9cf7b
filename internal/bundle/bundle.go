// Package bundle reads and writes bundles: one Lua file that holds a script,
// its modules and its embedded files, and no grants.
//
// A bundle is never run as Lua. It is a list of declarations in Lua's syntax,
// so editors and linters accept it, and a change of line endings does not alter it:
//
//	airsl_bundle(1)
//	script "hook.lua" [=[ … ]=]
//	module "lib/rules.lua" [=[ … ]=]
//	folder "data"
//	file "data/words.txt" [=[ … ]=]
package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"airsl/internal/lib/disk"
	"airsl/internal/lua/source"
	"airsl/internal/term"
)

// Bundle is a bundle's contents. Its paths are clean, and relative to the script.
type Bundle struct {
	Script  source.File
	Modules map[string]string
	// Files and Folders are what was embedded. A folder has its sorted entries.
	Files   map[string]string
	Folders map[string][]string
}

// New returns a bundle that holds only a script.
func New(script source.File) *Bundle {
	return &Bundle{script, map[string]string{}, map[string]string{}, map[string][]string{}}
}

// Read implements source.Modules. An embedded file serves as a module too, for a
// require whose name is computed.
func (b *Bundle) Read(relative string, _ disk.Meter) (source.File, error) {
	text, ok := b.Modules[relative]
	if !ok {
		text, ok = b.Files[relative]
		if !ok {
			return source.File{}, fs.ErrNotExist
		}
	}
	return source.File{Path: relative, Text: text}, nil
}

// ReadFile returns an embedded file.
func (b *Bundle) ReadFile(name string) (string, error) {
	text, ok := b.Files[name]
	if !ok {
		return "", b.absent(name)
	}
	return text, nil
}

// List returns the sorted names in an embedded folder.
func (b *Bundle) List(name string) ([]string, error) {
	names, ok := b.Folders[name]
	if !ok {
		return nil, b.absent(name)
	}
	return names, nil
}

// Holds reports whether name is an embedded file or folder.
func (b *Bundle) Holds(name string) bool {
	_, isFile := b.Files[name]
	_, isFolder := b.Folders[name]
	return isFile || isFolder
}

func (b *Bundle) absent(name string) error {
	problem := errors.New("it is not in this bundle; add it with airsl bundle --embed")
	if _, isFile := b.Files[name]; isFile {
		problem = errors.New("not a directory")
	} else if b.Holds(name) {
		problem = errors.New("is a directory")
	}
	return fmt.Errorf("%s: %w", term.Quote(name), problem)
}

// index fills each folder with the names of what lies directly in it.
func (b *Bundle) index() {
	enter := func(name string) {
		dir, base := path.Dir(name), path.Base(name)
		if names, ok := b.Folders[dir]; ok && base != "." && base != ".." {
			b.Folders[dir] = append(names, base)
		}
	}
	for name := range b.Files {
		enter(name)
	}
	for name := range b.Folders {
		enter(name)
	}
	for _, names := range b.Folders {
		slices.Sort(names)
	}
}

// EmbeddedModules returns the embedded Lua files that require could load, sorted.
func (b *Bundle) EmbeddedModules() []source.Module {
	var modules []source.Module
	for name, text := range b.Files {
		if strings.HasSuffix(name, ".lua") && fs.ValidPath(name) {
			modules = append(modules, source.Module{File: source.File{Path: name, Text: text}, Relative: name})
		}
	}
	slices.SortFunc(modules, func(m, n source.Module) int { return strings.Compare(m.Relative, n.Relative) })
	return modules
}
