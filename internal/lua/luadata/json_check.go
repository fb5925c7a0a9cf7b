package luadata

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"airsl/internal/lua"
)

// JSONDialect says what a check accepts besides standard JSON.
type JSONDialect struct {
	// Comments allows // and /* */, and a comma after the last member.
	Comments bool
	// NonFinite allows NaN, Infinity and -Infinity, which Python writes.
	NonFinite bool
}

// CheckJSON returns a *SyntaxError unless source holds one JSON value with no
// repeated key. It builds no values, and keeps only the keys of open objects.
func CheckJSON(t *lua.Thread, source Source, dialect JSONDialect) error {
	if dialect != (JSONDialect{}) {
		source = SourceOf(string(dialect.standardize(wholeText(t, source))))
	}
	tokens := jsonCheckers.Get().(*jsontext.Decoder)
	defer jsonCheckers.Put(tokens)
	tokens.Reset(&pieces{thread: t, source: source})
	err := tokens.SkipValue()
	if err == nil {
		end := int(tokens.InputOffset())
		if _, err := tokens.ReadToken(); !errors.Is(err, io.EOF) {
			return errorIn(t, "JSON", source, end, "more text follows the value")
		}
		return nil
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return errorIn(t, "JSON", source, 0, "there is no value")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errorIn(t, "JSON", source, int(syntax.ByteOffset), "the text ends before the value does")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return errorIn(t, "JSON", source, int(syntax.ByteOffset), fmt.Sprintf("the key %.40q appears twice", syntax.JSONPointer.LastToken()))
	}
	return errorIn(t, "JSON", source, int(syntax.ByteOffset), syntax.Err.Error())
}

// jsonCheckers lets the checks of many small files share their buffers.
var jsonCheckers = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// WithoutComments returns a copy of a JSON text with blanks for its comments and its commas after last members.
func WithoutComments(text []byte) []byte {
	return JSONDialect{Comments: true}.standardize(bytes.Clone(text))
}

// standardize overwrites what the dialect adds to JSON, and moves nothing else.
func (d JSONDialect) standardize(text []byte) []byte {
	comma := -1 // the last token, if it is a comma after a value
	var last byte
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		if n := commentLength(rest); d.Comments && n > 0 {
			blank(rest[:n])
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
		if comma = -1; text[i] == ',' && last != '[' && last != '{' {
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
			if i++; i+2 < len(text) && text[i] == 'u' && text[i+1]|0x20 == 'd' && text[i+2] >= '8' {
				text[i+1] = 'e' // for private use
			}
		}
	}
	return len(text)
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
