package lua

import (
	"fmt"
	"maps"
	"weak"
)

// shownObjects numbers objects as they are first shown. It goes by weak pointers,
// since an address is reused, at a moment that the collector picks.
type shownObjects struct {
	numbers map[weak.Pointer[byte]]int
	count   int
	pruneAt int
}

// Pointer is what tostring and %p show for a table, function, userdata or
// coroutine: a number that is the same on every run, and tells a script nothing
// of the address space.
func (t *Thread) Pointer(v Value) string {
	return fmt.Sprintf("0x%08x", 16*t.engine.shown.numberOf(v.identity()))
}

func (s *shownObjects) numberOf(object weak.Pointer[byte]) int {
	if number, seen := s.numbers[object]; seen {
		return number
	}
	if s.numbers == nil {
		s.numbers = map[weak.Pointer[byte]]int{}
	}
	if len(s.numbers) >= s.pruneAt {
		maps.DeleteFunc(s.numbers, func(old weak.Pointer[byte], _ int) bool { return old.Value() == nil })
		s.pruneAt = len(s.numbers) + len(s.numbers)/4 + 64
	}
	s.count++
	s.numbers[object] = s.count
	return s.count
}
