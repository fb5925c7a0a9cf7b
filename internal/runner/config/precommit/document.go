package precommit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"airsl/ceilings"
	"airsl/internal/format/tomlfile"
	"airsl/internal/term"
)

// The limits on a config or a manifest. Values and depth are counted with each alias written out.
const (
	MaxSize   = ceilings.MiB
	maxValues = 100_000
	maxDepth  = 32
	maxHooks  = 1000
)

// parse returns the one document in a file, which is TOML if its name says so, and else YAML.
func parse(name string, text []byte) (value, error) {
	d := &document{name: term.Quote(name)}
	if len(text) > int(MaxSize) {
		return value{}, d.errorAt(1, fmt.Errorf("it is larger than %s", MaxSize))
	}
	if !strings.HasSuffix(name, ".toml") {
		return d.parseYAML(text)
	}
	file, err := tomlfile.Parse(name, text)
	if err != nil {
		return value{}, err
	}
	var root any
	_ = file.Decode(func(top any) error { root = top; return nil }) // This decoder finds no fault.
	return d.fromTOML(file, root, nil)
}

// A document is a file while its values are being built.
type document struct {
	name   string // quoted
	values int
	bytes  int // in its scalars
}

func (d *document) errorAt(line int, err error) error {
	return fmt.Errorf("%s:%d: %w", d.name, line, err)
}

// admit counts one more value against the limits.
func (d *document) admit(v value, depth int) error {
	d.values++
	d.bytes += len(v.text)
	switch {
	case depth > maxDepth:
		return d.errorAt(v.line, fmt.Errorf("it is nested more than %d levels deep", maxDepth))
	case d.values > maxValues:
		return d.errorAt(v.line, fmt.Errorf("it has more than %d values, counting each use of an alias", maxValues))
	case d.bytes > 4*int(MaxSize):
		return d.errorAt(v.line, fmt.Errorf("it is larger than %s with its aliases written out", 4*MaxSize))
	}
	return nil
}

func (d *document) parseYAML(text []byte) (value, error) {
	loader, err := yaml.NewLoader(bytes.NewReader(text))
	if err != nil {
		return value{}, err
	}
	var first, second yaml.Node
	switch err := loader.Load(&first); {
	case errors.Is(err, io.EOF):
		return value{}, d.errorAt(1, errors.New("it is empty"))
	case err != nil:
		return value{}, d.syntaxError(text, err)
	}
	switch err := loader.Load(&second); {
	case err == nil:
		return value{}, d.errorAt(second.Line, errors.New("a second document starts here, and only one is allowed"))
	case !errors.Is(err, io.EOF):
		return value{}, d.syntaxError(text, err)
	}
	return d.fromYAML(first.Content[0], 0)
}

func (d *document) syntaxError(text []byte, err error) error {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return d.errorAt(1, err)
	}
	line := failure.Mark.Line
	if failure.Stage == yaml.ReaderStage { // It counts bytes, not lines.
		line = 1 + bytes.Count(text[:min(failure.Mark.Index, len(text))], []byte("\n"))
	}
	return d.errorAt(max(line, 1), errors.New(term.Line(failure.Message)))
}

func (d *document) fromYAML(node *yaml.Node, depth int) (value, error) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	v := value{doc: d, line: node.Line, text: node.Value}
	if err := d.admit(v, depth); err != nil {
		return value{}, err
	}
	for _, child := range node.Content {
		item, err := d.fromYAML(child, depth+1)
		if err != nil {
			return value{}, err
		}
		v.items = append(v.items, item)
	}
	switch {
	case node.Kind == yaml.SequenceNode:
		v.shape = list
	case node.Kind == yaml.MappingNode:
		return v.pairUp()
	case node.ShortTag() == "!!null":
		v.shape = null
	case node.Style == 0:
		v.shape = bare
	default:
		v.shape = quoted
	}
	return v, nil
}

// pairUp makes a mapping of items that are keys and values in turn. Its own keys win over
// those that "<<" merges in, and of two that are the same, the later one wins.
func (v value) pairUp() (value, error) {
	var merged, own []value
	for pair := range slices.Chunk(v.items, 2) {
		key, item := pair[0], pair[1]
		if key.text != "<<" || key.shape != bare {
			item.key, item.line = key.text, key.line
			own = append(own, item)
			continue
		}
		sources := []value{item}
		if item.shape == list {
			sources = item.items
		}
		for _, source := range slices.Backward(sources) {
			if source.shape != mapping {
				return value{}, key.errorf(`"<<" takes a mapping, or a list of them`)
			}
			merged = append(merged, source.items...)
		}
	}
	all := append(merged, own...)
	last := make(map[string]int, len(all))
	for i, item := range all {
		last[item.key] = i
	}
	v.shape, v.items = mapping, nil
	for i, item := range all {
		if last[item.key] == i {
			v.items = append(v.items, item)
		}
	}
	return v, nil
}

func (d *document) fromTOML(file tomlfile.File, data any, path []string) (value, error) {
	v := value{doc: d, line: file.Line(path...)}
	if err := d.admit(v, len(path)); err != nil {
		return value{}, err
	}
	switch data := data.(type) {
	case map[string]any:
		v.shape = mapping
		for _, key := range slices.Sorted(maps.Keys(data)) {
			item, err := d.fromTOML(file, data[key], append(path, key))
			if err != nil {
				return value{}, err
			}
			item.key = key
			v.items = append(v.items, item)
		}
	case []any:
		v.shape = list
		for i, element := range data {
			item, err := d.fromTOML(file, element, append(path, strconv.Itoa(i)))
			if err != nil {
				return value{}, err
			}
			v.items = append(v.items, item)
		}
	case string:
		v.shape, v.text = quoted, data
	default:
		v.shape, v.text = bare, fmt.Sprint(data)
	}
	return v, nil
}
