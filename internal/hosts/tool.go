package hosts

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/term"
)

// Action is what a tool does, whichever host it belongs to. It is empty for a tool that airsl does not know.
type Action string

// The actions.
const (
	Shell  Action = "shell"
	Read   Action = "read"
	Write  Action = "write"
	Search Action = "search"
)

// A tool is a row of an agent's table. Its lists are separated by spaces.
type tool struct {
	name string
	// aliases are the other names that a matcher may use. Claude Code's work on every agent.
	aliases string
	action  Action
	// folder is the input that says where a command runs.
	folder string
	// globs are the inputs that hold file patterns.
	globs string
}

func (t tool) isCalled(name string) bool {
	return name == t.name || slices.Contains(strings.Fields(t.aliases), name)
}

// tool finds a tool among n's own, and then among the others', since agents read each other's settings.
func (n Name) tool(name string) tool {
	for _, a := range append([]*agent{n.agent()}, agents[:]...) {
		if i := slices.IndexFunc(a.tools, func(t tool) bool { return t.isCalled(name) }); i >= 0 {
			return a.tools[i]
		}
	}
	return tool{name: name}
}

// pathInputs name files in any tool, those of MCP servers too.
var pathInputs = [...]string{"file_path", "filePath", "filePaths", "notebook_path", "absolute_path", "dir_path", "dirPath", "path", "paths"}

// folderInputs say where a command runs, if the tool's row does not.
var folderInputs = [...]string{"cwd", "workdir", "working_directory", "directory"}

// commandText returns a command that is given as shell text, or as a list of words.
func commandText(command value) string {
	if command.kind() != '[' {
		return command.text()
	}
	var words []string
	for _, word := range command.texts() {
		words = append(words, term.QuoteForSh(word))
	}
	return strings.Join(words, " ")
}

// readTool fills in what a tool's input says. The input is an object, or the text of a patch.
func (e *Event) readTool(name string, input value) {
	t, fields := e.Host.tool(name), input.object()
	e.Tool, e.Action = name, t.action
	for _, key := range pathInputs {
		if key != t.folder {
			e.Paths = append(e.Paths, fields.get(key).texts()...)
		}
	}
	for key := range strings.FieldsSeq(t.globs) {
		e.Globs = append(e.Globs, fields.get(key).texts()...)
	}
	switch t.action {
	case Shell:
		e.Command = fields.get("command").text()
		e.Paths = append(e.Paths, patchPaths(e.Command)...) // Codex also applies patches through its shell.
	case Read:
		e.Paths = append(e.Paths, e.Globs...) // Each may be a plain name.
	case Write:
		e.Paths = append(e.Paths, patchPaths(input.text())...)
		e.Paths = append(e.Paths, patchPaths(fields.get("command", "input", "patch").text())...)
		for _, replacement := range fields.get("replacements").items() {
			e.Paths = append(e.Paths, replacement.object().get("filePath").texts()...)
		}
	case "": // An MCP server's shell, or one that an agent has gained, must not get past the guards.
		e.Command = commandText(fields.get("command", "cmd"))
	}
	folder := cmp.Or(fields.get(t.folder).text(), fields.get(folderInputs[:]...).text())
	if folder != "" && e.Command != "" {
		e.Cwd = e.absolute(folder)
	}
	for i, path := range e.Paths {
		e.Paths[i] = e.absolute(path)
	}
	slices.Sort(e.Paths)
	e.Paths = slices.Compact(e.Paths)
}

func (e *Event) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.Cwd, path)
}

// patchPaths lists the files that a patch in Codex's format adds, changes, moves or deletes.
func patchPaths(text string) []string {
	_, patch, _ := strings.Cut(text, "*** Begin Patch")
	var paths []string
	for line := range strings.Lines(patch) {
		header, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch header {
		case "*** Add File", "*** Update File", "*** Delete File", "*** Move to":
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}
