package hosts

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const specificName = "hookSpecificOutput"

// An answer is what a hook's own JSON says, in the form of any agent.
type answer struct {
	about    Event
	verdicts []Verdict
	reason   string
	// needs lists the verdict grants that it takes, in the reading of any agent.
	needs []string
}

// readAnswer looks at every member, even a repeated one: agents may differ on which of the two counts.
func readAnswer(about Event, top object) answer {
	a := answer{about: about}
	if rest := a.read(top, ""); len(rest) > 0 {
		a.verdicts = append(a.verdicts, Verdict{Decision: Custom, Text: string(rest.encode())})
	}
	rewrite := about.contract().rewrite
	allowIsPartOfTheForm := rewrite == codexRewrite || rewrite == cursorRewrite
	if allowIsPartOfTheForm && a.says(Rewrite) {
		a.verdicts = slices.DeleteFunc(a.verdicts, func(v Verdict) bool { return v.Decision == Allow })
	}
	if a.says(Allow) {
		a.needs = append(a.needs, allowGrant)
	}
	for i, v := range a.verdicts {
		if v.Text == "" && v.Decision != Redact {
			a.verdicts[i].Text = a.reason
		}
	}
	return a
}

func (a *answer) says(d Decision) bool {
	return slices.ContainsFunc(a.verdicts, func(v Verdict) bool { return v.Decision == d })
}

// read takes in the members of the answer, or of the object in it that is named parent. It returns those that are no verdict.
func (a *answer) read(members object, parent string) (rest object) {
	for _, m := range members {
		isSpecific := m.name == specificName && parent == ""
		isDecision := m.name == "decision" && parent != "decision"
		nested := m.value.kind() == '{' && (isSpecific || isDecision)
		if !nested {
			if !a.take(m, parent) {
				rest = append(rest, m)
			}
		} else if inner := a.read(m.value.object(), m.name); slices.ContainsFunc(inner, func(m member) bool { return m.name != "hookEventName" }) {
			rest = append(rest, member{m.name, inner.encode()})
		}
	}
	return rest
}

// take notes what a member needs, and reports whether it is part of a verdict.
func (a *answer) take(m member, parent string) bool {
	if m.value.kind() == 'n' {
		return true
	}
	name := strings.ToLower(strings.ReplaceAll(m.name, "_", ""))
	switch name {
	case "permissiondecision", "permission", "decision", "behavior":
		return a.decide(strings.ToLower(strings.TrimSpace(m.value.text())))
	case "permissiondecisionreason", "reason", "message", "agentmessage", "usermessage":
		a.reason = cmp.Or(a.reason, m.value.text())
		return true
	case "followupmessage":
		return a.add(Deny, m.value.text())
	case "additionalcontext":
		return m.value.text() == "" || a.add(Inform, m.value.text())
	case "continue":
		return m.value.kind() == 't' || a.about.contract().gating() && a.add(Deny, "")
	case "stopreason":
		a.reason = cmp.Or(a.reason, m.value.text())
	case "updatedpermissions":
		a.needs = append(a.needs, allowGrant)
	case "action": // an answer, in the user's place, to an MCP server's question
		if parent != "" && m.value.text() == "accept" {
			a.needs = append(a.needs, allowGrant)
		}
	default:
		if changesSomething(name, parent) {
			a.needs = append(a.needs, rewriteGrant)
			return a.change(name, m.value)
		}
	}
	return false
}

// changesSomething reports whether some agent takes the member as a change to what it runs or sees.
func changesSomething(name, parent string) bool {
	switch name {
	case "toolinput", "llmrequest", "llmresponse": // A hook that only echoes its payload has these at the top.
		return parent != ""
	case "tailtoolcallrequest", "initialusermessage", "worktreepath", "env", "pluginpaths":
		return true
	}
	return strings.HasPrefix(name, "updated") || strings.HasPrefix(name, "modified")
}

func (a *answer) change(name string, v value) bool {
	switch name {
	case "updatedinput", "toolinput", "modifiedargs":
		return v.kind() == '{' && a.add(Rewrite, string(v))
	case "updatedtooloutput", "updatedmcptooloutput", "modifiedresult":
		return a.add(Redact, joinPieces(appendPieces(nil, v, maxResponseDepth)))
	}
	return false
}

func (a *answer) decide(word string) bool {
	switch word {
	case "deny", "block":
		return a.add(Deny, "")
	case "ask":
		return a.add(Ask, "")
	case "allow", "approve": // It is the default on the events that have no prompt to skip.
		isDefault := slices.Contains([]Kind{AfterTool, Prompt, Stop, SessionStart}, a.about.Kind)
		return isDefault || a.add(Allow, "")
	}
	return false
}

func (a *answer) add(d Decision, text string) bool {
	a.verdicts = append(a.verdicts, Verdict{Decision: d, Text: text})
	return true
}

// parseAnswer reads a hook's stdout, and reports whether it is one JSON object.
func parseAnswer(stdout []byte) (object, bool) {
	top, err := parseObject(bytes.TrimSpace(bytes.TrimPrefix(stdout, []byte(byteOrderMark))))
	return top, err == nil
}

// takesText reports whether agents add a hook's plain output to the context on this event.
func (e Event) takesText() bool { return e.Kind == Prompt || e.Kind == SessionStart }

// An ExitError is the failure of a hook that exited with a code that is neither 0 nor a deny.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprintf("exit code %d", e.Code) }

// ReadVerdict returns what a program answered to an agent's event, by the agents' conventions: exit code 2
// denies, with stderr as the reason, and stdout may be the JSON answer of any agent.
// The error is the permit's, or an *ExitError.
func (e Event) ReadVerdict(code int, stdout, stderr []byte, permit Permit) (Verdict, error) {
	var a answer
	text := strings.TrimSpace(string(stdout))
	top, isJSON := parseAnswer(stdout)
	if isJSON {
		a, text = readAnswer(e, top), ""
	}
	verdict, refusal := Merge(a.verdicts...), permit.all(a.needs)
	switch {
	case verdict.Decision == Deny && refusal == nil:
		return verdict, nil
	case verdict.Decision == Deny: // A missing grant must not cost the deny.
		return Verdict{Decision: Deny, Text: verdict.Text}, nil
	case code == exitRefusal:
		return Verdict{Decision: Deny, Text: cmp.Or(strings.TrimSpace(string(stderr)), a.reason, text)}, nil
	case refusal != nil:
		return Verdict{}, refusal
	case code != 0:
		return Verdict{}, &ExitError{code}
	case text != "" && e.takesText():
		return Verdict{Decision: Inform, Text: text}, nil
	}
	return verdict, nil
}
