package stdlib

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

const invalidUTF8 = "invalid UTF-8 code"

func (l *library) openUTF8() {
	l.module("utf8", []function{
		{"utf8.char", utf8Char},
		{"utf8.codepoint", utf8Codepoint},
		{"utf8.codes", utf8Codes},
		{"utf8.len", utf8Len},
		{"utf8.offset", utf8Offset},
	}).SetField("charpattern", lua.String("[\x00-\x7f\xc2-\xfd][\x80-\xbf]*"))
}

func isContinuation(s string, i int) bool { return !utf8.RuneStart(byteAt(s, i)) }

// decode reads the character that s starts with. The size is 0 if there is none.
// Lax also takes surrogates and values up to 2^31, which package utf8 does not.
func decode(s string, lax bool) (code rune, size int) {
	if code, size = utf8.DecodeRuneInString(s); code != utf8.RuneError || size > 1 {
		return code, size
	}
	size = bits.LeadingZeros8(^s[0])
	if !lax || size < 3 || size > 6 {
		return 0, 0
	}
	code = rune(s[0] & (0x7f >> size))
	for i := 1; i < size; i++ {
		if !isContinuation(s, i) {
			return 0, 0
		}
		code = code<<6 | rune(s[i]&0x3f)
	}
	if code < 1<<(5*size-4) { // a shorter sequence could hold it
		return 0, 0
	}
	return code, size
}

// position reads argument n as a position in s, counted from 1, or from the end if negative.
func position(c lua.Call, n, fallback int, s string) int {
	i := c.OptInt(n, fallback)
	if i < 0 {
		return max(len(s)+i+1, 0)
	}
	return i
}

func utf8Char(c lua.Call) int {
	c.Charge(len(c.Args))
	text := make([]byte, 0, 32)
	for i := range c.Args {
		code := c.CheckInt(i + 1)
		if code < 0 || code > math.MaxInt32 {
			c.ArgError(i+1, "value out of range")
		}
		text = number.AppendUTF8(text, uint32(code))
	}
	return c.Return(lua.String(string(text)))
}

func utf8Codepoint(c lua.Call) int {
	s := c.CheckString(1)
	first := position(c, 2, 1, s)
	last, lax := position(c, 3, first, s), c.Arg(4).Truthy()
	if first < 1 {
		c.ArgError(2, "out of bounds")
	}
	if last > len(s) {
		c.ArgError(3, "out of bounds")
	}
	checkSliceFits(c, max(last-first+1, 0))
	count := 0
	for i := first - 1; i < last; count++ {
		code, size := decode(s[i:], lax)
		if size == 0 {
			c.Errorf(invalidUTF8)
		}
		c.Push(lua.Int(int(code)))
		i += size
	}
	return count
}

func utf8Len(c lua.Call) int {
	s := c.CheckString(1)
	first, last, lax := position(c, 2, 1, s), position(c, 3, -1, s), c.Arg(4).Truthy()
	if first < 1 || first > len(s)+1 {
		c.ArgError(2, "initial position out of bounds")
	}
	if last > len(s) {
		c.ArgError(3, "final position out of bounds")
	}
	count := 0
	for i := first - 1; i < last; count++ {
		size := 1
		if s[i] >= utf8.RuneSelf {
			if _, size = decode(s[i:], lax); size == 0 {
				c.ChargeBytes(i - first)
				return c.Return(lua.Nil, lua.Int(i+1))
			}
		}
		i += size
	}
	c.ChargeBytes(max(last-first, 0))
	return c.Return(lua.Int(count))
}

func utf8Offset(c lua.Call) int {
	s, n := c.CheckString(1), c.CheckInt(2)
	fallback := 1
	if n < 0 {
		fallback = len(s) + 1
	}
	start := position(c, 3, fallback, s) - 1
	if start < 0 || start > len(s) {
		c.ArgError(3, "position out of bounds")
	}
	if n != 0 && isContinuation(s, start) {
		c.Errorf("initial position is a continuation byte")
	}
	i := start
	if n == 0 {
		i = characterStart(s, i)
	}
	for ; n < 0 && i > 0; n++ {
		i = characterStart(s, i-1)
	}
	for ; n > 1 && i < len(s); n-- {
		i = skipContinuations(s, i+1)
	}
	c.ChargeBytes(max(i-start, start-i))
	if n < 0 || n > 1 {
		return c.Return(lua.Nil)
	}
	return c.Return(lua.Int(i + 1))
}

func characterStart(s string, i int) int {
	for i > 0 && isContinuation(s, i) {
		i--
	}
	return i
}

func skipContinuations(s string, i int) int {
	for isContinuation(s, i) {
		i++
	}
	return i
}

func utf8Codes(c lua.Call) int {
	s, lax := c.CheckString(1), c.Arg(2).Truthy()
	if isContinuation(s, 0) {
		c.ArgError(1, invalidUTF8)
	}
	step := lua.NewFunction("?", func(c lua.Call) int { return nextCode(c, lax) })
	return c.Return(step, lua.String(s), lua.Int(0))
}

func nextCode(c lua.Call, lax bool) int {
	s := c.CheckString(1)
	previous, _ := c.Arg(2).AsInt()
	if previous < 0 {
		return 0
	}
	i := skipContinuations(s, previous)
	c.ChargeBytes(i - previous)
	if i >= len(s) {
		return 0
	}
	code, size := decode(s[i:], lax)
	if size == 0 || isContinuation(s, i+size) {
		c.Errorf(invalidUTF8)
	}
	return c.Return(lua.Int(i+1), lua.Int(int(code)))
}
