package cmd

import (
	"context"
	"fmt"

	"airsl/internal/paths"
	"airsl/internal/runner/undo"
	"airsl/internal/term"
)

// UndoCmd is "airsl undo".
type UndoCmd struct{}

// Help implements kong.HelpProvider.
func (*UndoCmd) Help() string {
	return "A file that has changed since is left alone. Until the next commit, the index is put back too. " +
		"Each further undo goes back one more run, of the last 20."
}

// Examples implements exemplified.
func (*UndoCmd) Examples() string { return "  airsl undo" }

// Run undoes the last fixes, and fails if it had to leave a file.
func (*UndoCmd) Run(app *App) error {
	dir, err := paths.Real(".")
	if err != nil {
		return err
	}
	result, err := undo.Last(context.Background(), dir)
	if err != nil {
		return err
	}
	for _, path := range result.Restored {
		fmt.Fprintln(app.Stdout, "restored", term.Line(path))
	}
	for _, path := range result.Restaged {
		fmt.Fprintln(app.Stdout, "restaged", term.Line(path))
	}
	for _, file := range result.Left {
		fmt.Fprintf(app.Stderr, "Left %s as it is: %v.\n", term.Quote(file.Path), file.Why)
	}
	if len(result.Left) > 0 {
		fmt.Fprintf(app.Stderr, "The old files are in %s.\n", term.Quote(result.Record))
		return exitFailure
	}
	if len(result.Restored)+len(result.Restaged) == 0 {
		fmt.Fprintln(app.Stdout, "The files are already as they were before the last fixes.")
	}
	return nil
}
