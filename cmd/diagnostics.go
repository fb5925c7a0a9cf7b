package cmd

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"airsl/hostmods"
	"airsl/internal/lua"
	"airsl/internal/lua/syntax"
	"airsl/internal/term"
)

// Diagnostics have one voice: stderr, the program's name and a line that stands
// alone, since some hosts show no more. Details follow, indented.

// debugVariable, when set, shows the errors that --fail-open hides, and the Go
// stack of a fault.
const debugVariable = "AIRSL_DEBUG"

func (app *App) complain(err error) { fmt.Fprintln(app.Stderr, diagnostic(err)) }

func (app *App) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(app.Stderr, "airsl: warning:", term.Line(warning))
	}
}

func diagnostic(err error) string { return "airsl: " + describe(err) }

// describe gives an error's message and details, safe for a terminal.
func describe(err error) string {
	lines := []string{term.Text(err.Error())}
	if missing, ok := errors.AsType[*lua.MissingField](err); ok {
		lines[0] += term.DidYouMean(missing.Name, hostmods.FieldsOf(missing.Table))
	}
	for _, detail := range details(err) {
		lines = append(lines, "  "+term.Text(detail))
	}
	return strings.Join(lines, "\n")
}

func details(err error) (lines []string) {
	if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
		if source, caret := syntaxErr.Excerpt(); source != "" {
			lines = append(lines, source, caret)
		}
	}
	if luaErr, ok := errors.AsType[*lua.Error](err); ok && len(luaErr.Traceback) > 0 {
		lines = append(lines, "stack traceback:")
		for _, call := range luaErr.Traceback {
			lines = append(lines, "  "+call)
		}
	}
	if fault, ok := errors.AsType[*lua.Fault](err); ok {
		if os.Getenv(debugVariable) == "" {
			return []string{"This is a bug in airsl. Set " + debugVariable + "=1 to see where."}
		}
		return strings.Split(string(fault.Stack), "\n")
	}
	if usage, ok := errors.AsType[*kong.ParseError](err); ok {
		command := "airsl"
		if selected := usage.Context.Selected(); selected != nil {
			command = selected.FullPath()
		}
		return []string{"See \"" + command + " --help\"."}
	}
	return lines
}
