package hosts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

func open(host Name, stdin string) *Exchange {
	return NewExchange(Host{Name: host}, strings.NewReader(stdin), io.Discard, io.Discard)
}

func on(host Name, event string) *Exchange {
	return open(host, `{"hook_event_name":"`+event+`"}`)
}

// brief writes a reply as its code, its stdout, and its stderr after a bar.
func brief(r Reply) string {
	return strings.TrimSuffix(fmt.Sprintf("%d %s|%s", r.Code, bytes.TrimSpace(r.Stdout), strings.TrimSpace(r.Stderr)), "|")
}

func TestHostFlag(t *testing.T) {
	for text, valid := range map[string]bool{"claude": true, "git:pre-push": true, "git": false, "git:": false, "claude:Stop": true, "claude:": false, "Claude": false, "": false} {
		var h Host
		if err := h.UnmarshalText([]byte(text)); (err == nil) != valid || valid && h.String() != text {
			t.Errorf("%q gave %v, %v", text, h, err)
		}
	}
}

func TestAnswers(t *testing.T) {
	const tool = `0 {"hookSpecificOutput":{"hookEventName":"PreToolUse",`
	for _, c := range []struct {
		host     Name
		event    string
		decision Decision
		want     string
	}{
		{Claude, "PreToolUse", NoOpinion, `0 `},
		{Claude, "PreToolUse", Ask, tool + `"permissionDecision":"ask","permissionDecisionReason":"{}"}}`},
		{Claude, "PreToolUse", Allow, tool + `"permissionDecision":"allow","permissionDecisionReason":"{}"}}`},
		{Claude, "PreToolUse", Rewrite, tool + `"updatedInput":{}}}`},
		{Claude, "PermissionRequest", Deny, `0 {"hookSpecificOutput":{"decision":{"behavior":"deny","message":"{}"},"hookEventName":"PermissionRequest"}}`},
		{Claude, "PermissionRequest", Ask, `0 `},
		{Claude, "Stop", Deny, `0 {"decision":"block","reason":"{}"}`},
		{Claude, "Stop", Inform, `0 {"systemMessage":"{}"}`},
		{Claude, "Novel", Deny, `2 |{}`},
		{Claude, "preToolUse", Deny, `2 |{}`},
		{Codex, "PreToolUse", Ask, tool + `"permissionDecision":"deny","permissionDecisionReason":"{}"}}`},
		{Codex, "PreToolUse", Allow, `0 `},
		{Codex, "PreToolUse", Rewrite, tool + `"permissionDecision":"allow","updatedInput":{}}}`},
		{Cursor, "preToolUse", NoOpinion, `0 {"permission":"allow"}`},
		{Cursor, "beforeSubmitPrompt", NoOpinion, `0 {"continue":true}`},
		{Cursor, "stop", NoOpinion, `0 {}`},
		{Cursor, "preToolUse", Ask, `0 {"agent_message":"{}","permission":"deny","user_message":"{}"}`},
		{Cursor, "preToolUse", Rewrite, `0 {"permission":"allow","updated_input":{}}`},
		{Cursor, "preToolUse", Inform, `0 {"permission":"allow"}|{}`},
		{Cursor, "beforeShellExecution", Ask, `0 {"agent_message":"{}","permission":"deny","user_message":"{}"}`},
		{Cursor, "beforeSubmitPrompt", Deny, `0 {"continue":false,"user_message":"{}"}`},
		{Cursor, "stop", Deny, `0 {"followup_message":"{}"}`},
		{Cursor, "sessionStart", Inform, `0 {"additional_context":"{}"}`},
		{Gemini, "BeforeTool", Ask, `0 {"decision":"ask","reason":"{}","systemMessage":"{}"}`},
		{Gemini, "BeforeTool", NoOpinion, `0 {}`},
		{Copilot, "PostToolUse", Inform, `0 {"additionalContext":"{}"}`},
		{Qwen, "PostToolUse", Redact, `0 {"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":{"llmContent":"{}"}}}`},
		{Claude, "PostToolUseFailure", Redact, `0 {"decision":"block","reason":"A hook wanted to hide part of this output, and could not. Do not use or repeat it."}`},
		{Gemini, "BeforeTool", Rewrite, `0 {"hookSpecificOutput":{"hookEventName":"BeforeTool","tool_input":{}}}`},
		{Git, "", Ask, `1 |{}`},
		{Git, "", Inform, `0 {}`},
		{"", "PreToolUse", Deny, `2 |{}`},
		{"", "PreToolUse", Rewrite, `2 |A hook wants this input in place of the one given: {}`},
	} {
		if got := brief(on(c.host, c.event).Answer(Verdict{Decision: c.decision, Text: "{}"})); got != c.want {
			t.Errorf("%s on %s %s\n got %s\nwant %s", c.decision, c.host, c.event, got, c.want)
		}
	}
}

func TestCursorReplacesOnlyTheOutputOfAnMCPTool(t *testing.T) {
	for tool, want := range map[string]string{
		"MCP:query": `0 {"updated_mcp_tool_output":{"content":[{"text":"hidden","type":"text"}]}}`,
		"Shell":     `0 {"additional_context":"A hook wanted to hide part of this output, and could not. Do not use or repeat it."}`,
	} {
		x := open(Cursor, `{"hook_event_name":"postToolUse","tool_name":"`+tool+`","tool_output":"key"}`)
		if got := brief(x.Answer(Verdict{Decision: Redact, Text: "hidden"})); got != want {
			t.Errorf("after %s\n got %s\nwant %s", tool, got, want)
		}
	}
}

