package cmd

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"airsl/doctor"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/runner/install"
	"airsl/internal/runner/supply"
	"airsl/internal/term"
	"airsl/preset"
)

// DoctorCmd is "airsl doctor".
type DoctorCmd struct {
	PolicyFlags
	JSON   bool   `help:"Print the report as JSON."`
	Verify bool   `help:"Try each promise of the sandbox on this machine, and exit 1 if one that is claimed fails."`
	Script string `arg:"" optional:"" help:"The hook, for what depends on where it lies. It is not run."`
}

// Examples implements exemplified.
func (*DoctorCmd) Examples() string {
	return `  airsl doctor --allow-read . --allow-exec git
  airsl doctor --allow-write . hooks/format.lua
  airsl doctor --config airsl.toml
  airsl doctor --policy pure --json
  airsl doctor --verify`
}

// Run prints the report. Warnings don't change the exit code.
func (c *DoctorCmd) Run(app *App) error {
	if c.Verify {
		return c.verify(app)
	}
	var script, scriptDir string
	if c.Script != "" {
		var err error
		if script, err = paths.Real(c.Script); err != nil {
			return err
		}
		scriptDir = filepath.Dir(script)
	}
	flags := c.PolicyFlags
	if c.Config != nil && config.IsPreCommits(*c.Config) {
		flags.Config = nil // It has hooks, and no policy.
	}
	policy, err := flags.Resolve(scriptDir)
	if err != nil {
		return err
	}
	report := describePolicy(policy, script)
	report.Warnings = append(report.Warnings, install.Bypasses()...)
	cfg, err := c.hooks()
	if err != nil {
		return err
	}
	hooks := install.Summarize(cfg, func(h config.Hook) []string { return hookWarnings(cfg, h) })
	if c.JSON {
		return term.WriteJSON(app.Stdout, struct {
			doctor.Report
			Hooks []install.Summary `json:"hooks,omitempty"`
		}{report, hooks})
	}
	if err := report.WriteText(app.Stdout); err != nil || len(cfg.Hooks) == 0 {
		return err
	}
	fmt.Fprintln(app.Stdout)
	install.ShowHooks(app.Stdout, hooks)
	return nil
}

// hooks reads the hooks of --config. A pipe can be read only once, and the policy has read it, so it gives none.
func (c *DoctorCmd) hooks() (config.Config, error) {
	if c.Config == nil || !paths.IsFile(*c.Config) {
		return config.Config{}, nil
	}
	project, err := install.Locate(*c.Config)
	if err != nil {
		return config.Config{}, err
	}
	return supply.New(project.Root, io.Discard).Load(context.Background(), config.Loader{Root: project.Root}, *c.Config, supply.Never)
}

// hookWarnings lists what would stop a hook's install, or else the warnings on its policy.
func hookWarnings(cfg config.Config, h config.Hook) []string {
	if err := cfg.CheckHook(h); err != nil {
		return []string{err.Error()}
	}
	var script string
	if h.Script != "" {
		script = paths.Join(cfg.CodeFolder(h), h.Script)
	}
	policy, _ := cfg.Policy(h) // CheckHook has resolved it.
	return doctor.Describe(policy, script).Warnings
}

// describePolicy returns the report that doctor prints and the audit log records.
func describePolicy(policy preset.Policy, script string) doctor.Report {
	report := doctor.Describe(policy, script)
	report.Language.Airsl = version()
	return report
}
