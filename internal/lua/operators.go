package lua

import (
	"math"
	"strings"

	"airsl/internal/lua/number"
)

// concat is a .. b .. c, which Lua evaluates from the right.
func concat(c Call) int {
	operands := c.Args
	for len(operands) > 1 {
		last := len(operands) - 1
		first := len(operands)
		for first > 0 && isText(operands[first-1]) {
			first--
		}
		if first < last {
			operands[first] = c.join(operands[first:])
			operands = operands[:first+1]
			continue
		}
		result, ok := c.binaryEvent("__concat", operands[last-1], operands[last])
		if !ok {
			c.badConcat(operands)
		}
		operands[last-1], operands = result, operands[:last]
	}
	return c.Return(operands[0])
}

func (c Call) badConcat(operands []Value) {
	culprit := len(operands) - 2
	if isText(operands[culprit]) {
		culprit++
	}
	from := ""
	if culprit < len(operands)-1 || len(operands) == len(c.Args) { // else it is a metamethod's result
		from = c.argumentName(culprit + 1)
	}
	c.operandError("concatenate", operands[culprit], from)
}

func isText(v Value) bool {
	switch v.raw.(type) {
	case string, float64:
		return true
	}
	return false
}

func (t *Thread) join(parts []Value) Value {
	const usualNumeral = 8
	size := 0
	for _, part := range parts {
		if s, ok := part.AsString(); ok {
			size += len(s)
		} else {
			size += usualNumeral
		}
	}
	t.Reserve(size)
	var joined strings.Builder
	joined.Grow(size)
	for _, part := range parts {
		switch part := part.raw.(type) {
		case string:
			joined.WriteString(part)
		case float64:
			var scratch [32]byte
			joined.Write(number.Append(scratch[:0], part))
		}
	}
	return String(joined.String())
}

const arithmeticAction = "perform arithmetic on"

// arithmetic makes the helper for a division that integers can't do by zero.
func arithmetic(event, byZero string, operate func(a, b float64) float64) Func {
	return func(c Call) int {
		a, okA := c.Args[0].ToNumber()
		b, okB := c.Args[1].ToNumber()
		switch {
		case !okA || !okB:
			return c.Return(c.operatorEvent(event, arithmeticAction))
		case b == 0 && number.IsInteger(a):
			c.Errorf("attempt to %s", byZero)
		}
		return c.Return(Number(operate(a, b)))
	}
}

// operatorEvent calls the metamethod of an operand that is not a number, or blames it.
func (c Call) operatorEvent(event, action string) Value {
	result, ok := c.binaryEvent(event, c.Args[0], c.Args[len(c.Args)-1])
	if !ok {
		if a, b := c.Arg(1).Type(), c.Arg(2).Type(); action == arithmeticAction && (a == TypeString || b == TypeString) {
			c.Errorf("attempt to %s a '%s' with a '%s'", event[2:], a, b)
		}
		culprit := 0
		if c.Args[0].Type() == TypeNumber {
			culprit = 1
		}
		c.operandError(action, c.Args[culprit], c.argumentName(culprit+1))
	}
	return result
}

func modulo(a, b float64) float64 {
	var remainder float64
	if number.IsInteger(a) && number.IsInteger(b) {
		remainder = float64(int64(a) % int64(b)) // far quicker than math.Mod
	} else {
		remainder = math.Mod(a, b)
	}
	if remainder != 0 && (remainder < 0) != (b < 0) {
		remainder += b
	}
	return remainder
}

func floorDivide(a, b float64) float64 { return math.Floor(a / b) }

// bitwise makes the helper for an operator on 64-bit integers. A unary one gets
// its operand twice.
func bitwise(event string, operate func(a, b int64) int64) Func {
	return func(c Call) int {
		x, okX := c.Args[0].AsNumber()
		y, okY := c.Args[len(c.Args)-1].AsNumber()
		if !okX || !okY {
			return c.Return(c.operatorEvent(event, "perform bitwise operation on"))
		}
		result, exact := number.FromInt(operate(c.bits(x, 1), c.bits(y, 2)))
		if !exact {
			c.Errorf("bitwise result is too large for a double to hold exactly")
		}
		return c.Return(Number(result))
	}
}

func (c Call) bits(f float64, n int) int64 {
	bits, ok := number.ToInt(f)
	if !ok {
		c.Errorf("number%s has no integer representation", c.argumentName(n))
	}
	return bits
}

func shiftLeft(a, by int64) int64 {
	if by < 0 {
		return int64(uint64(a) >> uint64(-by))
	}
	return a << by
}
