package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"airsl/hooks/catalogue"
	"airsl/internal/format/tomlfile"
	"airsl/internal/hosts"
	"airsl/internal/term"
)

// decodeHooks returns the hooks of one [[hook]] table.
func (c *Config) decodeHooks(table any, line int) ([]Hook, error) {
	own := entry{Hook: Hook{Line: line, PassFiles: true}}
	spec, err := own.decode(table)
	if err != nil {
		return nil, err
	}
	written := table.(map[string]any)
	if err := own.checkSource(written); err != nil {
		return nil, err
	}
	if len(own.use) > 0 && own.Repo.URL != "" {
		own.Name = cmp.Or(own.Name, own.use[0])
		return own.manifestHooks(), own.setEvents(c.Agents)
	}
	own.Repo.HoldsCode = own.Repo.URL != ""
	entries := make([]entry, 0, max(len(own.use), 1))
	if own.use == nil {
		own.Kind = Script
		if own.Run != nil {
			own.Kind = Program
		}
		own.Spec = spec.Over(c.Spec)
		entries = append(entries, own)
	}
	for _, name := range own.use {
		e, err := c.fromCatalogue(name, own.Args)
		if err == nil && len(written) > 1 { // It says more than "use".
			_, err = e.decode(table)
		}
		if err != nil {
			return nil, err
		}
		e.Line, e.Spec = line, spec.Over(e.Spec)
		entries = append(entries, e)
	}
	hooks := make([]Hook, len(entries))
	for i, e := range entries {
		if hooks[i], err = e.finish(c.Agents); err != nil {
			return nil, err
		}
	}
	return hooks, refuseIdleKeys(entries, written)
}

// checkSource makes sure that an entry says in just one way what to run.
func (e *entry) checkSource(written map[string]any) error {
	given := slices.DeleteFunc([]string{"use", "script", "run"}, func(key string) bool { return written[key] == nil })
	switch {
	case len(given) == 0:
		return errors.New(`nothing says what to run; give "use", "script" or "run"`)
	case len(given) > 1:
		return tomlfile.InKey(given[1], fmt.Errorf("it can't stand beside %q; give each a [[hook]] of its own", given[0]))
	case given[0] == "script" && e.Script == "":
		return tomlfile.InKey("script", errors.New("the path is empty"))
	case len(e.use) > 1 && e.Name != "":
		return tomlfile.InKey("name", errors.New(`several hooks can't share it; give "use" a single name`))
	case e.use == nil && e.on == nil:
		return errors.New(`"on" is missing; name an event, such as on = "git:pre-commit"`)
	}
	return e.checkRepo(written)
}

func (e *entry) checkRepo(written map[string]any) error {
	switch {
	case written["repo"] == nil && written["rev"] == nil:
		return nil
	case e.Repo.URL == "":
		return tomlfile.InKey("rev", errors.New(`it needs a "repo"`))
	case e.Repo.Rev == "":
		return tomlfile.InKey("repo", errors.New(`it needs a "rev", which is a tag or a commit`))
	case e.Run != nil:
		return tomlfile.InKey("run", errors.New(`a repository's hook is an id in "use", or a Lua "script"`))
	case e.Script != "" && !filepath.IsLocal(e.Script):
		return tomlfile.InKey("script", errors.New("the path leads out of the repository"))
	}
	return nil
}

// manifestHooks returns a hook for each id in "use". It says only where to find the rest.
func (e *entry) manifestHooks() (hooks []Hook) {
	for _, id := range e.use {
		hooks = append(hooks, Hook{Kind: Unavailable, Line: e.Line, Repo: e.Repo, PreCommit: PreCommit{ID: id}})
	}
	return hooks
}

// Default returns a catalogue entry as this config would have it from "use" alone, without its events.
func (c Config) Default(name string) (Hook, error) {
	e, err := c.fromCatalogue(name, nil)
	return e.Hook, err
}

// fromCatalogue returns an entry's defaults, under the file's top level.
func (c *Config) fromCatalogue(name string, args []string) (entry, error) {
	found, err := catalogue.Lookup(name)
	if err != nil {
		return entry{}, tomlfile.InKey("use", err)
	}
	if err := found.CheckArgs(args); err != nil {
		return entry{}, tomlfile.InKey("args", err)
	}
	e := entry{Hook: Hook{Name: name, Use: name, Get: found.Get, Whole: found.Whole, Filtered: found.Filtered, History: found.History, PassFiles: true}}
	defaults, err := e.decode(found.Keys)
	if err != nil {
		return entry{}, fmt.Errorf("the catalogue's %s: %w", name, err)
	}
	e.ForAgents = slices.ContainsFunc(e.on, func(event string) bool { return strings.HasPrefix(event, anyAgent) })
	top := c.Spec
	e.Kind = Tool
	if e.Run == nil {
		e.Kind = Builtin
		top.Preset = "" // The catalogue's scripts are written for confined.
	}
	e.Spec = top.Over(defaults)
	return e, nil
}

