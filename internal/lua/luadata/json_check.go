package luadata

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"airsl/internal/format/jsonc"
	"airsl/internal/lua"
)

// CheckJSON returns a *SyntaxError unless source holds one JSON value with no
// repeated key. It builds no values, and keeps only the keys of open objects.
func CheckJSON(t *lua.Thread, source Source, dialect jsonc.Dialect) error {
	if dialect != (jsonc.Dialect{}) {
		source = SourceOf(string(dialect.Standardize(wholeText(t, source))))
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
