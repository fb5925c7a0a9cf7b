package lua

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A table is traversed in a stable order: its array, then the other keys
// sorted. The sorted keys are kept until a key is added. A cleared key stays
// among them, so clearing fields during a traversal is safe.

// longGap is how many cleared items next(t) skips before it gives up the array.
const longGap = 64

// All visits every key and value in the order of pairs.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		for i, v := range t.array {
			if !v.IsNil() && !yield(Int(i+1), v) {
				return
			}
		}
		for _, key := range t.sortedKeys() {
			if v := t.hash[key.raw]; v != nil && !yield(key, Value{v}) {
				return
			}
		}
	}
}

// KeyCount returns the number of keys outside Items.
func (t *Table) KeyCount() int {
	count := len(t.hash)
	if count > 0 && t.isMetatable() {
		for _, m := range mirroredKeys {
			if t.hash[m.key] != nil {
				count--
			}
		}
	}
	return count
}

func (t *Table) sortedKeys() []Value {
	if t.iterationKeys == nil && len(t.hash) > 0 {
		keys := make([]Value, 0, len(t.hash))
		for key := range t.hash {
			if !isMirroredKey(key) {
				keys = append(keys, Value{key})
			}
		}
		slices.SortFunc(keys, compareKeys)
		t.iterationKeys = keys
	}
	return t.iterationKeys
}

// compareKeys orders numbers, strings, booleans, and then the rest by address.
func compareKeys(a, b Value) int {
	switch x := a.raw.(type) {
	case string:
		if y, ok := b.raw.(string); ok {
			return strings.Compare(x, y)
		}
	case float64:
		if y, ok := b.raw.(float64); ok {
			return cmp.Compare(x, y)
		}
	}
	if order := cmp.Compare(keyRank(a), keyRank(b)); order != 0 || a == b {
		return order
	}
	return cmp.Compare(a.address(), b.address())
}

func keyRank(key Value) int {
	switch key.raw.(type) {
	case float64:
		return 0
	case string:
		return 1
	case bool:
		if key.Truthy() {
			return 3
		}
		return 2
	}
	return 4
}

// next is Lua's next. The thread remembers where the last key was found, which
// saves the search in all but nested loops.
func (t *Thread) next(table *Table, key Value) (nextKey, v Value) {
	from, inArray := key.AsInt()
	inArray = inArray && 0 < from && from <= len(table.array)
	if key.IsNil() || inArray {
		for i := from; i < len(table.array); i++ {
			if v := table.array[i]; !v.IsNil() {
				t.passGap(table, from, i)
				return Int(i + 1), v
			}
		}
		t.passGap(table, from, len(table.array))
		key = Nil
	}
	if table.iterationKeys == nil {
		t.Charge(4 * len(table.hash))
	}
	keys, at := table.sortedKeys(), 0
	switch {
	case key.IsNil():
		for len(keys) > 0 && table.hash[keys[0].raw] == nil {
			keys = keys[1:] // for good, so that draining a table is linear
		}
		table.iterationKeys = keys
	case t.cursor < len(keys) && keys[t.cursor] == key:
		at = t.cursor + 1
	default:
		var found bool
		if at, found = slices.BinarySearchFunc(keys, key, compareKeys); found {
			at++
		}
	}
	for ; at < len(keys); at++ {
		if v := table.hash[keys[at].raw]; v != nil {
			t.cursor = at
			return keys[at], Value{v}
		}
	}
	return Nil, Nil
}

// passGap charges for the cleared items from..to that next has skipped. A long
// gap at the front means that the table is being drained, which is linear only
// among the sorted keys, so the array moves there if that keeps the order.
func (t *Thread) passGap(table *Table, from, to int) {
	if to-from < longGap {
		return
	}
	t.Charge((to - from) / 8)
	if from > 0 {
		return
	}
	if keys := table.sortedKeys(); len(keys) > 0 && compareKeys(keys[0], Int(len(table.array))) <= 0 {
		return
	}
	for i, v := range table.array[to:] {
		table.setHashed(float64(to+i+1), v)
	}
	table.array = nil
}

// Next is Lua's next function. The lowering knows it by identity, to answer
// next(t) == nil without sorting.
var Next = NewFunction("next", func(c Call) int {
	key, v := c.next(c.CheckTable(1), c.Arg(2))
	if key.IsNil() {
		return c.Return(Nil)
	}
	return c.Return(key, v)
})

// anyKey stands in for next(t) where only the truth of the result matters.
var anyKey = NewFunction("next", func(c Call) int {
	table := c.CheckTable(1)
	if table.KeyCount() > 0 && table.hash[false] == nil {
		return c.Return(Bool(true))
	}
	key, _ := c.next(table, Nil)
	return c.Return(key)
})
