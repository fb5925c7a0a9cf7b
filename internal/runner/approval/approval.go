// Package approval keeps what "airsl install" approved, and holds each event's hooks to it.
//
// A hook's authority is what it may reach: its events, policy, grants, limits and program.
// A config may change freely within that. A change that gives more is wider, and waits for
// the next install.
//
// The Record holds each Version of a config that was installed. A Draft is the next one. A permit
// is one entry of a Version, and a judge finds each hook its permit.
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
	"airsl/internal/hosts"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/runner/supply"
	"airsl/internal/term"
)

// Approvals are what has been installed in one checkout, as one event sees it. They are for one goroutine.
type Approvals struct {
	project       Project
	record        Record
	event         config.Event
	subscriptions []Subscription
	supplier      *supply.Supplier
	judges        []*judge // one for each installed config
}

// Open finds the approvals for an event, in the checkout around the real path dir. It reads no config.
func Open(dir string, event config.Event) (*Approvals, error) {
	project, record, err := locate(dir, event)
	if err != nil {
		return nil, recordError{err}
	}
	a := &Approvals{project: project, record: record, event: event, subscriptions: record.Subscriptions(project)}
	// An editor's PATH may lead to another interpreter, for which every hook would be installed again.
	a.supplier = supply.New(project.Root, os.Stderr, project.pathAtInstall(record)...)
	for _, in := range record.Configs {
		a.judges = append(a.judges, newJudge(project, in, event, a.supplier))
	}
	return a, nil
}

// Project returns the checkout in which the hooks are to be resolved.
func (a *Approvals) Project() resolve.Project { return a.project.forResolving(a.record, a.supplier) }

// Protectors returns the event's guards and redactors as they were installed, whatever has become
// of the config. One that can't run as it was approved has a Fault.
func (a *Approvals) Protectors(r *resolve.Resolver) (hooks []*resolve.Hook, err error) {
	for _, j := range a.judges {
		own, failure := j.protectors(r)
		hooks = append(hooks, own...)
		err = errors.Join(err, failure)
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
		own, failure := j.hooks(ctx, r, a.subscriptions)
		hooks = append(hooks, own...)
		err = errors.Join(err, failure)
	}
	if !a.event.FromAgent() {
		return hooks, err
	}
	// The agent's settings may have come from a teammate.
	if name := a.project.awaited(a.record); name != "" {
		err = errors.Join(err, recordError{notInstalled(name)})
	} else if hooks == nil && !serves(a.subscriptions, a.event) {
		err = errors.Join(err, recordError{notInstalled(config.DefaultName)})
	}
	return hooks, err
}

// ServesGit reports whether any of git's hooks is installed.
func (a *Approvals) ServesGit() bool {
	return slices.ContainsFunc(a.subscriptions, func(sub Subscription) bool { return sub.Event.Host == hosts.Git })
}

// Wait returns how long the event's hooks may take in all, as the agent's settings were told.
func (a *Approvals) Wait() time.Duration { return TotalWait(a.subscriptions, a.event) }

// Notices tells of the protectors that the configs have changed or dropped, a sentence for each
// config. Of a commit's several events only one has any.
func (a *Approvals) Notices() (notices []string) {
	preCommit := config.Event{Host: a.event.Host, Name: "pre-commit"}
	isCommitsFirst := a.event == preCommit || a.event.Name == "commit-msg" && !serves(a.subscriptions, preCommit)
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

func serves(subscriptions []Subscription, event config.Event) bool {
	return slices.ContainsFunc(subscriptions, func(sub Subscription) bool { return sub.Event == event })
}

func locate(dir string, event config.Event) (Project, Record, error) {
	if event.FromAgent() {
		return locateForAgent(dir, event)
	}
	repo := git.Find(dir, os.Getenv)
	if repo.GitDir == "" {
		return Project{}, Record{}, fmt.Errorf("%s needs a repository, and %s is in none", event, term.Quote(dir))
	}
	p := InRepository(repo)
	record, err := p.Read()
	if err == nil && record.Configs == nil && p.hasConfig() {
		err = notInstalled(config.DefaultName)
	}
	return p, record, err
}

// locateForAgent finds the project whose settings the agent loaded. The agent may since have gone
// into a submodule, or out of the project, or into another worktree, whose own config then counts.
func locateForAgent(dir string, event config.Event) (Project, Record, error) {
	here := around(dir)
	candidates := here
	if start, err := paths.Real(os.Getenv(event.Host.ProjectVariable())); err == nil && start != dir {
		candidates = slices.Concat(around(start), here)
	}
	for i, p := range candidates {
		if at := slices.IndexFunc(here, func(other Project) bool { return other.RecordDir == p.RecordDir }); at >= 0 {
			candidates[i] = here[at]
		}
	}
	for _, p := range candidates {
		if record, err := p.Read(); err != nil || serves(record.Subscriptions(p), event) {
			return p, record, err
		}
	}
	if len(candidates) > 0 { // Its config may have gained the event since it was installed.
		record, err := candidates[0].Read()
		return candidates[0], record, err
	}
	names := append(ParseSources(os.Getenv(SourcesVariable)), config.DefaultName)
	return Project{}, Record{}, notInstalled(names[0])
}

// forResolving returns the project with its search path: PATH, and after it the folders that were on PATH at install.
func (p Project) forResolving(record Record, supplier *supply.Supplier) resolve.Project {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, dir := range p.pathAtInstall(record) {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return resolve.Project{Root: p.Root, Repo: p.Repo, Path: dirs, Supplier: supplier}
}

// pathAtInstall returns the folders that were on PATH when the project's configs were installed.
func (p Project) pathAtInstall(record Record) (dirs []string) {
	for _, in := range record.Configs {
		for _, dir := range in.Path {
			dirs = append(dirs, p.Absolute(dir))
		}
	}
	return dirs
}
