package cmd

import (
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// A leanCommand is one that hosts call at every event.
type leanCommand interface {
	// takeWords fills the command from a line that has no flags, and otherwise returns false.
	takeWords(args []string) bool
}

// takeCommandLine is takeWords for a command whose words are a program and its arguments.
func takeCommandLine(words *[]string, args []string) bool {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return false
	}
	*words = args
	return true
}

// parseLean fills command from args, with a grammar of only the flags that args
// mention: kong spends longer on building the rest than a short hook runs. If it
// fails, the full grammar words the error or prints the help. It suits a command
// whose flags have no defaults.
func parseLean(command leanCommand, args []string) bool {
	if command.takeWords(args) {
		return true
	}
	full := reflect.ValueOf(command).Elem()
	var fields []reflect.StructField
	for _, field := range reflect.VisibleFields(full.Type()) {
		_, positional := field.Tag.Lookup("arg")
		if positional || !field.Anonymous && slices.ContainsFunc(args, func(arg string) bool { return mentions(arg, field) }) {
			fields = append(fields, field)
		}
	}
	lean := reflect.New(reflect.StructOf(fields))
	parser, err := kong.New(lean.Interface(), kong.NoDefaultHelp())
	if err != nil {
		return false
	}
	if parsed, err := parser.Parse(args); err != nil || refuseRepeats(parsed) != nil {
		return false
	}
	for i, field := range fields {
		full.FieldByIndex(field.Index).Set(lean.Elem().Field(i))
	}
	return true
}

func mentions(arg string, field reflect.StructField) bool {
	flag, _, _ := strings.Cut(arg, "=")
	flag, isLong := strings.CutPrefix(flag, "--")
	return isLong && (flag == field.Tag.Get("name") || strings.EqualFold(strings.ReplaceAll(flag, "-", ""), field.Name))
}
