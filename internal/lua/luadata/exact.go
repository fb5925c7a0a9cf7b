package luadata

import (
	"math"
	"math/big"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// An exact is a JSON numeral that a double can't hold.
type exact struct {
	text    string
	nearest float64
}

func (b *builder) exact(n exact) lua.Value {
	if b.exacts == nil {
		b.exacts = newExactMetatable()
	}
	b.thread.Reserve(2 * itemSize)
	return lua.NewUserdata(n, b.exacts)
}

func asExact(v lua.Value) (n exact, ok bool) {
	if userdata, isUserdata := v.AsUserdata(); isUserdata {
		n, ok = userdata.Data().(exact)
	}
	return n, ok
}

func newExactMetatable() *lua.Table {
	metatable := sealedMetatable("exact number")
	for event, handler := range map[string]lua.Func{
		"__tostring": exactString,
		"__tonumber": exactNumber,
		"__concat":   exactConcat,
		"__eq":       exactEqual,
		"__lt":       func(c lua.Call) int { return c.Return(lua.Bool(compare(c) < 0)) },
		"__le":       func(c lua.Call) int { return c.Return(lua.Bool(compare(c) <= 0)) },
	} {
		metatable.SetField(event, lua.NewFunction(event, handler))
	}
	for _, op := range number.Operators {
		metatable.SetField(op.Event, lua.NewFunction(op.Event, arithmetic(op.Apply)))
	}
	return metatable
}

func exactEqual(c lua.Call) int {
	_, left := asExact(c.Arg(1))
	_, right := asExact(c.Arg(2))
	return c.Return(lua.Bool(left && right && compare(c) == 0))
}

func exactString(c lua.Call) int { return c.Return(lua.String(operandText(c, 1))) }

func exactNumber(c lua.Call) int {
	n, _ := asExact(c.Arg(1))
	return c.Return(lua.Number(n.nearest))
}

func exactConcat(c lua.Call) int {
	left, right := operandText(c, 1), operandText(c, 2)
	c.Reserve(len(left) + len(right))
	return c.Return(lua.String(left + right))
}

func operandText(c lua.Call, arg int) string {
	if n, ok := asExact(c.Arg(arg)); ok {
		return n.text
	}
	text, ok := c.Arg(arg).ToText()
	if !ok {
		c.Errorf("attempt to concatenate a %s value", c.Arg(arg).TypeName())
	}
	return text
}

func arithmetic(operate func(a, b float64) float64) lua.Func {
	return func(c lua.Call) int { return c.Return(lua.Number(operate(operandNumber(c, 1), operandNumber(c, 2)))) }
}

// operandNumber rounds a fraction, as all arithmetic on fractions does. A long
// integer is likely an identifier, which rounding would turn into another.
func operandNumber(c lua.Call, arg int) float64 {
	if n, ok := asExact(c.Arg(arg)); ok {
		c.ChargeBytes(len(n.text))
		if isWhole(n.text) {
			c.Errorf("attempt to perform arithmetic on an exact integer, which is too long for a double; " +
				"tonumber(n) rounds it, and tostring(n) keeps its digits")
		}
		return n.nearest
	}
	f, ok := c.Arg(arg).ToNumber()
	if !ok {
		c.Errorf("attempt to perform arithmetic on a %s value", c.Arg(arg).TypeName())
	}
	return f
}

// compare orders the two operands, each an exact or a number.
func compare(c lua.Call) int {
	const longest, precision = 1000, 4096 // digits, and bits that tell such numerals apart
	var operands [2]*big.Float
	for i := range operands {
		if n, ok := asExact(c.Arg(i + 1)); ok && len(n.text) <= longest {
			c.Charge(100 + len(n.text))
			operands[i], _, _ = big.ParseFloat(n.text, 10, precision, big.ToNearestEven) // nil on failure
		} else if f, ok := c.Arg(i + 1).AsNumber(); ok && !math.IsNaN(f) {
			operands[i] = big.NewFloat(f)
		}
		if operands[i] == nil {
			c.Errorf("attempt to compare %s with %s", c.Arg(1).TypeName(), c.Arg(2).TypeName())
		}
	}
	return operands[0].Cmp(operands[1])
}
