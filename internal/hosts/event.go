package hosts

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Event is what happened, in the same shape for every host. A field that does not apply is empty.
type Event struct {
	// Host is the one that --host named, or else the one that the payload looks like.
	Host Name
	// Name is the host's own name for the event.
	Name string
	Kind Kind
	Tool string
	// Command is the text that a shell tool is about to run, or has run.
	Command string
	// Paths holds the files that the tool touches, sorted, and absolute if Cwd is known.
	Paths  []string
	Prompt string
	Cwd    string
}

// parseEvent reads an agent's payload. With an error it still returns all that came before the
// fault, so that a payload that was cut short can say which event it was.
func parseEvent(host Name, payload []byte) (Event, error) {
	if len(payload) == 0 {
		return Event{Host: host, Kind: Other}, nil
	}
	top, err := parseObject(payload)
	if err != nil {
		err = fmt.Errorf("the payload on stdin is not a JSON object: %w", err)
	}
	e := Event{Host: host, Name: top.text("hook_event_name"), Prompt: top.text("prompt"), Cwd: top.text("cwd")}
	if host == "" {
		e.Host = guessHost(top, e.Name)
	}
	if roots := top.texts("workspace_roots"); e.Cwd == "" && len(roots) > 0 {
		e.Cwd = roots[0]
	}
	c := e.Host.contract(e.Name)
	e.Kind = c.kind
	if c.tool != "" {
		e.readTool(c.tool, top)
	} else {
		e.readTool(top.text("tool_name"), top.object("tool_input"))
	}
	return e, err
}

func guessHost(top object, event string) Name {
	switch {
	case event == "":
		return ""
	case top["cursor_version"] != nil:
		return Cursor
	case top["turn_id"] != nil:
		return Codex
	case top["timestamp"] != nil:
		return Gemini
	}
	return Claude
}

func (e *Event) readTool(tool string, input object) {
	e.Tool = tool
	for _, key := range [...]string{"file_path", "notebook_path", "absolute_path", "dir_path", "path", "paths"} {
		e.Paths = append(e.Paths, input.texts(key)...)
	}
	switch tool {
	case "Bash", "Shell", "run_shell_command":
		e.Command = input.text("command")
		if strings.Contains(e.Command, "*** Begin Patch") { // Codex also applies patches through its shell.
			e.Paths = append(e.Paths, patchPaths(e.Command)...)
		}
	case "read_many_files":
		e.Paths = append(e.Paths, input.texts("include")...)
	case "apply_patch":
		e.Paths = append(e.Paths, patchPaths(input.text("command"))...)
	}
	for i, path := range e.Paths {
		if filepath.IsAbs(path) {
			e.Paths[i] = filepath.Clean(path)
		} else {
			e.Paths[i] = filepath.Join(e.Cwd, path)
		}
	}
	slices.Sort(e.Paths)
	e.Paths = slices.Compact(e.Paths)
}

// patchPaths lists the files that a Codex patch adds, changes, moves or deletes.
func patchPaths(patch string) []string {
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

// An object holds the members of a JSON object, still encoded: most are never looked at.
type object map[string]jsontext.Value

// newDecoder accepts all that JavaScript writes, half a surrogate pair included.
func newDecoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func parseObject(text []byte) (object, error) {
	d := newDecoder(text)
	if open, err := d.ReadToken(); err != nil {
		return nil, err
	} else if open.Kind() != '{' {
		return nil, errors.New("it does not start with {")
	}
	members := object{}
	for d.PeekKind() != '}' {
		token, err := d.ReadToken()
		if err != nil {
			return members, err
		}
		name := token.String()
		value, err := d.ReadValue()
		if err != nil {
			return members, err
		}
		end := int(d.InputOffset())
		members[name] = text[end-len(value) : end]
	}
	return members, nil
}

// text returns a member that is a string.
func (o object) text(name string) string {
	if o[name].Kind() != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, o[name]) // Only invalid UTF-8 can fail here, and it is replaced.
	return string(text)
}

// texts returns the strings of a member that is a string or a list of them, without the empty ones.
func (o object) texts(name string) []string {
	if o[name] == nil {
		return nil
	}
	var texts []string
	for d := newDecoder(o[name]); ; {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '{' {
			return texts
		}
		if token.Kind() == '"' && token.String() != "" {
			texts = append(texts, token.String())
		}
	}
}

// object returns a member that is an object, or a string that holds one, as Cursor sends for MCP tools.
func (o object) object(name string) object {
	text := o[name]
	if text.Kind() == '"' {
		text = []byte(o.text(name))
	}
	if text.Kind() != '{' {
		return nil
	}
	members, _ := parseObject(text) // Free text in that string is the tool's business.
	return members
}
