package hosts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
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
	for text, valid := range map[string]bool{"claude": true, "git:pre-push": true, "git": false, "git:": false, "claude:Stop": false, "Claude": false, "": false} {
		var h Host
		if err := h.UnmarshalText([]byte(text)); (err == nil) != valid || valid && h.String() != text {
			t.Errorf("%q gave %v, %v", text, h, err)
		}
	}
}

func TestEvents(t *testing.T) {
	for _, c := range []struct {
		host    Name
		payload string
		want    Event
	}{
		{Claude, " \r\n", Event{Host: Claude, Kind: Other}},
		{Claude, "\uFEFF{\"hook_event_name\":\"Novel\",\"prompt\":7}\r\n", Event{Host: Claude, Name: "Novel", Kind: Other}},
		{
			Claude, `{"hook_event_name":"PreToolUse","tool_name":"mcp__x__y","tool_input":{"command":"list","path":{"a":"b"}}}`,
			Event{Host: Claude, Name: "PreToolUse", Kind: BeforeTool, Tool: "mcp__x__y"},
		},
		{
			Claude, `{"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"ls \ud83d"}}`,
			Event{Host: Claude, Name: "preToolUse", Kind: BeforeTool, Tool: "Shell", Command: "ls \uFFFD"},
		},
		{
			"", `{"turn_id":"1","hook_event_name":"PostToolUse","cwd":"/p","tool_name":"apply_patch","tool_input":{"command":` +
				`"*** Begin Patch\r\n*** Update File: z: y\r\n*** Move to: ../m\n+*** Add File: no\n*** Add File: /a\n*** Delete File: /a\n*** End Patch"}}`,
			Event{Host: Codex, Name: "PostToolUse", Kind: AfterTool, Tool: "apply_patch", Cwd: "/p", Paths: []string{"/a", "/m", "/p/z: y"}},
		},
		{
			Cursor, `{"hook_event_name":"beforeMCPExecution","command":"npx server","tool_name":"t","tool_input":"{\"path\":\"a\"}","workspace_roots":["/p","/q"]}`,
			Event{Host: Cursor, Name: "beforeMCPExecution", Kind: BeforeTool, Tool: "t", Cwd: "/p", Paths: []string{"/p/a"}},
		},
		{
			"", `{"cursor_version":"2","hook_event_name":"afterFileEdit","file_path":"/a","workspace_roots":[]}`,
			Event{Host: Cursor, Name: "afterFileEdit", Kind: AfterTool, Tool: "Write", Paths: []string{"/a"}},
		},
		{"", `{"timestamp":"t","hook_event_name":"BeforeAgent","prompt":"hi"}`, Event{Host: Gemini, Name: "BeforeAgent", Kind: Prompt, Prompt: "hi"}},
	} {
		x := NewExchange(Host{Name: c.host}, iotest.OneByteReader(strings.NewReader(c.payload)), nil, nil)
		if got, err := x.Event(t.Context(), 0); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s\n got %+v (%v)\nwant %+v", c.payload, got, err, c.want)
		}
	}
	if _, err := open(Claude, "[]").Event(t.Context(), 0); err == nil {
		t.Error("a list passed for a payload")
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
		{Cursor, "preToolUse", NoOpinion, `0 {}`},
		{Cursor, "preToolUse", Ask, `0 {"agent_message":"{}","permission":"deny","user_message":"{}"}`},
		{Cursor, "preToolUse", Rewrite, `0 {"updated_input":{}}`},
		{Cursor, "preToolUse", Inform, `0 {}|{}`},
		{Cursor, "beforeShellExecution", Ask, `0 {"agent_message":"{}","permission":"ask","user_message":"{}"}`},
		{Cursor, "beforeSubmitPrompt", Deny, `0 {"continue":false,"user_message":"{}"}`},
		{Cursor, "stop", Deny, `0 {"followup_message":"{}"}`},
		{Cursor, "sessionStart", Inform, `0 {"additional_context":"{}"}`},
		{Gemini, "BeforeTool", Ask, `0 {"decision":"deny","reason":"{}"}`},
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

func TestAnyReasonStaysText(t *testing.T) {
	for _, host := range []Name{Claude, Codex, Cursor, Gemini} {
		for _, event := range host.Events() {
			for _, decision := range []Decision{Deny, Ask, Allow, Inform} {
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
		fmt.Fprint(x.Stdout(), "stray")
		if emitted != "" && (x.Emit([]byte(emitted)) != nil || x.Emit([]byte("2")) == nil) {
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
	synctest.Test(t, func(t *testing.T) {
		stdin, host := io.Pipe()
		defer host.Close()
		go fmt.Fprint(host, `{"hook_event_name":"Stop"}`)
		x := NewExchange(Host{Name: Claude}, stdin, io.Discard, io.Discard)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, err := x.Payload(ctx, 0); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the wait ended with %v", err)
		}
		if code := x.Send(x.FailClosed("timeout")); code != 1 {
			t.Errorf("exit code %d on Stop", code)
		}
	})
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
