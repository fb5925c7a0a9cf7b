package toolchain

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"airsl/internal/paths"
)

// A Location is where a program runs.
type Location struct {
	Dir      string   // the real folder that it starts in
	Checkout string   // the real top of the checkout, or "" if there is none
	Path     []string // the search path; a relative entry starts at Dir
	// OtherCheckouts are the real tops of its other worktrees.
	OtherCheckouts []string
	// Poses, if not nil, tells which real places in an untrusted root only look like an installation.
	Poses func(place string) bool
	// Untrusted are more real folders that count for no more than the checkout.
	Untrusted []string
	// Writable are the real paths that it may write. A tool's output stays where it is if they cover that.
	Writable []string
	// Fixes says that it may also change the files that it is given.
	Fixes bool
}

// Here returns the Location of this process.
func Here() Location {
	dir, _ := paths.Real(".")
	location := Location{Dir: dir, Path: filepath.SplitList(os.Getenv("PATH"))}
	if around := checkoutsAround(dir); len(around) > 0 {
		location.Checkout = around[0]
	}
	return location
}

// ProjectFolders returns the checkout's folders in which the ecosystem of the tool name
// installs it, the nearest first. They need not exist.
func (l Location) ProjectFolders(name string) []string {
	usual := []string{nodeFolder, pythonFolder}
	if e, t := toolNamed(name); t != nil && t.isGlobal {
		return nil
	} else if t != nil {
		usual = e.folders
	}
	var folders []string
	for _, dir := range l.projectDirs() {
		for _, folder := range usual {
			folders = append(folders, filepath.Join(dir, folder))
		}
	}
	return folders
}

// LookPath finds a program as a shell at l would. It returns an absolute path with its links
// unresolved, or "".
func (l Location) LookPath(name string) string {
	if strings.Contains(name, "/") {
		return l.firstProgram([]string{l.Dir}, paths.Anchor("", name))
	}
	return l.firstProgram(l.Path, name)
}

func (l Location) firstProgram(folders []string, name string) string {
	for _, folder := range folders {
		if path := paths.Join(paths.Join(l.Dir, folder), name); isProgram(path) {
			return path
		}
	}
	return ""
}

func isProgram(path string) bool { return unix.Access(path, unix.X_OK) == nil && paths.IsFile(path) }

// mayWrite reports whether the program may write at or below name, in Dir or a folder above it in the checkout.
func (l Location) mayWrite(name string) bool {
	for _, dir := range l.projectDirs() {
		place := filepath.Join(dir, name)
		overlaps := func(writable string) bool { return paths.Within(place, writable) || paths.Within(writable, place) }
		if slices.ContainsFunc(l.Writable, overlaps) {
			return true
		}
	}
	return false
}

// projectDirs returns Dir and each folder above it in the checkout.
func (l Location) projectDirs() []string {
	top := cmp.Or(l.Checkout, l.Dir)
	return slices.DeleteFunc(ancestry(l.Dir), func(dir string) bool { return !paths.Within(dir, top) })
}

// ancestry returns dir and each folder above it, the nearest first.
func ancestry(dir string) []string {
	dirs := []string{dir}
	for parent := filepath.Dir(dir); parent != dir; parent = filepath.Dir(dir) {
		dir = parent
		dirs = append(dirs, dir)
	}
	return dirs
}
