package regex

import (
	"math"
	"math/bits"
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

// Rough times in nanoseconds, by which needles and scanners are chosen.
const (
	indexByteCost = 0.03 // per byte passed over
	pivotCost     = 15.0 // per byte found
	windowCost    = 6.0  // per window of the needle's length
	hitCost       = 100.0
	machineCost   = 8.0 // per byte, with no prefilter

	maxPivotBytes = 3
)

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

func (s *byteSet) all(yield func(byte) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(byte(i<<6 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

func (s *byteSet) count() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

// frequencies guesses how many in 10,000 bytes of source code and prose are
// each ASCII character, above a floor of rareFrequency for every byte.
var frequencies = [utf8.RuneSelf]uint16{
	' ': 1500, '\n': 250, '\t': 200,
	'e': 700, 't': 550, 'a': 450, 'r': 450, 'n': 450, 'i': 450, 'o': 450, 's': 420,
	'l': 260, 'c': 240, 'd': 220, 'u': 200, 'p': 190, 'm': 160, 'f': 160, 'h': 150,
	'g': 110, 'b': 90, 'y': 80, 'v': 70, 'w': 60, 'x': 50, 'k': 40, 'z': 10, 'j': 8, 'q': 8,
	'.': 140, ',': 130, '(': 120, ')': 120, '_': 100, '"': 100, '=': 90, '/': 90, ':': 70, '-': 60,
	'{': 50, '}': 50, ';': 40, '\'': 40, '[': 30, ']': 30, '*': 25, '#': 15, '<': 15, '>': 15,
	'`': 10, '\\': 10, '+': 10, '!': 10, '&': 10, '|': 10, '$': 5,
	'0': 100, '1': 70, '2': 50, '3': 35, '4': 35, '5': 25, '6': 30, '7': 20, '8': 25, '9': 20,
	'E': 50, 'T': 50, 'S': 50, 'A': 45, 'I': 40, 'R': 40, 'C': 40, 'N': 35, 'O': 30, 'P': 30, 'D': 30,
	'L': 25, 'M': 25, 'F': 25, 'B': 15, 'U': 15, 'V': 12, 'G': 12, 'H': 12, 'W': 10, 'K': 4, 'X': 4, 'Y': 4,
}

const rareFrequency = 3

// share guesses what part of a text's bytes are in s.
func (s *byteSet) share() float64 {
	total, ascii := rareFrequency*s.count(), byteSet{s[0], s[1]}
	for b := range ascii.all {
		total += int(frequencies[b])
	}
	return float64(total) / 10_000
}

// plan returns the best pivot for n, or -1 if scanning by windows is quicker,
// and the expected time per byte of text.
func (n *needle) plan() (pivot int, cost float64) {
	pivot, cost = -1, windowCost/float64(len(n.sets))
	hits, share := 1.0, 0.0
	for i := range n.sets {
		if i == 0 || n.sets[i] != n.sets[i-1] {
			share = n.sets[i].share()
		}
		count := n.sets[i].count()
		hits *= min(2*share, (1+share)/2, 1) // more than share: neighbouring bytes are not independent
		if c := float64(count)*indexByteCost + share*pivotCost; 0 < count && count <= maxPivotBytes && c < cost {
			pivot, cost = i, c
		}
	}
	return pivot, cost + hits*hitCost
}

func searchCost(needles []needle) (total float64) {
	if needles == nil {
		return math.Inf(1)
	}
	for _, n := range needles {
		_, cost := n.plan() // infinite for an empty needle
		total += cost
	}
	return total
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
	if s.start = s.hit; s.hit > len(text) {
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
