package syntax

import (
	"strings"
	"unicode/utf8"

	"airsl/internal/lua/number"
)

// lexer holds the current token. Copying it is how the parser looks ahead.
type lexer struct {
	file, source string
	place

	token  Token
	start  place
	text   string // of a name or a string
	number float64
}

// peek returns the byte n past the lexer's place, or 0 past the end.
func (l *lexer) peek(n int) byte {
	if l.offset+n < len(l.source) {
		return l.source[l.offset+n]
	}
	return 0
}

func isNewline(c byte) bool { return c == '\n' || c == '\r' }

// skipNewline takes \n, \r, \r\n or \n\r as one line end.
func (l *lexer) skipNewline() {
	if isNewline(l.peek(1)) && l.peek(1) != l.peek(0) {
		l.offset++
	}
	l.offset++
	l.line++
}

func (l *lexer) skipSpace() {
	for {
		switch l.peek(0) {
		case ' ', '\t', '\v', '\f':
			l.offset++
		case '\n', '\r':
			l.skipNewline()
		default:
			return
		}
	}
}

// advance reads the next token.
func (l *lexer) advance() {
	for l.skipSpace(); l.peek(0) == '-' && l.peek(1) == '-'; l.skipSpace() {
		l.skipComment()
	}
	l.start = l.place
	switch c := l.peek(0); {
	case l.offset >= len(l.source):
		l.token = endOfFile
	case isLetter(c):
		l.offset = skipWord(l.source, l.offset)
		l.text = l.source[l.start.offset:l.offset]
		l.token = keyword(l.text)
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		l.token, l.number = numeral, l.readNumeral()
	case c == '"' || c == '\'':
		l.token, l.text = stringLiteral, l.readQuoted(c)
	case c == '[' && (l.peek(1) == '[' || l.peek(1) == '='):
		level, ok := l.longBracket()
		if !ok {
			l.offset += level + 1
			l.failNear("invalid long string delimiter")
		}
		l.token, l.text = stringLiteral, l.readLong(level, "string")
	default:
		l.token = l.readSymbol()
	}
}

func (l *lexer) readSymbol() Token {
	rest := l.source[l.offset:]
	if rest[0] < utf8.RuneSelf {
		for _, t := range startingWith[rest[0]] {
			if t != endOfFile && strings.HasPrefix(rest, tokenText[t]) {
				l.offset += len(tokenText[t])
				return t
			}
		}
	}
	_, size := utf8.DecodeRuneInString(rest)
	l.offset += size
	return strayByte
}

func (l *lexer) skipComment() {
	l.start = l.place
	l.offset += 2
	if level, ok := l.longBracket(); ok {
		l.readLong(level, "comment")
		return
	}
	for l.offset < len(l.source) && !isNewline(l.source[l.offset]) {
		l.offset++
	}
}

func (l *lexer) readNumeral() float64 {
	exponent := byte('e')
	if l.peek(0) == '0' && l.peek(1)|0x20 == 'x' {
		exponent = 'p'
	}
	for c := l.peek(0); isLetter(c) || isDigit(c) || c == '.'; c = l.peek(0) {
		l.offset++
		if c|0x20 == exponent && (l.peek(0) == '+' || l.peek(0) == '-') {
			l.offset++
		}
	}
	value, rounded, ok := number.Numeral(l.source[l.start.offset:l.offset])
	switch {
	case !ok:
		l.failNear("malformed number")
	case rounded:
		l.failNear("integer is too large for a double to hold exactly")
	}
	return value
}
