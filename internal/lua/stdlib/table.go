package stdlib

import (
	"math"
	"slices"

	"airsl/internal/lua"
)

// itemsPerInstruction is how many items can be copied in the time of one instruction.
const itemsPerInstruction = 32

func (l *library) openTable() {
	l.module("table", []function{
		{"table.concat", tableConcat},
		{"table.insert", tableInsert},
		{"table.move", tableMove},
		{"table.pack", tablePack},
		{"table.remove", tableRemove},
		{"table.sort", tableSort},
		{"table.unpack", tableUnpack},
	})
}

// list is an argument of a table function: a table, or something that acts as one.
type list struct {
	thread *lua.Thread
	value  lua.Value
	plain  *lua.Table // nil if it has a metatable
}

func listOf(t *lua.Thread, v lua.Value) list {
	if table, ok := v.AsTable(); ok && table.Metatable() == nil {
		return list{t, v, table}
	}
	return list{t, v, nil}
}

// checkList returns argument n, which must be a table or have all those metamethods.
func checkList(c lua.Call, n int, events ...string) list {
	v := c.Arg(n)
	if _, ok := v.AsTable(); !ok {
		for _, event := range events {
			if c.Metamethod(v, event).IsNil() {
				c.TypeError(n, "table")
			}
		}
	}
	return listOf(c.Thread, v)
}

func checkWritableList(c lua.Call) list { return checkList(c, 1, "__index", "__newindex", "__len") }

func (l list) length() int {
	if l.plain != nil {
		return l.plain.Len()
	}
	f, isNumber := l.thread.Length(l.value).ToNumber()
	n, whole := lua.Number(f).AsInt()
	if !isNumber || !whole {
		l.thread.Errorf("object length is not an integer")
	}
	return n
}

func (l list) get(i int) lua.Value {
	l.thread.Charge(1)
	if l.plain != nil {
		return l.plain.Item(i)
	}
	return l.thread.Index(l.value, lua.Int(i))
}

func (l list) set(i int, v lua.Value) {
	if l.plain != nil {
		l.plain.SetItem(i, v)
		return
	}
	l.thread.SetIndex(l.value, lua.Int(i), v)
}

// span returns the items first to last in place, or nil unless a plain table's array holds them all.
func (l list) span(first, last int) []lua.Value {
	isRange := first >= 1 && last >= first
	if l.plain == nil || !isRange || last > len(l.plain.Items()) {
		return nil
	}
	return l.plain.Items()[first-1 : last]
}

// moveItems copies count items of from, starting at source, over those of to, starting at target.
func moveItems(from list, source, count int, to list, target int) {
	if src, dst := from.span(source, source+count-1), to.span(target, target+count-1); src != nil && dst != nil {
		from.thread.Charge(copy(dst, src) / itemsPerInstruction)
		return
	}
	overlaps := from.value == to.value && source < target && target <= source+count-1
	for i := range count {
		if overlaps {
			i = count - 1 - i
		}
		to.set(target+i, from.get(source+i))
	}
}

func tableInsert(c lua.Call) int {
	items := checkWritableList(c)
	end := items.length() + 1
	switch len(c.Args) {
	case 2:
		items.set(end, c.Args[1])
	case 3:
		position := c.CheckInt(2)
		if position < 1 || position > end {
			c.ArgError(2, "position out of bounds")
		}
		if position < end {
			items.set(end, items.get(end-1)) // alone, as it may grow the array
			moveItems(items, position, end-1-position, items, position+1)
		}
		items.set(position, c.Args[2])
	default:
		c.Errorf("wrong number of arguments to 'insert'")
	}
	return 0
}

func tableRemove(c lua.Call) int {
	items := checkWritableList(c)
	size := items.length()
	position := c.OptInt(2, size)
	if position != size && (position < 1 || position > size+1) {
		c.ArgError(2, "position out of bounds")
	}
	removed := items.get(position)
	moveItems(items, position+1, size-position, items, position)
	items.set(max(position, size), lua.Nil)
	return c.Return(removed)
}

func tableMove(c lua.Call) int {
	first, last, target := c.CheckInt(2), c.CheckInt(3), c.CheckInt(4)
	destination := 1
	if !c.Arg(5).IsNil() {
		destination = 5
	}
	from, to := checkList(c, 1, "__index"), checkList(c, destination, "__newindex")
	if last >= first {
		if first <= 0 && last >= math.MaxInt+first {
			c.ArgError(3, "too many elements to move")
		}
		count := last - first + 1
		if target > math.MaxInt-count+1 {
			c.ArgError(4, "destination wrap around")
		}
		moveItems(from, first, count, to, target)
	}
	return c.Return(to.value)
}

func tableConcat(c lua.Call) int {
	items := checkList(c, 1, "__index", "__len")
	size := items.length()
	separator, first, last := c.OptString(2, ""), c.OptInt(3, 1), c.OptInt(4, size)

	out := c.NewBuffer()
	bytes := 0
	for _, v := range items.span(first, last) {
		text, isString := v.AsString()
		bytes += len(text) + len(separator)
		if !isString {
			bytes += 8 // a guess at a number's length
		}
	}
	out.Grow(bytes)
	for i := first; i <= last; i++ {
		v := items.get(i)
		if text, ok := v.AsString(); ok {
			out.Add(text)
		} else if f, ok := v.AsNumber(); ok {
			addNumber(&out, f)
		} else {
			c.Errorf("invalid value (%s) at index %d in table for 'concat'", v.Type(), i)
		}
		if i < last && separator != "" {
			out.Add(separator)
		}
	}
	return c.Return(out.Value())
}

func tablePack(c lua.Call) int {
	c.Reserve(len(c.Args) * lua.ValueSize)
	table := lua.NewList(slices.Clone(c.Args))
	table.SetField("n", lua.Int(len(c.Args)))
	return c.Return(table.Value())
}

func tableUnpack(c lua.Call) int {
	items, first := listOf(c.Thread, c.Arg(1)), c.OptInt(2, 1)
	last := c.OptInt(3, 0)
	if c.Arg(3).IsNil() {
		last = items.length()
	}
	if first > last {
		return 0
	}
	count := last - first + 1
	if count <= 0 || !c.HasRoom(count) {
		c.Errorf("too many results to unpack")
	}
	if span := items.span(first, last); span != nil {
		c.Charge(count / itemsPerInstruction)
		return c.Return(span...)
	}
	for i := range count {
		c.Push(items.get(first + i))
	}
	return count
}
