package preset

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// A decoder checks one TOML value and stores it. Decoding into a struct would be
// shorter, but ignores the case of keys and can't take "a string or a list".
type decoder func(value any) error

// fields gives the decoder for each key that a table may hold.
type fields map[string]decoder

// A keyError says under which keys, and list positions, a value was wrong.
type keyError struct {
	path []string
	error
}

func under(key string, err error) error {
	if inner, ok := errors.AsType[keyError](err); ok {
		return keyError{append([]string{key}, inner.path...), inner.error}
	}
	return keyError{[]string{key}, err}
}

// table decodes a table whose keys all appear in one of the groups.
func table(groups ...fields) decoder {
	known := fields{}
	for _, group := range groups {
		maps.Copy(known, group)
	}
	return func(value any) error {
		entries, ok := value.(map[string]any)
		if !ok {
			return errors.New("want a table")
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			decode, ok := known[key]
			if !ok {
				return under(key, unknown("key", key, slices.Sorted(maps.Keys(known))))
			}
			switch err := decode(entries[key]); {
			case errors.As(err, new(keyError)):
				return under(key, err)
			case err != nil:
				return under(key, fmt.Errorf("%s: %w", key, err))
			}
		}
		return nil
	}
}

func tables(each decoder) decoder {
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

func plain[T string | bool](into *T, want string) decoder {
	return func(value any) error {
		var ok bool
		if *into, ok = value.(T); !ok {
			return errors.New("want " + want)
		}
		return nil
	}
}

func stringList(into *[]string) decoder {
	return func(value any) error {
		items, ok := value.([]any)
		if !ok {
			items = []any{value}
		}
		*into = make([]string, len(items))
		for i, item := range items {
			if err := plain(&(*into)[i], "a string or a list of strings")(item); err != nil {
				return err
			}
		}
		return nil
	}
}

// textValue decodes a string or a number just as the matching flag would.
func textValue(into encoding.TextUnmarshaler) decoder {
	return func(value any) error {
		switch value.(type) {
		case string, int64, float64:
			return into.UnmarshalText(fmt.Append(nil, value))
		}
		return errors.New("want a string")
	}
}

// optional is textValue for a setting that stays nil unless its key is present.
func optional[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](into *P) decoder {
	return func(value any) error {
		*into = new(T)
		return textValue(*into)(value)
	}
}
