// Package source finds and reads Lua files: a script, the modules that it
// requires, and the files that check and test go through.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/lua/syntax"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// File is a Lua file.
type File struct {
	// Path is what messages call it.
	Path string
	Text string
}

// Script is a file that the user named, and the folder of its modules.
type Script struct {
	File
	Folder Folder
}

// ReadScript reads the script at path. It may be a pipe.
func ReadScript(path string) (Script, error) { return ReadScriptAs(path, path) }

// ReadScriptAs is ReadScript for a script that messages call by another name.
func ReadScriptAs(path, name string) (Script, error) {
	text, err := read(path)
	if err != nil {
		return Script{}, fmt.Errorf("can't read the script %s: %w", term.Quote(name), err)
	}
	realPath, err := paths.Real(path)
	if err != nil {
		return Script{}, fmt.Errorf("can't find the folder of %s: %w", term.Quote(name), err)
	}
	folder := Folder{Dir: filepath.Dir(realPath), ShownAs: filepath.Dir(path)}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		folder.ShownAs = folder.Dir
	}
	return Script{File{name, text}, folder}, nil
}

// read stops just past the size that the parser refuses.
func read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", cause(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, syntax.MaxSourceSize+1))
	return string(text), cause(err)
}

// cause drops the operation and the path, which our messages word themselves.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Discover returns path itself if it is a file, or else the files below it
// whose names are wanted, in byte order. It skips hidden folders and node_modules.
func Discover(path string, wanted func(name string) bool) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("can't read %s: %w", term.Quote(path), cause(err))
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	var found []string
	root := path + "/" // the slash follows a link
	err = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == root:
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && wanted(entry.Name()):
			found = append(found, name)
		}
		return nil
	})
	return found, err
}
