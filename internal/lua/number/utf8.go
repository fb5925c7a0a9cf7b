package number

// AppendUTF8 encodes a code point as Lua does: in up to six bytes, for any value
// below 2^31. The standard library replaces surrogates and values past Unicode.
func AppendUTF8(dst []byte, code uint32) []byte {
	if code < 0x80 {
		return append(dst, byte(code))
	}
	following := 1
	for code>>(5*following+6) != 0 {
		following++
	}
	dst = append(dst, byte(0xff)<<(7-following)|byte(code>>(6*following)))
	for following--; following >= 0; following-- {
		dst = append(dst, 0x80|byte(code>>(6*following))&0x3f)
	}
	return dst
}
