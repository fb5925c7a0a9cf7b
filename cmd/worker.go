package cmd

import (
	"io"

	"airsl/internal/runner/worker"
	"airsl/launcher"
)

// work is airsl as a worker of "airsl hook".
func (app *App) work() int {
	host := launcher.NewWorker(func(err error) string { return describe(io.Discard, "", "", err) })
	if err := worker.Serve(host); err != nil {
		app.printError(err)
		return int(exitFailure)
	}
	return 0
}
