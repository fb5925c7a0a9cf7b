package cmd

import (
	"fmt"

	"github.com/alecthomas/kong"
)

const description = "Run Lua hook scripts in a sandbox. The flags say what a hook may reach."

const rootExamples = `  airsl run --allow-read . --allow-exec git hooks/x.lua
  airsl doctor --allow-read . --allow-exec git
  airsl hooks/x.lua        # the same as "airsl run", for shebangs`

// exemplified is a command whose help ends with examples.
type exemplified interface{ Examples() string }

func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, ctx); err != nil {
		return err
	}
	if examples := examplesOf(ctx.Selected()); examples != "" {
		fmt.Fprintf(ctx.Stdout, "\nExamples:\n%s\n", examples)
	}
	return nil
}

// examplesOf takes nil for the program as a whole.
func examplesOf(command *kong.Node) string {
	if command == nil {
		return rootExamples
	}
	if c, ok := command.Target.Addr().Interface().(exemplified); ok {
		return c.Examples()
	}
	return ""
}
