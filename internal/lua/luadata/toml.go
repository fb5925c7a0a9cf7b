package luadata

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"airsl/internal/lua"
)

// DecodeTOML returns the table in text. Dates and times become RFC 3339 strings.
//
// The library parses, and the tables are built here: its own decoder takes time
// quadratic in the number of keys, and no meter can interrupt it.
func DecodeTOML(t *lua.Thread, text string) (lua.Value, error) { return decodeTOML(t, text, true) }

// CheckTOML returns the error that DecodeTOML would. It keeps only the keys that could still be repeated.
func CheckTOML(t *lua.Thread, text string) error {
	_, err := decodeTOML(t, text, false)
	return err
}

func decodeTOML(t *lua.Thread, text string, keep bool) (lua.Value, error) {
	text, err := documentText(t, "TOML", text)
	if err != nil {
		return lua.Nil, err
	}
	// Beyond two copies of the text, the parser keeps a node for each item of an array.
	const nodeSize = 64
	t.Reserve(2*len(text) + nodeSize*strings.Count(text, ","))
	d := tomlDecoder{
		builder: builder{thread: t},
		text:    strings.ReplaceAll(text, "\r\n", "\n"), // also inside multi-line strings
		keep:    keep,
		origins: map[*lua.Table]origin{},
	}
	d.parser.Reset([]byte(d.text))
	root := section{d.object(0), 1}
	for current := root; err == nil && d.parser.NextExpression(); {
		if node := d.parser.Expression(); node.Kind == unstable.KeyValue {
			err = d.assign(current, node)
		} else {
			current, err = d.header(root, node)
		}
	}
	if problem, ok := errors.AsType[*unstable.ParserError](d.parser.Error()); ok {
		return lua.Nil, d.explain(problem)
	}
	return root.table.Value(), errors.Join(err, d.parser.Error())
}

type tomlDecoder struct {
	builder
	text    string
	keep    bool // false if the values are not wanted
	parser  unstable.Parser
	offset  int // of the key or scalar being read
	origins map[*lua.Table]origin
}

// An origin is how a table came to be, which decides what may add to it.
type origin uint8

const (
	literal  origin = iota // an inline table or an array: nothing may
	implied                // by a header below it; it may still get its own
	headed                 // by [header]
	dotted                 // by a dotted key
	repeated               // the array that [[header]] appends to
)

// A section is a table that is being filled, and how deep it lies.
type section struct {
	table *lua.Table
	depth int
}

func (d *tomlDecoder) fail(problem string) error { return errorAt("TOML", d.text, d.offset, problem) }

// explain rewords the parser's error where it would mislead.
func (d *tomlDecoder) explain(problem *unstable.ParserError) error {
	d.offset = int(d.parser.Range(problem.Highlight).Offset)
	if strings.Contains(problem.Message, "nested more than") {
		return d.fail(tooDeep) // the parser's own limit is higher
	}
	if len(problem.Highlight) == 0 {
		return d.fail(problem.Message)
	}
	// The parser takes the first byte of a character for all of it, or doesn't say what it found.
	last := d.offset + len(problem.Highlight) - 1
	r, size := utf8.DecodeRuneInString(d.text[last:])
	if size == 1 {
		return d.fail(problem.Message)
	}
	before, after, named := strings.Cut(problem.Message, fmt.Sprintf("%#U", d.text[last]))
	if !named {
		before += ", but found "
	}
	return d.fail(fmt.Sprintf("%s%#U%s", before, r, after))
}

func (d *tomlDecoder) taken(name string) error {
	return d.fail(fmt.Sprintf("the key %.40q is already defined", name))
}

// child returns the table called name in parent, which it makes, with the origin
// fresh, if the name is free. Any other value has the origin literal.
func (d *tomlDecoder) child(parent section, name string, fresh origin) (section, origin) {
	v := parent.table.Field(name)
	if v.IsNil() {
		if fresh == repeated {
			v = d.array(d.items(0))
		} else {
			v = d.object(0).Value()
		}
		table, _ := v.AsTable()
		d.origins[table] = fresh
		parent.table.SetField(name, v)
	}
	table, _ := v.AsTable()
	return section{table, parent.depth + 1}, d.origins[table]
}

func (d *tomlDecoder) keyName(key *unstable.Node) string {
	const instructionsPerKey = 10
	d.thread.Charge(instructionsPerKey)
	d.offset = int(key.Raw.Offset)
	return string(key.Data)
}

// header returns the table that a [header] or a [[header]] opens.
func (d *tomlDecoder) header(at section, node *unstable.Node) (section, error) {
	for key := node.Key(); key.Next(); {
		name, fresh := d.keyName(key.Node()), implied
		if key.IsLast() && node.Kind == unstable.ArrayTable {
			fresh = repeated
		}
		var found origin
		at, found = d.child(at, name, fresh)
		switch {
		case found == literal || key.IsLast() && found != fresh:
			return at, d.taken(name)
		case key.IsLast() && found == repeated && !d.keep: // no later key can reach the item before
			d.forget(at.table.Item(1))
			at.table.SetItem(1, d.object(0).Value())
		case key.IsLast() && found == repeated:
			at.table.Append(d.object(0).Value())
		case key.IsLast():
			d.origins[at.table] = headed
		}
		if found == repeated {
			latest, _ := at.table.Item(at.table.Len()).AsTable()
			at = section{latest, at.depth + 1}
		}
		if at.depth > maxDepth {
			return at, d.fail(tooDeep)
		}
	}
	return at, nil
}

// forget drops the origins of a table and of those in it.
func (d *tomlDecoder) forget(v lua.Value) {
	if table, ok := v.AsTable(); ok {
		delete(d.origins, table)
		for _, inner := range table.All() {
			d.forget(inner)
		}
	}
}

func (d *tomlDecoder) assign(at section, node *unstable.Node) error {
	key := node.Key()
	for key.Next() && !key.IsLast() {
		name := d.keyName(key.Node())
		var found origin
		if at, found = d.child(at, name, dotted); found != dotted {
			return d.taken(name)
		}
		if at.depth > maxDepth {
			return d.fail(tooDeep)
		}
	}
	name := d.keyName(key.Node())
	if !at.table.Field(name).IsNil() {
		return d.taken(name)
	}
	v, err := d.value(node.Value(), at.depth)
	if !d.keep {
		v = lua.Bool(true)
	}
	at.table.SetField(name, v)
	return err
}

// value converts a node that lies inside depth tables and arrays.
func (d *tomlDecoder) value(node *unstable.Node, depth int) (v lua.Value, err error) {
	switch {
	case node.Kind != unstable.Array && node.Kind != unstable.InlineTable:
		return d.scalar(node)
	case depth == maxDepth:
		return lua.Nil, d.fail(tooDeep)
	case node.Kind == unstable.InlineTable:
		inline := section{d.object(0), depth + 1}
		for child := node.Children(); err == nil && child.Next(); {
			err = d.assign(inline, child.Node())
		}
		return inline.table.Value(), err
	}
	items := d.items(0)
	for child := node.Children(); err == nil && child.Next(); {
		v, err = d.value(child.Node(), depth+1)
		if d.keep {
			items = append(items, v)
		}
	}
	return d.array(items), err
}
