package install

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"airsl/internal/hosts"
)

// An agent keeps its hooks in a JSON file, as a list for each event under "hooks".
type agent struct {
	name hosts.Name
	file string
	unit time.Duration // of its timeout
	// flat says that the list holds handlers, and not groups of them under a matcher.
	flat bool
}

var agents = []agent{
	{name: hosts.Claude, file: ".claude/settings.json", unit: time.Second},
	{name: hosts.Codex, file: ".codex/hooks.json", unit: time.Second},
	{name: hosts.Cursor, file: ".cursor/hooks.json", unit: time.Second, flat: true},
	{name: hosts.Gemini, file: ".gemini/settings.json", unit: time.Millisecond},
}

// grace lets airsl's own timeout come first: when the agent's does, the action goes ahead.
const grace = 5 * time.Second

// Removing a hook also removes the lists, objects and file that it leaves empty. A hook that was
// put in one that was empty already carries this mark and that one's depth, to stop there.
const keepMark = "AIRSL_KEEP="

// edit replaces the handlers that carry tag, and leaves every other byte as it is.
func (a agent) edit(before []byte, tag string, hooks []Hook) ([]byte, error) {
	if len(hooks) == 0 && !bytes.Contains(before, []byte(tagName)) {
		return before, nil // It need not even be valid.
	}
	doc, err := parseDocument(before)
	if err != nil {
		return nil, err
	}
	installed := a.describe(doc, tag)
	for paths := a.handlers(doc, tag); len(paths) > 0; paths = a.handlers(doc, tag) {
		a.remove(doc, paths[len(paths)-1], tag)
	}
	for _, h := range hooks {
		if err := a.add(doc, h, tag); err != nil {
			return nil, err
		}
	}
	if slices.Equal(installed, a.describe(doc, tag)) {
		return before, nil // Entries that the user has since moved or reformatted stay put.
	}
	return doc.bytes(), nil
}

// handlers returns the path from the root to each handler that carries tag.
func (a agent) handlers(doc *document, tag string) (paths [][]*node) {
	events := doc.root.member("hooks")
	for _, event := range events.children() {
		for _, item := range event.children() {
			if a.flat && strings.HasPrefix(item.member("command").text(), tag) {
				paths = append(paths, []*node{doc.root, events, event, item})
			}
			list := item.member("hooks")
			for _, handler := range list.children() {
				if strings.HasPrefix(handler.member("command").text(), tag) {
					paths = append(paths, []*node{doc.root, events, event, item, list, handler})
				}
			}
		}
	}
	return paths
}

// describe returns what the handlers that carry tag mean, wherever they stand.
func (a agent) describe(doc *document, tag string) (meanings []string) {
	for _, path := range a.handlers(doc, tag) {
		meanings = append(meanings, fmt.Sprintf("%q %q %s", path[2].name, path[3].member("matcher").text(), path[len(path)-1].canonical()))
	}
	slices.Sort(meanings)
	return meanings
}

func (a agent) remove(doc *document, path []*node, tag string) {
	last := len(path) - 1
	command := path[last].member("command").text()
	for ; last > 0; last-- {
		parent := last - 1
		isGroup := parent == 3 // A group without its list is only a matcher.
		if !isGroup && (a.size(path[parent], parent) > 1 || strings.HasPrefix(command, tag+keep(parent))) {
			doc.remove(path[parent], path[last])
			return
		}
	}
	doc.clear()
}

func keep(depth int) string { return fmt.Sprint(keepMark, depth, " ") }

// size counts what a container holds, apart from the version that a flat file must have.
func (a agent) size(n *node, depth int) int {
	if a.flat && depth == 0 && n.member("version") != nil {
		return len(n.items) - 1
	}
	return len(n.items)
}

func (a agent) add(doc *document, h Hook, tag string) error {
	existed := doc.exists
	if a.flat && doc.root.member("version") == nil {
		doc.insert(doc.root, `"version": 1`)
	}
	// Go down as far as the file does, and write the rest of the way.
	names, parent, depth := []string{"hooks", h.Event}, doc.root, 0
	for ; depth < len(names) && parent.member(names[depth]) != nil; depth++ {
		if parent = parent.member(names[depth]); parent.raw[0] != "{["[depth] {
			return fmt.Errorf("%q must be %s", strings.Join(names[:depth+1], "."), [...]string{"an object", "a list"}[depth])
		}
	}
	if existed && a.size(parent, depth) == 0 {
		h.command = tag + keep(depth) + strings.TrimPrefix(h.command, tag)
	}
	item := a.entry(h)
	if depth < 2 {
		item = jsonString(h.Event) + ":[" + item + "]"
	}
	if depth < 1 {
		item = `"hooks":{` + item + "}"
	}
	doc.insert(parent, item)
	return nil
}

// entry returns an item of an event's list, as JSON.
func (a agent) entry(h Hook) string {
	handler, matcher := `"type":"command","command":`+jsonString(h.command), ""
	if h.timeout > 0 {
		handler += fmt.Sprintf(`,"timeout":%d`, (h.timeout+grace+a.unit-1)/a.unit)
	}
	if h.match != "" {
		matcher = `"matcher":` + jsonString(h.match) + ","
	}
	if !a.flat {
		return "{" + matcher + `"hooks":[{` + handler + "}]}"
	}
	if h.failClosed && a.name.Gates(h.Event) {
		handler += `,"failClosed":true` // This also covers an airsl that never starts.
	}
	return "{" + matcher + handler + "}"
}
