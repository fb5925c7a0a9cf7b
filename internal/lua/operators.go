package lua

import (
	"math"

	"airsl/internal/lua/lower"
	"airsl/internal/lua/number"
	"airsl/internal/lua/syntax"
)

// operator is one that the lowering hands to a helper.
type operator struct {
	number.Operator // Apply is nil for a bitwise one
	integers        func(a, b int64) int64
	// byZero is the error for dividing an integer by zero.
	byZero string
}

var operators = [...]operator{
	syntax.Plus:        {number.Add, func(a, b int64) int64 { return a + b }, ""},
	syntax.Minus:       {number.Subtract, func(a, b int64) int64 { return a - b }, ""},
	syntax.Times:       {number.Multiply, func(a, b int64) int64 { return a * b }, ""},
	syntax.Modulo:      {number.Modulo, func(a, b int64) int64 { return number.TowardDivisor(a%b, b) }, "perform 'n%0'"},
	syntax.FloorDivide: {number.FloorDivide, floorDivide, "divide by zero"},
	syntax.Power:       {number.Power, nil, ""},
	syntax.BitAnd:      onBits("__band", func(a, b int64) int64 { return a & b }),
	syntax.BitOr:       onBits("__bor", func(a, b int64) int64 { return a | b }),
	syntax.Tilde:       onBits("__bxor", func(a, b int64) int64 { return a ^ b }),
	syntax.ShiftLeft:   onBits("__shl", shiftLeft),
	syntax.ShiftRight:  onBits("__shr", func(a, b int64) int64 { return shiftLeft(a, -b) }),
	lower.BitNot:       onBits("__bnot", func(a, _ int64) int64 { return ^a }),
}

func onBits(event string, apply func(a, b int64) int64) operator {
	return operator{Operator: number.Operator{Event: event}, integers: apply}
}

const arithmeticAction = "perform arithmetic on"

// operate is the Operate helper. An operand may be an int64 that another call
// of it has just returned; no script ever sees one.
func operate(c Call) int {
	code, _ := c.Args[2].AsNumber()
	flags := lower.Operation(code)
	op := &operators[flags.Operator()]
	if flags.Operator() == lower.BitNot {
		c.Args[1] = c.Args[0]
	}
	if op.Apply == nil {
		return c.Return(c.bitwise(op, flags))
	}
	return c.Return(c.arithmetic(op, flags))
}

func (c Call) arithmetic(op *operator, flags lower.Operation) Value {
	x, okX := narrow(c.Args[0]).ToNumber()
	y, okY := narrow(c.Args[1]).ToNumber()
	if !okX || !okY {
		return c.operatorEvent(op, arithmeticAction)
	}
	a, isIntA := integerOf(c.Args[0], x)
	b, isIntB := integerOf(c.Args[1], y)
	switch {
	case op.integers == nil || !isIntA || !isIntB:
		return Number(op.Apply(x, y))
	case op.byZero != "" && b == 0:
		c.Errorf("attempt to %s", op.byZero)
	case op.byZero == "" && flags&lower.Wrapping == 0:
		if estimate := op.Apply(x, y); math.Abs(estimate) > 1<<63-1<<12 { // about to wrap
			return Number(estimate)
		}
	}
	return integerResult(op.integers(a, b), flags)
}

func (c Call) bitwise(op *operator, flags lower.Operation) Value {
	if narrow(c.Args[0]).Type() != TypeNumber || narrow(c.Args[1]).Type() != TypeNumber {
		return c.operatorEvent(op, "perform bitwise operation on")
	}
	result := op.integers(c.bits(1), c.bits(2))
	if _, exact := number.FromInt(result); !exact && flags&lower.Wide == 0 {
		c.Errorf("bitwise result is too large for a double to hold exactly")
	}
	return integerResult(result, flags)
}

func (c Call) bits(n int) int64 {
	if wide, ok := c.Args[n-1].raw.(int64); ok {
		return wide
	}
	bits, ok := c.Args[n-1].AsInt()
	if !ok {
		c.Errorf("number%s has no integer representation", c.argumentName(n))
	}
	return int64(bits)
}

// narrow turns a wide intermediate into the nearest double.
func narrow(v Value) Value {
	if wide, ok := v.raw.(int64); ok {
		return Int(wide)
	}
	return v
}

// integerOf returns v, whose nearest double is f, if it counts as an integer.
func integerOf(v Value, f float64) (int64, bool) {
	if wide, ok := v.raw.(int64); ok {
		return wide, true
	}
	return int64(f), number.IsInteger(f)
}

func integerResult(n int64, flags lower.Operation) Value {
	if flags&lower.Wide != 0 && (n > number.MaxInteger || n < -number.MaxInteger) {
		return Value{n}
	}
	return Int(n)
}

// operatorEvent calls the metamethod of an operand that is not a number, or blames it.
func (c Call) operatorEvent(op *operator, action string) Value {
	a, b := narrow(c.Args[0]), narrow(c.Args[1])
	result, ok := c.binaryEvent(op.Event, a, b)
	switch {
	case !ok && a.Type() == TypeNumber:
		c.operandError(action, b, c.argumentName(2))
	case !ok:
		c.operandError(action, a, c.argumentName(1))
	}
	return result
}

func floorDivide(a, b int64) int64 {
	if a%b != 0 && (a < 0) != (b < 0) {
		return a/b - 1
	}
	return a / b
}

func shiftLeft(a, by int64) int64 {
	if by < 0 {
		return int64(uint64(a) >> uint64(-by))
	}
	return a << by
}
