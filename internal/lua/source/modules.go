package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"airsl/grants"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// Modules is where a script's modules come from: a folder or a bundle.
type Modules interface {
	// Read returns the file at a slash path relative to the script, or an
	// error that wraps fs.ErrNotExist.
	Read(relative string, meter disk.Meter) (File, error)
}

// Module is a module that Find has found.
type Module struct {
	File
	// Relative is its slash path from the script.
	Relative string
}

// Find is the rule of require: "a.b" is a/b.lua, or else a/b/init.lua.
func Find(modules Modules, name string, meter disk.Meter) (Module, error) {
	base := strings.ReplaceAll(name, ".", "/")
	if !fs.ValidPath(base) || strings.ContainsRune(name, 0) {
		return Module{}, fmt.Errorf("module name %q must be dotted words below the script's folder", name)
	}
	candidates := [...]string{base + ".lua", base + "/init.lua"}
	for _, relative := range candidates {
		if file, err := modules.Read(relative, meter); !errors.Is(err, fs.ErrNotExist) {
			return Module{file, relative}, err
		}
	}
	return Module{}, fmt.Errorf("module '%s' not found: no %s or %s beside the script", name, candidates[0], candidates[1])
}

// Folder is the Modules of a script on disk.
type Folder struct {
	// Dir is the script's real folder.
	Dir string
	// ShownAs is what messages call it.
	ShownAs string
}

// Read refuses a link that leaves the folder, or leads to another kind of file: an .env is often valid Lua.
func (f Folder) Read(relative string, meter disk.Meter) (File, error) {
	inside, err := grants.Unrestricted().Only("the script's folder", grants.Read, f.Dir)
	if err != nil {
		return File{}, err
	}
	if !inside.Allows(grants.Read, f.Dir) {
		return File{}, fmt.Errorf("the script's folder, %s, has been replaced by a link", term.Quote(f.Dir))
	}
	text, err := disk.FS{Grants: inside, Meter: meter, Dir: f.Dir}.ReadFile(relative)
	if denial, ok := errors.AsType[*grants.Denial](err); ok {
		return File{}, fmt.Errorf("%s leads outside the script's folder, to %s", term.Quote(relative), term.Quote(denial.Subject))
	}
	if disk.IsAbsent(err) {
		err = fs.ErrNotExist
	}
	if target, _ := paths.Real(filepath.Join(f.Dir, relative)); err == nil && filepath.Ext(target) != filepath.Ext(relative) {
		return File{}, fmt.Errorf("%s is a link to %s, which is no Lua file", term.Quote(relative), term.Quote(target))
	}
	return File{filepath.Join(f.ShownAs, relative), text}, err
}
