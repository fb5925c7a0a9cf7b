package stdlib

import (
	"math"

	"airsl/internal/lua"
)

func tableSort(c lua.Call) int {
	items := checkWritableList(c)
	size := items.length()
	if size <= 1 {
		return 0
	}
	if size >= math.MaxInt32 {
		c.ArgError(1, "array too big")
	}
	s := sorter{thread: c.Thread, items: items.span(1, size)}
	if !c.Arg(2).IsNil() {
		s.order = c.CheckFunction(2)
	}
	if s.items != nil {
		s.sort(0, size-1, 0)
		return 0
	}
	c.Reserve(size * lua.ValueSize)
	s.items = make([]lua.Value, size)
	for i := range s.items {
		s.items[i] = items.get(i + 1)
	}
	s.sort(0, size-1, 0)
	for i, v := range s.items {
		items.set(i+1, v)
	}
	return 0
}

// sorter is a quicksort that picks C Lua's pivots, so that items which compare
// equal end in the order that scripts already see, and an order function that
// contradicts itself is caught. Package slices offers neither.
type sorter struct {
	thread *lua.Thread
	items  []lua.Value
	order  lua.Value
}

func (s *sorter) less(a, b lua.Value) bool {
	if !s.order.IsNil() {
		return s.thread.Call1(s.order, a, b).Truthy()
	}
	// Two strings seldom agree for long, so their length is charged at a discount.
	x, _ := a.AsString()
	y, _ := b.AsString()
	s.thread.Charge(1 + min(len(x), len(y))/1024)
	return s.thread.Less(a, b)
}

func (s *sorter) swap(i, j int) { s.items[i], s.items[j] = s.items[j], s.items[i] }

// arrange puts two items in order, and reports whether they were not.
func (s *sorter) arrange(i, j int) bool {
	reversed := s.less(s.items[j], s.items[i])
	if reversed {
		s.swap(i, j)
	}
	return reversed
}

// sort orders the items low to high. A seed other than 0 varies the pivots.
func (s *sorter) sort(low, high int, seed uint32) {
	const shortRange, lopsided = 100, 128
	for low < high {
		s.arrange(low, high)
		if high-low == 1 {
			return
		}
		middle := (low + high) / 2
		if quarter := (high - low) / 4; seed != 0 && high-low >= shortRange {
			middle = low + quarter + int(seed)%(2*quarter)
		}
		if !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low == 2 {
			return
		}
		s.swap(middle, high-1)
		middle = s.partition(low, high)

		// Recursing into the shorter side keeps the stack shallow.
		shorter := min(middle-low, high-middle)
		if middle-low < high-middle {
			s.sort(low, middle-1, seed)
			low = middle + 1
		} else {
			s.sort(middle+1, high, seed)
			high = middle - 1
		}
		if (high-low)/lopsided > shorter {
			seed = seed*1664525 + 1013904223 // not the clock, so that a run can be repeated
		}
	}
}

// partition moves the pivot, which is next to last, to its place, and returns that.
func (s *sorter) partition(low, high int) int {
	const invalid = "invalid order function for sorting"
	pivot := s.items[high-1]
	for i, j := low+1, high-2; ; i, j = i+1, j-1 {
		for ; s.less(s.items[i], pivot); i++ {
			if i == high-1 {
				s.thread.Errorf(invalid)
			}
		}
		for ; s.less(pivot, s.items[j]); j-- {
			if j < i {
				s.thread.Errorf(invalid)
			}
		}
		if j < i {
			s.swap(i, high-1)
			return i
		}
		s.swap(i, j)
	}
}
