// Package tomlfile reads airsl's own TOML files, the config file and an extension's
// manifest. It is strict about keys and types, and each error gives the line.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"airsl/ceilings"
	"airsl/internal/term"
)

const maxSize = ceilings.MiB

// A File is a TOML file that has been parsed.
type File struct {
	name  string // quoted
	text  []byte
	root  map[string]any
	lines func() map[string]int // by dotted path, where an array table's index is a key too
}

// Read parses the file at path, which may be a pipe. What names its role, as in "the manifest".
func Read(what, path string) (File, error) {
	text, err := read(path)
	if err != nil {
		return File{}, fmt.Errorf("can't read %s %s: %w", what, term.Quote(path), err)
	}
	return Parse(path, text)
}

// Parse is Read for a text that is at hand. Errors call it by that name.
func Parse(name string, text []byte) (File, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	f := File{name: term.Quote(name), text: text, root: map[string]any{}}
	if err := toml.Unmarshal(text, &f.root); err != nil {
		return File{}, f.explain(err)
	}
	f.lines = sync.OnceValue(func() map[string]int { return keyLines(text) })
	return f, nil
}

// explain words a syntax error. The library names only the first byte of a character that it did not expect.
func (f File) explain(err error) error {
	problem := strings.TrimPrefix(err.Error(), "toml: ")
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %s", f.name, problem)
	}
	line, column := syntax.Position()
	text := bytes.SplitN(f.text, []byte("\n"), line+1)[line-1]
	if found, _ := utf8.DecodeRune(text[min(column-1, len(text)):]); found > unicode.MaxASCII && found != utf8.RuneError {
		problem = describeStray(found)
	}
	return fmt.Errorf("%s:%d: %s", f.name, line, problem)
}

// describeStray names a character that may have been pasted from a web page or a word processor.
func describeStray(r rune) string {
	switch {
	case r == '\u00a0':
		return "there is a no-break space (U+00A0); type a plain space instead"
	case unicode.IsSpace(r), unicode.Is(unicode.Cf, r):
		return fmt.Sprintf("there is an invisible character (%U); remove it, or type a plain space instead", r)
	case unicode.In(r, unicode.Pi, unicode.Pf):
		return fmt.Sprintf(`there is a curly quote (%#U); type " instead`, r)
	}
	return fmt.Sprintf("the character %#U can stand only in a string or a comment", r)
}

// Text returns what was parsed, without a byte order mark.
func (f File) Text() []byte { return f.text }

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, int64(maxSize)+1))
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case len(text) > int(maxSize):
		return nil, fmt.Errorf("it is larger than %s", maxSize)
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("it holds NUL bytes, as UTF-16 text does; save it as UTF-8")
	}
	return text, nil
}

// Decode gives the top level to decode. An error starts with the file, the line and the dotted key.
func (f File) Decode(decode Decoder) error {
	err := decode(f.root)
	if err == nil {
		return nil
	}
	at := locate(err)
	if len(at.keys) > 0 {
		err = fmt.Errorf("%s: %w", strings.Join(at.keys, "."), err)
	}
	return fmt.Errorf("%s:%d: %w", f.name, f.Line(at.path...), err)
}
