// Package paths finds where a path really leads, and compares the results.
package paths

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
)

// The limits that Linux puts on a path.
const (
	maxLinks  = 40
	MaxLength = 4096
)

// Why a string names no file.
var (
	ErrEmpty            = errors.New("the path is empty")
	errNUL              = errors.New("the path holds a NUL byte")
	ErrParentOfNoFolder = errors.New("`..` follows a folder that does not exist")
)

// Join returns name as seen from dir. It cleans nothing, since the meaning of
// `link/..` depends on the disk.
func Join(dir, name string) string {
	if dir == "" || path.IsAbs(name) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// Absolute returns name as seen from the physical working folder, uncleaned.
func Absolute(name string) (string, error) {
	switch {
	case name == "":
		return "", ErrEmpty
	case len(name) > MaxLength:
		return "", syscall.ENAMETOOLONG
	case strings.ContainsRune(name, 0):
		return "", errNUL
	case path.IsAbs(name):
		return name, nil
	}
	cwd, err := syscall.Getwd()
	if err != nil {
		return "", os.NewSyscallError("getwd", err)
	}
	return Join(cwd, name), nil
}

// Real returns the absolute path, free of links, `.` and `..`, that name
// leads to. It need not exist; a dangling link counts as its target.
func Real(name string) (string, error) {
	abs, err := Absolute(name)
	if err != nil {
		return "", err
	}
	return FollowLinks(abs)
}

// FollowLinks resolves an absolute path. With an error it returns how far it got.
func FollowLinks(abs string) (string, error) { return Trace("/", abs, func(string) {}) }

// Trace is FollowLinks for a path below the real folder start, and tells passed of each link on the way.
func Trace(start, rest string, passed func(link string)) (string, error) {
	resolved, links := start, 0
	exists, isDir := true, true
	for rest != "" {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		switch {
		case name == "" || name == ".":
			continue
		case name == ".." && (!exists || !isDir):
			return resolved, ErrParentOfNoFolder
		case name == "..":
			resolved = path.Dir(resolved)
			continue
		}
		parent := resolved
		resolved = Join(parent, name)
		if !exists {
			continue
		}
		// What can't be examined is taken as written. If it is a link after all,
		// opening the result fails, because that follows no links.
		info, err := os.Lstat(resolved)
		exists = err == nil
		if !exists {
			continue
		}
		isDir = info.IsDir()
		if info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		links++
		if links > maxLinks {
			return resolved, syscall.ELOOP
		}
		passed(resolved)
		target, err := os.Readlink(resolved)
		if err != nil { // replaced just now: look again
			target = name
		}
		resolved, rest, isDir = parent, target+"/"+rest, true
		if path.IsAbs(target) {
			resolved = "/"
		}
	}
	return resolved, nil
}

// Within reports whether the clean absolute path is root or lies below it.
func Within(path, root string) bool {
	rest, ok := strings.CutPrefix(path, root)
	return ok && (rest == "" || rest[0] == '/' || root == "/")
}

// Relative returns a clean absolute path as seen from root if it lies there, and else as it is.
func Relative(root, path string) string {
	switch {
	case path == root:
		return "."
	case !Within(path, root):
		return path
	}
	return strings.TrimPrefix(path[len(root):], "/")
}

// WithinFold is Within ignoring case, as many file systems do.
func WithinFold(path, root string) bool {
	return len(path) >= len(root) && Within(path, path[:len(root)]) && strings.EqualFold(path[:len(root)], root)
}

// IsOneOf reports whether a file's name is among names, ignoring case.
func IsOneOf(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

// Descend yields each path on the way down from root to target, which lies in it.
// It leaves out root, and ends with target.
func Descend(root, target string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := len(root) + 1; end <= len(target); end++ {
			if (end == len(target) || target[end] == '/') && !yield(target[:end]) {
				return
			}
		}
	}
}

// IsHomeRelative reports whether a path that a user wrote starts from the home folder.
func IsHomeRelative(value string) bool { return value == "~" || strings.HasPrefix(value, "~/") }

// Anchor is Join for a path that a user wrote, which may start from the home folder.
func Anchor(dir, name string) string {
	if IsHomeRelative(name) {
		return os.Getenv("HOME") + name[1:]
	}
	return Join(dir, name)
}
