package cmd

import "airsl/internal/tool/clean"

// CleanCmd is "airsl clean".
type CleanCmd struct {
	DryRun bool `help:"Show the sizes, and remove nothing."`
	Tags   bool `help:"Also forget which commit each tag had, so that one which has moved can be fetched."`
}

// Help implements kong.HelpProvider.
func (*CleanCmd) Help() string {
	return "It covers all of your repositories. Hooks are fetched and installed again when they next run."
}

// Examples implements exemplified.
func (*CleanCmd) Examples() string { return "  airsl clean --dry-run" }

// Run shows what the store, the snapshots and the caches hold, and frees it.
func (c *CleanCmd) Run(app *App) error {
	return clean.Run(app.Stdout, clean.Options{DryRun: c.DryRun, Tags: c.Tags})
}
