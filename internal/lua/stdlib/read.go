package stdlib

import (
	"bufio"
	"errors"
	"io"
	"math"
	"strings"

	"airsl/internal/lua"
	"airsl/internal/lua/number"
)

// read returns a value for each format, up to the first that finds nothing.
// The formats are arguments from firstArg on, as far as errors are concerned.
func (f *file) read(c lua.Call, formats []lua.Value, firstArg int) ([]lua.Value, error) {
	if len(formats) == 0 {
		formats = []lua.Value{lua.String("l")}
	}
	c.Args = append(make([]lua.Value, firstArg-1, firstArg+len(formats)), formats...)
	results := make([]lua.Value, 0, len(formats))
	for n := firstArg; n <= len(c.Args); n++ {
		v, err := readFormat(c, f.reader(c.Thread), n)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		results = append(results, v)
		if v.IsNil() {
			break
		}
	}
	return results, nil
}

func readFormat(c lua.Call, r *bufio.Reader, n int) (lua.Value, error) {
	if c.Arg(n).Type() == lua.TypeNumber {
		count := c.CheckInt(n)
		if _, err := r.Peek(1); err != nil {
			return lua.Nil, err
		}
		return readBytes(c, r, count)
	}
	switch letter := byteAt(strings.TrimPrefix(c.CheckString(n), "*"), 0); letter {
	case 'a':
		return readBytes(c, r, math.MaxInt)
	case 'l', 'L':
		return readLine(c, r, letter == 'L')
	case 'n':
		return readNumber(r)
	}
	c.ArgError(n, "invalid format")
	return lua.Nil, nil
}

func readBytes(c lua.Call, r *bufio.Reader, count int) (lua.Value, error) {
	out := c.NewBuffer()
	for out.Len() < count {
		if _, err := r.Peek(1); err != nil {
			return out.Value(), err
		}
		chunk, _ := r.Peek(min(r.Buffered(), count-out.Len()))
		addBytes(&out, chunk)
		_, _ = r.Discard(len(chunk)) // it is buffered, so this can't fail
	}
	return out.Value(), nil
}

func readLine(c lua.Call, r *bufio.Reader, keepNewline bool) (lua.Value, error) {
	out := c.NewBuffer()
	for {
		chunk, err := r.ReadSlice('\n')
		addBytes(&out, chunk)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case out.Len() == 0:
			return lua.Nil, err
		case keepNewline:
			return out.Value(), err
		default:
			return lua.String(strings.TrimSuffix(out.String(), "\n")), err
		}
	}
}

// maxNumeral is the longest numeral that 5.4 reads from a file.
const maxNumeral = 200

// numeralReader takes the longest start of its input that could begin a numeral.
type numeralReader struct {
	*bufio.Reader
	text []byte
	err  error
}

func (r *numeralReader) take(set string) bool {
	if r.err != nil || len(r.text) > maxNumeral {
		return false
	}
	var b byte
	if b, r.err = r.ReadByte(); r.err != nil {
		return false
	}
	if strings.IndexByte(set, b) < 0 {
		r.err = r.UnreadByte()
		return false
	}
	r.text = append(r.text, b)
	return true
}

func (r *numeralReader) takeAll(set string) (some bool) {
	for r.take(set) {
		some = true
	}
	return some
}

func readNumber(input *bufio.Reader) (lua.Value, error) {
	const decimal = "0123456789"
	r := numeralReader{Reader: input}
	for r.take(spaces) {
		r.text = r.text[:0]
	}
	r.take("+-")
	digits, exponent, seenDigit := decimal, "eE", r.take("0")
	if seenDigit && r.take("xX") {
		digits, exponent, seenDigit = decimal+"abcdefABCDEF", "pP", false
	}
	seenDigit = r.takeAll(digits) || seenDigit
	seenDigit = r.take(".") && r.takeAll(digits) || seenDigit
	if seenDigit && r.take(exponent) {
		r.take("+-")
		r.takeAll(decimal)
	}
	if f, ok := number.Parse(string(r.text)); ok && len(r.text) <= maxNumeral {
		return lua.Number(f), r.err
	}
	return lua.Nil, r.err
}
