package install

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"airsl/internal/format/jsonedit"
	"airsl/internal/hosts"
)

// settings edits an agent's JSON file, which holds a list for each event under "hooks".
type settings struct{ hosts.Settings }

// A handler is the one command that an agent runs on an event.
type handler struct {
	event       string
	command     string // after the tag
	timeout     time.Duration
	failsClosed bool
}

// Removing a handler also removes each list, object and file that it leaves empty. But an empty one
// that the user wrote must stay. So a handler that goes into one notes its depth, in this variable.
const keepMark = "AIRSL_KEEP="

// A handler's path is: the root, "hooks", an event's list, an item of it and, unless the
// file is flat, that group's own list and the handler in it.
const eventDepth, groupDepth = 2, 3

// edit replaces the handlers that carry tag, and leaves every other byte as it is.
func (s settings) edit(before []byte, tag string, hooks []handler) ([]byte, error) {
	if len(hooks) == 0 && !bytes.Contains(before, []byte(tag[:strings.IndexByte(tag, '=')+1])) {
		return before, nil // It need not even be valid.
	}
	doc, err := jsonedit.Parse(before)
	if err != nil {
		return nil, err
	}
	installed := s.describe(doc, tag)
	for paths := s.handlers(doc, tag); len(paths) > 0; paths = s.handlers(doc, tag) {
		s.remove(doc, paths[len(paths)-1], tag)
	}
	for _, h := range hooks {
		if err := s.add(doc, h, tag); err != nil {
			return nil, err
		}
	}
	if slices.Equal(installed, s.describe(doc, tag)) {
		return before, nil // Entries that the user has since moved or reformatted stay put.
	}
	return doc.Bytes(), nil
}

// handlers returns the path from the root to each handler that carries tag.
func (s settings) handlers(doc *jsonedit.Document, tag string) (paths [][]*jsonedit.Node) {
	events := doc.Root().Member("hooks")
	for _, event := range events.Children() {
		for _, item := range event.Children() {
			if s.Flat && strings.HasPrefix(item.Member("command").Text(), tag) {
				paths = append(paths, []*jsonedit.Node{doc.Root(), events, event, item})
			}
			list := item.Member("hooks")
			for _, handler := range list.Children() {
				if strings.HasPrefix(handler.Member("command").Text(), tag) {
					paths = append(paths, []*jsonedit.Node{doc.Root(), events, event, item, list, handler})
				}
			}
		}
	}
	return paths
}

// describe returns what the handlers that carry tag mean, wherever they stand.
func (s settings) describe(doc *jsonedit.Document, tag string) (meanings []string) {
	for _, path := range s.handlers(doc, tag) {
		meanings = append(meanings, fmt.Sprintf("%q %q %s", path[eventDepth].Name(), path[groupDepth].Member("matcher").Text(), path[len(path)-1].Canonical()))
	}
	slices.Sort(meanings)
	return meanings
}

func (s settings) remove(doc *jsonedit.Document, path []*jsonedit.Node, tag string) {
	last := len(path) - 1
	command := path[last].Member("command").Text()
	for ; last > 0; last-- {
		parent := last - 1
		isGroup := parent == groupDepth // A group goes with its last handler, whatever else it holds.
		if !isGroup && (s.size(path[parent], parent) > 1 || strings.HasPrefix(command, tag+keep(parent))) {
			doc.Remove(path[parent], path[last])
			return
		}
	}
	doc.Clear()
}

func keep(depth int) string { return fmt.Sprint(keepMark, depth, " ") }

// size counts what a container holds, apart from the version that a flat file must have.
func (s settings) size(n *jsonedit.Node, depth int) int {
	if s.Flat && depth == 0 && n.Member("version") != nil {
		return len(n.Children()) - 1
	}
	return len(n.Children())
}

func (s settings) add(doc *jsonedit.Document, h handler, tag string) error {
	existed := doc.Bytes() != nil
	if s.Flat && doc.Root().Member("version") == nil {
		doc.Insert(doc.Root(), `"version": 1`)
	}
	// Go down as far as the file does, and write the rest of the way.
	names, parent, depth := []string{"hooks", h.event}, doc.Root(), 0
	for ; depth < len(names) && parent.Member(names[depth]) != nil; depth++ {
		parent = parent.Member(names[depth])
		if byte(parent.Kind()) != "{["[depth] {
			return fmt.Errorf("%q must be %s", strings.Join(names[:depth+1], "."), [...]string{"an object", "a list"}[depth])
		}
	}
	if existed && s.size(parent, depth) == 0 {
		tag += keep(depth)
	}
	h.command = tag + h.command
	item := s.entry(h)
	if depth < eventDepth {
		item = jsonedit.Quote(h.event) + ":[" + item + "]"
	}
	if depth < 1 {
		item = `"hooks":{` + item + "}"
	}
	doc.Insert(parent, item)
	return nil
}

// entry returns an item of an event's list, as JSON.
func (s settings) entry(h handler) string {
	fields := fmt.Sprintf(`"type":"command","command":%s,"timeout":%d`, jsonedit.Quote(h.command), (h.timeout+s.TimeoutUnit-1)/s.TimeoutUnit)
	if h.failsClosed && s.FailClosedKey != "" {
		fields += "," + jsonedit.Quote(s.FailClosedKey) + ":true"
	}
	if s.Flat {
		return "{" + fields + "}"
	}
	return `{"hooks":[{` + fields + "}]}"
}
