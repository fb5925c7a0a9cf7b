package code

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
)

// A Command is a hook's program with its own arguments, in its checkout.
type Command struct {
	// Root is the top of the checkout, Base the config's folder, and Dir the one that the program runs in.
	Root, Base, Dir string
	Program         string // absolute, or "" if it was not found
	Argv            []string
	Set             map[string]string
	// Path is its search path. Only the folders inside the checkout matter here.
	Path []string
	// Editable are the folders that its Python environment imports from. If it is nil, the environment is read.
	Editable []string
	// Tracked lists the tracked files in some folders, from Root. If it is nil, git is asked.
	Tracked func(folders []string) []string

	// ownRoot is the top of the checkout that it runs in, if Root is another's.
	ownRoot string
}

// Named returns the checkout's files that c names, sorted.
func (c Command) Named() []string { return c.search(false).files() }

// Code returns the files that c names, those that they load, and the committed ones among the
// installed packages and in other checkouts. With an error it lacks the last two.
func (c Command) Code() (Code, error) { return c.search(true).code() }

func (s *search) code() (Code, error) {
	s.addStandInsForImports()
	err := s.addCommittedPackages()
	isInWorkTree := s.Tracked == nil
	if err == nil && isInWorkTree {
		err = s.addOtherCheckouts()
	}
	return codeOf(s.Root, s.files()), err
}

// Scripts returns the scripts and the files of tasks that c names, and those that they load.
func (c Command) Scripts() []string {
	holdsNoCommands := func(path string) bool {
		isTaskFile := func(runner string) bool { return slices.Contains(taskFiles(runner), filepath.Base(path)) }
		return !isScript(path) && !slices.ContainsFunc([]string{"just", "task", "rake", "tox", "npm"}, isTaskFile)
	}
	return slices.DeleteFunc(c.search(true).files(), holdsNoCommands)
}

// A search collects the code of one Command.
type search struct {
	Command
	// follows says that what a file loads counts too.
	follows bool
	found   map[string]bool
	// nodeFolders are those from which Node may look upward for packages.
	nodeFolders []string
	// pythonFolders are those of Python's scripts.
	pythonFolders []string
	// pythonPath holds the folders of each PYTHONPATH that has been set so far.
	pythonPath []string
	// started holds the names of the programs that have been looked for on the search path.
	started []string
	// ran holds the package scripts that have been looked at, since they can call each other.
	ran map[string]bool
}

func (c Command) search(follows bool) *search {
	s := &search{Command: c, follows: follows, found: map[string]bool{}, ran: map[string]bool{}}
	top := place{dirs: []string{c.Dir, c.Base}}
	s.addPythonPath(c.Set[pythonPathVariable], top)
	s.add(c.Program)
	s.addWords(c.Argv, top)
	s.addShell(quoteWords(c.Argv), top)
	for _, value := range c.Set { // as in NODE_OPTIONS or BASH_ENV
		s.addWords(strings.Fields(value), top)
	}
	return s
}

func (s *search) files() []string { return slices.Sorted(maps.Keys(s.found)) }

// A place is where some words stand.
type place struct {
	// dirs are the folders that a relative name may start from.
	dirs []string
	// inFile says that the words are a script's, and not the entry's. A script names
	// much that it only works on, so there only other scripts count.
	inFile bool
}

// addWords adds the files that words name.
func (s *search) addWords(words []string, at place) {
	for _, word := range words {
		_, value, _ := strings.Cut(word, "=") // as in --require=x.js
		for _, dir := range at.dirs {
			s.addName(dir, word, at)
			s.addName(dir, value, at)
		}
	}
}

func (s *search) addName(dir, name string, at place) {
	if path := paths.Join(dir, name); name != "" && (!at.inFile || isScript(path)) {
		s.add(path)
	}
}

// add adds a file, and what it loads.
func (s *search) add(path string) {
	if at := strings.LastIndex(path, "/../"); at >= 0 { // After a link, ".." is not the folder that it seems to be.
		if parent, err := paths.Real(path[:at] + "/.."); err == nil {
			path = parent + path[at+len("/.."):]
		}
	}
	path = filepath.Clean(path)
	if s.note(path) && s.follows {
		s.follow(path)
	}
}

// note adds a file if it is one of the checkout's, and reports whether it is new.
func (s *search) note(path string) bool {
	if s.found[path] || !paths.Within(path, s.Root) || !paths.IsFile(path) {
		return false
	}
	if git.EntersDotGit(paths.Relative(s.Root, path)) {
		return false
	}
	s.found[path] = true
	return true
}

// InstalledIn returns the folder of installed packages that a file lies in, or "".
func InstalledIn(path string) string {
	for dir := range paths.Descend("", filepath.Dir(path)) {
		name := filepath.Base(dir)
		if name == "node_modules" || name == ".venv" || paths.Exists(dir+"/pyvenv.cfg") {
			return dir
		}
	}
	return ""
}

// packageFolders returns the checkout's folders of packages that the code can load from.
func (s *search) packageFolders() (folders []string) {
	for file := range s.found {
		folders = append(folders, InstalledIn(file))
	}
	for _, dir := range s.Path { // Any program may start another by its name.
		if paths.Within(dir, s.Root) {
			folders = append(folders, InstalledIn(dir+"/"))
		}
	}
	for _, folder := range s.pythonFolders { // Under -E or -I, Python takes its bytecode from there.
		folders = append(folders, filepath.Join(folder, "__pycache__"))
	}
	for _, start := range s.nodeFolders {
		for dir := range paths.Descend("", start) {
			folders = append(folders, filepath.Join(dir, "node_modules"))
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !paths.Within(folder, s.Root) || !paths.Exists(folder) })
}

// addCommittedPackages adds what git tracks in the package folders. Those are the user's
// to fill, but git overwrites an ignored file without a word.
func (s *search) addCommittedPackages() error {
	folders := s.packageFolders()
	if len(folders) == 0 {
		return nil
	}
	tracked, err := s.trackedBelow(folders)
	if err != nil {
		return fmt.Errorf("can't tell whether its code is as it was approved: %w", err)
	}
	for _, name := range tracked {
		s.found[filepath.Join(s.Root, name)] = true
	}
	return nil
}

func (c Command) trackedBelow(folders []string) ([]string, error) {
	if c.Tracked != nil {
		return c.Tracked(folders), nil
	}
	return git.PulledBelow(c.Root, folders)
}
