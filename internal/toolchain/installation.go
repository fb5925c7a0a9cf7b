package toolchain

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// An Installation is what programs consist of, outside the system's folders.
type Installation struct {
	// Places are real paths that exist: the programs' files and folders, and those of their
	// interpreters and version managers.
	Places []string
	// Variables choose among versions. A * in a name stands for any text.
	Variables []string
	// Withheld are the places that only an untrusted root led to. They take a grant.
	Withheld []string
}

// Installation returns that of some programs, given by absolute paths. Their links must be
// unresolved, because it matters who made a link.
func (l Location) Installation(programs ...string) Installation {
	search := search{boundary: l.boundary()}
	for _, program := range programs {
		search.follow(program, "")
	}
	return search.found
}

// InstallationOfPath returns the Installation of every program on the search path.
func (l Location) InstallationOfPath() Installation {
	search := search{boundary: l.boundary()}
	for _, folder := range l.Path {
		search.addProgramsIn(paths.Join(l.Dir, folder))
	}
	return search.found
}

// A search collects an Installation.
type search struct {
	boundary
	found    Installation
	followed map[lead]bool // which also ends a cycle
	managers []string      // the names of those that were added
	depth    int           // of follow
}

// maxDepth is more links and "#!" lines in a row than the kernel follows.
const maxDepth = 64

// A lead is a program, with the untrusted root that named it, or "" if the user did.
type lead struct{ program, namedBy string }

// follow adds a program, and all that it leads to: through a link, a "#!" line, a virtual
// environment or a version manager.
func (s *search) follow(program, namedBy string) {
	if s.depth >= maxDepth || !isProgram(program) {
		return
	}
	s.depth++
	defer func() { s.depth-- }()
	folder, name := filepath.Split(program)
	dir, steeredBy := s.trace(folder)
	program, namedBy = paths.Join(dir, name), cmp.Or(namedBy, steeredBy)
	if dir == "" || !s.isNew(lead{program, namedBy}) {
		return
	}
	if namedBy != "" && !s.holds(namedBy, program) {
		if !s.isUsersRuntime(program) {
			s.withhold(program)
			return
		}
		namedBy = ""
	}

	root := cmp.Or(namedBy, s.rootOf(program))
	if namedBy == "" {
		s.add(root, s.prefix(dir)...)
	} else {
		s.add(root, s.packageOf(program)...)
	}
	s.followVirtualEnvironment(dir, root)
	if root == "" {
		s.addManagerOf(program)
	}
	if target, err := os.Readlink(program); err == nil {
		s.follow(paths.Join(dir, target), root)
		return
	}
	s.add(root, program)
	if interpreter := interpreterOf(program); interpreter != "" {
		s.follow(s.LookPath(interpreter), root)
		s.followNodeShim(program, root)
	}
}

// packageOf is prefix for a program that an untrusted root has named. A place must hold the
// program, since one into which a pull has put it is known by what git tracks there.
func (b boundary) packageOf(program string) []string {
	if !isPackaged(program) {
		return nil
	}
	return slices.DeleteFunc(b.prefix(filepath.Dir(program)), func(place string) bool { return !paths.Within(program, place) })
}

// isPackaged reports whether a program is known to come with other files. An untrusted root can name
// any program within it, and many a private project has a bin and a lib.
func isPackaged(program string) bool {
	dir, name := filepath.Dir(program), filepath.Base(program)
	return nodeModulesAround(dir) != "" || virtualEnvironmentOf(dir) != "" || isRuntimeOrCompiler(name)
}

func isRuntimeOrCompiler(name string) bool {
	startsIt := func(e *ecosystem) bool { return slices.Contains(e.starts, name) }
	return slices.Contains(runtimes[:], withoutVersion(name)) || slices.ContainsFunc(ecosystems(), startsIt)
}

// FolderMarkers are the files that mark their folder as a cache or a virtual environment.
var FolderMarkers = [...]string{"CACHEDIR.TAG", "pyvenv.cfg"}

// MarksInstallation reports whether a file at that path makes a folder above it pass for one that a tool has filled.
func MarksInstallation(file string) bool {
	name := filepath.Base(file)
	isInstalledProgram := holdsPrograms(filepath.Dir(file)) && isRuntimeOrCompiler(name)
	return isInstalledProgram || slices.Contains(FolderMarkers[:], name)
}

