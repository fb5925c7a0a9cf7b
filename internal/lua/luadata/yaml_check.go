package luadata

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"airsl/internal/lua"
)

// YAMLRules says what a check lets pass.
type YAMLRules struct {
	MultipleDocuments bool
	// AnyTag allows the tags that an application defines.
	AnyTag bool
	// RepeatsBesideMerge allows a repeated key in a mapping that has <<, as Python's ruamel.yaml does.
	RepeatsBesideMerge bool
	// SyntaxOnly allows any tag, repeated keys and several documents.
	SyntaxOnly bool
}

// CheckYAML returns a *SyntaxError unless text is YAML that a loader which
// knows only the standard tags can read. It builds no Lua values.
func CheckYAML(t *lua.Thread, text string, rules YAMLRules) error {
	text, err := documentText(t, "YAML", text)
	if err != nil {
		return err
	}
	t.Charge(len(text) / bytesCheckedPerInstruction)
	allowsSeveral := rules.MultipleDocuments || rules.SyntaxOnly
	if documents, sure := skimYAML(text); sure && (documents <= 1 || allowsSeveral) {
		return nil
	}
	return checkYAMLByLibrary(meteredReader{t, &reservingReader{thread: t, text: strings.NewReader(acceptVersion12(text))}}, text, rules)
}

func checkYAMLByLibrary(reader io.Reader, text string, rules YAMLRules) error {
	loader, err := yaml.NewLoader(reader)
	if err != nil {
		return err
	}
	for count := 1; ; count++ {
		var document yaml.Node
		switch err := loader.Load(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return explainYAML(text, err)
		case rules.SyntaxOnly:
		case count > 1 && !rules.MultipleDocuments:
			return yamlError(&document, "a second document starts here")
		default:
			if err := rules.checkNode(document.Content[0]); err != nil {
				return err
			}
		}
	}
}

// reservingReader asks for the memory of the library's tree before it grows. A
// document that is too large then gets an error that a script can catch.
type reservingReader struct {
	thread     *lua.Thread
	text       io.Reader
	unreserved int
}

func (r *reservingReader) Read(p []byte) (int, error) {
	const step, treeBytesPerByte = 32 << 10, 256 // at worst
	n, err := r.text.Read(p)
	r.unreserved += n
	if r.unreserved >= step {
		r.thread.Reserve(step * treeBytesPerByte)
		r.unreserved = 0
	}
	return n, err
}

func (rules YAMLRules) checkNode(node *yaml.Node) error {
	if node.Style&yaml.TaggedStyle != 0 {
		if err := rules.checkTag(node); err != nil {
			return err
		}
	}
	if node.Kind == yaml.MappingNode {
		if err := rules.checkKeys(node); err != nil {
			return err
		}
	}
	for _, child := range node.Content {
		if err := rules.checkNode(child); err != nil {
			return err
		}
	}
	return nil
}

func (rules YAMLRules) checkTag(node *yaml.Node) error {
	switch node.Tag {
	case "!", "!!str", "!!null", "!!seq", "!!map", "!!set", "!!omap", "!!pairs", "!!merge":
		return nil
	case "!!int", "!!float", "!!bool", "!!binary", "!!timestamp":
		if err := node.Decode(new(any)); err != nil {
			return yamlError(node, fmt.Sprintf("cannot decode %.40q as %s", node.Value, node.Tag))
		}
		return nil
	}
	if rules.AnyTag {
		return nil
	}
	return yamlError(node, fmt.Sprintf("the tag %.60q is not a standard one", node.Tag))
}

func (rules YAMLRules) checkKeys(mapping *yaml.Node) error {
	isMerge := func(node *yaml.Node) bool { return node.Tag == "!!merge" }
	allowsRepeats := rules.RepeatsBesideMerge && slices.ContainsFunc(mapping.Content, isMerge)
	seen := make(map[[2]string]bool, len(mapping.Content)/2)
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		if isMerge(key) && !canMerge(value) {
			return yamlError(key, "<< takes a mapping or a list of mappings")
		}
		scalar := unaliased(key)
		if scalar.Kind != yaml.ScalarNode {
			if scalar.Kind == yaml.MappingNode && scalar.Style&yaml.FlowStyle != 0 && mapping.Style&yaml.FlowStyle != 0 {
				return yamlError(mapping, "a value that starts with {{ needs quotes")
			}
			continue
		}
		identity := [2]string{scalar.Tag, scalar.Value}
		if scalar.Tag != "!!str" { // 1 and 0x1 are the same key
			var decoded any
			if scalar.Decode(&decoded) == nil {
				identity[1] = fmt.Sprint(decoded)
			}
		}
		if seen[identity] && (!allowsRepeats || isMerge(key)) {
			return yamlError(key, fmt.Sprintf("the key %.40q appears twice", scalar.Value))
		}
		seen[identity] = true
	}
	return nil
}

func canMerge(value *yaml.Node) bool {
	value = unaliased(value)
	if value.Kind != yaml.SequenceNode {
		return value.Kind == yaml.MappingNode
	}
	for _, item := range value.Content {
		if unaliased(item).Kind != yaml.MappingNode {
			return false
		}
	}
	return true
}

func unaliased(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
