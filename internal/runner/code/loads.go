package code

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"airsl/internal/paths"
	"airsl/internal/toolchain"
)

// A language says how the files that a script loads are found.
type language uint8

const (
	notAScript language = iota
	shellScript
	makefile
	python
	// quotedPaths is any language that names the files which it loads in strings, as JavaScript and Ruby do.
	quotedPaths
)

func languageOf(path string) language {
	if line := toolchain.Shebang(path); line != "" {
		return languageOfInterpreter(line)
	}
	switch filepath.Ext(path) {
	case ".sh", ".bash", ".zsh":
		return shellScript
	case ".py":
		return python
	case ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".rb", ".pl", ".lua", ".php":
		return quotedPaths
	case ".mk":
		return makefile
	}
	if slices.Contains(taskFiles("make"), filepath.Base(path)) {
		return makefile
	}
	return notAScript
}

func languageOfInterpreter(shebang string) language {
	for word := range strings.FieldsSeq(shebang) {
		switch name := filepath.Base(word); {
		case isPython(name), name == "uv":
			return python
		case strings.HasSuffix(name, "sh"):
			return shellScript
		}
	}
	return quotedPaths
}

func isScript(path string) bool { return paths.IsFile(path) && languageOf(path) != notAScript }

// follow adds the checkout's files that a script loads, as far as its text tells.
func (s *search) follow(path string) {
	file, err := paths.Real(path)
	if err != nil || !paths.Within(file, s.Root) || paths.Within(InstalledIn(file), s.Root) {
		return
	}
	folder, text := filepath.Dir(file), paths.ReadText(file)
	within := place{dirs: []string{s.Dir, folder}, inFile: true}
	if interpreter := strings.Fields(toolchain.Shebang(file)); len(interpreter) > 0 {
		s.addShell(quoteWords(interpreter), place{dirs: within.dirs})
	}
	switch languageOf(file) {
	case shellScript:
		s.addShell(text, within)
	case makefile:
		for line := range strings.Lines(text) {
			s.addShell(strings.TrimLeft(line, "\t@+-"), within)
		}
	case python:
		s.addPythonModules(text, folder)
	case quotedPaths:
		s.addQuotedPaths(text, folder)
	}
}

var quotedLoad = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:require|require_relative|require_once|import|from|load|dofile|include)\s*\(?\s*["']([^"'\s]+)["']`)
})

// addQuotedPaths adds the files that text loads, from its own folder.
func (s *search) addQuotedPaths(text, folder string) {
	s.nodeFolders = append(s.nodeFolders, folder)
	for _, match := range quotedLoad().FindAllStringSubmatch(text, -1) {
		s.addModule(paths.Join(folder, match[1]))
		s.addOwnPackage(match[1], folder)
	}
}

// addOwnPackage adds a package.json around folder that takes a module's name for the project's own
// files. Node asks it before it looks in node_modules.
func (s *search) addOwnPackage(module, folder string) {
	for dir := range paths.Descend("", folder) {
		file := filepath.Join(dir, "package.json")
		if !paths.Within(file, s.Root) {
			continue
		}
		var manifest map[string]json.RawMessage // Unlike a struct, it matches keys as exactly as Node does.
		var name string
		_ = json.Unmarshal([]byte(strings.TrimPrefix(paths.ReadText(file), "\ufeff")), &manifest) // A broken one loads nothing.
		_ = json.Unmarshal(manifest["name"], &name)
		targets := manifest["imports"]
		if !strings.HasPrefix(module, "#") {
			if name == "" || !strings.HasPrefix(module+"/", name+"/") {
				continue
			}
			targets = manifest["exports"]
		}
		if targets == nil {
			continue
		}
		s.note(file)
		for text := range strings.SplitSeq(string(targets), `"`) {
			if strings.HasPrefix(text, "./") {
				s.add(paths.Join(dir, text))
			}
		}
	}
}

// addModule adds each file that a module's path, which may lack its ending, can stand for.
func (s *search) addModule(path string) {
	for _, ending := range [...]string{"", ".js", ".cjs", ".mjs", ".ts", ".json", ".node", ".rb", ".lua", "/index.js", "/index.ts", "/package.json"} {
		s.add(path + ending)
	}
}

func isNode(program string) bool {
	return slices.Contains([]string{"node", "nodejs", "tsx", "ts-node", "deno"}, program)
}

// addNodeCommand adds a script that is named without its ending, and what the text of -e loads.
func (s *search) addNodeCommand(args []string, dir string) {
	for _, arg := range args {
		s.addQuotedPaths(arg, dir)
	}
	isOperand := func(arg string) bool { return !strings.HasPrefix(arg, "-") }
	if at := slices.IndexFunc(args, isOperand); at >= 0 {
		s.addModule(paths.Join(dir, args[at]))
	}
}
