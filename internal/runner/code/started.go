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
// name, of what those load, and of the Lua that it loads by a path. c has no program of its own,
// and the script starts in the folder start.
func (c Command) StartedBy(script source.Script, granted []string, start string) (map[string]string, error) {
	s := c.search(true)
	for _, name := range granted {
		if strings.Contains(name, "/") {
			s.add(paths.Join(c.Base, name))
		}
	}
	at := place{dirs: []string{start, c.Dir, c.Base}, inFile: true}
	for texts := textsOf(script); len(texts) > 0; texts = texts[1:] {
		for _, words := range syntax.StringsInCalls(starters[:], texts[0]) {
			s.addCall(words, at)
		}
		for _, file := range chunksOf(texts[0], script.Folder, at.dirs) {
			if s.note(file) {
				texts = append(texts, paths.ReadText(file))
			}
		}
	}
	// A pinned script's search path has only the user's own programs.
	isOnPath := func(file string, _ bool) bool { return slices.Contains(c.Path, filepath.Dir(file)) }
	maps.DeleteFunc(s.found, isOnPath)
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

// chunksOf returns where a trusted script's text may load Lua from, besides the modules in its own folder.
func chunksOf(text string, own source.Folder, dirs []string) (files []string) {
	names := slices.Concat(syntax.StringsInCalls([]string{"dofile", "loadfile"}, text)...)
	for _, module := range syntax.StringsAfter("require", text) {
		base := strings.ReplaceAll(module, ".", "/")
		candidates := []string{base + ".lua", base + "/init.lua"}
		isOwn := func(name string) bool { return paths.IsFile(filepath.Join(own.Dir, name)) }
		if !slices.ContainsFunc(candidates, isOwn) { // package.path goes on to the working folder.
			names = append(names, candidates...)
		}
	}
	for _, dir := range dirs {
		for _, name := range names {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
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
