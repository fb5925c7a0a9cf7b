package hosts

import "slices"

// An agent is all that airsl knows of one coding agent. Each has a file that holds its table.
type agent struct {
	name     Name
	settings Settings
	events   []contract
	tools    []tool
	// notices are the other events on which a deny stops no action, or even keeps the agent working.
	// An event that is in neither list is taken to gate something.
	notices []string

	// projectVariable names the folder in which the session began.
	projectVariable string
	// exitCodeLabel comes before the exit code in a shell tool's output.
	exitCodeLabel string
	matcher       matcherStyle
	// sideDoor is the event on which airsl can get at the output of a tool that failed.
	sideDoor string

	// needsAnswer says that an empty stdout is a failure.
	needsAnswer bool
	// answersOnStderr says that stderr is read as the answer when stdout is empty.
	answersOnStderr bool
	// skipsGitHooks says that its shell has variables that set core.hooksPath to nothing.
	skipsGitHooks bool
}

// agents is in the order in which a foreign event or tool is looked up.
var agents = [...]*agent{&claude, &codex, &copilot, &cursor, &gemini, &qwen}

// noAgent stands for git, and for no host at all.
var noAgent agent

func (n Name) agent() *agent {
	for _, a := range agents {
		if a.name == n {
			return a
		}
	}
	return &noAgent
}

// A contract is one event, and the answers that an agent accepts on it. An empty form is one that it lacks.
type contract struct {
	event string
	kind  Kind
	// byName says that a hook gets this event only by naming it, and not through its kind.
	byName bool
	// gates says that a deny stops an action, though the kind does not tell.
	gates bool
	// failed says that the event follows a tool that failed.
	failed bool
	// tool names the tool of an event that is about one tool, and has that tool's input at its top level.
	tool string
	// matchesCommand says that a matcher is tested on the command's text.
	matchesCommand bool

	deny, ask, allow, rewrite, redact, inform form
	// pass stands for "no opinion" where an empty object would block the action.
	pass form
	// redactable, if not empty, is how the names of the only tools whose output can be replaced begin.
	redactable string

	// mergesInput says that a rewritten input is laid over the old one, and does not replace it.
	mergesInput bool
	// keepsShape says that a redacted output must have the shape of the tool's response.
	keepsShape bool
	// failureDenies says that every exit code but 0 is a deny.
	failureDenies bool
}

// gating reports whether a deny stops something from happening. On Stop it does the opposite.
func (c contract) gating() bool { return c.gates || c.kind == BeforeTool || c.kind == Prompt }

// contract returns what n accepts on an event. Another agent's event keeps its meaning, but has no forms.
func (n Name) contract(event string) contract {
	if c, ok := n.agent().contract(event); ok {
		return c
	}
	for _, a := range agents {
		if c, ok := a.contract(event); ok {
			return contract{event: event, kind: c.kind, gates: c.gates, failed: c.failed, tool: c.tool}
		}
	}
	return n.agent().other(event, true)
}

func (a *agent) contract(event string) (contract, bool) {
	if i := slices.IndexFunc(a.events, func(c contract) bool { return c.event == event }); i >= 0 {
		return a.events[i], true
	}
	return a.other(event, false), slices.Contains(a.notices, event)
}

// other returns the contract of an event that has no kind.
func (a *agent) other(event string, gates bool) contract {
	c := contract{event: event, kind: Other, gates: gates}
	if a != &noAgent && a.name != Cursor {
		c.inform = systemMessage
	}
	return c
}

// Events lists the events of n that airsl knows. An agent may send others.
func (n Name) Events() []string {
	if n == Git {
		return slices.Clone(gitEvents)
	}
	var names []string
	for _, c := range n.agent().events {
		names = append(names, c.event)
	}
	return append(names, n.agent().notices...)
}

// EventsOf lists the events that agent:KIND stands for. It leaves out those that would
// report the same action a second time.
func (n Name) EventsOf(kind Kind) []string {
	var names []string
	for _, c := range n.agent().events {
		if c.kind == kind && !c.byName {
			names = append(names, c.event)
		}
	}
	return names
}

// KindOf returns what one of n's events means.
func (n Name) KindOf(event string) Kind {
	if n == Git {
		return GitHook
	}
	return n.contract(event).kind
}

// Gates reports whether a deny on one of an agent's events stops an action.
func (n Name) Gates(event string) bool { return n.contract(event).gating() }

// SkipsGitHooks reports whether git runs no hooks in the agent's shell, if left to itself.
func (n Name) SkipsGitHooks() bool { return n.agent().skipsGitHooks }
