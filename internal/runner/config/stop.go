package config

import (
	"slices"

	"airsl/internal/hosts"
)

// This file is about the checks at the end of an agent's turn.

// EndsTurn reports whether an agent is about to stop.
func (e Event) EndsTurn() bool { return e.Kind() == hosts.Stop }

// MayHaveFiles reports whether the event gives files to some hooks.
func (e Event) MayHaveFiles() bool { return e.HasFiles() || e.EndsTurn() }

// GetsFiles reports whether the hook is given files on that event. At the end of a turn, a user's
// program that says nothing of files gets none: it is a test command, or reads the payload.
func (h Hook) GetsFiles(event Event) bool {
	if !event.EndsTurn() {
		return event.HasFiles()
	}
	return h.Kind == Script || h.IsAboutFiles()
}

// NeedsFiles reports whether the hook has nothing to do without any.
func (h Hook) NeedsFiles(event Event) bool {
	switch {
	case event.EndsTurn(): // A turn that changed nothing is not to blame for any fault.
		return h.IsAboutFiles()
	case h.FollowsPreCommit():
		return !h.PreCommit.AlwaysRun
	case h.Whole:
		return false
	case h.Filter.Selects(), h.Fix:
		return true
	}
	getsNames := !h.IsProgram() || h.PassFiles
	if h.Kind.FromCatalogue() && !event.FromAgent() {
		return getsNames
	}
	// Given no names, many programs take the whole folder, and so what was left out.
	leavesSomeOut := h.Dir != "" || h.Filter.LeavesOut()
	return h.IsProgram() && getsNames && leavesSomeOut
}

// StaysInSnapshot reports whether the hook is a program that never runs in the work tree on that
// event. An agent calls one there if it has no files to judge, and is not skipped for that.
func (h Hook) StaysInSnapshot(event Event) bool {
	if !h.IsProgram() || h.InWorkTree || !h.GetsFiles(event) {
		return false
	}
	if !event.FromAgent() || event.EndsTurn() {
		return true
	}
	return h.NeedsFiles(event) && (h.PassFiles || h.Filter.Selects())
}

// IsAboutFiles reports whether the hook's entry shows that it works on files.
func (h Hook) IsAboutFiles() bool {
	isCataloguesCheck := h.Kind.FromCatalogue() && !h.ForAgents
	isForCommits := h.FollowsPreCommit() || h.OnStop == AlsoOnStop
	hasFileKeys := h.Fix || h.Filter.Selects() || h.Filter.LeavesOut()
	return isCataloguesCheck || isForCommits || hasFileKeys
}

// OnStop says whether a hook of git's pre-commit also checks each turn of an agent.
type OnStop uint8

// The values of OnStop. Once a config is loaded, AlsoOnStop marks just the hooks that check_on_stop has put there.
const (
	AsTheConfigSays OnStop = iota
	AlsoOnStop
	NotOnStop
)

// checkOnStopKey is a key of the top level, and of a hook.
const checkOnStopKey = "check_on_stop"

// CheckOnStopLine is the line that has all pre-commit hooks check each turn.
const CheckOnStopLine = checkOnStopKey + " = true"

func decodeOnStop(to *OnStop, value any) error {
	var isOn bool
	err := decodeField(&isOn, value)
	*to = NotOnStop
	if isOn {
		*to = AlsoOnStop
	}
	return err
}

// addStopEvents puts the hooks of git's pre-commit at the end of each agent's turns too.
func (c *Config) addStopEvents(byDefault OnStop) {
	stops, _ := expand([]string{anyAgent + string(hosts.Stop)}, c.Agents) // The kind exists.
	for i := range c.Hooks {
		h := &c.Hooks[i]
		isWantedByDefault := byDefault == AlsoOnStop && !h.judgesTheCommit()
		isWanted := h.OnStop == AlsoOnStop || h.OnStop == AsTheConfigSays && isWantedByDefault
		h.OnStop = AsTheConfigSays
		if isWanted && h.RunsOn(Event{hosts.Git, "pre-commit"}) {
			h.OnStop = AlsoOnStop
			h.On = slices.Concat(h.On, slices.DeleteFunc(slices.Clone(stops), h.RunsOn))
		}
	}
}

// judgesTheCommit reports whether the hook is about the act of committing, which no edit to a file would mend.
func (h Hook) judgesTheCommit() bool {
	names := []string{"no-commit-to-branch", "check-added-large-files", "forbid-new-submodules", "destroyed-symlinks", "identity"}
	return slices.Contains(names, h.Use) || slices.Contains(names, h.PreCommit.ID)
}

// Errands returns the agents' events on which airsl has work of its own, even if no hook runs on them. It
// notes how a session starts, to know later what it changed, gives git's hooks back to a shell that has none,
// and takes the output of a failed command to the redactors.
func (c Config) Errands() (events []Event) {
	add := func(agent hosts.Name, names ...string) {
		for _, name := range names {
			if event := (Event{agent, name}); !slices.Contains(events, event) {
				events = append(events, event)
			}
		}
	}
	hasGitHooks := len(c.Stages) > 0
	for _, h := range c.Hooks {
		for _, event := range h.On {
			hasGitHooks = hasGitHooks || event.Host == hosts.Git
			if event.EndsTurn() && h.GetsFiles(event) {
				add(event.Host, event.Host.EventsOf(hosts.SessionStart)...)
			}
			if door := event.Host.SideDoor(); door != "" && event.Name == event.Host.FailureEvent() && h.Redacts(event) {
				add(event.Host, door)
			}
		}
	}
	for _, agent := range c.Agents {
		if hasGitHooks && agent.SkipsGitHooks() {
			add(agent, agent.EventsOf(hosts.BeforeTool)...)
		}
	}
	return events
}
