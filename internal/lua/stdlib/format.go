package stdlib

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// maxModifiers is the most bytes that 5.4 takes between a percent sign and its verb.
const maxModifiers = 20

// directive is one conversion of string.format, as C's printf reads it.
type directive struct {
	verb                               byte
	left, zero, alternate, plus, space bool
	width                              int
	precision                          int // -1 if absent
}

func stringFormat(c lua.Call) int {
	format, out := c.CheckString(1), c.NewBuffer()
	estimate := len(format)
	for _, v := range c.Args[1:min(len(c.Args), strings.Count(format, "%s")+strings.Count(format, "%d")+1)] {
		text, _ := v.AsString()
		estimate += len(text) + 8
	}
	out.Grow(estimate)
	for arg := 2; ; {
		text, rest, found := strings.Cut(format, "%")
		out.Add(text)
		if !found {
			return c.Return(out.Value())
		}
		c.Charge(2)
		if byteAt(rest, 0) == '%' {
			out.AddByte('%')
			format = rest[1:]
			continue
		}
		if arg > len(c.Args) {
			c.ArgError(arg, "no value")
		}
		format = convert(c, &out, rest, arg)
		arg++
	}
}

// convert formats argument arg by the directive that format starts with, and returns the rest of format.
func convert(c lua.Call, out *lua.Buffer, format string, arg int) string {
	const floatFlags = "-+ #0."
	n := 0
	for b := byteAt(format, n); b < 'A' && strings.IndexByte("-+ #0123456789.", b) >= 0; b = byteAt(format, n) {
		n++
		if n > maxModifiers {
			c.Errorf("invalid format (too long)")
		}
	}
	spec := format[:min(n+1, len(format))]
	switch byteAt(format, n) {
	case 'c':
		parseDirective(c, spec, "-").addText(out, string([]byte{byte(c.CheckInt(arg))}))
	case 'd', 'i':
		i := c.CheckInt(arg)
		parseDirective(c, spec, "-+ 0.").addInteger(out, uint64(i), i < 0)
	case 'u':
		i := c.CheckInt(arg)
		parseDirective(c, spec, "-0.").addInteger(out, uint64(i), false)
	case 'o', 'x', 'X':
		i := c.CheckInt(arg)
		parseDirective(c, spec, "-#0.").addInteger(out, uint64(i), false)
	case 'a', 'A':
		parseDirective(c, spec, floatFlags).addFloat(out, unsignedZero(c.CheckNumber(arg)))
	case 'e', 'E', 'f', 'g', 'G':
		f := c.CheckNumber(arg)
		parseDirective(c, spec, floatFlags).addFloat(out, unsignedZero(f))
	case 'p':
		parseDirective(c, spec, "-").addText(out, pointer(c, c.Arg(arg)))
	case 'q':
		if n > 0 {
			c.Errorf("specifier '%%q' cannot have modifiers")
		}
		addLiteral(c, out, arg)
	case 's':
		text := c.ToString(c.Arg(arg))
		if n > 0 {
			c.ChargeBytes(len(text))
			if strings.IndexByte(text, 0) >= 0 {
				c.ArgError(arg, "string contains zeros")
			}
		}
		parseDirective(c, spec, "-.").addText(out, text)
	default:
		c.Errorf("invalid conversion '%%%s' to 'format'", strings.TrimSuffix(spec, "\x00"))
	}
	return format[len(spec):]
}

// parseDirective reads spec, which ends in its verb. Allowed lists the flags
// that the verb takes, and a dot if it takes a precision.
func parseDirective(c lua.Call, spec, allowed string) directive {
	d := directive{verb: spec[len(spec)-1], precision: -1}
	rest := spec
	for ; len(rest) > 1 && rest[0] != '.' && strings.IndexByte(allowed, rest[0]) >= 0; rest = rest[1:] {
		switch rest[0] {
		case '-':
			d.left = true
		case '0':
			d.zero = true
		case '#':
			d.alternate = true
		case '+':
			d.plus = true
		case ' ':
			d.space = true
		}
	}
	if rest[0] != '0' {
		d.width, rest = leadingNumber(rest, 2)
		if rest[0] == '.' && strings.HasSuffix(allowed, ".") {
			d.precision, rest = leadingNumber(rest[1:], 2)
		}
	}
	if len(rest) > 1 {
		c.Errorf("invalid conversion specification: '%%%s'", spec)
	}
	return d
}

