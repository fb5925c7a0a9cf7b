package lua

import (
	"cmp"
	"container/heap"
	"slices"
	"strings"
)

// sortCost is the work of putting one key in its place, in instructions.
const sortCost = 4

// keyOrder is the keys of a table's hash, in the order of traversal. A cleared
// key may linger in it, which makes clearing fields during a traversal safe.
type keyOrder struct {
	sorted []Value
	// added is a heap of the keys that came since the last full traversal, so that
	// a script can alternate between adding a key and taking the first.
	added keyHeap
	work  int // not yet charged

	slot [1]Value // points back here, and serves as the table's iterationKeys
}

func (t *Table) keyOrder() *keyOrder {
	if t.iterationKeys != nil {
		return t.iterationKeys[0].raw.(*keyOrder)
	}
	order := &keyOrder{sorted: make([]Value, 0, len(t.hash)), work: sortCost * len(t.hash)}
	for key := range t.hash {
		if !isMirroredKey(key) {
			order.sorted = append(order.sorted, Value{key})
		}
	}
	slices.SortFunc(order.sorted, compareKeys)
	order.slot[0].raw, t.iterationKeys = order, order.slot[:]
	return order
}

func (t *Table) noteNewKey(key any) {
	switch order := t.keyOrder(); {
	case isMirroredKey(key):
	case len(order.added) > 2*len(t.hash)+longGap: // mostly cleared ones by now
		t.iterationKeys = nil
	default:
		heap.Push(&order.added, key)
	}
}

// first returns the least key of t, or nil. It forgets the cleared keys before
// that one, so that draining a table is linear.
func (o *keyOrder) first(t *Table) Value {
	for len(o.sorted) > 0 && t.hash[o.sorted[0].raw] == nil {
		o.sorted = o.sorted[1:]
	}
	for len(o.added) > 0 && t.hash[o.added[0].raw] == nil {
		heap.Pop(&o.added)
	}
	switch {
	case len(o.added) > 0 && (len(o.sorted) == 0 || compareKeys(o.added[0], o.sorted[0]) < 0):
		return o.added[0]
	case len(o.sorted) > 0:
		return o.sorted[0]
	}
	return Nil
}

// all returns the keys in order. It never changes a slice that it has returned.
func (o *keyOrder) all(t *Table) []Value {
	if len(o.added) == 0 {
		return o.sorted
	}
	slices.SortFunc(o.added, compareKeys)
	merged, older := make([]Value, 0, len(o.sorted)+len(o.added)), o.sorted
	for _, key := range o.added {
		before, _ := slices.BinarySearchFunc(older, key, compareKeys)
		merged = append(append(merged, older[:before]...), key)
		older = older[before:]
	}
	merged = slices.Compact(append(merged, older...))
	if len(merged) > 2*len(t.hash) {
		merged = slices.DeleteFunc(merged, func(key Value) bool { return t.hash[key.raw] == nil })
	}
	o.work += sortCost*len(o.added) + len(merged)/4
	o.sorted, o.added = merged, nil
	return merged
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

// keyHeap implements heap.Interface.
type keyHeap []Value

func (h keyHeap) Len() int           { return len(h) }
func (h keyHeap) Less(i, j int) bool { return compareKeys(h[i], h[j]) < 0 }
func (h keyHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *keyHeap) Push(key any)      { *h = append(*h, Value{key}) }

func (h *keyHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last.raw
}
