// Package approval keeps what "airsl install" approved, and holds each event's hooks to it.
//
// A hook's authority is what it may reach: its events, policy, grants, limits and program.
// A config may change freely within that. A change that gives more is wider, and waits for
// the next install.
//
// A protector is a guard or a redactor: a hook that an agent's safety rests on. For those,
// less is as bad as more, so they come from the approval and not from the config.
package approval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/runner/supply"
	"airsl/internal/term"
)

// Approvals are what has been installed in one checkout, as one event sees it. They are for one goroutine.
type Approvals struct {
	checkout Checkout
	record   Record
	event    config.Event
	wires    []Wire
	supplier *supply.Supplier
	judges   []*judge // one for each installed config
}

// Open finds the approvals for an event, in the checkout around the real path dir. It reads no config.
func Open(dir string, event config.Event) (*Approvals, error) {
	checkout, record, err := locate(dir, event)
	if err != nil {
		return nil, recordError{err}
	}
	a := &Approvals{checkout: checkout, record: record, event: event, wires: record.Wires(checkout)}
	a.supplier = supply.New(checkout.Root, os.Stderr)
	for _, in := range record.Configs {
		a.judges = append(a.judges, newJudge(checkout, in, event, a.supplier))
	}
	return a, nil
}

// Project returns the checkout in which the hooks are to be resolved.
func (a *Approvals) Project() resolve.Project { return a.checkout.project(a.record, a.supplier) }

// Protectors returns the event's guards and redactors as they were installed, whatever has become
// of the config. One that can't run as it was approved has a Fault.
func (a *Approvals) Protectors(r *resolve.Resolver) (hooks []*resolve.Hook, err error) {
	for _, j := range a.judges {
		own, failure := j.protectors(r)
		hooks, err = append(hooks, own...), errors.Join(err, failure)
	}
	return hooks, err
}

// MayRewrite reports whether a hook has been approved, besides the protectors, that can change the event's input or output.
func (a *Approvals) MayRewrite() bool {
	rewrites := func(h config.Hook) bool { return h.Rewrites() && !h.Protects(a.event) }
	return slices.ContainsFunc(a.judges, func(j *judge) bool { return slices.ContainsFunc(j.installedHooks(), rewrites) })
}

// Hooks returns the event's other hooks, as the configs have them now. An error names
// those that may not run, and the rest are returned even then.
func (a *Approvals) Hooks(ctx context.Context, r *resolve.Resolver) (hooks []*resolve.Hook, err error) {
	for _, j := range a.judges {
		own, failure := j.hooks(ctx, r, a.wires)
		hooks, err = append(hooks, own...), errors.Join(err, failure)
	}
	if !a.event.FromAgent() {
		return hooks, err
	}
	// The agent's settings may have come from a teammate.
	if name := a.checkout.awaited(a.record); name != "" {
		err = errors.Join(err, recordError{notInstalled(name)})
	} else if hooks == nil && !serves(a.wires, a.event) {
		err = errors.Join(err, recordError{notInstalled(config.DefaultName)})
	}
	return hooks, err
}

// Wait returns how long the event's hooks may take in all, as the agent's settings were told.
func (a *Approvals) Wait() time.Duration { return TotalWait(a.wires, a.event) }

// Notices tells of the protectors that the configs have changed or dropped, a sentence for each
// config. Of a commit's several events only one has any.
func (a *Approvals) Notices() (notices []string) {
	preCommit := config.Event{Host: a.event.Host, Name: "pre-commit"}
	isCommitsFirst := a.event == preCommit || a.event.Name == "commit-msg" && !serves(a.wires, preCommit)
	if !a.event.FromAgent() && !isCommitsFirst {
		return nil
	}
	for _, j := range a.judges {
		if notice := j.notice(); notice != "" {
			notices = append(notices, notice)
		}
	}
	return notices
}

func serves(wires []Wire, event config.Event) bool {
	return slices.ContainsFunc(wires, func(w Wire) bool { return w.Event == event })
}

func locate(dir string, event config.Event) (Checkout, Record, error) {
	if event.FromAgent() {
		return locateForAgent(dir, event)
	}
	repo := git.Find(dir, os.Getenv)
	if repo.GitDir == "" {
		return Checkout{}, Record{}, fmt.Errorf("%s needs a repository, and %s is in none", event, term.Quote(dir))
	}
	c := InRepository(repo)
	record, err := c.Read()
	if err == nil && record.Configs == nil && (paths.Exists(c.Absolute(config.DefaultName)) || config.Implied(c.Root) != "") {
		err = notInstalled(config.DefaultName)
	}
	return c, record, err
}

// locateForAgent finds the project whose settings the agent loaded. The agent may since have gone
// into a submodule, or out of the project, or into another worktree, whose own config then counts.
func locateForAgent(dir string, event config.Event) (Checkout, Record, error) {
	here := around(dir)
	candidates := here
	if start, err := paths.Real(os.Getenv(event.Host.ProjectVariable())); err == nil && start != dir {
		candidates = slices.Concat(around(start), here)
	}
	for i, c := range candidates {
		if at := slices.IndexFunc(here, func(other Checkout) bool { return other.Store == c.Store }); at >= 0 {
			candidates[i] = here[at]
		}
	}
	for _, c := range candidates {
		if record, err := c.Read(); err != nil || serves(record.Wires(c), event) {
			return c, record, err
		}
	}
	if len(candidates) > 0 { // Its config may have gained the event since it was installed.
		record, err := candidates[0].Read()
		return candidates[0], record, err
	}
	names := append(ParseSources(os.Getenv(SourcesVariable)), config.DefaultName)
	return Checkout{}, Record{}, notInstalled(names[0])
}

// project returns the checkout with its search path: PATH, and after it the folders that were on PATH at install.
func (c Checkout) project(record Record, supplier *supply.Supplier) resolve.Project {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, in := range record.Configs {
		for _, dir := range in.Path {
			if dir := c.Absolute(dir); !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return resolve.Project{Root: c.Root, Repo: c.Repo, Path: dirs, Supplier: supplier}
}
