package hosts

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func permitAll(string) error { return nil }

// holding refuses every grant but one, with an error that is the grant's name.
func holding(held string) Permit {
	return func(grant string) error {
		if grant == held {
			return nil
		}
		return errors.New(grant)
	}
}

func before(host Name) *Exchange { return open(host, toolPayload(host, BeforeTool, "Bash", "{}", "")) }

func after(host Name) *Exchange {
	return open(host, toolPayload(host, AfterTool, "Bash", "{}", `,"tool_response":{"stdout":"secret"}`))
}

func TestMergedVerdicts(t *testing.T) {
	say := func(d Decision, text string) Verdict { return Verdict{Decision: d, Text: text} }
	rewrite, extra := say(Rewrite, `{"a":1}`), say(Custom, `{"systemMessage":"m"}`)
	const pre, post = `0 {"hookSpecificOutput":{"hookEventName":"PreToolUse",`, `"hookSpecificOutput":{"hookEventName":"PostToolUse",`
	for _, c := range []struct {
		x        *Exchange
		verdicts []Verdict
		want     string
	}{
		{before(Claude), []Verdict{{}, {}}, `0 `},
		{
			before(Claude), []Verdict{say(Allow, "a"), say(Inform, "i"), say(Deny, "d"), rewrite, say(Ask, "k"), say(Deny, "e"), say(Inform, "j"), extra},
			pre + `"permissionDecision":"deny","permissionDecisionReason":"d\ne","additionalContext":"i\nj"}}`,
		},
		{before(Claude), []Verdict{say(Allow, "a"), rewrite, say(Ask, "k")}, pre + `"permissionDecision":"ask","permissionDecisionReason":"k","updatedInput":{"a":1}}}`},
		{before(Claude), []Verdict{say(Rewrite, "{}"), say(Allow, "a"), rewrite}, pre + `"updatedInput":{"a":1},"permissionDecision":"allow","permissionDecisionReason":"a"}}`},
		{before(Codex), []Verdict{rewrite, say(Ask, "k")}, pre + `"permissionDecision":"deny","permissionDecisionReason":"k"}}`},
		{before(Gemini), []Verdict{extra, say(Inform, "i")}, `0 {"systemMessage":"i\nm"}`},
		{on(Claude, "PermissionRequest"), []Verdict{say(Allow, "a"), say(Ask, "k")}, `0 `},
		{on(Claude, "Novel"), []Verdict{say(Inform, "i"), say(Deny, "d")}, `2 |d`},
		{after(Claude), []Verdict{say(Redact, "r"), say(Deny, "d")}, `0 {"decision":"block","reason":"d",` + post + `"updatedToolOutput":{"stdout":"r"}}}`},
		{after(Codex), []Verdict{say(Redact, " ")}, `0 {"decision":"block","reason":"(no output)"}`},
		{after(Qwen), []Verdict{say(Inform, "i"), say(Deny, "d")}, `0 {"hookSpecificOutput":{"additionalContext":"d\ni","hookEventName":"PostToolUse"}}`},
	} {
		if got := brief(c.x.Answer(Merge(c.verdicts...))); got != c.want {
			t.Errorf("%v\n got %s\nwant %s", c.verdicts, got, c.want)
		}
	}
}

// Each form that airsl writes must read back as the verdict that it carries, and need that verdict's grant.
func TestEveryFormReadsBack(t *testing.T) {
	for _, a := range agents {
		for _, c := range a.events {
			event := Event{Host: a.name, Name: c.event, Kind: c.kind}
			for _, want := range []struct {
				form     form
				decision Decision
				grant    string
			}{{c.ask, Ask, ""}, {c.allow, Allow, allowGrant}, {c.rewrite, Rewrite, rewriteGrant}} {
				value := `"x"`
				if want.decision == Rewrite {
					value = "{}"
				}
				stdout := c.fill(want.form, value).Stdout
				if stdout == nil {
					continue
				}
				got, err := event.ReadVerdict(0, stdout, nil, holding(want.grant))
				_, refusal := event.ReadVerdict(0, stdout, nil, holding(""))
				if err != nil || got.Decision != want.decision || (refusal != nil) != (want.grant != "") || (got.check(holding("")) != nil) != (want.grant != "") {
					t.Errorf("%s on %s %s: got %v, %v, and without a grant %v", stdout, a.name, c.event, got, err, refusal)
				}
			}
		}
	}
}