func TestAnyReasonStaysText(t *testing.T) {
	for _, host := range Agents() {
		for _, event := range host.Events() {
			for _, decision := range []Decision{Deny, Ask, Allow, Redact, Inform} {
				r := on(host, event).Answer(Verdict{Decision: decision, Text: "\"\n\xff$event$value"})
				if len(r.Stdout) > 0 && !jsontext.Value(r.Stdout).IsValid() {
					t.Errorf("%s on %s %s: %s", decision, host, event, r.Stdout)
				}
			}
			if got := brief(on(host, event).Answer(Verdict{Decision: Deny})); !strings.Contains(got, "denied by a hook") {
				t.Errorf("a bare deny on %s %s has no reason: %s", host, event, got)
			}
		}
	}
}

func TestFailClosed(t *testing.T) {
	for _, c := range []struct {
		host          Name
		payload, want string
	}{
		{Gemini, `{"hook_event_name":"BeforeAgent"}`, `0 {"decision":"deny","reason":"oops"}|oops`},
		{Gemini, `{"hook_event_name":"BeforeTool","tool_input":{"cut`, `0 {"decision":"deny","reason":"oops"}|oops`},
		{Claude, `{"hook_event_name":"Stop","last_assistant_message":"cut`, "1 |oops"},
		{Claude, `{"hook_event_name":"TeammateIdle"}`, "1 |oops"},
		{Gemini, `{"hook_event_name":"BeforeModel"}`, `0 {"decision":"deny","reason":"oops"}|oops`},
		{Cursor, `{"hook_event_name":"beforeTabFileRead"}`, `0 {"permission":"deny","user_message":"oops"}|oops`},
		{Cursor, `{"hook_event_name":"subagentStart"}`, `0 {"permission":"deny","user_message":"oops"}|oops`},
		{Claude, `{"hook_event_name":"Novel"}`, "2 |oops"},
		{Claude, "not JSON", "2 |oops"},
		{"", `{"hook_event_name":"Stop"}`, "1 |oops"},
		{"", "", "2 |oops"},
		{Git, "", "1 |oops"},
	} {
		if got := brief(open(c.host, c.payload).FailClosed("oops")); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.host, c.payload, got, c.want)
		}
	}
}

func TestOneAnswerReachesAnAgent(t *testing.T) {
	answer := func(emitted string, v Verdict) string {
		x := on(Gemini, "BeforeTool")
		fmt.Fprint(x.Stdout(permitAll), "stray")
		if emitted != "" && (x.Emit([]byte(emitted), permitAll) != nil || x.Emit([]byte("2"), permitAll) == nil) {
			t.Error("the first emit must pass, and the second fail")
		}
		return brief(x.Answer(v))
	}
	for got, want := range map[string]string{
		answer("", Verdict{}):                           "0 stray",
		answer("1", Verdict{}):                          "0 1|stray",
		answer("1", Verdict{Decision: Exit, Code: 3}):   "3 1|stray",
		answer("1", Verdict{Decision: Deny, Text: "x"}): `0 {"decision":"deny","reason":"x"}|1` + "\nstray",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestStdinIsBoundedAndKept(t *testing.T) {
	text := strings.Repeat("x", 100_000)
	x := open("", text)
	if data, err := x.Stdin(t.Context(), 10); !errors.Is(err, ErrTooLarge) || len(data) == len(text) {
		t.Errorf("read %d bytes past the limit, with %v", len(data), err)
	}
	for range 2 {
		if data, err := x.Stdin(t.Context(), int64(len(text))); err != nil || string(data) != text {
			t.Errorf("read %d bytes, with %v", len(data), err)
		}
	}
}

func TestAPipeThatNeverCloses(t *testing.T) {
	for payload, want := range map[string]error{
		`{"hook_event_name":"Stop","a":["}\"}\\",{}]}`: nil,
		`{"hook_event_name":"Stop","a":"}\"}`:          context.DeadlineExceeded,
	} {
		synctest.Test(t, func(t *testing.T) {
			stdin, host := io.Pipe()
			defer host.Close()
			go fmt.Fprint(host, byteOrderMark+payload)
			x := NewExchange(Host{Name: Claude}, iotest.OneByteReader(stdin), io.Discard, io.Discard)
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			if got, err := x.Payload(ctx, 0); !errors.Is(err, want) || string(got) != payload {
				t.Errorf("the wait ended with %s and %v", got, err)
			}
			if code := x.Send(x.FailClosed("timeout")); code != 1 {
				t.Errorf("exit code %d on Stop", code)
			}
		})
	}
}

func TestAnAnswerThatCannotBeWritten(t *testing.T) {
	_, closed := io.Pipe()
	closed.Close()
	for host, want := range map[Host]int{{Name: Claude, Event: "PreToolUse"}: 2, {Name: Claude, Event: "Stop"}: 1} {
		var stderr strings.Builder
		x := NewExchange(host, nil, closed, &stderr)
		if code := x.Send(x.Answer(Verdict{Decision: Deny, Text: "why"})); code != want || strings.Contains(stderr.String(), "why") != (want == 2) {
			t.Errorf("%s: exit code %d, with %q", host, code, stderr.String())
		}
	}
}

func TestOnlyAnAgentsInputIsDrained(t *testing.T) {
	for host, left := range map[Name]int{Claude: 0, Git: 100_000, "": 100_000} {
		stdin := strings.NewReader(strings.Repeat("x", 100_000))
		x := NewExchange(Host{Name: host}, stdin, io.Discard, io.Discard)
		if x.Send(x.Answer(Verdict{})); stdin.Len() != left {
			t.Errorf("under %q, %d bytes are left", host, stdin.Len())
		}
	}
}
