package catalogue

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"airsl/internal/format/tomlfile"
	"airsl/internal/term"
)

// An Option is one line of a script's help.
type Option struct {
	Usage string // its spellings, and then its value if it takes one: "-b, --branch NAME"
	Help  string
}

func decodeOptions(table any) (options []Option, err error) {
	var help map[string]string
	err = tomlfile.StringTable(&help)(table)
	for _, usage := range slices.Sorted(maps.Keys(help)) {
		options = append(options, Option{usage, help[usage]})
	}
	return options, err
}

// CheckArgs refuses an option that the entry does not list, or whose value is missing or unknown.
// An entry that lists none, as a tool does, takes anything.
func (e Entry) CheckArgs(args []string) error {
	if len(e.Options) == 0 || len(args) == 0 {
		return nil
	}
	_, _, err := e.parseArgs(args)
	return err
}

// A givenOption is an option as a command line has it.
type givenOption struct{ name, value string }

// parseArgs returns the options in args, and the other words.
func (e Entry) parseArgs(args []string) (given []givenOption, others []string, _ error) {
	options := e.bySpelling()
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return given, append(others, args[i+1:]...), nil
		}
		if len(args[i]) < 2 || args[i][0] != '-' {
			others = append(others, args[i])
			continue
		}
		name, value, hasValue := strings.Cut(args[i], "=")
		if short := args[i][:2]; options[short].takesValue {
			name, value, hasValue = short, strings.TrimPrefix(args[i][2:], "="), short != args[i]
		}
		option, known := options[name]
		switch {
		case !known:
			return nil, nil, fmt.Errorf("%s: %w", e.Name, term.Unknown("option", name, slices.Sorted(maps.Keys(options))))
		case option.takesValue && !hasValue:
			i++
			if i == len(args) {
				return nil, nil, fmt.Errorf("%s: %s needs a value", e.Name, name)
			}
			value = args[i]
		}
		if option.choices != nil && !slices.Contains(option.choices, value) {
			return nil, nil, fmt.Errorf("%s: %w", e.Name, term.Unknown("value of "+name, value, option.choices))
		}
		given = append(given, givenOption{name, value})
	}
	return given, others, nil
}

// optionSyntax is what may follow an option.
type optionSyntax struct {
	takesValue bool
	// choices is nil if any value will do. An option's help lists them at its end, as in "One of: a, b."
	choices []string
}

// bySpelling returns the syntax for each way to write an option.
func (e Entry) bySpelling() map[string]optionSyntax {
	options := map[string]optionSyntax{}
	for _, option := range e.Options {
		words := strings.FieldsFunc(option.Usage, func(c rune) bool { return strings.ContainsRune(" ,=", c) })
		names := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word[0] != '-' })
		syntax := optionSyntax{takesValue: len(names) < len(words)}
		if _, list, ok := strings.Cut(option.Help, "One of: "); ok {
			syntax.choices = strings.Split(strings.TrimSuffix(list, "."), ", ")
		}
		for _, name := range names {
			options[name] = syntax
		}
	}
	return options
}
