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
	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/term"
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

// has reports whether a file at any depth has a name that matches one of the patterns.
func (p project) has(patterns ...string) bool {
	return slices.ContainsFunc(p.Files, func(file string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, path.Base(file))
			return matches
		})
	})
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
	for _, start := range [...]string{dir, ""} {
		for _, folder := range config.ToolFolders {
			if name := path.Join(start, folder, program); isProgram(p.path(name)) {
				return name
			}
		}
	}
	return ""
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
	if own := p.own(dir, program); own != "" {
		return own, true
	}
	return program, isProgram(program)
}

// A missingError says that a hook lacks only its program.
type missingError struct{ program, get string }

func (e *missingError) Error() string {
	if e.get == "" {
		return term.Quote(e.program) + " is not installed"
	}
	return fmt.Sprintf("%s is not installed (%s)", e.program, e.get)
}

// checkInstalled returns a *missingError unless the program of h is there.
func (p project) checkInstalled(h hook) error {
	if h.use == nil {
		if _, found := p.locate("", h.run[0]); !found {
			return &missingError{program: h.run[0]}
		}
		return nil
	}
	e, err := catalogue.Lookup(h.use[0])
	if run, isTool := e.Keys["run"].([]any); isTool {
		if _, found := p.locate(h.dir, run[0].(string)); !found {
			return &missingError{run[0].(string), e.Get}
		}
	}
	return err
}
