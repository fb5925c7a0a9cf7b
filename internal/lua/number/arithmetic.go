package number

import "math"

// Operator is one of Lua's arithmetic operators on doubles. The unary minus
// ignores its second operand.
type Operator struct {
	Event string
	Apply func(a, b float64) float64
}

// The arithmetic operators.
var (
	Add         = Operator{"__add", func(a, b float64) float64 { return a + b }}
	Subtract    = Operator{"__sub", func(a, b float64) float64 { return a - b }}
	Multiply    = Operator{"__mul", func(a, b float64) float64 { return a * b }}
	Divide      = Operator{"__div", func(a, b float64) float64 { return a / b }}
	FloorDivide = Operator{"__idiv", func(a, b float64) float64 { return math.Floor(a / b) }}
	Modulo      = Operator{"__mod", func(a, b float64) float64 { return TowardDivisor(math.Mod(a, b), b) }}
	Power       = Operator{"__pow", Pow}
	Negate      = Operator{"__unm", func(a, _ float64) float64 { return -a }}

	// Operators lists them all, for a type that acts as a number.
	Operators = [...]Operator{Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Power, Negate}
)

// TowardDivisor gives a remainder the sign of its divisor, as Lua's % does.
func TowardDivisor[T int64 | float64](remainder, divisor T) T {
	if remainder != 0 && (remainder < 0) != (divisor < 0) {
		return remainder + divisor
	}
	return remainder
}
