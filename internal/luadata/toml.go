package luadata

import (
	"errors"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"airsl/internal/lua"
)

// DecodeTOML returns the table in text. Dates and times become RFC 3339 strings.
func DecodeTOML(t *lua.Thread, text string) (lua.Value, error) {
	text, err := documentText(t, "TOML", text)
	if err != nil {
		return lua.Nil, err
	}
	// Beyond two copies of the text, the parser keeps a node for each item of an array.
	const nodeSize = 96
	t.Reserve(2*len(text) + nodeSize*strings.Count(text, ","))
	text = strings.ReplaceAll(text, "\r\n", "\n") // also inside multi-line strings
	data := []byte(text)
	survey := tomlSurvey{thread: t, text: text}
	if err := survey.run(data); err != nil {
		return lua.Nil, err
	}
	t.Reserve(survey.size)
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		return lua.Nil, explainTOML(text, err)
	}
	return (&builder{thread: t}).tomlValue(document), nil
}

func explainTOML(text string, err error) error {
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return errors.New("invalid TOML: " + strings.TrimPrefix(err.Error(), "toml: "))
	}
	line, column := located.Position() // the column is in bytes
	offset := 0
	for range line - 1 {
		offset += strings.IndexByte(text[offset:], '\n') + 1
	}
	problem := strings.TrimPrefix(located.Error(), "toml: ")
	if strings.Contains(problem, "nested more than") { // the library's own, higher limit
		problem = tooDeep
	}
	return errorAt("TOML", text, offset+column-1, problem)
}

func (b *builder) tomlValue(decoded any) lua.Value {
	switch v := decoded.(type) {
	case map[string]any:
		table := b.object(len(v))
		for name, member := range v {
			table.SetField(name, b.tomlValue(member))
		}
		return table.Value()
	case []any:
		items := b.items(len(v))
		for i, item := range v {
			items[i] = b.tomlValue(item)
		}
		return b.array(items)
	case time.Time:
		return lua.String(v.Format(time.RFC3339Nano))
	}
	return b.native(decoded)
}

// A tomlSurvey finds a document's depth and size before the decoder, which no
// meter can interrupt, builds it. It leaves syntax errors to the decoder.
type tomlSurvey struct {
	thread *lua.Thread
	text   string
	offset int // of the latest key
	size   int // bytes that decoding will take
}

func (s *tomlSurvey) run(data []byte) error {
	var parser unstable.Parser
	parser.Reset(data)
	for depth := 1; parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table:
			depth = 1 + s.keyParts(node)
			s.size += tomlTableSize
		case unstable.ArrayTable:
			depth = 2 + s.keyParts(node)
			s.size += tomlTableSize
		case unstable.KeyValue:
			if !s.fits(node, depth) {
				return errorAt("TOML", s.text, s.offset, tooDeep)
			}
		}
		if depth > MaxDepth {
			return errorAt("TOML", s.text, s.offset, tooDeep)
		}
	}
	return nil
}

const tomlTableSize = tableSize + leastSlots*fieldSize

func (s *tomlSurvey) keyParts(node *unstable.Node) (parts int) {
	for key := node.Key(); key.Next(); parts++ {
		s.offset = int(key.Node().Raw.Offset)
	}
	s.size += fieldSize + (parts-1)*tomlTableSize
	return parts
}

// fits measures a node that lies inside depth tables and arrays.
func (s *tomlSurvey) fits(node *unstable.Node, depth int) bool {
	const instructionsPerNode = 10
	s.thread.Charge(instructionsPerNode)
	s.size += itemSize
	switch node.Kind {
	case unstable.KeyValue:
		return s.fits(node.Value(), depth+s.keyParts(node)-1)
	case unstable.Array, unstable.InlineTable:
		depth++
		s.size += tableSize
		for child := node.Children(); child.Next(); {
			if !s.fits(child.Node(), depth) {
				return false
			}
		}
	}
	return depth <= MaxDepth
}
