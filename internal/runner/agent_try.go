package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"airsl/internal/hosts"
	"airsl/internal/paths"
	"airsl/internal/runner/approval"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/term"
)

// A Ruling is one guard's verdict on a command.
type Ruling struct {
	Guard string
	hosts.Verdict
}

// Try gives a shell command to the project's guards, as its first agent would. The command is not run.
//
// The catalogue's guards have the arguments that the config gives them now, so an edit can be tried before
// it is installed. The project's own guards are code, and run only as they were installed. A project
// with neither gets the default ones.
func Try(ctx context.Context, command string) ([]Ruling, error) {
	started, err := paths.Real(".")
	if err != nil {
		return nil, err
	}
	project := projectAround(started, started)
	cfg, err := configOf(project)
	if err != nil {
		return nil, err
	}
	event := guardedEvent(cfg)
	resolver := resolve.New(project, resolve.Occasion{Event: event, Started: started})
	guards, err := guardsToTry(cfg, resolver)
	if err != nil {
		return nil, err
	}

	call := newAgentCall(Request{Event: event}, source{resolver: resolver})
	defer call.close(ctx)
	payload, _ := json.Marshal(map[string]any{ // Strings can always be encoded.
		"hook_event_name": event.Name, "session_id": "airsl try", "cwd": started,
		"tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})
	in, err := readPayload(ctx, hosts.ExchangeWith(hosts.Host{Name: event.Host, Event: event.Name}, payload, nil, nil), project.Root)
	if err != nil {
		return nil, err
	}
	p := &pipeline{agentCall: call, in: in, said: answer{event: event}}
	var rulings []Ruling
	for _, j := range p.execute(ctx, guards) {
		rulings = append(rulings, Ruling{j.Title, p.said.take(j)})
	}
	return rulings, nil
}

// configOf returns the project's own config, with the personal one. It has no hooks if there is neither.
func configOf(project resolve.Project) (config.Config, error) {
	loader := config.Loader{Root: project.Root}
	if project.Repo.GitDir != "" {
		loader = approval.InRepository(project.Repo).Loader(nil)
	}
	file := filepath.Join(project.Root, config.DefaultName)
	if !paths.Exists(file) && !paths.Exists(loader.Personal) {
		return config.Config{}, nil
	}
	return loader.Load(file)
}

// guardedEvent returns the first event before a tool on which the config has a guard, or else Claude Code's.
func guardedEvent(cfg config.Config) config.Event {
	for _, entry := range cfg.Hooks {
		for _, event := range entry.On {
			if entry.Guards(event) && event.Kind() == hosts.BeforeTool {
				return event
			}
		}
	}
	return config.Event{Host: hosts.Claude, Name: hosts.Claude.EventsOf(hosts.BeforeTool)[0]}
}

func guardsToTry(cfg config.Config, r *resolve.Resolver) (guards []*resolve.Hook, err error) {
	var builtins []config.Hook
	var own []string
	for _, entry := range cfg.On(r.Event) {
		switch {
		case entry.Kind == config.Builtin && entry.ForAgents:
			builtins = append(builtins, entry)
		case entry.Guards(r.Event):
			own = append(own, entry.Name)
		}
	}
	if builtins == nil && own == nil {
		builtins = []config.Hook{{Name: "guard-shell", Use: "guard-shell"}, {Name: "protect-files", Use: "protect-files"}}
	}
	for _, entry := range builtins {
		// Nobody may have approved the entry, so it gets only the catalogue's own authority.
		plain, err := config.Parse(filepath.Join(r.Root, config.DefaultName), fmt.Appendf(nil, "[[hook]]\nuse = %q\non = %q\n", entry.Use, r.Event))
		if err != nil {
			return nil, err
		}
		guard := plain.Hooks[0]
		guard.Name, guard.Args, guard.Match = entry.Name, entry.Args, entry.Match
		guards = append(guards, r.Resolve(plain.Dir, guard))
	}
	installed, err := installedGuards(own, r)
	return append(guards, installed...), err
}

// installedGuards returns the guards with those names, as they were installed.
func installedGuards(names []string, r *resolve.Resolver) (guards []*resolve.Hook, err error) {
	if names == nil {
		return nil, nil
	}
	approvals, err := approval.Open(r.Started, r.Event)
	if err != nil {
		return nil, err
	}
	installed, err := approvals.Protectors(r)
	for _, name := range names {
		if at := slices.IndexFunc(installed, func(h *resolve.Hook) bool { return h.Name == name }); at >= 0 {
			guards = append(guards, installed[at])
		} else {
			err = errors.Join(err, fmt.Errorf("the guard %s is not installed; run airsl install", term.Quote(name)))
		}
	}
	return guards, err
}
