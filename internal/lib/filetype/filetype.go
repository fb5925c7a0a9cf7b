// Package filetype says what a file is, by its mode, name, "#!" line and content.
//
// A type is a word such as "python", "text" or "symlink", and a file has several. The words
// and their meanings are those of pre-commit's "types", which come from the identify library.
package filetype

import (
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// The types that come from a file's mode and content.
const (
	Regular       = "file"
	Symlink       = "symlink"
	Directory     = "directory" // among a repository's files, a submodule
	Socket        = "socket"
	Executable    = "executable"
	NonExecutable = "non-executable"
	Text          = "text"
	Binary        = "binary"
)

// A File is one file whose types are asked for.
type File struct {
	Path string // with slashes
	Mode fs.FileMode
	// Content returns the file's bytes, or at least the first HeadSize of them. It is
	// called only where the mode and the name leave the answer open.
	Content func() ([]byte, error)
}

// HeadSize is how much of a file's content can bear on its types.
const HeadSize = 8 << 10

// ReadHead returns the first HeadSize bytes of a file on disk.
func ReadHead(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, HeadSize))
}

// Has reports whether the file is of a type.
func (f File) Has(typ string) (bool, error) {
	if slices.Contains(typesOfMode(f.Mode), typ) {
		return true, nil
	}
	if !f.Mode.IsRegular() {
		return false, nil
	}
	named := typesOfName(path.Base(f.Path))
	if typ == Text || typ == Binary {
		if slices.Contains(named, Text) || slices.Contains(named, Binary) {
			return slices.Contains(named, typ), nil
		}
		content, err := f.Content()
		return err == nil && looksLikeText(content) == (typ == Text), err
	}
	if len(named) > 0 || !isExecutable(f.Mode) {
		return slices.Contains(named, typ), nil
	}
	content, err := f.Content()
	return slices.Contains(typesOfScript(content), typ), err
}

func typesOfMode(mode fs.FileMode) []string {
	switch {
	case mode&fs.ModeSymlink != 0:
		return []string{Symlink}
	case mode&fs.ModeSocket != 0:
		return []string{Socket}
	case mode.IsDir():
		return []string{Directory}
	case isExecutable(mode):
		return []string{Regular, Executable}
	}
	return []string{Regular, NonExecutable}
}

func isExecutable(mode fs.FileMode) bool { return mode&0o111 != 0 }

// IsKnownName reports whether a file's name alone gives it a type.
func IsKnownName(file string) bool { return len(typesOfName(path.Base(file))) > 0 }

// typesOfName adds the types of a name's extension to those of the name itself, or else of
// its first known part: "Dockerfile.dev" is a Dockerfile.
func typesOfName(name string) []string {
	known := loadTable()
	types := known.names[name]
	for part := range strings.SplitSeq(name, ".") {
		if types == nil {
			types = known.names[part]
		}
	}
	extension := path.Ext(strings.TrimLeft(name, "."))
	return slices.Concat(types, known.extensions[strings.ToLower(extension)])
}

// typesOfScript returns the types of the interpreter that a script names. A version
// that the table lacks is cut short until it is known: python3.12 is python3.
func typesOfScript(content []byte) []string {
	command := shebang(content)
	if len(command) == 0 {
		return nil
	}
	interpreter := command[0][strings.LastIndexByte(command[0], '/')+1:]
	for {
		types := loadTable().interpreters[interpreter]
		dot := strings.LastIndexByte(interpreter, '.')
		if types != nil || dot < 0 {
			return types
		}
		interpreter = interpreter[:dot]
	}
}

// looksLikeText reports whether the first KiB is free of the control characters that text does not use.
func looksLikeText(content []byte) bool {
	const escape, del = 0x1b, 0x7f
	for _, c := range content[:min(len(content), 1<<10)] {
		isControl := c < ' ' || c == del
		isUsedInText := '\a' <= c && c <= '\r' || c == escape
		if isControl && !isUsedInText {
			return false
		}
	}
	return true
}
