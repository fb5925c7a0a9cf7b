// Package hosts speaks to the programs that start hooks: git and the coding agents.
// It turns their payloads into one kind of Event, and a Verdict into the reply that each expects.
//
//   - An agent is the table of one coding agent, in a file of its name.
//   - A contract is one event in that table: what it means, and the answers that the agent takes to it.
//   - A form is the JSON of one such answer.
//   - An Exchange is one run's talk with its host: it reads the Event, and makes the Reply.
package hosts

import (
	"fmt"
	"slices"
	"strings"

	"airsl/internal/term"
)

// Name identifies a host program.
type Name string

// The hosts that airsl knows.
const (
	Git     Name = "git"
	Claude  Name = "claude"
	Codex   Name = "codex"
	Copilot Name = "copilot"
	Cursor  Name = "cursor"
	Gemini  Name = "gemini"
	Qwen    Name = "qwen"
)

// Agents lists the coding agents.
func Agents() []Name {
	names := make([]Name, len(agents))
	for i, a := range agents {
		names[i] = a.name
	}
	return names
}

// ParseName returns the host with that name.
func ParseName(name string) (Name, error) { return term.OneOf("host", name, append(Agents(), Git)...) }

// IsAgent reports whether n is a coding agent, which sends JSON and reads stdout as its answer.
func (n Name) IsAgent() bool { return n.agent() != &noAgent }

// Host is the value of --host. The zero Host means that none was named.
type Host struct {
	Name Name
	// Event is the event that the command line names. git sends none, and an agent's payload comes first.
	Event string
	// Project is the project's root, if the caller knows it. It is not part of the flag.
	Project string
}

// IsAgent reports whether the host is a coding agent.
func (h Host) IsAgent() bool { return h.Name.IsAgent() }

// String returns the host as --host spells it.
func (h Host) String() string {
	if h.Event != "" {
		return string(h.Name) + ":" + h.Event
	}
	return string(h.Name)
}

// UnmarshalText parses AGENT, AGENT:EVENT or git:EVENT.
func (h *Host) UnmarshalText(text []byte) error {
	name, event, hasEvent := strings.Cut(string(text), ":")
	host, err := ParseName(name)
	switch {
	case err != nil:
		return err
	case host == Git && event == "":
		return fmt.Errorf("%q needs the event, which git does not send: write git:pre-commit, for example", text)
	case hasEvent && event == "":
		return fmt.Errorf("%q: name an event after the colon, or write just %s", text, name)
	case host == Git && !slices.Contains(gitEvents, event) && !slices.Contains(gitProtocols, event):
		if hint := term.DidYouMean(event, gitEvents); hint != "" { // Any other may be new, or a hook manager's own.
			return fmt.Errorf("unknown git hook %q%s", event, hint)
		}
	}
	*h = Host{Name: host, Event: event}
	return nil
}