// leadingNumber reads up to that many decimal digits from the start of s.
func leadingNumber(s string, digits int) (n int, rest string) {
	for ; digits > 0 && isDigit(byteAt(s, 0)); digits-- {
		n, s = n*10+int(s[0]-'0'), s[1:]
	}
	return n, s
}

func pointer(c lua.Call, v lua.Value) string {
	switch v.Type() {
	case lua.TypeNil, lua.TypeBoolean, lua.TypeNumber:
		return "(null)"
	}
	return c.Pointer(v)
}

func (d directive) addText(out *lua.Buffer, text string) {
	if d.precision >= 0 {
		text = text[:min(d.precision, len(text))]
	}
	padding := d.width - len(text)
	if !d.left {
		addRepeated(out, ' ', padding)
	}
	out.Add(text)
	if d.left {
		addRepeated(out, ' ', padding)
	}
}

// addNumeral adds a sign or a base prefix, then zeros, then digits, all padded to the width.
func (d directive) addNumeral(out *lua.Buffer, prefix string, zeros int, digits []byte) {
	padding := d.width - len(prefix) - zeros - len(digits)
	if d.zero && !d.left && padding > 0 {
		zeros, padding = zeros+padding, 0
	}
	if !d.left {
		addRepeated(out, ' ', padding)
	}
	if d.verb < 'a' {
		prefix = strings.ToUpper(prefix)
		for i, b := range digits {
			digits[i] = flipCase(b, 'a')
		}
	}
	out.Add(prefix)
	addRepeated(out, '0', zeros)
	addBytes(out, digits)
	if d.left {
		addRepeated(out, ' ', padding)
	}
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.plus:
		return "+"
	case d.space:
		return " "
	}
	return ""
}

func (d directive) addInteger(out *lua.Buffer, bits uint64, negative bool) {
	if negative {
		bits = -bits
	}
	base, prefix := 10, d.sign(negative)
	switch d.verb {
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if d.alternate && bits != 0 {
			prefix = "0x"
		}
	}
	var scratch [24]byte
	digits := scratch[:0]
	if bits != 0 {
		digits = strconv.AppendUint(digits, bits, base)
	}
	least := 1
	if d.precision >= 0 {
		least, d.zero = d.precision, false
	}
	if d.alternate && base == 8 {
		least = max(least, len(digits)+1)
	}
	d.addNumeral(out, prefix, max(least-len(digits), 0), digits)
}

func (d directive) addFloat(out *lua.Buffer, f float64) {
	var scratch [64]byte
	digits, prefix := scratch[:0], d.sign(math.Signbit(f))
	verb, precision := flipCase(d.verb, 'A'), d.precision
	if precision < 0 {
		precision = 6
	}
	switch f = math.Abs(f); {
	case math.IsInf(f, 0) || math.IsNaN(f):
		digits, d.zero = number.Append(digits, f), false
	case verb == 'a':
		digits, prefix = d.appendHex(digits, f), prefix+"0x"
	case d.alternate:
		if verb == 'g' {
			precision = max(precision, 1)
		}
		digits = fmt.Appendf(nil, "%#.*"+string(verb), precision, f)
	default:
		digits = strconv.AppendFloat(digits, f, verb, precision, 64)
	}
	d.addNumeral(out, prefix, 0, digits)
}

// appendHex writes a finite f that is not negative as C's %a does, without the
// 0x. strconv pads the exponent, and renormalises after rounding.
func (d directive) appendHex(dst []byte, f float64) []byte {
	const fractionDigits = 13
	exponent := 0
	if f != 0 {
		exponent = max(math.Ilogb(f), -1022)
	}
	kept := fractionDigits
	if d.precision >= 0 {
		kept = min(d.precision, fractionDigits)
	}
	mantissa := uint64(math.RoundToEven(math.Ldexp(f, 4*kept-exponent)))
	digits := fmt.Appendf(nil, "%0*x", kept+1, mantissa)
	fraction := append(digits[1:], strings.Repeat("0", max(d.precision-kept, 0))...)
	if d.precision < 0 {
		fraction = bytes.TrimRight(fraction, "0")
	}
	dst = append(dst, digits[0])
	if len(fraction) > 0 || d.alternate {
		dst = append(dst, '.')
	}
	return append(append(dst, fraction...), fmt.Sprintf("p%+d", exponent)...)
}
