package hostmods

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
	"airsl/internal/term"
)

// checkArguments holds the arguments against the declaration. Extra arguments
// are ignored, as by any Lua function.
func (c *Call) checkArguments() error {
	for i, param := range c.Func.Params {
		last := i + 1
		if param.Name == "..." {
			last = len(c.Args)
		}
		for n := i + 1; n <= last; n++ {
			if err := c.checkParam(&param, c.Arg(n)); err != nil {
				return fmt.Errorf("bad argument #%d '%s' (%w)", n, param.Name, err)
			}
		}
	}
	return nil
}

func (c *Call) checkParam(param *Param, v lua.Value) error {
	if param.Optional && v.IsNil() {
		return nil
	}
	return c.checkType(param.Type, v)
}

func (c *Call) checkType(want *Type, v lua.Value) error {
	var fits bool
	var name string
	switch want.Shape {
	case ShapeAny:
		return nil
	case ShapeString:
		fits, name = v.Type() == lua.TypeString || v.Type() == lua.TypeNumber, "string"
		if fits && want.OneOf != nil && !slices.Contains(want.OneOf, text(v)) {
			return fmt.Errorf("one of %s expected, got %q", strings.Join(want.OneOf, ", "), text(v))
		}
	case ShapeAmount:
		fits, name = v.Type() == lua.TypeString || v.Type() == lua.TypeNumber, "number or string"
	case ShapeNumber, ShapeInteger:
		var f float64
		f, fits = v.ToNumber()
		name = "number"
		if _, whole := number.ToInt(f); want.Shape == ShapeInteger && !whole {
			return errors.New("number has no integer representation")
		}
	case ShapeBoolean:
		fits, name = v.Type() == lua.TypeBoolean, "boolean"
	case ShapeFunction:
		fits, name = v.Type() == lua.TypeFunction, "function"
	default:
		if table, ok := v.AsTable(); ok {
			return c.checkContents(want, table)
		}
		name = "table"
	}
	if !fits {
		return fmt.Errorf("%s expected, got %s", name, v.TypeName())
	}
	return nil
}

func (c *Call) checkContents(want *Type, table *lua.Table) error {
	switch want.Shape {
	case ShapeList:
		return c.checkList(want.Elem, table)
	case ShapeMap:
		return c.checkMap(want.Elem, table)
	case ShapeRecord:
		return c.checkRecord(want.Fields, table)
	}
	return nil
}

// checkMap, like checkList, reserves a copy of the strings, which a table can
// hold many times over for free.
func (c *Call) checkMap(elem *Type, table *lua.Table) error {
	size := 0
	for key, v := range table.All() {
		c.Charge(1)
		if key.Type() != lua.TypeString {
			return fmt.Errorf("string keys expected, got a %s", key.Type())
		}
		if err := c.checkType(elem, v); err != nil {
			return fmt.Errorf("field '%s': %w", text(key), err)
		}
		size += len(text(key)) + len(text(v))
	}
	c.Reserve(size)
	return nil
}

// checkList refuses holes: a nil in the middle of an argv must not cut it short.
func (c *Call) checkList(elem *Type, list *lua.Table) error {
	next, size := 1, 0
	for key, v := range list.All() {
		c.Charge(1)
		switch i, isIndex := key.AsInt(); {
		case !isIndex || i < 1:
			continue // such as the n of table.pack
		case i != next:
			v = lua.Nil
		}
		if err := c.checkType(elem, v); err != nil {
			return fmt.Errorf("item %d: %w", next, err)
		}
		next, size = next+1, size+len(text(v))
	}
	c.Reserve(size)
	return nil
}

// checkRecord refuses unknown keys, so that a mistyped option is never ignored.
func (c *Call) checkRecord(fields []Param, record *lua.Table) error {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	for key := range record.All() {
		if name, _ := key.AsString(); !slices.Contains(names, name) {
			return fmt.Errorf("unknown field '%s'%s", c.ToString(key), term.DidYouMean(name, names))
		}
	}
	for _, field := range fields {
		if err := c.checkParam(&field, record.Field(field.Name)); err != nil {
			return fmt.Errorf("field '%s': %w", field.Name, err)
		}
	}
	return nil
}
