package grants

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
	"airsl/internal/term"

	"golang.org/x/sys/unix"
)

// ErrNotFound reports a granted program that is not installed.
var ErrNotFound = errors.New("program not found")

// ErrNotExecutable comes with ErrNotFound when a file is there, but its mode forbids running it.
var ErrNotExecutable = errors.New("the file is not executable")

// CheckExec returns the absolute path to start for a program, named exactly as it
// was granted. The error is a *Denial, or wraps ErrNotFound.
//
// A script's changes to PATH live in its overlay and never reach the process, so
// a program that only `*` grants is also looked up in the policy's search path.
func (s Set) CheckExec(name string) (string, error) {
	if err := s.check(Exec, name); err != nil {
		return "", err
	}
	path := s.locate(name)
	if path == "" && strings.Contains(name, "/") && paths.IsFile(name) {
		return "", fmt.Errorf("%s: %w: %w", term.Show(name), ErrNotFound, ErrNotExecutable)
	}
	if path == "" {
		return "", fmt.Errorf("%s: %w", term.Show(name), ErrNotFound)
	}
	return path, nil
}

func (s Set) locate(name string) string {
	for _, l := range s.stack() {
		if path, ok := l.pinned[name]; ok {
			return path
		}
	}
	return lookPathIn(name, s.searchPath())
}

// searchPath returns the folders in which s looks for a program that it has not pinned.
func (s Set) searchPath() []string {
	for _, l := range s.stack() {
		if l.searchPath != nil {
			return l.searchPath
		}
	}
	return processPath()
}

func processPath() []string { return filepath.SplitList(os.Getenv("PATH")) }

// A Program is a program granted by name.
type Program struct {
	Name string // as written
	Path string // absolute, links unresolved; empty if it is not installed
}

// Programs returns the programs that s grants by name, sorted.
func (s Set) Programs() []Program {
	var programs []Program
	for _, name := range s.List(Exec) {
		programs = append(programs, Program{name, s.locate(name)})
	}
	return programs
}

// pinPrograms finds the programs that l names. Those with a slash are paths from dir.
func (l *layer) pinPrograms(dir string) {
	searchPath := Set{[]*layer{l}}.searchPath()
	l.pinned = map[string]string{}
	for _, name := range l.scopes[Exec].Names {
		file := name
		if strings.Contains(name, "/") {
			file = paths.Anchor(dir, name)
		}
		l.pinned[name] = lookPathIn(file, searchPath)
	}
}

// LookPath is lookPathIn for this process's PATH.
func LookPath(name string) string { return lookPathIn(name, processPath()) }

// lookPathIn finds a program as a shell with that search path would, or returns "". Unlike
// exec.LookPath it neither trusts $PWD nor cleans `link/..` out of an entry.
func lookPathIn(name string, dirs []string) string {
	if strings.Contains(name, "/") {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		path, err := paths.Absolute(paths.Join(dir, name))
		if err != nil || !paths.IsFile(path) || unix.Access(path, unix.X_OK) != nil {
			continue
		}
		if strings.Contains(path, "/../") {
			parent, base := filepath.Split(path)
			if parent, err = paths.Real(parent); err != nil {
				continue
			}
			path = parent + "/" + base
		}
		return filepath.Clean(path)
	}
	return ""
}
