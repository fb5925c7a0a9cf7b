package code

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"airsl/internal/lib/shell"
	"airsl/internal/paths"
	"airsl/internal/term"
)

func quoteWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = term.InSingleQuotes(word)
	}
	return strings.Join(quoted, " ")
}

// addShell adds the files that the commands in a shell's text name, through any wrappers.
func (s *search) addShell(text string, at place) {
	commands, err := shell.Commands(text, shell.Start{Dir: at.dirs[0]})
	if err != nil { // Another shell may accept it, so take all that could be a name.
		s.addWords(strings.FieldsFunc(text, partsWords), at)
	}
	for _, command := range commands {
		s.addCommand(command, at)
	}
}

func partsWords(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("'\"`;&|()<>\\", c) }

// dataCommands run none of the files that they name, and a hook may well change those.
var dataCommands = [...]string{"[", "chmod", "cmp", "cp", "diff", "git", "grep", "ln", "mkdir", "mv", "rm", "tee", "test", "touch"}

func (s *search) addCommand(command shell.Command, at place) {
	if command.Dir != "" && !slices.Contains(at.dirs, command.Dir) {
		at.dirs = slices.Concat([]string{command.Dir}, at.dirs)
	}
	var words []string
	for _, assignment := range command.Assignments {
		if assignment.Name == pythonPathVariable {
			s.addPythonPath(assignment.Value(), at)
		}
		words = append(words, strings.Fields(assignment.Value())...)
	}
	for _, redirect := range command.Redirects {
		if redirect.Operator == "<" {
			words = append(words, redirect.Target)
		}
	}
	if len(command.Argv) > 0 {
		s.addFromPath(command.Argv[0])
	}
	if len(command.Argv) > 0 && !slices.Contains(dataCommands[:], command.Argv[0]) {
		words = append(words, command.Argv...)
		s.addProgram(command.Argv, at)
	}
	s.addWords(words, at)
	for _, word := range words {
		s.addComputed(word, at)
	}
}

// addComputed adds the scripts that a word with a variable or a wildcard may name.
func (s *search) addComputed(word string, at place) {
	if !strings.ContainsAny(word, "$`*?") {
		return
	}
	pattern := word
	if unknown := strings.LastIndexAny(word, "$`)}"); unknown >= 0 { // as in "$(dirname "$0")/lib.sh"
		_, pattern, _ = strings.Cut(word[unknown:], "/")
	} else if !strings.Contains(word, "/") { // *.py names what a tool works on
		return
	}
	for _, dir := range slices.Concat(at.dirs, []string{cmp.Or(s.ownRoot, s.Root)}) {
		matches, _ := filepath.Glob(filepath.Join(escapeGlob(dir), pattern)) // A bad pattern matches nothing.
		for _, match := range matches {
			if isScript(match) {
				s.add(match)
			}
		}
	}
}

func escapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
}

// addFromPath adds the checkout's programs that a name may stand for.
func (s *search) addFromPath(name string) {
	if strings.Contains(name, "/") {
		return
	}
	s.started = append(s.started, name)
	for _, dir := range s.Path {
		if program := filepath.Join(dir, name); !s.isEnvironmentsPython(program) {
			s.add(program)
		}
	}
}

// addProgram adds what a program runs though no word names it as a file.
func (s *search) addProgram(argv []string, at place) {
	program, args := filepath.Base(argv[0]), argv[1:]
	for _, dir := range workingFolders(args, at) {
		for _, name := range taskFiles(program) {
			s.add(filepath.Join(dir, name))
		}
		switch {
		case isPython(program):
			s.addPythonCommand(args, dir)
		case isNode(program):
			s.addNodeCommand(args, dir)
		case isPackageManager(program):
			s.addPackageScripts(args, dir)
		case program == "go" && slices.Contains(args, "run"):
			s.addGoPackages(args, dir)
		case program == "run-parts":
			for _, folder := range args {
				s.addComputed(folder+"/*", at)
			}
		}
	}
}

// workingFolders returns where a command may work: where it starts, or where an option sends it.
func workingFolders(args []string, at place) []string {
	dirs := slices.Clone(at.dirs)
	for i, arg := range args {
		option, folder, hasValue := strings.Cut(arg, "=")
		if !slices.Contains([]string{"-C", "--directory", "--prefix", "--dir", "--cwd"}, option) {
			continue
		}
		if !hasValue && i+1 < len(args) {
			folder = args[i+1]
		}
		dirs = append(dirs, paths.Join(at.dirs[0], folder))
	}
	return dirs
}

// taskFiles returns the files from which a task runner takes its commands.
func taskFiles(program string) []string {
	switch program {
	case "make", "gmake":
		return []string{"GNUmakefile", "makefile", "Makefile"}
	case "just":
		return []string{"justfile", "Justfile", ".justfile"}
	case "task":
		return []string{"Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml"}
	case "rake":
		return []string{"Rakefile", "rakefile", "Rakefile.rb"}
	case "tox":
		return []string{"tox.ini", "tox.toml"}
	case "nox":
		return []string{"noxfile.py"}
	case "npm", "npx", "pnpm", "yarn", "bun":
		return []string{"package.json", ".npmrc", ".yarnrc", ".yarnrc.yml", ".pnpmfile.cjs"}
	}
	return nil
}

func isPackageManager(program string) bool {
	return slices.Contains(taskFiles(program), "package.json")
}

// addPackageScripts follows the scripts of a package.json that args may start.
func (s *search) addPackageScripts(args []string, dir string) {
	if !s.follows {
		return
	}
	s.nodeFolders = append(s.nodeFolders, dir)
	var manifest struct{ Scripts map[string]string }
	text := strings.TrimPrefix(paths.ReadText(filepath.Join(dir, "package.json")), "\ufeff")
	_ = json.Unmarshal([]byte(text), &manifest) // A broken one runs nothing.
	for _, arg := range args {
		for _, name := range [...]string{"pre" + arg, arg, "post" + arg} {
			if script, key := manifest.Scripts[name], dir+"\x00"+name; script != "" && !s.ran[key] {
				s.ran[key] = true
				s.addShell(script, place{dirs: []string{dir}, inFile: true})
			}
		}
	}
}

// addGoPackages adds the files of the packages that "go run" is given by their folders.
func (s *search) addGoPackages(args []string, dir string) {
	for _, arg := range args {
		if !strings.HasPrefix(arg, ".") {
			continue
		}
		files, _ := filepath.Glob(filepath.Join(escapeGlob(filepath.Join(dir, arg)), "*.go")) // The pattern is valid.
		for _, file := range files {
			s.add(file)
		}
	}
}
