// Package luarc edits .luarc.json, the Lua language server's settings, by
// inserting text, so that every other byte stays as its owner wrote it.
package luarc

import (
	"errors"
	"path"
	"strings"

	"airsl/internal/format/jsonedit"
)

const librarySetting = "workspace.library"

// Setting returns the line that makes folder the only library.
func Setting(folder string) string { return member(librarySetting, folder) }

func member(name, folder string) string {
	return jsonedit.Quote(name) + ": [" + jsonedit.Quote(folder) + "]"
}

// AddLibrary returns settings with folder in workspace.library. Its error says
// why they can't be edited safely.
func AddLibrary(settings, folder string) (string, error) {
	if strings.TrimSpace(strings.TrimPrefix(settings, "\ufeff")) == "" {
		return "{\n  \"runtime.version\": \"Lua 5.4\",\n  " + Setting(folder) + "\n}\n", nil
	}
	doc, err := jsonedit.Parse([]byte(settings))
	if err != nil {
		return "", err
	}
	var libraries []*jsonedit.Node
	parent, name := doc.Root(), librarySetting
	visit(doc.Root(), "", func(setting string, n *jsonedit.Node) {
		switch strings.TrimPrefix(setting, "Lua.") {
		case librarySetting:
			libraries = append(libraries, n)
		case "workspace":
			if n.Kind() == '{' {
				parent, name = n, "library"
			}
		}
	})
	addition := member(name, folder)
	if len(libraries) > 0 {
		parent, addition = libraries[0], jsonedit.Quote(folder)
		if len(libraries) > 1 || parent.Kind() != '[' {
			return "", errors.New("it sets " + librarySetting + " twice, or not to a list")
		}
		for _, item := range parent.Children() {
			if path.Clean(strings.TrimPrefix(item.Text(), "${workspaceFolder}/")) == folder {
				return settings, nil
			}
		}
	}
	doc.Append(parent, addition)
	return string(doc.Bytes()), nil
}

// visit calls found for each setting, under its dotted name: the server reads
// {"a": {"b": 1}} as {"a.b": 1}.
func visit(object *jsonedit.Node, prefix string, found func(setting string, n *jsonedit.Node)) {
	for _, child := range object.Children() {
		setting := prefix + child.Name()
		found(setting, child)
		if child.Kind() == '{' {
			visit(child, setting+".", found)
		}
	}
}
