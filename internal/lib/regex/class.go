package regex

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// A class is a set of characters. Large parts outside ASCII are kept as
// predicates, so that compiling \w or \pL builds no table.
type class struct {
	ascii  byteSet
	listed []rune // members outside ASCII
	tests  []func(rune) bool
	raw    byteSet // bytes outside ASCII that match alone, from (?-u)
}

// maxListed is the longest range outside ASCII that a class lists in full.
const maxListed = 16

// The only characters outside ASCII that fold to letters inside it.
const (
	kelvin = '\u212a'
	longS  = '\u017f'
)

// classWhere returns the characters that pass test.
func classWhere(test func(rune) bool) class {
	c := class{tests: []func(rune) bool{test}}
	for r := range rune(utf8.RuneSelf) {
		if test(r) {
			c.ascii.add(byte(r))
		}
	}
	return c
}

func classOfRange(lo, hi rune) (c class) {
	c.addRange(lo, hi)
	return c
}

func (c *class) contains(r rune) bool {
	if r < utf8.RuneSelf {
		return c.ascii.has(byte(r))
	}
	for _, test := range c.tests {
		if test(r) {
			return true
		}
	}
	return slices.Contains(c.listed, r)
}

// asBytes returns the class in which c's members up to U+00FF stand for bytes.
func (c *class) asBytes() class {
	out := class{ascii: c.ascii}
	for b := range nonASCII.all {
		if c.contains(rune(b)) {
			out.raw.add(b)
		}
	}
	return out
}

func (c *class) hasRaw() bool { return c.raw != byteSet{} }

func (c *class) addRange(lo, hi rune) {
	for ; lo <= hi && lo < utf8.RuneSelf; lo++ {
		c.ascii.add(byte(lo))
	}
	if first := lo; hi-first >= maxListed {
		c.tests = append(c.tests, func(r rune) bool { return first <= r && r <= hi })
		return
	}
	for ; lo <= hi; lo++ {
		c.listed = append(c.listed, lo)
	}
}

// addOtherCases adds the characters that r equals when case is ignored.
func (c *class) addOtherCases(r rune) {
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		c.addRange(other, other)
	}
}

func (c *class) merge(other class) {
	c.ascii.merge(other.ascii)
	c.listed = append(c.listed, other.listed...)
	c.tests = append(c.tests, other.tests...)
}

func (c *class) negated() class {
	inner := *c
	return class{
		ascii: byteSet{^c.ascii[0], ^c.ascii[1]},
		tests: []func(rune) bool{func(r rune) bool { return !inner.contains(r) }},
	}
}

// folded returns c with every other case of its members.
func (c *class) folded() class {
	inner := *c
	out := class{ascii: c.ascii, listed: slices.Clone(c.listed)}
	for r := 'A'; r <= 'z'; r++ {
		if c.ascii.has(byte(r)) {
			out.addOtherCases(r)
		}
	}
	for _, r := range c.listed {
		out.addOtherCases(r)
	}
	if len(c.tests) == 0 {
		return out
	}
	for _, r := range [...]rune{kelvin, longS} {
		if c.contains(r) {
			out.addOtherCases(r)
		}
	}
	out.tests = append(out.tests, func(r rune) bool {
		other := unicode.SimpleFold(r)
		for other != r && !inner.contains(other) {
			other = unicode.SimpleFold(other)
		}
		return inner.contains(other)
	})
	return out
}

// isWord is \w as Unicode's UTS #18 defines it.
func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIIWord(r)
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}

func isASCIIWord(r rune) bool {
	isLetter := 'a' <= r|0x20 && r|0x20 <= 'z'
	isDigit := '0' <= r && r <= '9'
	return isLetter || isDigit || r == '_'
}
