package preset

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A document knows on which line each key of a TOML file first appears.
type document struct {
	name  string
	lines map[string]int // by dotted path, where an array table's index is a key too
}

func parseDocument(name string, text []byte) (document, map[string]any, error) {
	root := map[string]any{}
	if err := toml.Unmarshal(text, &root); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			name += ":" + strconv.Itoa(line)
		}
		return document{}, nil, fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return document{name, keyLines(text)}, root, nil
}

// maxKeyDepth is as deep as a config file's keys go: hook, its index, a key.
const maxKeyDepth = 3

func keyLines(text []byte) map[string]int {
	lines, arrayLengths := map[string]int{}, map[string]int{}
	var header []string
	var parser unstable.Parser
	line, counted := 1, uint32(0)
	for parser.Reset(text); parser.NextExpression(); {
		expr := parser.Expression()
		var path []string
		if expr.Kind == unstable.KeyValue {
			path = slices.Clone(header)
		}
		for keys := expr.Key(); keys.Next() && len(path) < maxKeyDepth; {
			key := keys.Node()
			line += bytes.Count(text[counted:key.Raw.Offset], []byte("\n"))
			counted = key.Raw.Offset
			path = append(path, string(key.Data))
			dotted := strings.Join(path, ".")
			if lines[dotted] == 0 {
				lines[dotted] = line
			}
			if expr.Kind == unstable.ArrayTable && keys.IsLast() {
				lines[dotted+"."+strconv.Itoa(arrayLengths[dotted])] = line
				arrayLengths[dotted]++
			}
			if length := arrayLengths[dotted]; length > 0 {
				path = append(path, strconv.Itoa(length-1))
			}
		}
		if expr.Kind != unstable.KeyValue {
			header = path
		}
	}
	return lines
}

// line returns the line of a key, or of the inline table or list that holds it.
func (d document) line(path ...string) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if line, ok := d.lines[strings.Join(path, ".")]; ok {
			return line
		}
	}
	return 1
}

// locate puts the file and line in front of a decoder's error.
func (d document) locate(err error) error {
	at, _ := errors.AsType[keyError](err)
	return fmt.Errorf("%s:%d: %w", d.name, d.line(at.path...), err)
}
