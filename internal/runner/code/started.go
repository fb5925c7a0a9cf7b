package code

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/lua/source"
	"airsl/internal/lua/syntax"
	"airsl/internal/paths"
)

// starters are the functions with which a script starts a program.
var starters = [...]string{"run", "execute", "popen"}

// StartedBy returns the digests of the checkout's programs that a script's calls or its exec grants
// name, and of what those load. c has no program of its own, and the script starts in the folder start.
func (c Command) StartedBy(script source.Script, granted []string, start string) (map[string]string, error) {
	s := c.search(true)
	for _, name := range granted {
		if strings.Contains(name, "/") {
			s.add(paths.Join(c.Base, name))
		}
	}
	at := place{dirs: []string{start, c.Dir, c.Base}, inFile: true}
	for _, text := range textsOf(script) {
		for _, words := range syntax.StringsInCalls(starters[:], text) {
			s.addCall(words, at)
		}
	}
	isOnPath := func(file string, _ bool) bool { return slices.Contains(c.Path, filepath.Dir(file)) }
	maps.DeleteFunc(s.found, isOnPath) // A pinned script's search path has only the user's own programs.
	if len(s.found)+len(s.nodeFolders)+len(s.pythonFolders) == 0 { // Most scripts only ask git.
		return nil, nil
	}
	code, err := s.code()
	return code.Digests, err
}

// textsOf returns the text of a script, and those of its modules.
func textsOf(script source.Script) []string {
	texts := []string{script.Text}
	for _, file := range slices.DeleteFunc(modulesOf(script), IsListing) {
		texts = append(texts, paths.ReadText(file))
	}
	return texts
}

// addCall adds what the strings of one call name. They are a command's words, or a line for a shell.
func (s *search) addCall(words []string, at place) {
	if len(words) == 0 {
		return
	}
	s.addShell(quoteWords(words), at)
	if len(words) == 1 {
		s.addShell(words[0], at)
	}
	for _, dir := range at.dirs {
		if strings.Contains(words[0], "/") { // A program need not be a script.
			s.add(dir + "/" + words[0])
		}
		for _, word := range words {
			if below, followsFolder := strings.CutPrefix(word, "/"); followsFolder { // as in root .. "/check.sh"
				s.addName(dir, below, at)
			}
		}
	}
}
