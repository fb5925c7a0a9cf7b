package regex

import (
	"math"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// A prefilter skips the text in which no match can start, by looking for
// needles of which every match holds one. A nil one skips nothing.
type prefilter struct {
	scanners []scanner
}

// A scanner finds one needle, or those of its occurrences that have one byte.
type scanner struct {
	needle
	pivot  int // the place in the needle of the byte that it looks for
	target byte
	masks  *[256]uint32 // instead of a pivot: each byte's places in the needle

	hit, start int // the next occurrence, and the earliest start of its match
}

func newPrefilter(t *translator, tree *syntax.Regexp) *prefilter {
	f := &prefilter{}
	needles, cost := (&needleFinder{translator: t}).required(tree, extent{})
	if cost > machineCost {
		return f
	}
	var beforeFold extent
	for _, n := range needles {
		f.add(n)
		if n.folds {
			whole := n.before
			for _, set := range n.sets {
				whole = whole.then(extent{set, 1})
			}
			beforeFold.bytes.merge(whole.bytes)
			beforeFold.length = max(beforeFold.length, whole.length)
		}
	}
	// A match that spells a needle with one of these two holds that character.
	if beforeFold.length > 0 {
		for _, r := range [...]rune{kelvin, longS} {
			c := classOfRange(r, r)
			f.add(needle{sets: c.spelling().sets, before: beforeFold})
		}
	}
	return f
}

func (f *prefilter) add(n needle) {
	if pivot, _ := n.plan(); pivot >= 0 {
		for b := range n.sets[pivot].all {
			f.scanners = append(f.scanners, scanner{needle: n, pivot: pivot, target: b})
		}
		return
	}
	masks := new([256]uint32)
	for i := range n.sets {
		for b := range n.sets[i].all {
			masks[b] |= 1 << i
		}
	}
	f.scanners = append(f.scanners, scanner{needle: n, masks: masks})
}

// reset readies f for another text.
func (f *prefilter) reset() {
	if f == nil {
		return
	}
	for i := range f.scanners {
		f.scanners[i].hit = -1
	}
}

// next returns the first place at or after pos where a match can start, which
// is past the end of text if there is none. Every place from there to until
// must be tried.
func (f *prefilter) next(text string, pos int) (from, until int) {
	if f == nil || len(f.scanners) == 0 {
		return pos, len(text)
	}
	from, until = math.MaxInt, math.MaxInt
	for i := range f.scanners {
		s := &f.scanners[i]
		if s.hit < pos {
			s.advance(text, pos)
		}
		from, until = min(from, s.start), min(until, s.hit)
	}
	return from, until
}

func (s *scanner) advance(text string, pos int) {
	if s.masks != nil {
		s.hit = s.byWindows(text, pos)
	} else {
		s.hit = s.byPivot(text, pos)
	}
	s.start = s.hit
	if s.hit > len(text) {
		return
	}
	if s.before.length < unbounded {
		pos = max(pos, alignBack(text, s.hit-s.before.length, pos))
	}
	for s.start > pos && s.before.bytes.has(text[s.start-1]) {
		s.start--
	}
	s.start = alignBack(text, s.start, pos)
}

// alignBack moves i back to the start of a character, but not before floor.
func alignBack(text string, i, floor int) int {
	for i > floor && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

func (s *scanner) byPivot(text string, pos int) int {
candidates:
	for last := len(text) - len(s.sets); pos <= last; pos++ {
		skip := strings.IndexByte(text[pos+s.pivot:last+s.pivot+1], s.target)
		if skip < 0 {
			break
		}
		pos += skip
		for i := range s.sets {
			if !s.sets[i].has(text[pos+i]) {
				continue candidates
			}
		}
		return pos
	}
	return math.MaxInt
}

// byWindows reads each window backwards while what it has read occurs somewhere
// in the needle, and so passes over most bytes (the BNDM algorithm, simplified).
func (s *scanner) byWindows(text string, pos int) int {
	masks, size := s.masks, len(s.sets)
	for pos+size <= len(text) {
		i := pos + size - 1
		for places := masks[text[i]]; places != 0; places = places >> 1 & masks[text[i]] {
			if i == pos {
				return pos
			}
			i--
		}
		pos = i + 1
	}
	return math.MaxInt
}