func holdsPrograms(dir string) bool {
	return slices.Contains([]string{"bin", "sbin", "shims", "libexec", "git-core"}, filepath.Base(dir))
}

func (s *search) withhold(program string) {
	file := realPath(program)
	if inSystemFolder(file) {
		return
	}
	places := s.prefix(filepath.Dir(file))
	if len(places) == 0 {
		places = []string{file}
	}
	s.found.Withheld = appendNew(s.found.Withheld, places...)
}

func (s *search) isNew(l lead) bool {
	if s.followed[l] {
		return false
	}
	if s.followed == nil {
		s.followed = map[lead]bool{}
	}
	s.followed[l] = true
	return true
}

// add adds places that were learnt in an untrusted root, or from the user if root is "".
func (s *search) add(root string, places ...string) {
	for _, place := range places {
		if inSystemFolder(place) || slices.Contains(s.found.Places, place) {
			continue
		}
		real := s.usersOwn(place)
		switch {
		case real == "", root != "" && !s.holds(root, real):
		case root != "" && s.Poses != nil && s.Poses(real):
			s.found.Withheld = appendNew(s.found.Withheld, real)
		default:
			s.found.Places = append(s.found.Places, real)
		}
	}
}

// addProgramsIn adds a folder of the search path.
func (s *search) addProgramsIn(folder string) {
	dir := s.usersOwn(folder)
	isDistributions := inSystemFolder(dir) && !paths.Within(dir, "/usr/local")
	if dir == "" || isDistributions {
		return
	}
	s.add("", dir)
	entries, _ := os.ReadDir(dir)
	for i, entry := range entries {
		// Files in one folder share an installation, so the first speaks for all.
		if i == 0 || entry.Type()&os.ModeSymlink != 0 {
			s.follow(paths.Join(dir, entry.Name()), "")
		}
	}
	s.add(s.rootOf(dir+"/"), s.prefix(dir)...)
}

// prefix returns the installation that the real folder dir of programs is part of.
func (b boundary) prefix(dir string) []string {
	if inSystemFolder(dir) {
		return nil
	}
	if modules := nodeModulesAround(dir); modules != "" { // a package's dependencies lie beside it
		return []string{modules}
	}
	// Homebrew's packages use each other's libraries. Its etc and var hold the user's data.
	homebrew, _, isInCellar := strings.Cut(dir, "/Cellar/")
	if isInCellar && paths.IsFolder(homebrew+"/opt") && b.rootOf(homebrew+"/Cellar") == "" {
		return []string{homebrew + "/Cellar", homebrew + "/lib", homebrew + "/share", homebrew + "/etc/openssl@3/openssl.cnf"}
	}
	prefix, name := filepath.Dir(dir), filepath.Base(dir)
	if name == "git-core" { // git puts libexec/git-core first on a hook's PATH
		prefix = filepath.Dir(prefix)
	}
	if !holdsPrograms(dir) || b.isPersonal(prefix) {
		return nil
	}
	libraries := []string{prefix + "/lib", prefix + "/libexec"}
	at := slices.IndexFunc(libraries, paths.Resolves)
	switch {
	case at < 0: // a folder of loose programs, as ~/.cargo/bin beside its credentials
		return nil
	case filepath.Base(prefix) == ".local": // its share and state hold the user's data
		return []string{dir, libraries[at]}
	case paths.IsFolder(prefix + "/Cellar"): // the links in Homebrew's bin lead there
		return []string{dir}
	}
	return []string{prefix}
}

// interpreterOf returns the name or path of the program that runs a script, or "".
func interpreterOf(script string) string {
	for word := range strings.FieldsSeq(Shebang(script)) {
		belongsToEnv := filepath.Base(word) == "env" || word[0] == '-' || strings.Contains(word, "=")
		if !belongsToEnv {
			return word
		}
	}
	return ""
}

// Shebang returns what follows "#!" on the first line of a file, or "".
func Shebang(path string) string {
	const maxLength = 256 // Linux's own limit
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var head [maxLength]byte
	n, _ := file.Read(head[:])
	line, _, _ := strings.Cut(string(head[:n]), "\n")
	if rest, ok := strings.CutPrefix(line, "#!"); ok {
		return rest
	}
	return ""
}
