package hosts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file knows the side doors to a failed tool's output, which no answer to its own event can replace.

// FailureEvent returns the event that follows a tool that failed, or "".
func (n Name) FailureEvent() string {
	events := n.agent().events
	if at := slices.IndexFunc(events, func(c contract) bool { return c.failed }); at >= 0 {
		return events[at].event
	}
	return ""
}

// SideDoor returns the event on which airsl can still get at the output of a tool that failed, or "".
func (n Name) SideDoor() string { return n.agent().sideDoor }

// ShellPrelude returns the script that the agent's shell will run before each command, if a hook may add to it now.
func (e Event) ShellPrelude() string {
	if e.Host != Claude || e.Kind != SessionStart {
		return ""
	}
	return os.Getenv("CLAUDE_ENV_FILE")
}

// CollectsOutput reports whether a file is one in which Claude Code collects a command's output.
func CollectsOutput(file string) bool {
	return filepath.Base(filepath.Dir(file)) == "tasks" && filepath.Ext(file) == ".output"
}

// FailedCommand returns the payload that Claude Code would send for a command that failed.
func FailedCommand(session, command, output string) []byte {
	input := object{{"command", value(quote(command))}}
	return failurePayload(Claude, session, value(quote("Bash")), input.encode(), output)
}

// A FailedCall is a call in a batch, whose results are about to go to the model.
type FailedCall struct {
	// Payload is that of the call's own failure event.
	Payload []byte
	// IsReplaceable says that the reason of a deny takes the place of its result. That holds for the last call.
	IsReplaceable bool
}

// FailedCalls returns the calls that failed, if the event is Qwen Code's end of a batch.
func (e Event) FailedCalls() (failed []FailedCall) {
	if e.Host != Qwen || e.Name != qwen.sideDoor {
		return nil
	}
	calls := e.payload.get("tool_calls").items()
	for i, item := range calls {
		call := item.object()
		if call.get("status").text() == "success" {
			continue
		}
		output := errorsIn(call.get("tool_response").object().get("response_parts"))
		payload := failurePayload(Qwen, e.Session, call.get("tool_name"), call.get("tool_input"), output)
		failed = append(failed, FailedCall{payload, i == len(calls)-1})
	}
	return failed
}

// errorsIn returns the text that the model would read in those parts of a message.
func errorsIn(parts value) string {
	var pieces []value
	for _, part := range parts.items() {
		response := part.object().get("functionResponse").object().get("response").object()
		pieces = append(pieces, response.get("error", "output"))
	}
	return strings.ReplaceAll(joinPieces(pieces), notRedacted, "") // That was said on the failure event, and will not be true.
}

func failurePayload(host Name, session string, tool, input value, output string) []byte {
	payload := object{
		{"hook_event_name", value(quote(host.FailureEvent()))}, {"session_id", value(quote(session))},
		{"tool_name", tool}, {"tool_input", input}, {"error", value(quote(output))},
	}
	return slices.DeleteFunc(payload, func(m member) bool { return m.value == nil }).encode()
}

// EndTurn returns the verdict that ends the turn before the model gets a batch's results. The user sees the reason.
func EndTurn(reason string) Verdict {
	return Verdict{Decision: Custom, Text: string(object{{"continue", value("false")}, {"stopReason", value(quote(reason))}}.encode())}
}
