package language

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"airsl/internal/paths"
	"airsl/internal/term"
	"airsl/internal/toolchain"
)

// probeTimeout keeps one broken shim from stopping a search.
const probeTimeout = 30 * time.Second

// An Interpreter is the user's python, node or go.
type Interpreter struct {
	Path string // real
	// Series is as much of its version as an environment depends on, such as "3.12".
	Series string
	// Files are the real paths that it consists of, outside the system's folders.
	Files []string
	// LacksBytecode marks a Python whose standard library was not compiled, as uv's and Docker's are not.
	LacksBytecode bool
}

// A finder is what it takes to find a language's interpreters.
type finder interface {
	// programs returns the file names to look for, the likeliest first.
	programs(wish) []string
	// probe returns the arguments that make a program print two lines: a path, and its version.
	probe() []string
	// describe turns those into an Interpreter.
	describe(path string, v version) Interpreter
}

// A SearchPath is the user's PATH, without what a project could have put there.
type SearchPath struct {
	Folders   []string
	checkouts []string // real; none holds the home folder
}

// NewSearchPath returns the SearchPath for work in a project with these real checkouts. The folders first come before PATH.
func NewSearchPath(checkouts []string, first ...string) SearchPath {
	realHome, _ := paths.Real(home())
	isUsersOwn := func(top string) bool { return top == "" || paths.Within(realHome, top) }
	s := SearchPath{checkouts: slices.DeleteFunc(slices.Clone(checkouts), isUsersOwn)}
	for _, folder := range slices.Concat(first, filepath.SplitList(os.Getenv("PATH"))) {
		if filepath.IsAbs(folder) && !s.inProject(folder) && !slices.Contains(s.Folders, folder) {
			s.Folders = append(s.Folders, folder)
		}
	}
	return s
}

func (s SearchPath) inProject(path string) bool {
	return slices.ContainsFunc(s.checkouts, func(top string) bool { return paths.Within(path, top) })
}

// Variable returns the PATH for a program that runs unconfined, and may start others by name.
func (s SearchPath) Variable() string {
	isSteered := func(folder string) bool { return s.follow(folder) == "" }
	own := slices.DeleteFunc(slices.Clone(s.Folders), isSteered)
	return "PATH=" + strings.Join(own, string(filepath.ListSeparator))
}

// usersOwn returns the real path of a program, or "" if there is none or the project has a say in it.
func (s SearchPath) usersOwn(program string) string {
	if _, err := exec.LookPath(program); err != nil {
		return ""
	}
	return s.follow(program)
}

// follow returns where an absolute path leads, or "" if the project has a say in that.
func (s SearchPath) follow(path string) string {
	isSteered := false
	real, err := paths.Trace("/", path, func(link string) { isSteered = isSteered || s.inProject(link) })
	if err != nil || isSteered || s.inProject(real) {
		return ""
	}
	return real
}

// Tool returns the real path of a program, or "". It passes over version managers' shims,
// which need the home folder.
func (s SearchPath) Tool(name string) string {
	for _, folder := range s.Folders {
		if filepath.Base(folder) == "shims" {
			continue
		}
		if real := s.usersOwn(folder + "/" + name); real != "" {
			return real
		}
	}
	return ""
}

// Find returns the first interpreter on the search path that languageVersion accepts, or else
// the newest of a version manager's. It runs each that it tries.
func (s SearchPath) Find(ctx context.Context, l Language, languageVersion string) (Interpreter, error) {
	w, err := parseWish(languageVersion)
	if err != nil {
		return Interpreter{}, err
	}
	managed := toolchain.RuntimeFolders()
	slices.SortStableFunc(managed, newestFirst)
	names := l.programs(w)
	programs := slices.Concat(programsIn(s.Folders, names), programsIn(managed, names))
	if w.path != "" {
		if programs, err = s.sameAs(w.path, programs); err != nil {
			return Interpreter{}, fmt.Errorf("language_version asks for %s, but %w", term.Show(w.path), err)
		}
	}

	var tried, others []string
	for _, program := range programs {
		real := s.usersOwn(program)
		if real == "" || slices.Contains(tried, real) {
			continue
		}
		tried = append(tried, real)
		path, v, err := s.ask(ctx, program, l.probe())
		if ctx.Err() != nil {
			return Interpreter{}, context.Cause(ctx)
		}
		switch {
		case err != nil:
		case w.accepts(v):
			return l.describe(path, v), nil
		case !slices.Contains(others, v.String()):
			others = append(others, v.String())
		}
	}
	return Interpreter{}, missing(names[len(names)-1], languageVersion, others)
}

// sameAs returns those of the user's programs that are the one at path. A config may choose
// among them, but may add none, since a probe runs unconfined.
func (s SearchPath) sameAs(path string, programs []string) ([]string, error) {
	if paths.IsHomeRelative(path) {
		path = home() + path[1:]
	}
	if !filepath.IsAbs(path) || s.inProject(path) {
		return nil, errors.New("airsl installs with no interpreter of the project's; write a version")
	}
	if !paths.Exists(path) {
		return nil, errors.New("there is no such file")
	}
	wanted := s.usersOwn(path)
	same := slices.DeleteFunc(programs, func(program string) bool { return s.usersOwn(program) != wanted })
	if wanted == "" || len(same) == 0 {
		return nil, errors.New("that is no interpreter on PATH or of a version manager; put its folder on PATH, or write a version")
	}
	return same, nil
}

// programsIn returns each name in each folder, name by name.
func programsIn(folders, names []string) []string {
	var programs []string
	for _, name := range names {
		for _, folder := range folders {
			programs = append(programs, folder+"/"+name)
		}
	}
	return programs
}

// ask runs a probe outside the project, whose files could steer a version manager.
func (s SearchPath) ask(ctx context.Context, program string, args []string) (path string, v version, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=local", s.Variable())
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	if err != nil {
		return "", nil, err
	}
	path, versionText, _ := strings.Cut(string(output), "\n")
	v = versionOf(versionText)
	if !filepath.IsAbs(path) || len(v) < 2 {
		return "", nil, fmt.Errorf("%s is no interpreter", program)
	}
	path, err = paths.Real(path)
	return path, v, err
}

func missing(program, languageVersion string, others []string) error {
	if len(others) == 0 {
		return fmt.Errorf("%s is not installed, and airsl downloads no interpreter", program)
	}
	slices.SortFunc(others, newestFirst)
	return fmt.Errorf("language_version asks for %s, and this machine has only %s %s\nairsl downloads no interpreter: install that version, or override language_version",
		term.Show(languageVersion), program, strings.Join(others, ", "))
}

// codeFolders are those of an installation that hold no settings. Python is a framework's library.
var codeFolders = [...]string{"bin", "lib", "lib64", "libexec", "include", "share", "ssl", "compiler_compat", "Python", "Resources"}

// FilesOf returns the real paths that a program of the user's consists of, outside the system's
// folders. It leaves out the top of its installation, where pip, npm and conda keep credentials.
func FilesOf(program string) []string {
	var files []string
	for _, place := range toolchain.Here().Installation(program).Places {
		if isPrefix := paths.IsFolder(place + "/bin"); !isPrefix {
			files = append(files, place)
			continue
		}
		for _, name := range codeFolders {
			if real, err := filepath.EvalSymlinks(place + "/" + name); err == nil && paths.Within(real, place) {
				files = append(files, real)
			}
		}
	}
	return files
}

func home() string { return os.Getenv("HOME") }

func configHome() string { return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home()+"/.config") }
