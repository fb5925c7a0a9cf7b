package stdlib

import (
	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// spaces is white space in the C locale.
const spaces = " \t\n\v\f\r"

// byteAt returns s[i], or 0 past the end.
func byteAt(s string, i int) byte {
	if i < len(s) {
		return s[i]
	}
	return 0
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// excerpt shortens an argument for an error message, whose memory is not reserved.
func excerpt(s string) string { return s[:min(len(s), 100)] }

func addBytes(out *lua.Buffer, p []byte) { _, _ = out.Write(p) } // it raises when it fails

func addNumber(out *lua.Buffer, f float64) {
	var scratch [32]byte
	addBytes(out, number.Append(scratch[:0], f))
}

func addRepeated(out *lua.Buffer, b byte, count int) {
	out.Grow(max(count, 0))
	for range count {
		out.AddByte(b)
	}
}
