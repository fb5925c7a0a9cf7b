package cmd

import (
	"fmt"
	"io"
	"os"

	"airsl/internal/bundle/pack"
	"airsl/internal/lua/source"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// BundleCmd is "airsl bundle".
type BundleCmd struct {
	Script string   `arg:"" help:"The script. The modules that it requires are found from its text."`
	Output string   `short:"o" required:"" placeholder:"OUT" help:"The file to write, or - for stdout."`
	Embed  []string `sep:"none" placeholder:"PATH" help:"A file or folder, relative to the script, for embed to read."`
}

// Examples implements exemplified.
func (*BundleCmd) Examples() string {
	return "  airsl bundle hooks/lint.lua -o dist/lint.lua --embed words.txt"
}

// Run writes the bundle. A failure leaves OUT as it was.
func (c *BundleCmd) Run(app *App) error {
	script, err := source.ReadScript(c.Script)
	if err != nil {
		return err
	}
	var output string
	if c.Output != "-" {
		if output, err = paths.Real(c.Output); err != nil {
			return fmt.Errorf("--output: %w", err)
		}
	}
	packed, err := pack.Pack(script, c.Embed, output)
	if err != nil {
		return err
	}
	app.warn(packed.Warnings)
	if output == "" {
		_, err := io.WriteString(app.Stdout, packed.Text)
		return err
	}
	if err := c.write(packed.Text); err != nil {
		return err
	}
	_, err = fmt.Fprintf(app.Stdout, "wrote %s: the script, %d module(s), %d embedded file(s)\n",
		term.Line(c.Output), len(packed.Modules), len(packed.Files))
	return err
}

// write makes the bundle executable for those who can read it, if the script is.
func (c *BundleCmd) write(text string) error {
	if err := writeFile(c.Output, text); err != nil {
		return err
	}
	if script, err := os.Stat(c.Script); err != nil || script.Mode()&0o100 == 0 {
		return err
	}
	written, err := os.Stat(c.Output)
	if err != nil {
		return err
	}
	return os.Chmod(c.Output, written.Mode()|written.Mode()&0o444>>2)
}