// finish fills in the name and the events.
func (e entry) finish(agents []hosts.Name) (Hook, error) {
	e.Name = cmp.Or(e.Name, e.defaultName())
	if e.InWorkTree && e.Fix {
		return e.Hook, tomlfile.InKey("snapshot", errors.New("a fixer needs the snapshot, which keeps your unstaged work safe from it"))
	}
	err := e.setEvents(agents)
	return e.Hook, err
}

// setEvents spells out "on".
func (e *entry) setEvents(agents []hosts.Name) (err error) {
	if e.On, err = expand(e.on, agents); err != nil {
		return tomlfile.InKey("on", err)
	}
	if e.RunsOn(Event{hosts.Git, "push-to-checkout"}) {
		return tomlfile.InKey("on", errPushToCheckout)
	}
	if len(e.On) == 0 && len(e.on) > 0 && agents == nil {
		return fmt.Errorf(`%s would never run, since it is for agents and the file names none; put a line such as agents = ["claude"] at the top`, term.Line(e.Name))
	}
	return nil
}

var errPushToCheckout = errors.New("git:push-to-checkout replaces git's own update of the work tree, which would go stale; " +
	"use git:pre-receive or git:post-receive")

func (h Hook) defaultName() string {
	switch h.Kind {
	case Program:
		return path.Base(h.Run[0])
	case Script:
		stem := strings.TrimSuffix(path.Base(h.Script), path.Ext(h.Script))
		return cmp.Or(stem, h.Script)
	}
	return h.Use
}

// refuseIdleKeys returns an error for a key that can have no effect on any hook of its table.
func refuseIdleKeys(entries []entry, written map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(written)) {
		list, isList := written[key].([]any)
		isEmpty := isList && len(list) == 0
		if isEmpty || len(entries) == 0 {
			continue
		}
		if !slices.ContainsFunc(entries, func(e entry) bool { return e.whyIdle(key) == "" }) {
			return tomlfile.InKey(key, errors.New("it has no effect on "+entries[0].whyIdle(key)))
		}
	}
	return nil
}

// whyIdle describes the hook if the key can do nothing for it, and else returns "".
func (e entry) whyIdle(key string) string {
	switch key {
	case "packages", "language_version":
		return "a hook that installs nothing"
	case "install_net":
		if e.Repo.URL == "" {
			return "a hook that fetches nothing"
		}
	case "verbose":
		if !e.IsProgram() {
			return "a script, whose output is always shown"
		}
	case "fail_fast":
		if !e.mayRunOn(func(event Event) bool { return !event.FromAgent() }) {
			return "a hook that only agents run"
		}
	case "files", "exclude", "files_regex", "exclude_regex", "types", "types_or", "exclude_types", "fix", "pass_files", "serial", "snapshot":
		fixesMessage := key == "fix" && e.mayRunOn(Event.HasMessage)
		if !e.mayRunOn(Event.MayHaveFiles) && !fixesMessage {
			return "a hook whose events bring no files"
		}
		isForPrograms := key == "pass_files" || key == "serial" || key == "snapshot"
		if isForPrograms && !e.IsProgram() {
			return "a script, which gets its files from hook.files()"
		}
	case checkOnStopKey:
		if !e.mayRunOn(func(event Event) bool { return event == Event{hosts.Git, "pre-commit"} }) {
			return `a hook that is not on git:pre-commit; add "agent:stop" to "on"`
		}
	case "match":
		if !e.mayRunOn(Event.FromAgent) {
			return `a git hook, since it chooses an agent's tools; "files" chooses files`
		}
	case "verdicts":
		if !e.mayRunOn(Event.FromAgent) {
			return "a hook that no agent runs"
		}
	case "memory":
		if e.IsProgram() {
			return `a program, whose ceiling is "child_memory"`
		}
	case "instructions", "access", "embed":
		if e.IsProgram() {
			return "a program; it is for Lua scripts"
		}
	}
	return ""
}

// mayRunOn counts every agent, since a key may wait for one to be named.
func (e entry) mayRunOn(suits func(Event) bool) bool {
	events, _ := expand(e.on, hosts.Agents()) // finish has reported any fault.
	return len(events) == 0 || slices.ContainsFunc(events, suits)
}
