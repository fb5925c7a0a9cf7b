package adopt

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
)

// decodeYAML reads a config of the project into a value that is tagged for YAML.
// JSON and TOML are turned into YAML first.
func (p project) decodeYAML(name string, into any) error {
	text, err := readText(p.path(name))
	if err != nil {
		return err
	}
	data := []byte(text)
	switch path.Ext(name) {
	case ".json":
		data, err = jsonAsYAML(data)
	case ".toml":
		var table map[string]any
		if err = toml.Unmarshal(data, &table); err == nil {
			data, err = yaml.Dump(table)
		}
	}
	if err == nil {
		err = yaml.Unmarshal(data, into)
	}
	if err != nil {
		return inFile(name, text, err)
	}
	return nil
}

// inFile says where an error is. The JSON library gives only a byte's offset.
func inFile(name, text string, err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return fmt.Errorf("%s: %w", name, err)
	}
	line := 1 + strings.Count(text[:min(int(syntax.ByteOffset), len(text))], "\n")
	return fmt.Errorf("%s:%d: %w", name, line, syntax.Err)
}

// jsonAsYAML undoes the escapes that YAML lacks, such as a surrogate pair. The rest of JSON is YAML.
func jsonAsYAML(text jsontext.Value) ([]byte, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	err := text.Format(jsontext.AllowDuplicateNames(true), jsontext.Multiline(true), jsontext.WithIndent(" "))
	return text, err
}

// pairs is a mapping in the order in which it is written.
type pairs []pair

type pair struct {
	key   string
	value *yaml.Node
}

func (all *pairs) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return errors.New("want a mapping at the top")
	}
	for i := 0; i < len(node.Content); i += 2 {
		*all = append(*all, pair{node.Content[i].Value, node.Content[i+1]})
	}
	return nil
}
