package stdlib

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

const (
	wordSize       = 8 // of an integer, a size_t, a double, and the strictest alignment
	maxIntegerSize = 16
)

type fieldKind uint8

const (
	noField fieldKind = iota // an option that only sets a mode, or only aligns
	paddingField
	signedField
	unsignedField
	floatField
	fixedField      // c
	countedField    // s
	terminatedField // z
)

// field is one option of a pack format. Its size leaves out the text of s and z.
type field struct {
	kind          fieldKind
	size, padding int
}

// layout reads a pack format. Every platform that we build for is little-endian.
type layout struct {
	lua.Call
	format    string
	bigEndian bool
	maxAlign  int
}

func newLayout(c lua.Call) layout {
	format, _, _ := strings.Cut(c.CheckString(1), "\x00")
	c.Charge(len(format))
	return layout{Call: c, format: format, maxAlign: 1}
}

// next returns the next field, with the padding that aligns it at offset.
func (l *layout) next(offset int) field {
	alignsOnly := l.format[0] == 'X'
	f := l.option()
	align := f.size
	if alignsOnly {
		var model field
		if l.format != "" {
			model = l.option()
		}
		align = model.size
		if align == 0 || model.kind == fixedField {
			l.ArgError(1, "invalid next option for option 'X'")
		}
	}
	align = min(align, l.maxAlign)
	if align > 1 && f.kind != fixedField {
		if align&(align-1) != 0 {
			l.ArgError(1, "format asks for alignment not power of 2")
		}
		f.padding = -offset & (align - 1)
	}
	return f
}

func (l *layout) option() field {
	letter := l.format[0]
	l.format = l.format[1:]
	integer := signedField
	if letter < 'a' {
		integer = unsignedField
	}
	switch letter {
	case 'b', 'B':
		return field{kind: integer, size: 1}
	case 'h', 'H':
		return field{kind: integer, size: 2}
	case 'i', 'I':
		return field{kind: integer, size: l.integerSize(4)}
	case 'l', 'L', 'j', 'J', 'T':
		return field{kind: integer, size: wordSize}
	case 'f':
		return field{kind: floatField, size: 4}
	case 'd', 'n':
		return field{kind: floatField, size: wordSize}
	case 's':
		return field{kind: countedField, size: l.integerSize(wordSize)}
	case 'c':
		size := l.size(-1)
		if size < 0 {
			l.Errorf("missing size for format option 'c'")
		}
		return field{kind: fixedField, size: size}
	case 'z':
		return field{kind: terminatedField}
	case 'x':
		return field{kind: paddingField, size: 1}
	case '<', '>', '=':
		l.bigEndian = letter == '>'
	case '!':
		l.maxAlign = l.integerSize(wordSize)
	case ' ', 'X':
	default:
		l.Errorf("invalid format option '%s'", []byte{letter})
	}
	return field{}
}

func (l *layout) size(fallback int) int {
	if !isDigit(byteAt(l.format, 0)) {
		return fallback
	}
	size := 0
	for ; isDigit(byteAt(l.format, 0)) && size <= (math.MaxInt32-9)/10; l.format = l.format[1:] {
		size = size*10 + int(l.format[0]-'0')
	}
	return size
}

func (l *layout) integerSize(fallback int) int {
	size := l.size(fallback)
	if size < 1 || size > maxIntegerSize {
		l.Errorf("integral size (%d) out of limits [1,%d]", size, maxIntegerSize)
	}
	return size
}

func stringPacksize(c lua.Call) int {
	total := 0
	for l := newLayout(c); l.format != ""; {
		f := l.next(total)
		if f.kind == countedField || f.kind == terminatedField {
			c.ArgError(1, "variable-length format")
		}
		total += f.padding + f.size
		if total > math.MaxInt32 {
			c.ArgError(1, "format result too large")
		}
	}
	return c.Return(lua.Int(total))
}

func stringPack(c lua.Call) int {
	out, arg := c.NewBuffer(), 1
	for l := newLayout(c); l.format != ""; {
		f := l.next(out.Len())
		addRepeated(&out, 0, f.padding)
		if f.kind <= paddingField {
			addRepeated(&out, 0, f.size)
			continue
		}
		arg++
		if arg > len(l.Args) {
			l.Args = append(l.Args, lua.Nil) // 5.4 calls a missing value nil here
		}
		l.pack(&out, f, arg)
	}
	return c.Return(out.Value())
}

