// Package install approves a config file's hooks, wires their events into git and coding
// agents, and takes them out again.
//
// Planning only reads, and yields whole files; applying writes them. So a dry run is the same code,
// and one hook that can't be installed leaves every file as it was.
package install

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"airsl/internal/runner/cache"
	"airsl/internal/runner/config"
	"airsl/internal/runner/supply"
	"airsl/internal/term"
)

// A Mode says what to do with the planned changes.
type Mode uint8

// The modes.
const (
	Apply  Mode = iota
	DryRun      // show them
	Check       // show them, and fail if there are any
)

// Install shows the authority of each hook in a config file, approves it, and has the hosts
// call airsl on the hooks' events.
//
// It first fetches and installs what the hooks need, so that a failure leaves the old hooks in place.
func Install(ctx context.Context, w io.Writer, file string, mode Mode) error {
	p, err := Locate(file)
	if err != nil {
		return err
	}
	supplier := supply.New(p.Root, w)
	cfg, err := p.load(ctx, supplier, file, mode)
	if err != nil {
		return err
	}
	if len(cfg.Hooks) == 0 && cfg.Stages == nil {
		return fmt.Errorf("%s has no [[hook]] entry\n  to remove the hooks that it once had, run airsl uninstall", term.Quote(file))
	}
	if err := cmp.Or(p.check(cfg), p.checkWorkspace(ctx, cfg)); err != nil {
		return err
	}
	defer p.lock()()
	plan, err := p.planInstall(cfg, supplier)
	if err != nil {
		return err
	}
	if mode != Check {
		ShowHooks(w, summarizeBriefly(cfg))
		fmt.Fprintln(w)
		for _, warning := range plan.warnings {
			printFolded(w, term.StylesFor(w).Warning, "warning: "+warning)
		}
		p.showNotes(w, cfg)
	}
	if mode == Apply {
		if err := plan.apply(); err != nil {
			return err
		}
		plan.linkAirsl(w)
	}
	if shown := plan.show(w, mode); shown == 0 {
		fmt.Fprintln(w, "already installed; nothing to change")
	} else if mode == Check {
		return fmt.Errorf("what is installed differs from %s; run airsl install", term.Quote(p.ShownName(p.name)))
	}
	return nil
}

// load reads the config. Only an install that will approve it fetches for it.
func (d Destination) load(ctx context.Context, supplier *supply.Supplier, file string, mode Mode) (config.Config, error) {
	if config.IsPreCommits(file) {
		return config.Config{}, fmt.Errorf("%s is not in airsl's own format\n  run airsl install with no file, or put include = %q in %s or .git/airsl/%s",
			term.Quote(file), d.name, config.DefaultName, config.PersonalName)
	}
	loader := d.Loader(d.stagesOfPreCommit())
	if mode != Apply {
		return supplier.Load(ctx, loader, file, supply.Never)
	}
	runsUnasked := func(h config.Hook) bool {
		return slices.ContainsFunc(h.On, func(event config.Event) bool { return event != config.Manual() })
	}
	return supplier.Prepare(ctx, loader, file, runsUnasked)
}

// Uninstall removes a config file's hooks. It does not read the file, which may have changed or gone.
func Uninstall(w io.Writer, file string, mode Mode) error {
	p, err := Locate(file)
	if err != nil {
		return err
	}
	defer p.lock()()
	plan, err := p.planUninstall()
	if err == nil && mode == Apply {
		err = plan.apply()
	}
	if err != nil {
		return err
	}
	if plan.show(w, mode) == 0 {
		fmt.Fprintf(w, "no hook is installed from %s; nothing to change\n", term.Quote(file))
	} else if mode == Apply {
		p.handBackToLFS(plan)
		return cache.Forget(p.Root)
	}
	return nil
}

// check adds to the config's own checks those that depend on the project.
func (d Destination) check(cfg config.Config) error {
	for _, h := range cfg.Hooks {
		if at := slices.IndexFunc(h.On, func(e config.Event) bool { return !e.FromAgent() }); at >= 0 && d.noHooks != nil {
			return cfg.Fault(h, fmt.Errorf("%s %w", h.On[at], d.noHooks))
		}
	}
	return cfg.Check()
}
