package lua

import (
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
