package luadata

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// An exact is a JSON numeral that a double can't hold.
type exact string

// safeDigits is how many decimal digits always survive in a double.
const safeDigits = 15

// numeral returns the value of a valid JSON numeral.
func (b *builder) numeral(text string) lua.Value {
	// A failed ParseInt allocates, so spare it the commonest failure.
	if strings.IndexByte(text, '.') < 0 {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return b.integer(n)
		}
	}
	return b.fraction(text)
}

func (b *builder) integer(n int64) lua.Value {
	if -number.MaxInteger <= n && n <= number.MaxInteger {
		return lua.Int(n)
	}
	return b.exact(strconv.FormatInt(n, 10))
}

// fraction is numeral for text that is not an int64.
func (b *builder) fraction(text string) lua.Value {
	f, err := strconv.ParseFloat(text, 64)
	const leastNormal = 0x1p-1022
	if err == nil && (len(text) <= safeDigits && math.Abs(f) >= leastNormal || holds(f, text)) {
		return lua.Number(f)
	}
	return b.exact(text)
}

// holds reports whether text is a way to print f: its shortest digits, or its
// first few, as %.17g gives. A long integer never is, as tostring would round it.
func holds(f float64, text string) bool {
	if !strings.ContainsAny(text, ".eE") {
		return false
	}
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
	if end := strings.IndexAny(numeral, "eE"); end >= 0 {
		numeral = numeral[:end]
	}
	return strings.Trim(strings.Replace(numeral, ".", "", 1), "-0")
}

func (b *builder) exact(text string) lua.Value {
	if b.exacts == nil {
		b.exacts = sealedMetatable("exact number")
		b.exacts.SetField("__tostring", lua.NewFunction("tostring", exactString))
		b.exacts.SetField("__concat", lua.NewFunction("concat", exactConcat))
		b.exacts.SetField("__eq", exactEqual)
		b.exacts.SetField("__lt", lua.NewFunction("<", func(c lua.Call) int { return c.Return(lua.Bool(compare(c) < 0)) }))
		b.exacts.SetField("__le", lua.NewFunction("<=", func(c lua.Call) int { return c.Return(lua.Bool(compare(c) <= 0)) }))
	}
	b.thread.Reserve(2 * itemSize)
	return lua.NewUserdata(exact(text), b.exacts)
}

// exactEqual is shared, because __eq fires only if both sides have the same one.
var exactEqual = lua.NewFunction("==", func(c lua.Call) int { return c.Return(lua.Bool(compare(c) == 0)) })

func asExact(v lua.Value) (string, bool) {
	if userdata, ok := v.AsUserdata(); ok {
		text, ok := userdata.Data().(exact)
		return string(text), ok
	}
	return "", false
}

func operandText(c lua.Call, n int) string {
	if text, ok := asExact(c.Arg(n)); ok {
		return text
	}
	text, ok := c.Arg(n).ToText()
	if !ok {
		c.Errorf("attempt to concatenate a %s value", c.Arg(n).TypeName())
	}
	return text
}

func exactString(c lua.Call) int { return c.Return(lua.String(operandText(c, 1))) }

func exactConcat(c lua.Call) int {
	left, right := operandText(c, 1), operandText(c, 2)
	c.Reserve(len(left) + len(right))
	return c.Return(lua.String(left + right))
}

// compare orders the two operands, each an exact or a number.
func compare(c lua.Call) int {
	const longest, precision = 1000, 4096 // digits, and bits that tell such numerals apart
	var operands [2]*big.Float
	for i := range operands {
		if text, ok := asExact(c.Arg(i + 1)); ok && len(text) <= longest {
			c.Charge(100 + len(text))
			operands[i], _, _ = big.ParseFloat(text, 10, precision, big.ToNearestEven) // nil on failure
		} else if f, ok := c.Arg(i + 1).AsNumber(); ok && !math.IsNaN(f) {
			operands[i] = big.NewFloat(f)
		}
		if operands[i] == nil {
			c.Errorf("attempt to compare %s with %s", c.Arg(1).TypeName(), c.Arg(2).TypeName())
		}
	}
	return operands[0].Cmp(operands[1])
}
