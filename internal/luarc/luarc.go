// Package luarc edits .luarc.json, the Lua language server's settings, by
// inserting text, so that every other byte stays as its owner wrote it.
package luarc

import (
	"errors"
	"path"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const librarySetting = "workspace.library"

// Setting returns the line that makes folder the only library.
func Setting(folder string) string { return member(librarySetting, folder) }

func member(name, folder string) string { return quote(name) + ": [" + quote(folder) + "]" }

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // it fails only on text that is not UTF-8
	return string(quoted)
}

// AddLibrary returns settings with folder in workspace.library. Its error says
// why they can't be edited safely.
func AddLibrary(settings, folder string) (string, error) {
	body := strings.TrimPrefix(settings, "\ufeff")
	if strings.TrimSpace(body) == "" {
		return "{\n  \"runtime.version\": \"Lua 5.4\",\n  " + Setting(folder) + "\n}\n", nil
	}
	if value := jsontext.Value(body); value.Kind() != '{' || !value.IsValid() {
		return "", errors.New("it is not a plain JSON object: it may have comments, a trailing comma or a repeated key")
	}
	root := parse(jsontext.NewDecoder(strings.NewReader(body)), body)
	var libraries []node
	parent, name := root, librarySetting
	root.visit("", func(setting string, n node) {
		switch strings.TrimPrefix(setting, "Lua.") {
		case librarySetting:
			libraries = append(libraries, n)
		case "workspace":
			if n.kind == '{' {
				parent, name = n, "library"
			}
		}
	})
	addition := member(name, folder)
	if len(libraries) > 0 {
		if parent, addition = libraries[0], quote(folder); len(libraries) > 1 || parent.kind != '[' {
			return "", errors.New("it sets " + librarySetting + " twice, or not to a list")
		}
		for _, item := range parent.children {
			if path.Clean(strings.TrimPrefix(item.text, "${workspaceFolder}/")) == folder {
				return settings, nil
			}
		}
	}
	return settings[:len(settings)-len(body)] + parent.append(body, addition), nil
}

// A node is a JSON value and its place in the text.
type node struct {
	kind     jsontext.Kind
	name     string // in its object
	text     string // of a scalar
	lead     string // the space before it, or before its name
	end      int
	children []node
}

// parse reads the next value of a text that is known to be valid.
func parse(tokens *jsontext.Decoder, body string) node {
	token, _ := tokens.ReadToken()
	n := node{kind: token.Kind(), text: token.String()}
	if n.kind == '{' || n.kind == '[' {
		for next := tokens.PeekKind(); next != '}' && next != ']'; next = tokens.PeekKind() {
			rest := body[tokens.InputOffset():]
			gap := rest[:len(rest)-len(strings.TrimLeft(rest, ", \t\r\n"))]
			var name string
			if n.kind == '{' {
				name = parse(tokens, body).text
			}
			child := parse(tokens, body)
			child.name, child.lead = name, gap[strings.IndexByte(gap, ',')+1:]
			n.children = append(n.children, child)
		}
		_, _ = tokens.ReadToken()
	}
	n.end = int(tokens.InputOffset())
	return n
}

// visit calls found for each setting, under its dotted name: the server reads
// {"a": {"b": 1}} as {"a.b": 1}.
func (n node) visit(prefix string, found func(setting string, n node)) {
	for _, child := range n.children {
		if found(prefix+child.name, child); child.kind == '{' {
			child.visit(prefix+child.name+".", found)
		}
	}
}

// append returns body with one more member in n, laid out like the one before.
func (n node) append(body, addition string) string {
	at := n.end - 1
	if len(n.children) > 0 {
		last := n.children[len(n.children)-1]
		at, addition = last.end, ","+last.lead+addition
	}
	return body[:at] + addition + body[at:]
}
