// Package pattern matches Lua 5.4 patterns against bytes.
//
// A pattern is compiled once into a list of items. As in C Lua, a fault in a pattern is
// reported only when a match reaches it, so a fault compiles to an item too.
package pattern

import (
	"slices"
	"strconv"
	"strings"
)

// Error is a fault in a pattern, worded as Lua 5.4 words it.
type Error string

func (e Error) Error() string { return string(e) }

// ErrTooComplex refuses a pattern that nests too deeply or has too many items.
const ErrTooComplex Error = "pattern too complex"

const (
	maxCaptures = 32
	maxDepth    = 200     // C Lua's limit on pending choices and captures
	maxItems    = 1 << 15 // keeps a compiled pattern to a few megabytes; a stretch of plain text is one item
)

type op uint8

const (
	opText     op = iota // these exact bytes
	opOne                // one byte of a set
	opOptional           // ?
	opStar               // *
	opPlus               // +
	opLazy               // -
	opOpen               // (
	opClose              // )
	opPosition           // ()
	opBalance            // %bxy
	opFrontier           // %f[set]
	opBackref            // %1
	opEnd                // $
	opFault
)

type item struct {
	op      op
	capture uint8
	// settled marks a repetition that never has to give a byte back, as what follows cannot start with one.
	settled bool
	text    string // the bytes of opText, the pair of opBalance, the message of opFault
	set     byteSet
	// follow holds each byte at which the items after this one could match. The subject's end always could.
	follow byteSet
	// run is the stretch that a repetition takes without trying what follows.
	run run
}

type captureKind uint8

const (
	unfinished captureKind = iota
	substring
	position
)

// Pattern is a compiled pattern. It is immutable.
type Pattern struct {
	items    []item
	captures []captureKind
	anchored bool
	// prefix starts every match, and no match starts within a stretch of skip.
	prefix string
	skip   run
	// lead is an opening repetition. Once a match has failed, so would any that starts later in its stretch.
	lead *run
}

// Anchored reports whether the pattern starts with a caret, and so matches in one place only.
func (p *Pattern) Anchored() bool { return p.anchored }

// Captures returns how many captures the pattern has.
func (p *Pattern) Captures() int { return len(p.captures) }

// IsPlain reports whether source has no magic character, which lets find search for it as text.
func IsPlain(source string) bool { return !strings.ContainsAny(source, `^$*+?.([%-`) }

// Unanchored rewrites source so that a leading caret stands for itself, as it does in gmatch.
func Unanchored(source string) string {
	if strings.HasPrefix(source, "^") {
		return "%" + source
	}
	return source
}

type compiler struct {
	*Pattern
	rest string
	text []byte // plain bytes that are not yet an item
}

func compile(source string) *Pattern {
	c := compiler{Pattern: &Pattern{items: make([]item, 0, min(len(source), 6))}}
	c.rest, c.anchored = strings.CutPrefix(source, "^")
	for c.rest != "" {
		if len(c.items) >= maxItems {
			c.fault(ErrTooComplex)
			break
		}
		c.next()
	}
	c.flushText()
	c.planRepetitions()
	c.planSearch()
	return c.Pattern
}

func (c *compiler) flushText() {
	if len(c.text) > 0 {
		c.items = append(c.items, item{op: opText, text: string(c.text)})
		c.text = c.text[:0]
	}
}

// emit adds an item and consumes width bytes of the source.
func (c *compiler) emit(it item, width int) {
	c.flushText()
	c.items = append(c.items, it)
	c.rest = c.rest[width:]
}

func (c *compiler) fault(message Error) {
	c.emit(item{op: opFault, text: string(message)}, len(c.rest))
}

func (c *compiler) next() {
	switch s := c.rest; {
	case strings.HasPrefix(s, "()"):
		c.open(opPosition, position, 2)
	case s[0] == '(':
		c.open(opOpen, unfinished, 1)
	case s[0] == ')':
		c.close()
	case s == "$":
		c.emit(item{op: opEnd}, 1)
	case strings.HasPrefix(s, "%b"):
		if len(s) < 4 {
			c.fault("malformed pattern (missing arguments to '%b')")
			return
		}
		c.emit(item{op: opBalance, text: s[2:4]}, 4)
	case strings.HasPrefix(s, "%f["):
		c.rest = s[2:]
		if set, ok := c.class(); ok {
			c.emit(item{op: opFrontier, set: set}, 0)
		}
	case strings.HasPrefix(s, "%f"):
		c.fault("missing '[' after '%f' in pattern")
	case len(s) > 1 && s[0] == '%' && strings.ContainsAny(s[1:2], "0123456789"):
		c.backref(int(s[1] - '0'))
	default:
		if set, ok := c.class(); ok {
			c.repetition(set)
		}
	}
}

func (c *compiler) open(op op, kind captureKind, width int) {
	if len(c.captures) == maxCaptures {
		c.fault("too many captures")
		return
	}
	c.emit(item{op: op, capture: uint8(len(c.captures))}, width)
	c.captures = append(c.captures, kind)
}

func (c *compiler) close() {
	for i, kind := range slices.Backward(c.captures) {
		if kind == unfinished {
			c.captures[i] = substring
			c.emit(item{op: opClose, capture: uint8(i)}, 1)
			return
		}
	}
	c.fault("invalid pattern capture")
}

func (c *compiler) backref(number int) {
	if number < 1 || number > len(c.captures) || c.captures[number-1] == unfinished {
		c.fault(Error("invalid capture index %" + strconv.Itoa(number)))
		return
	}
	c.emit(item{op: opBackref, capture: uint8(number - 1)}, 2)
}

// repetition adds set with the suffix that follows it, if there is one.
func (c *compiler) repetition(set byteSet) {
	if c.rest != "" {
		if i := strings.IndexByte("?*+-", c.rest[0]); i >= 0 {
			c.emit(item{op: opOptional + op(i), set: set}, 1)
			return
		}
	}
	if b, ok := set.sole(); ok {
		c.text = append(c.text, b)
		return
	}
	c.emit(item{op: opOne, set: set}, 0)
}

// class consumes something that matches one byte.
func (c *compiler) class() (set byteSet, ok bool) {
	width := 1
	switch s := c.rest; {
	case s[0] == '.':
		set = everyByte()
	case s == "%":
		c.fault("malformed pattern (ends with '%')")
		return set, false
	case s[0] == '%':
		set, width = escaped(s[1]), 2
	case s[0] == '[':
		if set, width = bracket(s); width == 0 {
			c.fault("malformed pattern (missing ']')")
			return set, false
		}
	default:
		set = only(s[0])
	}
	c.rest = c.rest[width:]
	return set, true
}

// bracket reads the [set] that s starts with. The width is 0 if it never closes.
func bracket(s string) (set byteSet, width int) {
	body, negated := strings.CutPrefix(s[1:], "^")
	end := 0
	for end < len(body) && (end == 0 || body[end] != ']') {
		if body[end] == '%' {
			end++
		}
		end++
	}
	if end >= len(body) {
		return set, 0
	}
	for i := 0; i < end; i++ {
		switch {
		case body[i] == '%':
			i++
			set = set.union(escaped(body[i]))
		case body[i+1] == '-' && i+2 < end:
			for b := int(body[i]); b <= int(body[i+2]); b++ {
				set.add(byte(b))
			}
			i += 2
		default:
			set.add(body[i])
		}
	}
	if negated {
		set = set.complement()
	}
	return set, len(s) - len(body) + end + 1
}
