package stdlib

import (
	"math"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// addLiteral is format's %q: argument arg as Lua source that reads back as the same value.
func addLiteral(c lua.Call, out *lua.Buffer, arg int) {
	v := c.Arg(arg)
	if s, ok := v.AsString(); ok {
		c.Charge(len(s) / 8)
		addQuoted(out, s)
		return
	}
	switch f, isNumber := v.AsNumber(); {
	case v.IsNil() || v.Type() == lua.TypeBoolean:
		out.Add(c.ToString(v))
	case !isNumber:
		c.ArgError(arg, "value has no literal form")
	case math.IsInf(f, 1):
		out.Add("1e9999")
	case math.IsInf(f, -1):
		out.Add("-1e9999")
	case math.IsNaN(f):
		out.Add("(0/0)")
	case number.IsInteger(f):
		addNumber(out, f)
	default:
		directive{verb: 'a', precision: -1}.addFloat(out, f)
	}
}

func addQuoted(out *lua.Buffer, s string) {
	out.Grow(len(s) + len(s)/8 + 2)
	out.AddByte('"')
	copied := 0
	for i := range len(s) {
		b := s[i]
		isControl := b < ' ' || b == 0x7f
		if !isControl && b != '"' && b != '\\' {
			continue
		}
		out.Add(s[copied:i])
		copied = i + 1
		out.AddByte('\\')
		if b == '"' || b == '\\' || b == '\n' {
			out.AddByte(b)
			continue
		}
		code := directive{verb: 'd', precision: -1}
		if isDigit(byteAt(s, i+1)) {
			code.precision = 3
		}
		code.addInteger(out, uint64(b), false)
	}
	out.Add(s[copied:])
	out.AddByte('"')
}
