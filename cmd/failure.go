package cmd

import (
	"os"

	"airsl/internal/runner"
)

// redactFailure is airsl as the last act of an agent's shell whose command has failed.
func (app *App) redactFailure(session, script string) int {
	ctx, reraise := catchSignals()
	defer reraise()
	if err := runner.RedactOwnOutput(ctx, os.Stdout, session, script); err != nil {
		app.printError(err)
		return int(exitFailure)
	}
	return 0
}
