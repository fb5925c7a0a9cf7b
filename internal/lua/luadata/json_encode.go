package luadata

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// EncodeJSON returns v as compact JSON with sorted keys and no final newline.
// It calls no metamethod. Bytes that are not UTF-8 become U+FFFD.
func EncodeJSON(t *lua.Thread, v lua.Value) ([]byte, error) {
	e := jsonEncoder{jsonOutput: jsonOutput{thread: t}}
	if err := e.value(v); err != nil {
		return nil, err
	}
	return e.bytes(), nil
}

// EncodePrettyJSON is EncodeJSON with an indent of two spaces and a final newline.
func EncodePrettyJSON(t *lua.Thread, v lua.Value) ([]byte, error) {
	e := jsonEncoder{jsonOutput: jsonOutput{thread: t}, pretty: true}
	if err := e.value(v); err != nil {
		return nil, err
	}
	e.out = append(e.out, '\n')
	return e.bytes(), nil
}

type jsonEncoder struct {
	jsonOutput
	pretty bool

	open   []level
	values []lua.Value // of the open objects' members
	// shapes holds the sorted keys of the latest objects, by depth and size. The
	// next mostly has the same, and then needs no traversal and no sort.
	shapes [][shapesPerDepth][]key
}

// A level is an open table, and the key of the member being written.
type level struct {
	table *lua.Table
	name  string
	index int // from 1 in an array, else 0
}

// fail says where in the value the encoder stands, as a script would reach it.
func (e *jsonEncoder) fail(problem string) error {
	const shown = 12
	var path strings.Builder
	for _, l := range e.open[:min(len(e.open), shown)] {
		if l.index > 0 {
			fmt.Fprintf(&path, "[%d]", l.index)
		} else {
			fmt.Fprintf(&path, "[%.40q]", l.name)
		}
	}
	if len(e.open) > shown {
		path.WriteString("...")
	}
	return fmt.Errorf("can't encode value%s as JSON: %s", path.String(), problem)
}

func (e *jsonEncoder) value(v lua.Value) error {
	if text, ok := v.AsString(); ok {
		e.string(text)
	} else if f, ok := v.AsNumber(); ok {
		return e.number(f)
	} else if table, ok := v.AsTable(); ok {
		return e.table(table)
	} else if b, ok := v.AsBool(); ok {
		e.out = strconv.AppendBool(e.out, b)
	} else if v.IsNil() || v == Null() {
		e.out = append(e.out, "null"...)
	} else if n, ok := asExact(v); ok {
		e.room(len(n.text))
		e.out = append(e.out, n.text...)
	} else {
		return e.fail("it is a " + v.Type().String())
	}
	return nil
}

func (e *jsonEncoder) number(f float64) error {
	switch {
	case number.IsInteger(f):
		e.out = strconv.AppendInt(e.out, int64(f), 10)
	case math.IsNaN(f):
		return e.fail("it is NaN")
	case math.IsInf(f, 0):
		return e.fail("it is infinite")
	case math.Abs(f) > number.MaxInteger: // padding with zeros would claim digits that it lacks
		e.out = strconv.AppendFloat(e.out, f, 'e', -1, 64)
	default:
		e.out = jsontext.AppendFloat(e.out, f, 64)
	}
	return nil
}

func (e *jsonEncoder) table(table *lua.Table) error {
	if slices.ContainsFunc(e.open, func(l level) bool { return l.table == table }) {
		return e.fail("it is a cycle: the table holds itself")
	}
	if len(e.open) == maxDepth {
		return e.fail("it is " + tooDeep)
	}
	e.thread.Charge(valueCost*(1+len(table.Items())+table.KeyCount()) + len(e.open)/8)
	if length, ok := arrayLength(table); ok {
		return e.array(table, length)
	}
	if isMarkedArray(table) {
		return e.fail("it is marked as an array, but has keys that are not positions")
	}
	return e.object(table)
}

// arrayLength reports whether table is an array: its keys are positions, and it
// is marked, or else it starts at 1 and no more than half of it is holes.
func arrayLength(table *lua.Table) (length int, ok bool) {
	marked := isMarkedArray(table)
	if !marked && table.Item(1).IsNil() {
		return 0, false
	}
	if items := table.Items(); table.KeyCount() == 0 && !slices.ContainsFunc(items, lua.Value.IsNil) {
		return len(items), true
	}
	count := 0
	for k := range table.All() {
		i, whole := k.AsInt()
		if !whole || i < 1 {
			return 0, false
		}
		count, length = count+1, max(length, i)
	}
	return length, marked || length <= 2*count
}

func (e *jsonEncoder) array(table *lua.Table, length int) error {
	depth := e.begin('[', table)
	for i := range length {
		e.open[depth].index = i + 1
		e.separate(i)
		if err := e.value(table.Item(i + 1)); err != nil {
			return err
		}
	}
	e.end(']', length)
	return nil
}

func (e *jsonEncoder) object(table *lua.Table) error {
	start := len(e.values)
	keys, err := e.gather(table)
	if err != nil {
		return err
	}
	depth := e.begin('{', table)
	for i, k := range keys {
		e.open[depth].name = k.name
		e.separate(i)
		e.string(k.name)
		e.out = append(e.out, ':')
		if e.pretty {
			e.out = append(e.out, ' ')
		}
		if err := e.value(e.values[start+i]); err != nil {
			return err
		}
	}
	e.values = e.values[:start]
	e.end('}', len(keys))
	return nil
}

func (e *jsonEncoder) begin(bracket byte, table *lua.Table) (depth int) {
	e.out = append(e.out, bracket)
	e.open = append(e.open, level{table: table})
	return len(e.open) - 1
}

// separate writes what comes before member i.
func (e *jsonEncoder) separate(i int) {
	if i > 0 {
		e.out = append(e.out, ',')
	}
	e.newLine()
}

func (e *jsonEncoder) end(bracket byte, members int) {
	e.open = e.open[:len(e.open)-1]
	if members > 0 {
		e.newLine()
	}
	e.out = append(e.out, bracket)
}

func (e *jsonEncoder) newLine() {
	e.room(2 * len(e.open))
	if e.pretty {
		e.out = append(e.out, '\n')
		for range e.open {
			e.out = append(e.out, ' ', ' ')
		}
	}
}
