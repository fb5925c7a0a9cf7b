package cmd

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"airsl/internal/bundle"
	"airsl/internal/lua"
	"airsl/internal/lua/source"
	"airsl/internal/term"
)

// CheckCmd is "airsl check".
type CheckCmd struct {
	Paths []string `arg:"" name:"path" optional:"" default:"." sep:"none" help:"Files, or folders to search. The default is the working folder."`
}

// Examples implements exemplified.
func (*CheckCmd) Examples() string { return "  airsl check hooks" }

// Run compiles each file and reports those that fail.
func (c *CheckCmd) Run(app *App) error {
	var files []string
	for _, path := range c.Paths {
		found, err := source.Discover(path, func(name string) bool { return strings.HasSuffix(name, ".lua") })
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	failed := 0
	for _, path := range files {
		script, err := source.ReadScript(path)
		if err == nil {
			err = compile(script.File)
		}
		if err != nil {
			failed++
			fmt.Fprintln(app.Stderr, describe(app.Stderr, "", "", err)) // no prefix: editors jump to file:line:column
		}
	}
	fmt.Fprintf(app.Stdout, "%d file(s) compiled, %d failed\n", len(files)-failed, failed)
	switch {
	case len(files) == 0:
		return errors.New("no .lua file in " + term.Line(strings.Join(c.Paths, ", ")))
	case failed > 0:
		return exitFailure
	}
	return nil
}

// compile checks a script, or all the code in a bundle.
func compile(file source.File) error {
	if !bundle.Is(file.Text) {
		return lua.Check(file.Text, file.Path)
	}
	b, err := bundle.Parse(file)
	if err != nil {
		return err
	}
	err = lua.Check(b.Script.Text, file.Path+": "+b.Script.Path)
	for _, name := range slices.Sorted(maps.Keys(b.Modules)) {
		if err == nil {
			err = lua.Check(b.Modules[name], file.Path+": "+name)
		}
	}
	return err
}
