// Package jsonc turns JSON with comments, as editors and agents allow it, into standard JSON.
package jsonc

import "bytes"

// A Dialect says what is accepted besides standard JSON.
type Dialect struct {
	// Comments allows // and /* */, and a comma after the last member.
	Comments bool
	// NonFinite allows NaN, Infinity and -Infinity, which Python writes.
	NonFinite bool
}

// Standardize overwrites what the dialect adds to JSON, and moves nothing else.
func (d Dialect) Standardize(text []byte) []byte {
	comma := -1 // the last token, if it is a comma after a value
	var last byte
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		if d.Comments {
			blank(rest[:commentLength(rest)])
		}
		switch c := text[i]; c {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			i += standardizeString(rest) - 1
		case ']', '}':
			if d.Comments && comma >= 0 {
				text[comma] = ' '
			}
		case 'N', 'I':
			for _, word := range [...]string{"NaN", "Infinity"} {
				if d.NonFinite && bytes.HasPrefix(rest, []byte(word)) {
					blank(rest[:len(word)])
					rest[0] = '0'
				}
			}
		}
		comma = -1
		if text[i] == ',' && last != '[' && last != '{' {
			comma = i
		}
		last = text[i]
	}
	return text
}

// standardizeString returns the length of the string at the start of text. It
// also respells escaped surrogates: JSON allows half of a pair, but the library does not.
func standardizeString(text []byte) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return i + 1
		}
		if text[i] == '\\' {
			i++
			if isSurrogateEscape(text[i:]) {
				text[i+1] = 'e' // for private use
			}
		}
	}
	return len(text)
}

// isSurrogateEscape reports whether text, which follows a backslash, starts with uD800 to uDFFF.
func isSurrogateEscape(text []byte) bool {
	const lowerCase = 0x20
	isUnicode := len(text) > 2 && text[0] == 'u'
	return isUnicode && text[1]|lowerCase == 'd' && text[2] >= '8'
}

// commentLength returns 0 if text does not start with a comment.
func commentLength(text []byte) int {
	switch {
	case len(text) < 2 || text[0] != '/':
	case text[1] == '/':
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return len(line)
	case text[1] == '*':
		if inside, _, closed := bytes.Cut(text[2:], []byte("*/")); closed {
			return len(inside) + len("/**/")
		}
		blank(text[1:]) // leaves the slash for the library to refuse, and nothing to search again
	}
	return 0
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
