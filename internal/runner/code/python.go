package code

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"airsl/internal/paths"
	"airsl/internal/toolchain"
)

// Python looks for a module beside the script before anywhere else. So a file there is code if
// the script imports it, and also if it has the name of a module that Python itself may import.

func isPython(program string) bool {
	name := strings.TrimRight(program, "0123456789.")
	return name == "python" || name == "pypy"
}

// addPythonCommand adds what -m, -c and a script on stdin load from the working folder.
func (s *search) addPythonCommand(args []string, dir string) {
	for i, arg := range args {
		if arg == "-" {
			break
		}
		if paths.IsFolder(paths.Join(dir, arg)) && i == 0 {
			s.addPythonModules("", paths.Join(dir, arg))
		}
		if !strings.HasPrefix(arg, "-") {
			continue
		}
		rest := strings.Join(args[i+1:], "\n")
		options, attached := cutPythonOption(arg)
		text, _, _ := strings.Cut(strings.TrimSpace(attached+"\n"+rest), "\n")
		switch {
		case strings.HasSuffix(options, "m"):
			s.addPythonModules("import "+text, dir)
			return
		case strings.HasSuffix(options, "c"):
			s.addPythonModules(attached+"\n"+rest, dir)
			return
		}
	}
	if len(args) == 0 || slices.Contains(args, "-") {
		s.addPythonModules("", dir)
	}
}

// cutPythonOption parts a word such as -Bmguard after its -m or -c.
func cutPythonOption(arg string) (options, attached string) {
	at := strings.IndexAny(arg, "mc")
	if at < 0 || strings.HasPrefix(arg, "--") {
		return "", ""
	}
	return arg[:at+1], arg[at+1:]
}

// addPythonModules adds the modules in folder that text imports, and those that they import.
func (s *search) addPythonModules(text, folder string) {
	imported, read := importedNames(text), map[string]bool{}
	s.notePackages(text, folder)
	for grew := true; grew; {
		grew = false
		for _, file := range s.modulesFrom(folder, imported) {
			s.note(file)
			if s.follows && s.found[file] && !read[file] {
				read[file], grew = true, true
				module := paths.ReadText(file)
				maps.Copy(imported, importedNames(module))
				s.notePackages(module, folder)
			}
		}
	}
}

// notePackages adds the listing of a script's folder if text imports an installed package. That
// package imports others, which any new module beside the script could stand in for.
func (s *search) notePackages(text, folder string) {
	if !s.follows || !paths.Within(folder, s.Root) {
		return
	}
	s.pythonFolders = append(s.pythonFolders, folder)
	for _, match := range importStatement().FindAllStringSubmatch(strings.TrimPrefix(text, "\ufeff"), -1) {
		for clause := range strings.SplitSeq(cmp.Or(match[1], match[2]), ",") {
			dotted, _, _ := strings.Cut(strings.TrimSpace(clause), " ")
			module, _, _ := strings.Cut(dotted, ".")
			isLocal := module == "" || paths.Exists(folder+"/"+module) || paths.Exists(folder+"/"+module+".py")
			if !isLocal && !isPythonsOwn(module) {
				s.noteListings(s.importFolders(folder))
			}
		}
	}
}

func (s *search) noteListings(folders []string) {
	for _, folder := range folders {
		if paths.Within(folder, s.Root) {
			s.found[folder+pythonListing] = true
		}
	}
}

// addStandInsForImports serves a program whose imports are unknown, such as an installed flake8. A
// module in one of the checkout's folders on Python's search path could take the place of any.
func (s *search) addStandInsForImports() {
	isOwnScript := s.found[s.Program] && InstalledIn(s.Program) == "" && languageOf(s.Program) == python
	if isOwnScript || isPython(filepath.Base(s.Program)) {
		return
	}
	folders := s.importFolders()
	s.noteListings(folders)
	for _, folder := range folders {
		s.addPythonModules("", folder)
	}
}

// AddsModules reports whether a listing has a module in a copy of the checkout that it lacks at root.
func AddsModules(root, copy, listing string) bool {
	namesIn := func(top string) []string {
		return pythonModuleNames(strings.TrimSuffix(paths.Join(top, listing), pythonListing))
	}
	known := namesIn(root)
	return slices.ContainsFunc(namesIn(copy), func(name string) bool { return !slices.Contains(known, name) })
}

