package files

import (
	"bytes"
	"errors"
	"io"
	"path"
	"reflect"
	"slices"
	"strings"

	"airsl/internal/format/jsonc"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
)

// isSameData reports whether two texts of a JSON, TOML or YAML file parse, and to the same data.
func isSameData(name string, a, b []byte) bool {
	const byteOrderMark = "\ufeff"
	a, b = bytes.TrimPrefix(a, []byte(byteOrderMark)), bytes.TrimPrefix(b, []byte(byteOrderMark))
	if hasDisputedLineEnd(b) {
		return false
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".jsonc":
		return parseAlike(a, b, parseJSON, bytes.Equal)
	case ".toml":
		return parseAlike(a, b, parseTOML, func(a, b map[string]any) bool { return reflect.DeepEqual(a, b) })
	case ".yaml", ".yml":
		return parseAlike(a, b, parseYAML, isSameYAML)
	}
	return false
}

// hasDisputedLineEnd reports whether text has a character that ends a comment for only some
// parsers. What follows it could be data to the program that obeys the file.
func hasDisputedLineEnd(text []byte) bool {
	return bytes.ContainsAny(bytes.ReplaceAll(text, []byte("\r\n"), nil), "\r\u0085\u2028\u2029")
}

func parseAlike[T any](a, b []byte, parse func([]byte) (T, error), equal func(T, T) bool) bool {
	first, firstErr := parse(a)
	second, secondErr := parse(b)
	return firstErr == nil && secondErr == nil && equal(first, second)
}

// parseJSON returns the canonical text. It refuses a repeated key, on which readers disagree.
func parseJSON(text []byte) ([]byte, error) {
	value := jsontext.Value(jsonc.Dialect{Comments: true}.Standardize(bytes.Clone(text)))
	err := value.Canonicalize(jsontext.CanonicalizeRawInts(false))
	return value, err
}

func parseTOML(text []byte) (table map[string]any, err error) {
	err = toml.Unmarshal(text, &table)
	return table, err
}

// parseYAML returns the documents as nodes, which keep their tags and expand no alias.
func parseYAML(text []byte) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

func isSameYAML(a, b []*yaml.Node) bool {
	return slices.EqualFunc(a, b, func(a, b *yaml.Node) bool {
		isSameSort := a.Kind == b.Kind && a.ShortTag() == b.ShortTag()
		isSameText := a.Value == b.Value && a.Anchor == b.Anchor
		return isSameSort && isSameText && isSameYAML(a.Content, b.Content)
	})
}
