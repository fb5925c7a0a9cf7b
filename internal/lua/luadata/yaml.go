package luadata

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"airsl/internal/lua"
)

// DecodeYAML returns the one document in text, or Null if it has none. Keys are
// strings, timestamps stay text, and an alias shares its anchor's table.
func DecodeYAML(t *lua.Thread, text string) (lua.Value, error) {
	documents, starts, err := decodeYAMLStream(t, text)
	switch {
	case err != nil:
		return lua.Nil, err
	case len(documents) == 0:
		return Null(), nil
	case len(documents) > 1:
		return lua.Nil, fmt.Errorf("a second YAML document starts at line %d; yaml.decode_all reads them all", starts[1])
	}
	return documents[0], nil
}

// DecodeAllYAML returns an array of the documents in text that are not blank.
func DecodeAllYAML(t *lua.Thread, text string) (lua.Value, error) {
	documents, _, err := decodeYAMLStream(t, text)
	if err != nil {
		return lua.Nil, err
	}
	return (&builder{thread: t}).array(documents), nil
}

// Aliases may make a stream stand for this many values, and this many more for
// each byte of its text.
const (
	aliasAllowance = 1_000_000
	aliasesPerByte = 10
)

func decodeYAMLStream(t *lua.Thread, text string) (documents []lua.Value, startLines []int, err error) {
	if text, err = documentText(t, "YAML", text); err != nil {
		return nil, nil, err
	}
	loader, err := yaml.NewLoader(meteredReader{t, strings.NewReader(acceptVersion12(text))})
	if err != nil {
		return nil, nil, err
	}
	d := yamlDecoder{builder: builder{thread: t}, anchors: map[*yaml.Node]anchored{}, maxWeight: aliasAllowance + aliasesPerByte*len(text)}
	for {
		var document yaml.Node
		if err := loader.Load(&document); errors.Is(err, io.EOF) {
			return documents, startLines, nil
		} else if err != nil {
			return nil, nil, explainYAML(text, err)
		}
		root := document.Content[0]
		if root.Tag == "!!null" && root.Value == "" {
			continue
		}
		v, err := d.value(root, 0)
		if err != nil {
			return nil, nil, err
		}
		documents = append(documents, v)
		startLines = append(startLines, document.Line)
	}
}

// acceptVersion12 turns each "%YAML 1.2" directive into "%YAML 1.1". The library
// refuses the first, and reads a document the same way under both.
func acceptVersion12(text string) string {
	if !strings.Contains(text, "%YAML") {
		return text
	}
	var changed strings.Builder
	changed.Grow(len(text))
	inDocument := false // there, such a line is part of a scalar
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "...") && (content == "..." || strings.ContainsAny(line[3:4], " \t")):
			inDocument = false
		case inDocument || content == "" || content[0] == '#':
		case strings.HasPrefix(line, "%YAML"):
			line = strings.Replace(line, "1.2", "1.1", 1)
		default:
			inDocument = line[0] != '%'
		}
		changed.WriteString(line)
	}
	return changed.String()
}

// meteredReader lets the meter watch the time and heap that a parser takes.
type meteredReader struct {
	thread *lua.Thread
	text   io.Reader
}

func (r meteredReader) Read(p []byte) (int, error) {
	const instructionsPerByte = 2
	n, err := r.text.Read(p)
	r.thread.Charge(n * instructionsPerByte)
	return n, err
}

type yamlDecoder struct {
	builder
	anchors map[*yaml.Node]anchored
	// weight and deepest describe what has been read, as if every alias were
	// written out. A script that walks or encodes the result pays for that.
	weight, maxWeight, deepest int
}

type anchored struct {
	value          lua.Value
	weight, height int
}

// value converts a node that lies inside depth collections.
func (d *yamlDecoder) value(node *yaml.Node, depth int) (v lua.Value, err error) {
	weight, deepest := d.weight, d.deepest
	d.weight, d.deepest = d.weight+1+len(node.Value)/itemSize, depth
	switch {
	case node.Kind == yaml.AliasNode:
		v, err = d.alias(node, depth)
	case node.Kind == yaml.ScalarNode:
		v, err = d.scalar(node)
	case depth == maxDepth:
		err = yamlError(node, tooDeep)
	case node.Kind == yaml.SequenceNode:
		v, err = d.sequence(node, depth+1)
	default:
		v, err = d.mapping(node, depth+1)
	}
	if node.Anchor != "" {
		d.anchors[node] = anchored{v, d.weight - weight, d.deepest - depth}
	}
	d.deepest = max(d.deepest, deepest)
	return v, err
}

func (d *yamlDecoder) alias(node *yaml.Node, depth int) (lua.Value, error) {
	target, finished := d.anchors[node.Alias]
	d.weight, d.deepest = d.weight+target.weight, depth+target.height
	switch {
	case !finished:
		return lua.Nil, yamlError(node, "the alias *"+node.Value+" is inside its own anchor")
	case d.weight > d.maxWeight:
		return lua.Nil, yamlError(node, fmt.Sprintf("aliases expand the text to more than %d values", d.maxWeight))
	case d.deepest > maxDepth:
		return lua.Nil, yamlError(node, tooDeep)
	}
	return target.value, nil
}

func (d *yamlDecoder) sequence(node *yaml.Node, depth int) (_ lua.Value, err error) {
	d.deepest = depth
	items := d.items(len(node.Content))
	for i, child := range node.Content {
		if items[i], err = d.value(child, depth); err != nil {
			return lua.Nil, err
		}
	}
	return d.array(items), nil
}

func (d *yamlDecoder) mapping(node *yaml.Node, depth int) (lua.Value, error) {
	d.deepest = depth
	table := d.object(len(node.Content) / 2)
	var merged []lua.Value
	var mergeKey *yaml.Node
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		name, err := d.keyName(key, depth)
		if err != nil {
			return lua.Nil, err
		}
		v, err := d.value(node.Content[i+1], depth)
		switch list, _ := v.AsTable(); {
		case err != nil:
			return lua.Nil, err
		case key.Tag == "!!merge" && list != nil && isMarkedArray(list):
			merged = append(merged, list.Items()...)
			mergeKey = key
		case key.Tag == "!!merge":
			merged = append(merged, v)
			mergeKey = key
		case !table.Field(name).IsNil():
			return lua.Nil, yamlError(key, fmt.Sprintf("the key %.40q appears twice", name))
		default:
			table.SetField(name, v)
		}
	}
	for _, v := range merged { // a mapping's own keys win, and then earlier sources
		source, ok := v.AsTable()
		if !ok || isMarkedArray(source) {
			return lua.Nil, yamlError(mergeKey, "<< takes a mapping or a list of mappings")
		}
		d.thread.Reserve(source.KeyCount() * fieldSize)
		for name, inherited := range source.All() {
			if table.Get(name).IsNil() {
				table.Set(name, inherited)
			}
		}
	}
	return table.Value(), nil
}

func (d *yamlDecoder) keyName(key *yaml.Node, depth int) (string, error) {
	scalar := key
	if key.Kind == yaml.AliasNode {
		scalar = key.Alias
	}
	if scalar.Kind != yaml.ScalarNode {
		return "", yamlError(key, "a key can't be a list or a mapping")
	}
	if key.Anchor == "" {
		return scalar.Value, nil
	}
	_, err := d.value(key, depth)
	return scalar.Value, err
}
