package lua

import (
	"slices"

	"airsl/internal/lua/lower"
)

// NewTable makes a table with room for that many list items and other keys.
func NewTable(items, keys int) *Table {
	return &Table{array: make([]Value, 0, items), hash: make(map[any]any, keys)}
}

// NewList makes a table that takes over items as its keys 1 to len(items).
func NewList(items []Value) *Table { return &Table{array: items, hash: map[any]any{}} }

// NewStringList makes a list of strings.
func NewStringList(texts []string) *Table {
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = String(text)
	}
	return NewList(items)
}

// Value returns t as a Lua value.
func (t *Table) Value() Value { return box(tableType, t) }

// Get returns t[key].
func (t *Table) Get(key Value) Value {
	if i, ok := key.AsInt(); ok && 0 < i && i <= len(t.array) {
		return t.array[i-1]
	}
	return Value{t.hash[key.raw]}
}

// Field returns t[name]. A nil table, such as an absent metatable, has no fields.
func (t *Table) Field(name string) Value {
	if t == nil {
		return Nil
	}
	return Value{t.hash[name]}
}

// Item returns t[i].
func (t *Table) Item(i int) Value {
	if 0 < i && i <= len(t.array) {
		return t.array[i-1]
	}
	return Value{t.hash[float64(i)]}
}

// Items returns the start of the list, t[1] to t[n], to read or write in place.
// It may end in nils, and later items may lie outside it. It is valid until
// Lua code runs or t grows.
func (t *Table) Items() []Value { return t.array }

// Set does t[key] = v. The key must be neither nil nor NaN.
func (t *Table) Set(key, v Value) {
	if i, ok := key.AsInt(); ok {
		t.SetItem(i, v)
		return
	}
	t.setHashed(key.raw, v)
	if name, ok := key.AsString(); ok && lower.IsMirroredEvent(name) && t.isMetatable() {
		t.mirrorEvents()
	}
}

// SetField does t[name] = v.
func (t *Table) SetField(name string, v Value) { t.Set(String(name), v) }

// SetItem does t[i] = v. Unlike go-lua, it never scans the table.
func (t *Table) SetItem(i int, v Value) {
	switch {
	case 0 < i && i <= len(t.array):
		t.array[i-1] = v
	case i == len(t.array)+1 && !v.IsNil() && t.Item(i).IsNil():
		if len(t.array) == cap(t.array) {
			t.array = slices.Grow(t.array, max(len(t.array), 4)) // append grows large slices too slowly
		}
		t.array = append(t.array, v)
		t.adoptFollowers()
	default:
		t.setHashed(float64(i), v)
	}
}

// Append does t[#t+1] = v.
func (t *Table) Append(v Value) { t.SetItem(t.Len()+1, v) }

// adoptFollowers moves the items that now continue the array into it.
func (t *Table) adoptFollowers() {
	for len(t.hash) > 0 {
		key := float64(len(t.array) + 1)
		follower := t.hash[key]
		if follower == nil {
			return
		}
		delete(t.hash, key)
		t.array = append(t.array, Value{follower})
	}
}

func (t *Table) setHashed(key any, v Value) {
	if v.IsNil() {
		delete(t.hash, key)
		return
	}
	before := len(t.hash)
	t.hash[key] = v.raw
	if len(t.hash) != before && t.iterationKeys != nil {
		t.noteNewKey(key)
	}
}

// Len returns #t, without __len.
func (t *Table) Len() int {
	present, absent := 0, len(t.array)
	if absent == 0 || !t.array[absent-1].IsNil() {
		if len(t.hash) == 0 {
			return absent
		}
		present, absent = absent, absent+1
		for !t.Item(absent).IsNil() && absent < 1<<53 {
			present, absent = absent, absent*2
		}
	}
	for absent-present > 1 {
		if middle := (present + absent) / 2; t.Item(middle).IsNil() {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// Metatable returns t's metatable, or nil.
func (t *Table) Metatable() *Table { return t.metaTable }

// SetMetatable sets t's metatable, or removes it if given nil.
func (t *Table) SetMetatable(metatable *Table) {
	if metatable != nil && !metatable.isMetatable() {
		metatable.mirrorEvents()
	}
	t.metaTable = metatable
}
