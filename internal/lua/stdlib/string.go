package stdlib

import (
	"encoding/binary"
	"math"
	"strings"

	"airsl/internal/lua"
)

func (l *library) openString() {
	l.realm.SetStringMethods(l.module("string", []function{
		{"string.byte", stringByte},
		{"string.char", stringChar},
		{"string.dump", stringDump},
		{"string.find", l.find},
		{"string.format", stringFormat},
		{"string.gmatch", l.gmatch},
		{"string.gsub", l.gsub},
		{"string.len", stringLen},
		{"string.lower", stringLower},
		{"string.match", l.match},
		{"string.pack", stringPack},
		{"string.packsize", stringPacksize},
		{"string.rep", stringRep},
		{"string.reverse", stringReverse},
		{"string.sub", stringSub},
		{"string.unpack", stringUnpack},
		{"string.upper", stringUpper},
	}))
	if l.realm.IsMain() {
		defineStringArithmetic(l.realm.StringMetatable())
	}
}

// startOffset turns the position where a range starts into an offset, which may lie past the end.
func startOffset(position, length int) int {
	if position < 0 {
		return max(length+position, 0)
	}
	return max(position-1, 0)
}

// endOffset turns the position of a range's last byte into the offset after it.
func endOffset(position, length int) int {
	if position < 0 {
		return max(length+position+1, 0)
	}
	return min(position, length)
}

// substring returns s[start:end]. A small part of a large string is copied,
// or keeping it would keep all of s in memory.
func substring(t *lua.Thread, s string, start, end int) lua.Value {
	const small = 128
	part := s[start:end]
	if len(s) <= small || len(part) >= len(s)/2 {
		return lua.String(part)
	}
	if len(part) == 1 {
		return lua.String(string([]byte{part[0]})) // Go keeps these in a table
	}
	t.Reserve(len(part))
	return lua.String(strings.Clone(part))
}

func stringLen(c lua.Call) int { return c.Return(lua.Int(len(c.CheckString(1)))) }

func stringSub(c lua.Call) int {
	s := c.CheckString(1)
	start, end := startOffset(c.CheckInt(2), len(s)), endOffset(c.OptInt(3, -1), len(s))
	return c.Return(substring(c.Thread, s, min(start, end), end))
}

func stringByte(c lua.Call) int {
	s, first := c.CheckString(1), c.OptInt(2, 1)
	start, end := startOffset(first, len(s)), endOffset(c.OptInt(3, first), len(s))
	count := max(end-start, 0)
	checkSliceFits(c, count)
	for i := start; i < end; i++ {
		c.Push(lua.Int(int(s[i])))
	}
	return count
}

// checkSliceFits precedes returning a value for each of count bytes.
func checkSliceFits(c lua.Call, count int) {
	if !c.HasRoom(count) {
		c.Errorf("stack overflow (string slice too long)")
	}
	c.Charge(count)
}

func stringChar(c lua.Call) int {
	c.Charge(len(c.Args))
	text := make([]byte, len(c.Args))
	for i := range text {
		code := c.CheckInt(i + 1)
		if code < 0 || code > math.MaxUint8 {
			c.ArgError(i+1, "value out of range")
		}
		text[i] = byte(code)
	}
	return c.Return(lua.String(string(text)))
}

func stringDump(c lua.Call) int {
	c.CheckFunction(1)
	c.Errorf("unable to dump given function")
	return 0
}

func stringRep(c lua.Call) int {
	s, count, separator := c.CheckString(1), c.CheckInt(2), c.OptString(3, "")
	unit := len(s) + len(separator)
	switch {
	case count <= 0:
		return c.Return(lua.String(""))
	case count == 1:
		return c.Return(lua.String(s))
	case unit > math.MaxInt/count:
		c.Errorf("resulting string too large")
	}
	c.Reserve(unit * count)
	return c.Return(lua.String(strings.Repeat(s+separator, count)[:unit*count-len(separator)]))
}

// blockSize is how much of a string is transformed at a time, on the stack.
const blockSize = 512

func stringReverse(c lua.Call) int {
	s, out := c.CheckString(1), c.NewBuffer()
	out.Grow(len(s))
	var block [blockSize]byte
	for s != "" {
		n := min(len(s), blockSize)
		for i, tail := 0, s[len(s)-n:]; i < n; i++ {
			block[i] = tail[n-1-i]
		}
		addBytes(&out, block[:n])
		s = s[:len(s)-n]
	}
	return c.Return(out.Value())
}

func stringLower(c lua.Call) int { return changeCase(c, 'A') }

func stringUpper(c lua.Call) int { return changeCase(c, 'a') }

// flipCase changes the case of b if it is among the 26 letters that start at from.
func flipCase(b, from byte) byte {
	if b-from < 26 {
		b ^= 'a' - 'A'
	}
	return b
}

// flipCases is flipCase on eight bytes at once. Each sum carries into a byte's
// top bit just when that byte has reached one end of the range.
func flipCases(word uint64, from byte) uint64 {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	low := word &^ tops
	letters := (low + ones*uint64(0x80-from)) &^ (low + ones*uint64(0x80-from-26)) &^ word & tops
	return word ^ letters>>2
}

func changeCase(c lua.Call, from byte) int {
	s, out := c.CheckString(1), c.NewBuffer()
	out.Grow(len(s))
	var block [blockSize]byte
	for s != "" {
		n := copy(block[:], s)
		for i := 0; i < n; i += 8 {
			binary.LittleEndian.PutUint64(block[i:], flipCases(binary.LittleEndian.Uint64(block[i:]), from))
		}
		addBytes(&out, block[:n])
		s = s[n:]
	}
	return c.Return(out.Value())
}
