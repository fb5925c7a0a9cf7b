package precommit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"airsl/internal/term"
)

// A value is a part of a YAML or TOML file, with its place there.
type value struct {
	doc   *document
	line  int
	key   string // under which it stands in a mapping
	shape shape
	text  string  // of a scalar
	items []value // of a list or a mapping
}

type shape uint8

const (
	null   shape = iota
	bare         // a scalar without quotes, whose key decides whether it is text, a number or a truth value
	quoted       // a scalar that is text
	list
	mapping
)

func (v value) errorf(format string, args ...any) error {
	if v.key == "" {
		return v.doc.errorAt(v.line, fmt.Errorf(format, args...))
	}
	return v.doc.errorAt(v.line, fmt.Errorf("%s: %w", term.Line(v.key), fmt.Errorf(format, args...)))
}

// blame returns err, if there is one, as v's fault.
func (v value) blame(err error) error {
	if err == nil {
		return nil
	}
	return v.errorf("%w", err)
}

// get returns the value of one of a mapping's keys.
func (v value) get(key string) (value, bool) {
	at := slices.IndexFunc(v.items, func(item value) bool { return item.key == key })
	if at < 0 {
		return value{}, false
	}
	return v.items[at], true
}

// require returns an error unless v is a mapping with all of these keys.
func (v value) require(keys ...string) error {
	if v.shape != mapping {
		return v.errorf("want a mapping with %s", term.List(keys, "and"))
	}
	for _, key := range keys {
		if _, has := v.get(key); !has {
			return v.errorf("%q is missing", key)
		}
	}
	return nil
}

func (v value) asList() ([]value, error) {
	if v.shape != list {
		return nil, v.errorf("want a list")
	}
	items := slices.Clone(v.items)
	for i := range items {
		items[i].key = v.key
	}
	return items, nil
}

func (v value) asString() (string, error) {
	switch {
	case v.shape != bare && v.shape != quoted:
		return "", v.errorf("want a string")
	case strings.ContainsRune(v.text, 0):
		return "", v.errorf("it holds a NUL byte")
	}
	return v.text, nil
}

func (v value) asStrings() ([]string, error) { return listOf(v, value.asString) }

func listOf[T any](v value, decode func(value) (T, error)) ([]T, error) {
	items, err := v.asList()
	if err != nil {
		return nil, err
	}
	var decoded []T
	for _, item := range items {
		one, err := decode(item)
		if err != nil {
			return nil, err
		}
		decoded = append(decoded, one)
	}
	return decoded, nil
}

func mapOf[T any](v value, decode func(value) (T, error)) (map[string]T, error) {
	if v.shape != mapping {
		return nil, v.errorf("want a mapping")
	}
	decoded := map[string]T{}
	for _, item := range v.items {
		one, err := decode(item)
		if err != nil {
			return nil, err
		}
		decoded[item.key] = one
	}
	return decoded, nil
}

// asBool knows the truth values of YAML 1.1, which pre-commit reads.
func (v value) asBool() (bool, error) {
	if v.shape == bare {
		switch strings.ToLower(v.text) {
		case "true", "yes", "on":
			return true, nil
		case "false", "no", "off":
			return false, nil
		}
	}
	return false, v.errorf("want true or false")
}

func (v value) asCount() (int, error) {
	count, err := strconv.Atoi(v.text)
	if v.shape != bare || err != nil || count < 0 {
		return 0, v.errorf("want a whole number, 0 or more")
	}
	return count, nil
}
