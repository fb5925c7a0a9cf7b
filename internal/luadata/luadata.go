// Package luadata turns JSON, YAML and TOML into Lua values, and Lua values
// into JSON.
//
// All three formats give the same shapes: null is [Null], an array is a table
// marked by [MarkArray], and a number that a double can't hold is a userdata
// that keeps its digits. Bad input is returned as an error. Work and memory are
// charged to the thread, which raises a breach as it does anywhere else.
package luadata

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"airsl/internal/lua"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 1000

const tooDeep = "nested more than 1000 levels deep"

// Null returns the value that stands for null, which a table can hold.
func Null() lua.Value { return null() }

var null = sync.OnceValue(func() lua.Value {
	metatable := sealedMetatable("null")
	metatable.SetField("__tostring", lua.NewFunction("tostring", func(c lua.Call) int {
		return c.Return(lua.String("null"))
	}))
	return lua.NewUserdata(nil, metatable)
})

// sealedMetatable makes a metatable that no script can reach, so that isolated
// dependencies can't signal to, or patch, each other through it.
func sealedMetatable(name string) *lua.Table {
	metatable := lua.NewTable(0, 4)
	metatable.SetField("__name", lua.String(name))
	metatable.SetField("__metatable", lua.String(name))
	return metatable
}

// arrayField marks an array in its metatable, as other JSON libraries for Lua do.
const arrayField = "__jsontype"

func newArrayMetatable() *lua.Table {
	metatable := lua.NewTable(0, 2)
	metatable.SetField(arrayField, lua.String("array"))
	return metatable
}

func isMarkedArray(table *lua.Table) bool {
	return table.Metatable().Field(arrayField) == lua.String("array")
}

// MarkArray makes table encode as an array even when it is empty. It reports
// false, and does nothing, if the table has a metatable for another purpose.
func MarkArray(table *lua.Table) bool {
	if table.Metatable() == nil {
		table.SetMetatable(newArrayMetatable())
	}
	return isMarkedArray(table)
}

// What Lua values take on Go's heap, in bytes, and a value's cost in instructions.
const (
	tableSize  = 144
	itemSize   = 32 // a slot, and the string or number that it points to
	fieldSize  = 80
	leastSlots = 4 // a table with any field takes as much as one with this many
	valueCost  = 2
)

// A builder makes the Lua values of one document.
type builder struct {
	thread         *lua.Thread
	arrays, exacts *lua.Table // metatables, made on first use
}

// array takes over items, whose memory the caller has reserved.
func (b *builder) array(items []lua.Value) lua.Value {
	if b.arrays == nil {
		b.arrays = newArrayMetatable()
	}
	table := lua.NewList(items)
	table.SetMetatable(b.arrays)
	return table.Value()
}

func (b *builder) items(n int) []lua.Value {
	b.thread.Reserve(tableSize + n*itemSize)
	b.thread.Charge(n * valueCost)
	return make([]lua.Value, n)
}

func (b *builder) object(fields int) *lua.Table {
	b.thread.Reserve(tableSize + max(fields, leastSlots)*fieldSize)
	b.thread.Charge(fields * valueCost)
	return lua.NewTable(0, fields)
}

// native converts a scalar as the YAML or TOML library gives it.
func (b *builder) native(scalar any) lua.Value {
	switch v := scalar.(type) {
	case string:
		return lua.String(v)
	case bool:
		return lua.Bool(v)
	case float64:
		return lua.Number(v)
	case int:
		return b.integer(int64(v))
	case int64:
		return b.integer(v)
	case uint64:
		return b.numeral(strconv.FormatUint(v, 10))
	}
	return lua.String(fmt.Sprint(scalar)) // TOML's local dates and times
}

// SyntaxError says what is wrong with a document, and where.
type SyntaxError struct {
	Format       string
	Line, Column int // from 1; the column counts characters
	Problem      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("invalid %s at line %d, column %d: %s", e.Format, e.Line, e.Column, e.Problem)
}

func errorAt(format, text string, offset int, problem string) error {
	before := text[:min(offset, len(text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{format, strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, problem}
}

// documentText drops a byte order mark, and refuses text that is not UTF-8,
// which each of the formats forbids.
func documentText(t *lua.Thread, format, text string) (string, error) {
	t.ChargeBytes(len(text))
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return "", errors.New("invalid " + format + ": the text is UTF-16; save it as UTF-8")
	}
	text = strings.TrimPrefix(text, "\ufeff")
	if utf8.ValidString(text) {
		return text, nil
	}
	for offset := 0; ; {
		r, size := utf8.DecodeRuneInString(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return "", errorAt(format, text, offset, fmt.Sprintf("the byte 0x%02x is not UTF-8", text[offset]))
		}
		offset += size
	}
}
