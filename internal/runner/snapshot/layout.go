package snapshot

import (
	"os"
	"path"

	"golang.org/x/sys/unix"

	"airsl/internal/git"
	"airsl/internal/lib/disk"
)

// A source says what one path is to hold. One of object, file and target is set.
type source struct {
	kind   git.Kind
	object string     // a blob to check out
	file   string     // a real path to copy
	stamp  disk.Stamp // of file
	target string     // of a link to make

	isInput bool
}

// sourceAt returns the source that copies what is at a path, and false if that is no file or link.
func sourceAt(file string) (*source, bool) {
	stamp, err := disk.StampOf(file)
	if err != nil {
		return nil, false
	}
	return sourceFor(file, stamp)
}

func sourceFor(file string, stamp disk.Stamp) (*source, bool) {
	switch kind := kindOf(stamp); kind {
	case "":
		return nil, false
	case git.Symlink:
		target, err := os.Readlink(file)
		return linkTo(target), err == nil
	default:
		return &source{kind: kind, file: file, stamp: stamp}, true
	}
}

func linkTo(target string) *source { return &source{kind: git.Symlink, target: target} }

// kindOf returns what git would take an entry for, or "" for anything but a file or a link.
func kindOf(stamp disk.Stamp) git.Kind {
	switch {
	case stamp.Type() == unix.S_IFLNK:
		return git.Symlink
	case stamp.Type() != unix.S_IFREG:
		return ""
	case stamp.Mode&unix.S_IXUSR != 0:
		return git.Executable
	}
	return git.Regular
}

// A layout is files and folders, by their paths from the top. No file lies on the way to
// another, so nothing is ever written through a link.
type layout struct {
	files   map[string]*source
	folders map[string]bool
}

func newLayout(size int) layout {
	return layout{files: make(map[string]*source, size), folders: map[string]bool{".": true}}
}

// hasRoomFor reports whether name is free, and no file lies on the way to it.
func (l layout) hasRoomFor(name string) bool {
	if l.folders[name] {
		return false
	}
	for ; !l.folders[name]; name = parentOf(name) {
		if l.files[name] != nil {
			return false
		}
	}
	return true
}

// add adds a file if there is room for it, and reports whether there was.
func (l layout) add(name string, from *source) bool {
	if !l.hasRoomFor(name) {
		return false
	}
	l.files[name] = from
	l.open(parentOf(name))
	return true
}

// addFolder adds a folder, if there is room for it.
func (l layout) addFolder(name string) {
	if l.hasRoomFor(name) {
		l.open(name)
	}
}

func (l layout) open(folder string) {
	for ; !l.folders[folder]; folder = parentOf(folder) {
		l.folders[folder] = true
	}
}

// parentOf is path.Dir for a clean relative path, without the cost of cleaning it.
func parentOf(name string) string {
	if dir, _ := path.Split(name); dir != "" {
		return dir[:len(dir)-1]
	}
	return "."
}
