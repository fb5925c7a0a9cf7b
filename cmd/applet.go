package cmd

import "airsl/internal/runner/applet"

// runApplet is airsl as the program of a hook that pre-commit has built in.
func (app *App) runApplet(args []string) int {
	passes, err := applet.Run(args, app.Stdout)
	if err != nil {
		app.printError(err)
	}
	if !passes || err != nil {
		return int(exitFailure)
	}
	return 0
}
