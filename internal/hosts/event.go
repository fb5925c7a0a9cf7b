package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
)

// Kind is what an event means, whichever host sent it.
type Kind string

// The kinds of event.
const (
	BeforeTool   Kind = "before_tool"
	AfterTool    Kind = "after_tool"
	Prompt       Kind = "prompt"
	Stop         Kind = "stop"
	SessionStart Kind = "session_start"
	GitHook      Kind = "git"
	Other        Kind = "other"
)

// AgentKinds lists the kinds of event that every agent has.
func AgentKinds() []Kind { return []Kind{BeforeTool, AfterTool, Prompt, Stop, SessionStart} }

// Event is what happened, in the same shape for every host. A field that does not apply is empty.
type Event struct {
	// Host is the one that sent the event. It differs from the one that was named
	// when Copilot or Cursor runs a hook from Claude Code's settings.
	Host Name
	// Name is that host's own name for the event.
	Name    string
	Kind    Kind
	Session string
	// Project is the root of the project, and Cwd the folder in which the tool works.
	Project, Cwd string
	Prompt       string

	Tool   string
	Action Action
	// Command is the text that a shell tool is about to run, or has run.
	Command string
	// Paths holds the files that the tool touches, sorted, and absolute if Cwd is known.
	Paths []string
	// Globs holds a search tool's file patterns, as written.
	Globs []string
	// Failed says that the tool has run, and that the agent reports a failure.
	Failed bool

	payload object
}

// The members of a payload, in the spellings of the agents.
var (
	inputNames  = []string{"tool_input", "toolInput", "toolArgs"}
	outputNames = []string{"tool_response", "tool_result", "toolResult", "tool_output", "result_json", "output", "error", "error_message"}
)

// parseEvent reads an agent's payload. With an error it still returns all that came before the
// fault, so that a payload that was cut short can say which event it was.
func parseEvent(host Host, payload []byte) (e Event, err error) {
	if len(payload) > 0 {
		if e.payload, err = parseObject(payload); err != nil {
			err = fmt.Errorf("the payload on stdin is not a JSON object: %w", err)
		}
	}
	top := e.payload
	e.Host = sender(host.Name, top)
	e.Name = cmp.Or(eventName(top), host.Event)
	if e.Host != host.Name && host.IsAgent() {
		e.Name = e.Host.counterpart(e.Name)
	}
	e.Session = top.get("session_id", "sessionId", "conversation_id").text()
	e.Prompt = top.get("prompt").text()
	roots := append(top.get("workspace_roots").texts(), "")
	e.Cwd = cmp.Or(top.get("cwd").text(), roots[0])
	e.Project = host.project(e.Host, cmp.Or(roots[0], e.Cwd))

	c := e.contract()
	e.Kind = c.kind
	if c.tool != "" {
		e.readTool(c.tool, payload)
	} else if name := top.get("tool_name", "toolName").text(); name != "" {
		e.readTool(name, top.get(inputNames...))
	}
	e.Failed = e.Kind == AfterTool && (c.failed || e.reportsFailure())
	if err == nil && host.IsAgent() {
		err = e.checkComplete()
	}
	return e, err
}

func (e Event) contract() contract { return e.Host.contract(e.Name) }

// checkComplete refuses a payload that says too little for a guard to judge.
func (e Event) checkComplete() error {
	switch {
	case len(e.payload) == 0 && e.contract().gating():
		return errors.New("the payload on stdin is empty")
	case e.Name == "":
		return errors.New("the payload on stdin names no event")
	case e.Kind == BeforeTool && e.Tool == "":
		return errors.New("the payload on stdin names no tool")
	case e.Kind == BeforeTool && e.Action == Shell && e.payload.get(inputNames...).object().get("command").kind() == '[':
		return errors.New("the command in the payload on stdin is a list, and not text")
	}
	return nil
}

func eventName(top object) string {
	if name := top.get("hookName").text(); name != "" { // Copilot's other spelling
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return top.get("hook_event_name", "hookEventName").text()
}

// sender returns the agent that sent a payload, which only needs guessing under Claude Code or no host.
func sender(named Name, top object) Name {
	has := func(name string) bool { return top.get(name) != nil }
	switch {
	case named != Claude && named != "":
		return named
	case has("cursor_version"):
		return Cursor
	case has("timestamp") && os.Getenv("COPILOT_CLI") != "": // The variable alone is inherited by all that Copilot starts.
		return Copilot
	case named == Claude || eventName(top) == "":
		return named
	case has("turn_id"):
		return Codex
	case has("timestamp") && os.Getenv(qwen.projectVariable) != "":
		return Qwen
	case has("timestamp"):
		return Gemini
	}
	return Claude
}

// counterpart returns n's own name for an event that may be Claude Code's.
func (n Name) counterpart(event string) string {
	for _, own := range n.Events() {
		if strings.EqualFold(own, event) {
			return own
		}
	}
	if same := n.EventsOf(Claude.KindOf(event)); len(same) > 0 {
		return same[0]
	}
	return event
}

// project returns the top of the work tree in which the session began, or else that folder itself.
// The payload's folder is the last resort, since it follows the agent out of the project.
func (h Host) project(sender Name, fromPayload string) string {
	if h.Project != "" {
		return h.Project
	}
	start := cmp.Or(os.Getenv(sender.agent().projectVariable), fromPayload)
	if sender == Codex || sender == Git { // They start a hook in the session's folder.
		start, _ = os.Getwd() // An unknown project is left empty.
	}
	home := os.Getenv("HOME") // A repository of dotfiles is not the project.
	for dir := start; filepath.IsAbs(dir) && dir != home && dir != "/"; dir = filepath.Dir(dir) {
		if paths.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return start
}

// WasCutShort reports whether a turn ends because the user stopped it, or on an error. Only Cursor has a stop event then.
func (e Event) WasCutShort() bool {
	status := e.payload.get("status").text()
	return status == "aborted" || status == "error"
}

// WithCommand returns the verdict that has a shell tool run another command.
func (e Event) WithCommand(command string) Verdict {
	input := e.payload.get(inputNames...).object().with(value(quote(command)), "command")
	return Verdict{Decision: Rewrite, Text: string(input.encode())}
}
