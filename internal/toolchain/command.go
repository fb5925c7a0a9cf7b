package toolchain

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"airsl/internal/paths"
)

// Starts are the known tools that a command starts. They decide what it may read, so they depend
// on its words alone. Were they to go by the project's files, a pull could widen a hook by adding a go.mod.
type Starts struct {
	// Named are those that its arguments name.
	Named []string
	// Any says that it runs a script or a task of the project, which may start any.
	Any bool
}

// StartedBy returns the tools that argv starts, besides its own program.
func StartedBy(argv []string) Starts {
	_, program := toolNamed(path.Base(argv[0]))
	switch {
	case program == nil:
		return Starts{Any: isInProject(argv[0])}
	case program.role == taskRunner, program.role == shell && !slices.ContainsFunc(argv[1:], isCommandOption):
		return Starts{Any: true}
	case program.role == worker:
		return Starts{}
	}
	var starts Starts
	for _, word := range wordsOf(argv[1:]) {
		e, t := toolNamed(path.Base(word))
		switch {
		case looksLikeScript(word), t != nil && t.role == taskRunner:
			return Starts{Any: true}
		case t != nil && e != &system:
			starts.Named = appendNew(starts.Named, path.Base(word))
		}
	}
	return starts
}

// Beyond returns what s starts and other does not, in words for a user.
func (s Starts) Beyond(other Starts) []string {
	switch {
	case other.Any:
		return nil
	case s.Any:
		return []string{"a script or task, which may use any tool"}
	}
	return slices.DeleteFunc(slices.Clone(s.Named), func(name string) bool { return slices.Contains(other.Named, name) })
}

// names returns the names of all the tools in s.
func (s Starts) names() []string {
	if !s.Any {
		return s.Named
	}
	var names []string
	for _, e := range ecosystems() {
		if e == &system {
			continue
		}
		for _, t := range e.tools {
			names = append(names, t.names...)
		}
	}
	return names
}

// wordsOf splits arguments that may be lines for a shell.
func wordsOf(args []string) []string {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(";&|()<>`'\"", r) }
	return strings.FieldsFunc(strings.Join(args, " "), separates)
}

// isCommandOption reports whether a shell's argument is -c, alone or as in -ec.
func isCommandOption(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
}

func isInProject(program string) bool {
	return strings.Contains(program, "/") && !path.IsAbs(program) && !paths.IsHomeRelative(program)
}

func looksLikeScript(word string) bool {
	isGoPattern := strings.HasSuffix(word, "...")
	return strings.HasSuffix(word, ".sh") || strings.HasPrefix(word, "./") && !isGoPattern
}
