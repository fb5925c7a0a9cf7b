package lua

import (
	"iter"
	"slices"
)

// A table is traversed in a stable order: its array, then the other keys sorted.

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
		if len(t.hash) == 0 {
			return
		}
		for _, key := range t.keyOrder().all(t) {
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
	if len(table.hash) == 0 {
		return Nil, Nil
	}
	order := table.keyOrder()
	t.Charge(order.work) // of the calls so far
	order.work = 0
	if key.IsNil() {
		key, t.cursor = order.first(table), 0
		return key, Value{table.hash[key.raw]}
	}
	keys := order.all(table)
	at := t.cursor + 1
	if t.cursor >= len(keys) || keys[t.cursor] != key {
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
		order.work++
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
	if least := table.keyOrder().first(table); !least.IsNil() && compareKeys(least, Int(len(table.array))) <= 0 {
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
