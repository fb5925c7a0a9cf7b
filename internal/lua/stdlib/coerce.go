package stdlib

import (
	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// defineStringArithmetic lets strings that spell numbers act as them.
func defineStringArithmetic(metatable *lua.Table) {
	for _, op := range number.Operators {
		define(metatable, []function{coercing(op.Event, op.Apply)})
	}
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
