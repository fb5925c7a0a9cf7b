package luadata

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// safeDigits is how many decimal digits always survive in a double.
const safeDigits = 15

// numeral returns the value of a valid JSON numeral. YAML's and TOML's are
// respelt as one, so the same digits give the same value in each format.
func (b *builder) numeral(text string) lua.Value {
	if isWhole(text) {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && -number.MaxInteger <= n && n <= number.MaxInteger {
			return lua.Int(n)
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	const leastNormal = 0x1p-1022
	isShort := len(text) <= safeDigits && math.Abs(f) >= leastNormal
	isExact := func() bool { return isShort || !isWhole(text) && holds(f, text) }
	if err == nil && isExact() {
		return lua.Number(f)
	}
	return b.exact(exact{text, f})
}

// isWhole reports whether a numeral has neither a point nor an exponent.
func isWhole(numeral string) bool { return isDigits(strings.TrimPrefix(numeral, "-")) }

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return true
}

// holds reports whether text is a way to print f: its shortest digits, or its
// first few, as %.17g gives.
func holds(f float64, text string) bool {
	var scratch [32]byte
	shortest := strconv.AppendFloat(scratch[:0], f, 'f', -1, 64)
	if string(shortest) == text {
		return true
	}
	digits := significant(text)
	return digits == significant(strconv.FormatFloat(f, 'e', -1, 64)) ||
		digits == significant(strconv.FormatFloat(f, 'e', len(digits)-1, 64))
}

func significant(numeral string) string {
	mantissa, _ := cutExponent(numeral)
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}

// cutExponent leaves the e at the start of the exponent, if there is one.
func cutExponent(numeral string) (mantissa, exponent string) {
	if i := strings.IndexAny(numeral, "eE"); i >= 0 {
		return numeral[:i], numeral[i:]
	}
	return numeral, ""
}

func cutSign(text string) (sign, rest string) {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[:1], text[1:]
	}
	return "", text
}

// respelt turns a decimal into a JSON numeral. It may have a plus sign, leading
// zeros, and no digits on one side of its point.
func respelt(text string) (numeral string, ok bool) {
	sign, unsigned := cutSign(text)
	mantissa, exponent := cutExponent(unsigned)
	whole, fraction, pointed := strings.Cut(mantissa, ".")
	isEmpty := whole == "" && fraction == ""
	if isEmpty || !isDigits(whole) || !isDigits(fraction) {
		return "", false
	}
	if exponent != "" {
		if _, power := cutSign(exponent[1:]); power == "" || !isDigits(power) {
			return "", false
		}
	}
	sign, whole = strings.TrimPrefix(sign, "+"), cmp.Or(strings.TrimLeft(whole, "0"), "0")
	if !pointed {
		return sign + whole + exponent, true
	}
	return sign + whole + "." + cmp.Or(fraction, "0") + exponent, true
}

// inDecimal turns an integer that starts with 0x, 0o or 0b into a JSON numeral.
func (b *builder) inDecimal(prefixed string) (numeral string, ok bool) {
	const squaredDigitsPerInstruction = 256 // changing base takes more than linear time
	b.thread.Charge(len(prefixed) * len(prefixed) / squaredDigitsPerInstruction)
	n, ok := new(big.Int).SetString(prefixed, 0)
	return n.String(), ok
}
