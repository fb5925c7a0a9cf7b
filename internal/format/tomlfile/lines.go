package tomlfile

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxKeyDepth is as deep as the keys go that we read, as in repos.0.hooks.0.files.
const maxKeyDepth = 5

// A lineFinder notes the line on which each key first appears.
type lineFinder struct {
	text  []byte
	lines map[string]int // by dotted path
	// line is that of the byte at offset, which only moves forward.
	line   int
	offset uint32
}

func keyLines(text []byte) map[string]int {
	f := lineFinder{text: text, lines: map[string]int{}, line: 1}
	arrayLengths := map[string]int{}
	var header []string
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		expr := parser.Expression()
		if expr.Kind == unstable.KeyValue {
			f.noteKeyValue(header, expr)
			continue
		}
		header = nil
		for keys := expr.Key(); keys.Next() && len(header) < maxKeyDepth; {
			header = append(header, string(keys.Node().Data))
			dotted := f.note(header, keys.Node())
			if expr.Kind == unstable.ArrayTable && keys.IsLast() {
				arrayLengths[dotted]++
			}
			if length := arrayLengths[dotted]; length > 0 {
				header = append(header, strconv.Itoa(length-1))
				f.note(header, keys.Node())
			}
		}
	}
	return f.lines
}

// note gives a path the line of a key, unless it has one, and returns it with dots.
func (f *lineFinder) note(path []string, key *unstable.Node) string {
	f.line += bytes.Count(f.text[f.offset:key.Raw.Offset], []byte("\n"))
	f.offset = key.Raw.Offset
	dotted := strings.Join(path, ".")
	if f.lines[dotted] == 0 {
		f.lines[dotted] = f.line
	}
	return dotted
}

func (f *lineFinder) noteKeyValue(table []string, pair *unstable.Node) {
	path := slices.Clip(table)
	for keys := pair.Key(); keys.Next(); {
		if len(path) >= maxKeyDepth {
			return
		}
		f.note(path, keys.Node()) // An inline table is on the line of its first key.
		path = append(path, string(keys.Node().Data))
		f.note(path, keys.Node())
	}
	f.noteInside(path, pair.Value())
}

// noteInside notes the keys of the inline tables in a value.
func (f *lineFinder) noteInside(path []string, value *unstable.Node) {
	index := 0
	for children := value.Children(); len(path) < maxKeyDepth && children.Next(); index++ {
		switch child := children.Node(); child.Kind {
		case unstable.KeyValue:
			f.noteKeyValue(path, child)
		case unstable.InlineTable:
			f.noteInside(append(slices.Clip(path), strconv.Itoa(index)), child)
		}
	}
}

// Line returns the line of a key, or of the inline table or list that holds it.
func (f File) Line(path ...string) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if line, ok := f.lines()[strings.Join(path, ".")]; ok {
			return line
		}
	}
	return 1
}
