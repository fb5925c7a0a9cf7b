package pattern

import (
	"math/bits"
	"strings"
)

// byteSet holds one bit for each byte value.
type byteSet [4]uint64

// The classes of the C locale, as constants so that nothing runs at launch.
const (
	digitBits = (1<<10 - 1) << '0'
	upperBits = (1<<26 - 1) << ('A' - 64)
	lowerBits = (1<<26 - 1) << ('a' - 64)
	hexBits   = (1<<6-1)<<('A'-64) | (1<<6-1)<<('a'-64)
	spaceBits = (1<<5-1)<<'\t' | 1<<' '
	graphLow  = (1<<31 - 1) << '!'
	graphHigh = 1<<63 - 1
)

var classes = [...]byteSet{
	'a': {0, upperBits | lowerBits},
	'c': {1<<' ' - 1, 1 << (0x7f - 64)},
	'd': {digitBits},
	'g': {graphLow, graphHigh},
	'l': {0, lowerBits},
	'p': {graphLow &^ digitBits, graphHigh &^ (upperBits | lowerBits)},
	's': {spaceBits},
	'u': {0, upperBits},
	'w': {digitBits, upperBits | lowerBits},
	'x': {digitBits, hexBits},
	'z': {1}, // deprecated, and still honoured by 5.4
}

// escaped returns what a percent sign followed by c matches: a class, its complement, or c itself.
func escaped(c byte) byteSet {
	letter := c | 0x20
	switch {
	case letter > 'z' || classes[letter] == byteSet{}:
		return only(c)
	case c == letter:
		return classes[letter]
	}
	return classes[letter].complement()
}

func only(c byte) (s byteSet) {
	s.add(c)
	return s
}

func everyByte() byteSet { return byteSet{}.complement() }

func (s *byteSet) add(c byte) { s[c>>6] |= 1 << (c & 63) }

func (s *byteSet) has(c byte) bool { return s[c>>6]&(1<<(c&63)) != 0 }

func (s byteSet) complement() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

func (s byteSet) union(t byteSet) byteSet {
	return byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s byteSet) without(t byteSet) byteSet { return s.complement().union(t).complement() }

// sole returns the member of a set that has exactly one.
func (s byteSet) sole() (c byte, ok bool) {
	members := 0
	for i, word := range s {
		if word != 0 {
			members += bits.OnesCount64(word)
			c = byte(i<<6 + bits.TrailingZeros64(word))
		}
	}
	return c, members == 1
}

// run measures stretches of bytes from one set, by the quickest means that the set allows.
type run struct {
	set     byteSet
	stop    byte
	oneStop bool // every byte but stop is in the set
	endless bool // every byte is in the set
}

func runOf(set byteSet) run {
	stop, oneStop := set.complement().sole()
	return run{set: set, stop: stop, oneStop: oneStop, endless: set == everyByte()}
}

// end returns where the stretch that starts at s[i] ends, and the work of finding out.
func (r *run) end(s string, i int) (end, work int) {
	switch {
	case r.endless:
		return len(s), 0
	case r.oneStop:
		n := strings.IndexByte(s[i:], r.stop)
		if n < 0 {
			n = len(s) - i
		}
		return i + n, n / VectorSpeedup
	}
	end = i
	for uint(end) < uint(len(s)) && r.set.has(s[end]) {
		end++
	}
	return end, end - i
}
