package code

import (
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/caps"
	"airsl/internal/lib/disk"
	"airsl/internal/lua/source"
	"airsl/internal/paths"
)

// OfScript returns the code of the script that was read from the real path file.
func OfScript(root, file string, script source.Script) Code {
	code := codeOf(root, modulesOf(script))
	code.Script = paths.Relative(root, file)
	code.Digests[code.Script] = Sum(script.Text)
	return code
}

// modulesOf lists each file that a script's calls of require look at, present or not.
func modulesOf(script source.Script) []string {
	folder := &watchedFolder{Folder: script.Folder}
	report, err := caps.Analyze(caps.Program{Script: script.File, Modules: folder})
	isComputed := func(name caps.Unresolved) bool { return name.Err == nil }
	if err != nil || slices.ContainsFunc(report.Unresolved, isComputed) { // It may require any of them.
		return slices.Concat(folder.read, luaFiles(folder.Dir), []string{folder.Dir + "/"})
	}
	return folder.read
}

// A watchedFolder notes what is read from a script's folder.
type watchedFolder struct {
	source.Folder
	read []string
}

func (t *watchedFolder) Read(relative string, meter disk.Meter) (source.File, error) {
	t.read = append(t.read, filepath.Join(t.Dir, relative))
	return t.Folder.Read(relative, meter)
}

func luaFiles(dir string) []string {
	isLua := func(name string) bool { return strings.HasSuffix(name, ".lua") }
	files, _ := source.Discover(dir, isLua) // What can't be listed can't be required.
	return files
}
