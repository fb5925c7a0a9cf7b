package stdlib

import (
	"math"

	"airsl/internal/lua"
)

// defineStringArithmetic lets strings that spell numbers act as them. The
// engine's own helpers do the same for %, // and the bitwise operators.
func defineStringArithmetic(metatable *lua.Table) {
	define(metatable, []function{
		coercing("__add", func(a, b float64) float64 { return a + b }),
		coercing("__div", func(a, b float64) float64 { return a / b }),
		coercing("__mul", func(a, b float64) float64 { return a * b }),
		coercing("__pow", math.Pow),
		coercing("__sub", func(a, b float64) float64 { return a - b }),
		coercing("__unm", func(a, _ float64) float64 { return -a }),
	})
}

func coercing(event string, operate func(a, b float64) float64) function {
	return function{event, func(c lua.Call) int {
		left, right := c.Arg(1), c.Arg(2)
		a, leftIsNumber := left.ToNumber()
		if b, rightIsNumber := right.ToNumber(); leftIsNumber && rightIsNumber {
			return c.Return(lua.Number(operate(a, b)))
		}
		handler := c.Metamethod(right, event)
		if handler.IsNil() || right.Type() == lua.TypeString {
			c.Errorf("attempt to %s a '%s' with a '%s'", event[len("__"):], left.Type(), right.Type())
		}
		return c.Return(c.Call1(handler, left, right))
	}}
}
