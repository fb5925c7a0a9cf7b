// Package number converts between Lua's numerals and its one number type.
package number

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

// MaxInteger is the largest number up to which a double holds every integer.
const MaxInteger = 1 << 53

// IsInteger reports whether f behaves and prints as an integer.
func IsInteger(f float64) bool { return math.Abs(f) <= MaxInteger && f == math.Trunc(f) }

// ToInt converts a whole number in the range of an int64.
func ToInt(f float64) (int64, bool) {
	if f >= -(1<<63) && f < 1<<63 {
		n := int64(f)
		return n, float64(n) == f
	}
	return 0, false
}

// FromInt converts n, and reports whether a double holds it exactly.
func FromInt(n int64) (float64, bool) {
	back, ok := ToInt(float64(n))
	return float64(n), ok && back == n
}

// Append writes f as tostring does.
func Append(dst []byte, f float64) []byte {
	switch {
	case IsInteger(f):
		return strconv.AppendInt(dst, int64(f), 10)
	case math.IsInf(f, 0) || math.IsNaN(f):
		if math.Signbit(f) {
			dst = append(dst, '-')
		}
		if math.IsNaN(f) {
			return append(dst, "nan"...)
		}
		return append(dst, "inf"...)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'g', 14, 64)
	if !bytes.ContainsAny(dst[start:], ".e") {
		dst = append(dst, ".0"...)
	}
	return dst
}

// Format returns f as tostring does.
func Format(f float64) string {
	var scratch [32]byte
	return string(Append(scratch[:0], f))
}

// Parse reads text as tonumber does: a numeral, a sign and space around them.
func Parse(text string) (float64, bool) {
	text = strings.Trim(text, " \t\n\v\f\r")
	sign := 1.0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		if text[0] == '-' {
			sign = -1
		}
		text = text[1:]
	}
	f, _, ok := Numeral(text)
	return sign * f, ok
}

// Numeral reads an unsigned numeral. It gives the nearest double, and says
// whether that rounds what Lua 5.4 would hold as an integer.
func Numeral(text string) (f float64, rounded, ok bool) {
	// strconv also reads signs, inf, nan and digit separators.
	startsWell := text != "" && strings.IndexByte(".0123456789", text[0]) >= 0
	if !startsWell || strings.Contains(text, "_") {
		return 0, false, false
	}
	if n, isInteger := integerNumeral(text); isInteger {
		f, exact := FromInt(n)
		return f, !exact, true
	}
	if isHex(text) && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, false, err == nil || errors.Is(err, strconv.ErrRange)
}

func isHex(text string) bool { return len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' }

// integerNumeral follows 5.4: hexadecimal wraps at 64 bits, and a decimal that
// overflows is a float.
func integerNumeral(text string) (int64, bool) {
	if !isHex(text) {
		if strings.ContainsAny(text, ".eE") {
			return 0, false
		}
		n, err := strconv.ParseInt(text, 10, 64)
		return n, err == nil
	}
	digits := text[2:]
	if strings.Trim(digits, "0123456789abcdefABCDEF") != "" {
		return 0, false
	}
	n, err := strconv.ParseUint(digits[max(0, len(digits)-16):], 16, 64)
	return int64(n), err == nil
}