func (l *layout) pack(out *lua.Buffer, f field, arg int) {
	bits := 8 * f.size
	switch f.kind {
	case signedField:
		n := l.CheckInt(arg)
		if excess := n >> (bits - 1); excess != 0 && excess != -1 {
			l.ArgError(arg, "integer overflow")
		}
		l.addInteger(out, uint64(n), f.size, n < 0)
	case unsignedField:
		n := uint64(l.CheckInt(arg))
		if n>>bits != 0 {
			l.ArgError(arg, "unsigned overflow")
		}
		l.addInteger(out, n, f.size, false)
	case floatField:
		if n := l.CheckNumber(arg); f.size == wordSize {
			l.addInteger(out, math.Float64bits(n), f.size, false)
		} else {
			l.addInteger(out, uint64(math.Float32bits(float32(n))), f.size, false)
		}
	case fixedField:
		s := l.CheckString(arg)
		if len(s) > f.size {
			l.ArgError(arg, "string longer than given size")
		}
		out.Add(s)
		addRepeated(out, 0, f.size-len(s))
	case countedField:
		s := l.CheckString(arg)
		if len(s)>>bits != 0 {
			l.ArgError(arg, "string length does not fit in given size")
		}
		l.addInteger(out, uint64(len(s)), f.size, false)
		out.Add(s)
	case terminatedField:
		s := l.CheckString(arg)
		out.Add(s)
		if strings.IndexByte(s, 0) >= 0 {
			l.ArgError(arg, "string contains zeros")
		}
		out.AddByte(0)
	}
}

func (l *layout) addInteger(out *lua.Buffer, n uint64, size int, negative bool) {
	var wide [maxIntegerSize]byte
	binary.LittleEndian.PutUint64(wide[:], n)
	if negative {
		binary.LittleEndian.PutUint64(wide[wordSize:], math.MaxUint64)
	}
	if l.bigEndian {
		slices.Reverse(wide[:size])
	}
	addBytes(out, wide[:size])
}

func stringUnpack(c lua.Call) int {
	l, data := newLayout(c), c.CheckString(2)
	offset, count := startOffset(c.OptInt(3, 1), len(data)), 0
	if offset > len(data) {
		c.ArgError(3, "initial position out of string")
	}
	for l.format != "" {
		f := l.next(offset)
		start := offset + f.padding
		offset = start + f.size
		if offset > len(data) {
			c.ArgError(2, "data string too short")
		}
		if f.kind > paddingField {
			var v lua.Value
			v, offset = l.unpack(f, data, start)
			count += c.Return(v)
		}
	}
	return count + c.Return(lua.Int(offset+1))
}

// unpack returns the field at data[start] and the offset after it.
func (l *layout) unpack(f field, data string, start int) (lua.Value, int) {
	end := start + f.size
	switch f.kind {
	case fixedField:
		return substring(l.Thread, data, start, end), end
	case terminatedField:
		length := strings.IndexByte(data[start:], 0)
		if length < 0 {
			l.ChargeBytes(len(data) - start)
			l.ArgError(2, "unfinished string for format 'z'")
		}
		l.ChargeBytes(length)
		return substring(l.Thread, data, start, start+length), start + length + 1
	}
	bits := l.integer(data[start:end], f.kind == signedField)
	switch {
	case f.kind == countedField:
		if bits > uint64(len(data)-end) {
			l.ArgError(2, "data string too short")
		}
		return substring(l.Thread, data, end, end+int(bits)), end + int(bits)
	case f.kind == floatField && f.size == wordSize:
		return lua.Number(math.Float64frombits(bits)), end
	case f.kind == floatField:
		return lua.Number(float64(math.Float32frombits(uint32(bits)))), end
	}
	n, exact := number.FromInt(int64(bits))
	if !exact {
		l.Errorf("integer %d has no exact representation as a number", int64(bits))
	}
	return lua.Number(n), end
}

func (l *layout) integer(data string, signed bool) uint64 {
	var wide [maxIntegerSize]byte
	size := copy(wide[:], data)
	if l.bigEndian {
		slices.Reverse(wide[:size])
	}
	if signed && int8(wide[size-1]) < 0 {
		for i := size; i < len(wide); i++ {
			wide[i] = 0xff
		}
	}
	low, high := binary.LittleEndian.Uint64(wide[:]), binary.LittleEndian.Uint64(wide[wordSize:])
	if signed {
		high ^= uint64(int64(low) >> 63)
	}
	if high != 0 {
		l.Errorf("%d-byte integer does not fit into Lua Integer", size)
	}
	return low
}
