package cmd

import "airsl/internal/runner/install"

type installFlags struct {
	File   string `arg:"" optional:"" default:"airsl.toml" help:"The config file with the [[hook]] entries. The default is airsl.toml."`
	DryRun bool   `xor:"mode" help:"Show what would change, and change nothing."`
}

func (f installFlags) mode() install.Mode {
	if f.DryRun {
		return install.DryRun
	}
	return install.Apply
}

// InstallCmd is "airsl install".
type InstallCmd struct {
	installFlags
	Check bool `xor:"mode" help:"Change nothing, and exit 1 if what is installed differs from the config."`
}

// Examples implements exemplified.
func (*InstallCmd) Examples() string {
	return `  airsl install --dry-run
  airsl install web/airsl.toml
  airsl install --check`
}

// Run shows each hook's authority, then approves it and writes the hosts' files.
func (c *InstallCmd) Run(app *App) error {
	ctx, reraise := catchSignals()
	defer reraise()
	if c.Check {
		return install.Install(ctx, app.Stdout, c.File, install.Check)
	}
	return install.Install(ctx, app.Stdout, c.File, c.mode())
}

// UninstallCmd is "airsl uninstall".
type UninstallCmd struct{ installFlags }

// Examples implements exemplified.
func (*UninstallCmd) Examples() string { return "  airsl uninstall --dry-run" }

// Run removes the file's hooks.
func (c *UninstallCmd) Run(app *App) error { return install.Uninstall(app.Stdout, c.File, c.mode()) }
