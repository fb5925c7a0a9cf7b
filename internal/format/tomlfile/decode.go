package tomlfile

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"airsl/internal/term"
)

// A Decoder checks one TOML value and stores it. Decoding into a struct would be
// shorter, but ignores the case of keys and can't take "a string or a list".
type Decoder func(value any) error

// Fields gives the Decoder for each key that a table may hold.
type Fields map[string]Decoder

// A locatedError says where a value was wrong.
type locatedError struct {
	error
	path []string // the keys and list positions that lead to its line
	keys []string // those that its message names
}

func locate(err error) locatedError {
	if located, ok := errors.AsType[locatedError](err); ok {
		return located
	}
	return locatedError{error: err}
}

func under(step string, err error) locatedError {
	located := locate(err)
	located.path = slices.Insert(located.path, 0, step)
	return located
}

// InKey returns err as the fault of one key of the table that is being decoded.
func InKey(key string, err error) error {
	located := under(key, err)
	located.keys = slices.Insert(located.keys, 0, key)
	return located
}

// Table decodes a table that has every required key, and no key outside known.
func Table(known Fields, required ...string) Decoder {
	return func(value any) error {
		entries, ok := value.(map[string]any)
		if !ok {
			return errors.New("want a table")
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			decode, ok := known[key]
			if !ok {
				return under(key, term.Unknown("key", key, slices.Sorted(maps.Keys(known))))
			}
			if err := decode(entries[key]); err != nil {
				return InKey(key, err)
			}
		}
		for _, key := range required {
			if entries[key] == nil {
				return fmt.Errorf("%q is missing", key)
			}
		}
		return nil
	}
}

// Tables decodes each table of a [[list]].
func Tables(each Decoder) Decoder {
	return func(value any) error {
		entries, ok := value.([]any)
		if !ok {
			return errors.New("want a list of tables, each headed by double brackets")
		}
		for i, entry := range entries {
			if err := each(entry); err != nil {
				return under(strconv.Itoa(i), err)
			}
		}
		return nil
	}
}

// Plain decodes a value of just that type. Want words the type, as in "a string".
func Plain[T string | bool](into *T, want string) Decoder {
	return func(value any) error {
		var ok bool
		*into, ok = value.(T)
		if !ok {
			return errors.New("want " + want)
		}
		return nil
	}
}

// Strings decodes a string or a list of strings.
func Strings(into *[]string) Decoder {
	return func(value any) error {
		items, ok := value.([]any)
		if !ok {
			items = []any{value}
		}
		*into = make([]string, len(items))
		for i, item := range items {
			if err := Plain(&(*into)[i], "a string or a list of strings")(item); err != nil {
				return err
			}
		}
		return nil
	}
}

// StringTable decodes a table of strings, whatever its keys, and adds them to a map.
func StringTable(into *map[string]string) Decoder {
	return func(value any) error {
		entries, ok := value.(map[string]any)
		if !ok {
			return errors.New(`want a table, such as { NAME = "value" }`)
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			text, ok := entries[key].(string)
			if !ok {
				return InKey(term.Line(key), errors.New("want a string"))
			}
			if *into == nil {
				*into = map[string]string{}
			}
			(*into)[key] = text
		}
		return nil
	}
}

// Ignore accepts a value that another reader decodes.
func Ignore(any) error { return nil }

// Text decodes a string or a number just as the matching flag would.
func Text(into encoding.TextUnmarshaler) Decoder {
	return func(value any) error {
		switch value.(type) {
		case string, int64, float64:
			return into.UnmarshalText(fmt.Append(nil, value))
		}
		return errors.New("want a string")
	}
}
