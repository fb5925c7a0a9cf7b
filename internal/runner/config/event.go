package config

import (
	"fmt"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/term"
)

// An Event is one of a host's events, under the host's own name for it.
type Event struct {
	Host hosts.Name
	Name string
}

// Manual returns the event that only "airsl hook manual" starts. It has a commit's files.
func Manual() Event { return Event{hosts.Git, precommit.Manual} }

func (e Event) String() string {
	if e == Manual() {
		return e.Name
	}
	return string(e.Host) + ":" + e.Name
}

// MarshalText returns HOST:EVENT.
func (e Event) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText parses HOST:EVENT. An agent's event may be one that airsl does not know yet.
func (e *Event) UnmarshalText(text []byte) error {
	if string(text) == precommit.Manual {
		*e = Manual()
		return nil
	}
	name, event, _ := strings.Cut(string(text), ":")
	if event == "" {
		return fmt.Errorf("%q: want a host, a colon and an event, such as git:pre-commit", text)
	}
	host, err := hosts.ParseName(name)
	switch {
	case err != nil:
		return err
	case host == hosts.Git && !slices.Contains(host.Events(), event):
		return fmt.Errorf("git has no hook %q that airsl can serve%s", event, term.DidYouMean(event, host.Events()))
	}
	*e = Event{host, event}
	return nil
}

// Kind returns what the event means.
func (e Event) Kind() hosts.Kind { return e.Host.KindOf(e.Name) }

// FromAgent reports whether the event is a coding agent's.
func (e Event) FromAgent() bool { return e.Host.IsAgent() }

// isKnown reports whether airsl knows the event. Agents gain events faster than it learns them.
func (e Event) isKnown() bool { return e == Manual() || slices.Contains(e.Host.Events(), e.Name) }

// MayGate reports whether a deny may stop an agent's action.
func (e Event) MayGate() bool { return e.FromAgent() && e.Host.Gates(e.Name) }

// HasFiles reports whether the event gives its hooks files.
func (e Event) HasFiles() bool {
	if e.Host == hosts.Git {
		return slices.Contains([]string{"pre-commit", "pre-merge-commit", "pre-push", precommit.Manual}, e.Name)
	}
	return e.Kind() == hosts.AfterTool
}

// HasMessage reports whether git names a file that holds the commit's message.
func (e Event) HasMessage() bool { return e.Host == hosts.Git && strings.HasSuffix(e.Name, "-msg") }

// anyAgent stands for each of the config's agents, in "agent:KIND".
const anyAgent = "agent:"

// expand returns the events that the values of "on" stand for, each once.
func expand(on []string, agents []hosts.Name) (events []Event, err error) {
	add := func(event Event) {
		if !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	for _, text := range on {
		if name, ok := strings.CutPrefix(text, anyAgent); ok {
			kind, err := term.OneOf("kind of event", name, hosts.AgentKinds()...)
			if err != nil {
				return nil, err
			}
			for _, agent := range agents {
				for _, name := range agent.EventsOf(kind) {
					add(Event{agent, name})
				}
			}
			continue
		}
		var event Event
		if err := event.UnmarshalText([]byte(text)); err != nil {
			return nil, err
		}
		add(event)
	}
	return events, nil
}
