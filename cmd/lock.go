package cmd

import "airsl/internal/tool/lock"

// LockCmd is "airsl lock".
type LockCmd struct {
	Files  []string `arg:"" optional:"" name:"file" sep:"none" default:"airsl.toml" help:"Every config file of the repository. The default is airsl.toml."`
	Update bool     `help:"Take the newest commit of each branch, and the newest packages that the config allows."`
}

// Examples implements exemplified.
func (*LockCmd) Examples() string {
	return `  airsl lock
  airsl lock --update airsl.toml web/airsl.toml`
}

// Run installs what the configs need, and writes down the versions.
func (c *LockCmd) Run(app *App) error {
	ctx, reraise := catchSignals()
	defer reraise()
	return lock.Write(ctx, app.Stdout, c.Files, c.Update)
}
