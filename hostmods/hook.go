package hostmods

import (
	"errors"
	"fmt"

	"airsl/grants"
	"airsl/internal/hosts"
	"airsl/internal/lua"
	"airsl/internal/lua/luadata"
)

var hookModule = Module{
	Name: "hook",
	Doc: "Events in and verdicts out, in the form that `--host` names. A verdict ends the script, and `pcall` can't stop it. " +
		"Reaching the end of the script means \"no opinion\", never \"allow\".",
	Funcs: []Func{
		{Name: "event", Doc: "Returns what happened, in the same shape on every host.", Result: hookEventType, Access: grants.Stdin, Run: hookEvent},
		{Name: "payload", Doc: "Returns stdin decoded as JSON, or `{}` if it is blank or a terminal.", Result: anyType, Access: grants.Stdin, Run: hookPayload},
		{Name: "files", Doc: "Returns the hook's files under `airsl hook`. They need no grant.", Result: fileList, Run: hookFiles},
		{
			Name: "existing", Doc: "Returns what the file at an absolute path holds, or nil if there is no such file. Only under `airsl hook`. " +
				"It needs a read grant, except in the catalogue's hooks for agents.",
			Params: []Param{{Name: "path", Type: stringType}}, Result: stringType, MayBeNil: true, Run: hookExisting,
		},
		{Name: "problem", Doc: "Reports a fault and goes on. The hook fails when it ends.", Params: problemFields, Run: hookProblem},
		{
			Name: "state", Doc: "Returns the hook's own store for the agent's session. Parallel runs of the hook wait here for each other's end.",
			Result: stateType, Access: grants.Stdin, Run: hookState,
		},
		{Name: "deny", Doc: "Refuses the action. On a stop event, keeps the agent working.", Params: reasonParam, Run: hookDeny},
		{Name: "ask", Doc: "Leaves the action to the user, or refuses it where the host can't ask.", Params: reasonParam, Run: hookAsk},
		{Name: "allow", Doc: "Lets the action go ahead, without the prompt that the host might have shown.", Params: reasonParam, Access: grants.Stdout, Verdicts: grants.Allow, Run: hookAllow},
		{
			Name: "rewrite", Doc: "Replaces a tool's whole input, or refuses the call where the host can't.",
			Params: []Param{{Name: "input", Type: tableType}}, Access: grants.Stdout, Verdicts: grants.Rewrite, Run: hookRewrite,
		},
		{
			Name: "redact", Doc: "After a tool, replaces the output that the model sees, or warns the model where the host can't.",
			Params: []Param{{Name: "text", Type: stringType}}, Access: grants.Stdout, Verdicts: grants.Rewrite, Run: hookRedact,
		},
		{
			Name: "inform", Doc: "Adds text to the agent's context, or shows it to the user where the event has none.",
			Params: []Param{{Name: "text", Type: stringType}}, Access: grants.Stdout, Run: hookInform,
		},
		{Name: "exit", Doc: "Ends the script with an exit code.", Params: []Param{{Name: "code", Type: integerType, Optional: true, Doc: "0 to 255; 0 by default"}}, Run: hookExit},
		{Name: "emit", Doc: "Prints a value as JSON, with no newline.", Params: []Param{{Name: "value", Type: anyType}}, Access: grants.Stdout, Run: hookEmit},
		{
			Name: "context", Doc: "Prints Claude Code's `additionalContext` answer for an event.",
			Params: []Param{{Name: "event", Type: stringType}, {Name: "text", Type: stringType}}, Access: grants.Stdout, Run: hookContext,
		},
	},
}

var reasonParam = []Param{{Name: "reason", Type: stringType, Optional: true}}

// Verdict is the reason with which a verdict halts the script.
type Verdict struct{ hosts.Verdict }

// Error describes the verdict as the call that gave it.
func (v *Verdict) Error() string {
	if v.Decision == hosts.Exit {
		return fmt.Sprintf("hook.exit(%d)", v.Code)
	}
	return fmt.Sprintf("hook.%s(%q)", v.Decision, v.Text)
}

func hookDeny(c *Call) (lua.Value, error)   { return decide(c, hosts.Deny, c.String(1)) }
func hookAsk(c *Call) (lua.Value, error)    { return decide(c, hosts.Ask, c.String(1)) }
func hookAllow(c *Call) (lua.Value, error)  { return decide(c, hosts.Allow, c.String(1)) }
func hookInform(c *Call) (lua.Value, error) { return decide(c, hosts.Inform, c.String(1)) }

func hookExisting(c *Call) (lua.Value, error) {
	task, err := c.task()
	if err != nil {
		return lua.Nil, err
	}
	content, exists, err := task.Existing(c.String(1))
	if !exists {
		return lua.Nil, err
	}
	c.Reserve(len(content))
	return lua.String(content), err
}

func hookRewrite(c *Call) (lua.Value, error) {
	input, err := luadata.EncodeJSON(c.Thread, c.Arg(1))
	if err != nil {
		return lua.Nil, err
	}
	if input[0] != '{' {
		return lua.Nil, errors.New("a tool's input is a table with named fields, not a list")
	}
	return decide(c, hosts.Rewrite, string(input))
}

func hookRedact(c *Call) (lua.Value, error) {
	event, err := readEvent(c)
	if err != nil {
		return lua.Nil, err
	}
	if event.Kind != hosts.AfterTool {
		return lua.Nil, fmt.Errorf("only an %s event has an output to replace, and this one is %s", hosts.AfterTool, event.Kind)
	}
	return decide(c, hosts.Redact, c.String(1))
}

func decide(c *Call, decision hosts.Decision, text string) (lua.Value, error) {
	c.Halt(&Verdict{hosts.Verdict{Decision: decision, Text: text}})
	return lua.Nil, nil
}

func hookExit(c *Call) (lua.Value, error) {
	code := c.Int(1)
	if code < 0 || code > 255 { // The system would keep the low byte, and 256 would pass for success.
		return lua.Nil, fmt.Errorf("an exit code is 0 to 255, not %d", code)
	}
	c.Halt(&Verdict{hosts.Verdict{Decision: hosts.Exit, Code: code}})
	return lua.Nil, nil
}

func hookEmit(c *Call) (lua.Value, error) { return emit(c, c.Arg(1)) }

func hookContext(c *Call) (lua.Value, error) {
	specific := tableFields{"hookEventName": lua.String(c.String(1)), "additionalContext": lua.String(c.String(2))}
	return emit(c, tableFields{"hookSpecificOutput": specific.value()}.value())
}

func emit(c *Call, value lua.Value) (lua.Value, error) {
	answer, err := luadata.EncodeJSON(c.Thread, value)
	if err != nil {
		return lua.Nil, err
	}
	return lua.Nil, c.Session.Exchange.Emit(answer, c.Grants().CheckVerdict)
}
