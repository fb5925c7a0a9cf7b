package hosts

import "strings"

// A form is a JSON answer, in which $event stands for the event's name and $value for the verdict's text or input.
// Agents drop an answer with a key too many, so each is written out whole.
type form string

// silence is the answer where the host's own course is what the verdict asks for.
const silence form = "-"

// emptyObject is "no opinion" for an agent that wants some answer.
const emptyObject form = "{}"

// The forms that several agents took over from Claude Code.
const (
	specific = `{"hookSpecificOutput":{"hookEventName":$event,`

	toolDeny      form = specific + `"permissionDecision":"deny","permissionDecisionReason":$value}}`
	toolAsk       form = specific + `"permissionDecision":"ask","permissionDecisionReason":$value}}`
	toolAllow     form = specific + `"permissionDecision":"allow","permissionDecisionReason":$value}}`
	toolRewrite   form = specific + `"updatedInput":$value}}`
	requestDeny   form = `{"hookSpecificOutput":{"decision":{"behavior":"deny","message":$value},"hookEventName":$event}}`
	requestAllow  form = `{"hookSpecificOutput":{"decision":{"behavior":"allow"},"hookEventName":$event}}`
	addContext    form = `{"hookSpecificOutput":{"additionalContext":$value,"hookEventName":$event}}`
	block         form = `{"decision":"block","reason":$value}`
	systemMessage form = `{"systemMessage":$value}`
)

// fill completes a form with a value that is already JSON.
func (c contract) fill(f form, value string) Reply {
	if f == "" || f == silence {
		return Reply{}
	}
	return Reply{Stdout: []byte(strings.NewReplacer("$event", quote(c.event), "$value", value).Replace(string(f)) + "\n")}
}
