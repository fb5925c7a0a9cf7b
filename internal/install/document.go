package install

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A document is a JSON file that is edited in place, so that the rest of it keeps its order,
// spacing and spelling. remove undoes insert byte for byte. Each edit makes new nodes.
type document struct {
	exists bool
	bom    string
	text   string
	root   *node
}

// A node is a value and its place in the text. A nil node is an absent value.
type node struct {
	name       string // in an object
	from       int    // where it starts, with its name
	start, end int
	raw        string
	items      []*node
}

const (
	byteOrderMark = "\uFEFF"
	blanks        = " \t\r\n"
	// maxDepth is as deep as a handler's members lie. What is below is not taken apart.
	maxDepth = 6
)

func parseDocument(content []byte) (*document, error) {
	d := &document{exists: content != nil}
	text, hasBOM := strings.CutPrefix(string(content), byteOrderMark)
	if hasBOM {
		d.bom = byteOrderMark
	}
	if strings.Trim(text, blanks) == "" {
		text = "{}\n"
	}
	if strings.Contains(text, "\x00") {
		return nil, errors.New("it holds NUL bytes, as UTF-16 text does; save it as UTF-8")
	}
	if err := d.setText(text); err != nil {
		return nil, err
	}
	if d.root.raw[0] != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	return d, nil
}

func (d *document) setText(text string) (err error) {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	d.text = text
	if d.root, err = d.parse(decoder, 0); err == nil {
		if _, err = decoder.ReadToken(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = errors.New("more follows the first value")
		}
	}
	offset := decoder.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = syntax.ByteOffset, syntax.Err
	}
	return fmt.Errorf("line %d is not plain JSON: %w", 1+strings.Count(text[:offset], "\n"), err)
}

func (d *document) parse(decoder *jsontext.Decoder, depth int) (*node, error) {
	n := &node{start: d.next(decoder)}
	n.from = n.start
	if kind := decoder.PeekKind(); depth == maxDepth || kind != '{' && kind != '[' {
		if err := decoder.SkipValue(); err != nil {
			return nil, err
		}
	} else if err := d.parseItems(decoder, n, depth); err != nil {
		return nil, err
	}
	n.end = int(decoder.InputOffset())
	n.raw = d.text[n.start:n.end]
	return n, nil
}

func (d *document) parseItems(decoder *jsontext.Decoder, n *node, depth int) error {
	open, err := decoder.ReadToken()
	isObject := open.Kind() == '{'
	for err == nil && decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		from, name := d.next(decoder), ""
		if isObject {
			token, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			name = token.String()
		}
		var item *node
		if item, err = d.parse(decoder, depth+1); err == nil {
			item.from, item.name = from, name
			n.items = append(n.items, item)
		}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// next returns the offset of the token that the decoder reads next.
func (d *document) next(decoder *jsontext.Decoder) int {
	return len(d.text) - len(strings.TrimLeft(d.text[decoder.InputOffset():], blanks+",:"))
}

// bytes returns nil if there is to be no file.
func (d *document) bytes() []byte {
	if !d.exists {
		return nil
	}
	return []byte(d.bom + d.text)
}

func (d *document) clear() {
	d.splice(0, len(d.text), "{}\n")
	d.exists = false
}

// insert adds a member or an element, given as JSON, at the end of parent and in the file's style.
func (d *document) insert(parent *node, item string) {
	newline, step := "\n", "  "
	if strings.Contains(d.text, "\r\n") {
		newline = "\r\n"
	}
	if len(d.root.items) > 0 && d.indentAt(d.root.items[0].from) != "" {
		step = d.indentAt(d.root.items[0].from)
	}
	// Formatted inside its parent's brackets, the item comes out with a line break on either side.
	wrapped := jsontext.Value(parent.raw[:1] + item + parent.raw[len(parent.raw)-1:])
	must(wrapped.Indent(jsontext.WithIndentPrefix(d.indentAt(parent.start)), jsontext.WithIndent(step)))
	item = string(bytes.ReplaceAll(wrapped[1:len(wrapped)-1], []byte("\n"), []byte(newline)))

	if len(parent.items) == 0 {
		d.splice(parent.start+1, parent.start+1, item)
		return
	}
	end := parent.items[len(parent.items)-1].end
	d.splice(end, end, ","+strings.TrimRight(item, blanks))
}

func (d *document) remove(parent, item *node) {
	switch i := slices.Index(parent.items, item); {
	case i > 0:
		d.splice(parent.items[i-1].end, item.end, "")
	case len(parent.items) > 1:
		d.splice(item.from, parent.items[1].from, "")
	default:
		rest := strings.TrimPrefix(strings.TrimPrefix(d.text[item.end:], "\r"), "\n")
		rest = strings.TrimPrefix(rest, d.indentAt(parent.start))
		d.splice(parent.start+1, len(d.text)-len(rest), "")
	}
}

func (d *document) splice(start, end int, with string) {
	must(d.setText(d.text[:start] + with + d.text[end:]))
	d.exists = true
}

// must guards edits of text that has been parsed, which can only fail through a bug here.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// indentAt returns the indent of the line that holds an offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (n *node) children() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

func (n *node) member(name string) *node {
	for _, item := range n.children() {
		if item.name == name {
			return item
		}
	}
	return nil
}

// text returns the value if it is a string.
func (n *node) text() string {
	if n == nil || n.raw[0] != '"' {
		return ""
	}
	text, err := jsontext.AppendUnquote(nil, []byte(n.raw))
	must(err)
	return string(text)
}

// canonical returns the value with sorted keys and no spacing.
func (n *node) canonical() string {
	value := jsontext.Value(n.raw)
	must(value.Canonicalize())
	return string(value)
}

func jsonString(text string) string {
	quoted, err := jsontext.AppendQuote(nil, text)
	must(err) // TOML is UTF-8, and a command has been checked.
	return string(quoted)
}
