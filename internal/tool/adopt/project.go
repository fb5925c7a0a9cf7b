package adopt

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"airsl/hooks/catalogue"
	"airsl/internal/lib/filetype"
	"airsl/internal/paths"
	"airsl/internal/term"
	"airsl/internal/toolchain"
)

// A project is the repository that gets a config.
type project struct {
	Root     string
	GitDir   string // the one that all its worktrees share
	HooksDir string
	// Files are those that git tracks or would track, from Root.
	Files []string
	// Includes are the configs that pre-commit or prek would run.
	Includes []string
}

func (p project) path(name string) string { return filepath.Join(p.Root, name) }

// first returns the first of names that is in the project, or "".
func (p project) first(names ...string) string {
	for _, name := range names {
		if paths.Resolves(p.path(name)) {
			return name
		}
	}
	return ""
}

// sampleFolderOf returns the name of the outermost folder of tests, examples or others' code that holds a file, or "".
// What is there says little about the project.
func sampleFolderOf(file string) string {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if isOneOf(folder, "test tests testdata fixtures __fixtures__ __tests__ examples templates vendor deps third_party node_modules") {
			return folder
		}
	}
	return ""
}

// named returns the project's own files whose names match one of the patterns.
func (p project) named(patterns ...string) (files []string) {
	for _, file := range p.Files {
		isNamed := slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, path.Base(file))
			return matches
		})
		if isNamed && sampleFolderOf(file) == "" {
			files = append(files, file)
		}
	}
	return files
}

func (p project) has(patterns ...string) bool { return p.named(patterns...) != nil }

// folderOf is path.Dir, with "" for the top.
func folderOf(file string) string {
	dir, _ := path.Split(file)
	return strings.TrimSuffix(dir, "/")
}

func (p project) foldersWith(patterns ...string) []string {
	return mapped(p.named(patterns...), folderOf)
}

func (p project) says(file, part string) bool {
	text, _ := readText(p.path(file)) // one that is missing, or can't be read, says nothing
	return strings.Contains(text, part)
}

// foldersSaying returns the folders in which a file of that name holds some text.
func (p project) foldersSaying(part, name string) (folders []string) {
	for _, file := range p.named(name) {
		if p.says(file, part) {
			folders = append(folders, folderOf(file))
		}
	}
	return folders
}

func (p project) isShellScript(file string) bool {
	info, err := os.Lstat(p.path(file))
	if err != nil || strings.HasPrefix(path.Base(file), ".") {
		return false
	}
	content := func() ([]byte, error) { return filetype.ReadHead(p.path(file)) }
	isShell, _ := filetype.File{Path: file, Mode: info.Mode(), Content: content}.Has("shell") // nor is one that can't be read
	return isShell
}

// maxConfig is far above any real config, and stops the reading of a link to a device.
const maxConfig = 4 << 20

// readText returns a file's text without a byte order mark.
func readText(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxConfig {
		return "", fmt.Errorf("%s is not a regular file of at most 4 MiB", term.Quote(path))
	}
	text, err := os.ReadFile(path)
	return strings.TrimPrefix(string(text), "\ufeff"), err
}

// packageScripts returns the scripts of the package.json in dir.
func (p project) packageScripts(dir string) map[string]string {
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	text, _ := readText(p.path(path.Join(dir, "package.json")))
	_ = json.Unmarshal([]byte(text), &manifest) // a missing or broken file has none
	return manifest.Scripts
}

func isProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// own returns the path, from the root, of a program that the project installed for dir, or "".
func (p project) own(dir, program string) string {
	for _, folder := range (toolchain.Location{Dir: p.path(dir), Checkout: p.Root}).ProjectFolders(program) {
		if found := filepath.Join(folder, program); isProgram(found) {
			name, _ := filepath.Rel(p.Root, found) // both are absolute
			return name
		}
	}
	return ""
}

// installedFor returns the folder whose packages give dir a program, or "" for the top.
func (p project) installedFor(dir, program string) string {
	return folderOf(folderOf(folderOf(p.own(dir, program))))
}

// locate returns what a config must call a program that a command in dir names, and whether it is there.
func (p project) locate(dir, program string) (string, bool) {
	switch {
	case path.IsAbs(program):
		return program, isProgram(program)
	case strings.Contains(program, "/"):
		name := path.Join(dir, program)
		if !strings.Contains(name, "/") {
			name = "./" + name
		}
		return name, isProgram(p.path(name))
	}
	return program, p.own(dir, program) != "" || isProgram(program)
}

// A missingError says that a hook lacks only its program.
type missingError struct{ program, get string }

func (e *missingError) Error() string {
	if e.get == "" {
		return term.Quote(e.program) + " is not installed"
	}
	return fmt.Sprintf("%s is not installed (%s)", e.program, e.get)
}

// listIn returns an entry's key that holds a string or a list of them.
func listIn(e catalogue.Entry, key string) []string {
	if one, ok := e.Keys[key].(string); ok {
		return []string{one}
	}
	list, _ := e.Keys[key].([]any)
	return mapped(list, func(word any) string { return word.(string) })
}

// programOf returns the program that must be installed for h, or "" if it needs none.
func programOf(h hook) string {
	if h.use == nil {
		return h.run[0]
	}
	e, _ := catalogue.Lookup(h.use[0]) // An unknown one has no keys.
	switch words := listIn(e, "run"); {
	case words == nil:
		return ""
	case words[0] == "cargo": // its subcommands are programs
		return "cargo-" + words[1]
	default:
		return words[0]
	}
}

// checkInstalled returns a *missingError unless the program of h is there.
func (p project) checkInstalled(h hook) error {
	program, dir := programOf(h), h.dir
	if strings.Contains(program, "/") { // a config names it from its own folder
		dir = ""
	}
	if _, found := p.locate(dir, program); found || program == "" {
		return nil
	}
	missing := &missingError{program: program}
	if h.use != nil {
		e, _ := catalogue.Lookup(h.use[0]) // programOf has found it
		missing.get = e.Get
	}
	return missing
}
