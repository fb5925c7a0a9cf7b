package syntax

import (
	"strconv"
	"strings"

	"airsl/internal/lua/number"
)

// longBracket reports whether the lexer stands at [[ or [=…=[, and how many = there are.
func (l *lexer) longBracket() (level int, ok bool) {
	for l.peek(level+1) == '=' {
		level++
	}
	return level, l.peek(0) == '[' && l.peek(level+1) == '['
}

// readLong reads a long string or comment. Every kind of line end becomes \n.
func (l *lexer) readLong(level int, what string) string {
	l.offset += level + 2
	length := strings.Index(l.source[l.offset:], "]"+strings.Repeat("=", level)+"]")
	if length < 0 {
		l.failAt(l.start, "unfinished long %s (starting at line %d) near <eof>", what, l.start.line)
	}
	end := l.offset + length
	if isNewline(l.peek(0)) {
		l.skipNewline()
	}
	text := l.source[l.offset:end]
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n").Replace(text)
	}
	l.offset, l.line = end+level+2, l.line+strings.Count(text, "\n")
	return text
}

func (l *lexer) readQuoted(quote byte) string {
	l.offset++
	var decoded []byte // stays nil if there are no escapes
	for plain := l.offset; ; {
		switch c := l.peek(0); {
		case l.offset >= len(l.source) || isNewline(c):
			l.failNear("unfinished string")
		case c == quote:
			text := l.source[plain:l.offset]
			l.offset++
			if decoded == nil {
				return text
			}
			return string(append(decoded, text...))
		case c == '\\':
			decoded = l.readEscape(append(decoded, l.source[plain:l.offset]...))
			plain = l.offset
		default:
			l.offset++
		}
	}
}

func (l *lexer) readEscape(decoded []byte) []byte {
	const letters, meanings = `abfnrtv\"'`, "\a\b\f\n\r\t\v\\\"'"
	l.offset++
	c := l.peek(0)
	switch i := strings.IndexByte(letters, c); {
	case l.offset >= len(l.source):
		return decoded // the caller reports the unfinished string
	case i >= 0:
		l.offset++
		return append(decoded, meanings[i])
	case isNewline(c):
		l.skipNewline()
		return append(decoded, '\n')
	case isDigit(c):
		value, _ := strconv.Atoi(l.readDigits("0123456789", 3))
		if value > 0xff {
			l.failNear("decimal escape too large")
		}
		return append(decoded, byte(value))
	}
	l.offset++
	switch c {
	case 'z':
		l.skipSpace()
		return decoded
	case 'x':
		digits := l.readDigits(hexDigits, 2)
		l.expectInEscape(len(digits) == 2, "hexadecimal digit expected")
		value, _ := strconv.ParseUint(digits, 16, 8)
		return append(decoded, byte(value))
	case 'u':
		return number.AppendUTF8(decoded, l.readCodePoint())
	}
	l.failNear("invalid escape sequence")
	return nil
}

const hexDigits = "0123456789abcdefABCDEF"

func (l *lexer) readDigits(digits string, most int) string {
	start := l.offset
	for l.offset-start < most && strings.IndexByte(digits, l.peek(0)) >= 0 {
		l.offset++
	}
	return l.source[start:l.offset]
}

func (l *lexer) readCodePoint() uint32 {
	l.expectInEscape(l.peek(0) == '{', `missing '{' in \u{xxxx}`)
	l.offset++
	digits := l.readDigits(hexDigits, len(l.source))
	l.expectInEscape(digits != "", "hexadecimal digit expected")
	value, err := strconv.ParseUint(digits, 16, 31)
	if err != nil {
		l.failNear("UTF-8 value too large")
	}
	l.expectInEscape(l.peek(0) == '}', `missing '}' in \u{xxxx}`)
	l.offset++
	return uint32(value)
}

func (l *lexer) expectInEscape(ok bool, message string) {
	if !ok {
		l.offset++ // show the byte that is wrong
		l.failNear(message)
	}
}