// pythonModuleNames lists the modules and packages in a folder, sorted.
func pythonModuleNames(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // What can't be listed can't be imported.
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		starts, _ := filepath.Glob(escapeGlob(path) + "/__init__.*") // The pattern is valid.
		if isPythonModule(path) || len(starts) > 0 {
			names = append(names, entry.Name())
		}
	}
	return names
}

func isPythonModule(path string) bool {
	return slices.Contains([]string{".py", ".pyc", ".so"}, filepath.Ext(path))
}

// modulesFrom returns the modules with those names that a script in folder can import.
func (s *search) modulesFrom(folder string, names map[string]bool) (files []string) {
	for _, folder := range s.importFolders(folder) {
		files = append(files, modulesIn(folder, names, map[string]bool{})...)
	}
	return files
}

// importFolders returns a script's own folders, and those that the command puts on Python's search path.
func (s *search) importFolders(own ...string) []string {
	folders := slices.Concat(own, s.pythonPath)
	if !s.follows {
		return folders
	}
	return append(folders, s.EditableFolders()...)
}

// EditableFolders returns the folders that the program's environment imports from. An environment
// names them in the work tree, so in a copy of that the command says where they are.
func (c Command) EditableFolders() []string {
	if c.Editable != nil {
		return c.Editable
	}
	if environment := toolchain.PythonEnvironmentOf(c.Program); environment != "" {
		return toolchain.EditableFolders(c.Root, []string{environment})
	}
	return nil
}

const pythonPathVariable = "PYTHONPATH"

// addPythonPath notes the folders in a value of PYTHONPATH.
func (s *search) addPythonPath(value string, at place) {
	for _, folder := range filepath.SplitList(value) {
		for _, dir := range at.dirs {
			s.pythonPath = append(s.pythonPath, filepath.Clean(paths.Join(dir, folder)))
		}
	}
}

// isEnvironmentsPython reports whether a program is a virtual environment's link to the user's own
// Python. Activating an environment changes no code. If git tracks the link, it counts as a package.
func (s *search) isEnvironmentsPython(program string) bool {
	if !isPython(filepath.Base(program)) || !paths.Within(InstalledIn(program), s.Root) {
		return false
	}
	target, err := paths.Real(program)
	return err == nil && isPython(filepath.Base(target)) && !paths.Within(target, s.Root)
}

var importStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\pL\w.]+)[ \t]+)?import[ \t]*(\([^)]*\)|(?:\\\r?\n|[^\n;#])*)`)
})

// importedNames returns each word in the import statements of text.
func importedNames(text string) map[string]bool {
	names := map[string]bool{"__init__": true, "__main__": true}
	isSeparator := func(c rune) bool { return strings.ContainsRune(" \t\r\n\\.,()", c) }
	for _, match := range importStatement().FindAllStringSubmatch(strings.TrimPrefix(text, "\ufeff"), -1) {
		for name := range strings.FieldsFuncSeq(match[1]+" "+match[2], isSeparator) {
			names[name] = true
		}
	}
	return names
}

// modulesIn returns the modules with those names in a folder and its packages.
// Entered holds the real folders that have been searched, since links can make a loop.
func modulesIn(folder string, names, entered map[string]bool) (files []string) {
	isTop := len(entered) == 0
	target, err := paths.Real(folder)
	if err != nil || entered[target] {
		return nil
	}
	entered[target] = true
	entries, _ := os.ReadDir(folder) // What can't be listed can't be imported.
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.Name(), ".")
		isImported := names[name] || isTop && isPythonsOwn(name)
		if !isImported {
			continue
		}
		switch path := filepath.Join(folder, entry.Name()); {
		case name == entry.Name() && paths.IsFolder(path):
			files = append(files, modulesIn(path, names, entered)...)
		case isPythonModule(path):
			files = append(files, path)
		}
	}
	return files
}

func isPythonsOwn(module string) bool {
	return strings.HasPrefix(module, "_") || slices.Contains(pythonsOwn(), module)
}

// pythonsOwn lists the public modules of the standard library, from 3.9 on, and those that it tries to import.
var pythonsOwn = sync.OnceValue(func() []string {
	return strings.Fields(`
abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect
builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall compression
concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis
distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools
gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib
inspect io ipaddress itertools java json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes
mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse org os
ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile profiling
pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy
sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile
sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny
tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize tomllib trace traceback
tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg
winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo sitecustomize usercustomize
`)
})