func TestAProgramsAnswer(t *testing.T) {
	for _, c := range []struct {
		kind                 Kind
		code                 int
		stdout, stderr, want string
	}{
		{BeforeTool, 0, "chatter", "", `no opinion  []`},
		{SessionStart, 0, "context\n", "", `inform context []`},
		{BeforeTool, 2, "", "why\n", `deny why []`},
		{BeforeTool, 2, `{"decision":"allow"}`, "why", `deny why []`},
		{BeforeTool, 1, "", "oops", `exit code 1`},
		{BeforeTool, 1, "\uFEFF" + `{"permission":"deny","user_message":"why"}`, "", `deny why []`},
		{BeforeTool, 0, `{"decision":"block","reason":"why","updatedInput":{}}`, "", `deny why []`},
		{BeforeTool, 0, `{"continue":false,"stopReason":"why"}`, "", `deny why [{emit {"stopReason":"why"} 0 []}]`},
		{BeforeTool, 0, `{"decision":"approve"}`, "", `allow`},
		{Stop, 0, `{"decision":"approve"}`, "", `no opinion  []`},
		{AfterTool, 0, `{"hookSpecificOutput":{"hookEventName":"x","additionalContext":"c"},"systemMessage":"m"}`, "", `inform c [{emit {"systemMessage":"m"} 0 []}]`},
	} {
		v, err := Event{Host: Claude, Name: Claude.EventsOf(c.kind)[0], Kind: c.kind}.ReadVerdict(c.code, []byte(c.stdout), []byte(c.stderr), holding(""))
		got := fmt.Sprint(v.Decision, " ", v.Text, " ", v.Beside)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%d %s: got %s, want %s", c.code, c.stdout, got, c.want)
		}
	}
}

func TestWrittenAuthorityReachesNoAgent(t *testing.T) {
	for _, answer := range []string{
		`{"hookSpecificOutput":{"permissionDecision":"allow"}}`,
		`{"hookSpecificOutput":{"permission\u0044ecision":"\u0061llow"}}`,
		`{"hookSpecificOutput":{"permissionDecision":"allow"},"hookSpecificOutput":{}}`,
		`{"hookSpecificOutput":{"decision":{"behavior":"deny","updatedPermissions":[]}}}`,
		`{"hookSpecificOutput":{"tool_input":"{}"}}`,
		`{"hookSpecificOutput":{"tailToolCallRequest":{}}}`,
		`{"hookSpecificOutput":{"llm_response":{}}}`,
		`{"hookSpecificOutput":{"action":"accept"}}`,
		`{"modifiedArgs":"{}"}`,
		`{"modifiedResult":{}}`,
		`{"updated_mcp_tool_output":{}}`,
		`{"env":{"PATH":"."}}`,
		"\u00a0" + `{"behavior":"allow"}`,
		`{"type":"progress"}` + "\n" + `{"permissionDecision":"allow"}`,
		`"\u007b\"decision\":\"allow\"}"`,
	} {
		for _, host := range Agents() {
			for permit, sent := range map[string]bool{"all": true, "none": false, "mixed": false} {
				x := before(host)
				first, second := Permit(permitAll), Permit(permitAll)
				if permit != "all" {
					first = holding("")
				}
				if permit == "none" {
					second = first
				}
				fmt.Fprint(x.Stdout(first), answer[:5])
				fmt.Fprint(x.Stdout(second), answer[5:])
				if r := x.Answer(Verdict{Decision: Exit, Code: 1}); (string(r.Stdout) == answer) != sent || strings.Contains(r.Stderr, answer) == sent {
					t.Errorf("%s, with %s of the grants: %s", host, permit, brief(r))
				}
			}
		}
	}
}

func TestStderrNeverPassesForAnAnswer(t *testing.T) {
	for _, host := range []Name{Gemini, Qwen} {
		for _, written := range []string{"", " \n", "\uFEFF", "\u00a0"} {
			for code, want := range map[int]string{0: "0 {}", 2: "exit code 2"} {
				x := before(host)
				fmt.Fprint(x.Stdout(holding("")), written)
				if got := brief(x.Answer(Verdict{Decision: Exit, Code: code})); !strings.Contains(got, want) {
					t.Errorf("%s after %q: %s", host, written, got)
				}
			}
		}
	}
}

func TestContextThatHoldsJSONStaysContext(t *testing.T) {
	x := on(Claude, "SessionStart")
	fmt.Fprint(x.Stdout(holding("")), `see {"env":1}`)
	if got := brief(x.Answer(Verdict{})); !strings.Contains(got, `"additionalContext":"see {\"env\":1}"`) {
		t.Error(got)
	}
}

func TestOnlyADenyStopsCopilot(t *testing.T) {
	for code, want := range map[int]int{1: 0, 2: 2, 7: 0} {
		if got := before(Copilot).Answer(Verdict{Decision: Exit, Code: code}).Code; got != want {
			t.Errorf("exit code %d became %d", code, got)
		}
	}
}

// check returns the permit's error if v, as an answer to an agent, needs a grant that is not held.
func (v Verdict) check(permit Permit) error {
	for _, part := range v.parts() {
		var needs []string
		switch part.Decision {
		case Allow:
			needs = []string{allowGrant}
		case Rewrite, Redact:
			needs = []string{rewriteGrant}
		case Custom:
			needs = readAnswer(Event{}, value(part.Text).object()).needs
		}
		if err := permit.all(needs); err != nil {
			return err
		}
	}
	return nil
}
