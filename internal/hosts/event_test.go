package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

func eventOf(t *testing.T, host Name, payload string) Event {
	t.Helper()
	event, err := NewExchange(Host{Name: host}, iotest.OneByteReader(strings.NewReader(payload)), nil, nil).Event(t.Context(), 0)
	if err != nil {
		t.Fatalf("%s: %v", payload, err)
	}
	return event
}

// toolPayload is an agent's payload on the first event of a kind. More holds further members.
func toolPayload(host Name, kind Kind, tool, input, more string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"cwd":"/p","tool_name":%q,"tool_input":%s%s}`, host.EventsOf(kind)[0], tool, input, more)
}

func TestEvents(t *testing.T) {
	for _, c := range []struct {
		host    Name
		payload string
		want    Event
	}{
		{"", " \r\n", Event{Kind: Other}},
		{Claude, "\uFEFF{\"hook_event_name\":\"Novel\",\"prompt\":7,\"session_id\":\"s\"}\r\n", Event{Host: Claude, Name: "Novel", Kind: Other, Session: "s"}},
		{
			Claude, `{"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"ls \ud83d"}}`,
			Event{Host: Claude, Name: "preToolUse", Kind: BeforeTool, Tool: "Shell", Action: Shell, Command: "ls \uFFFD"},
		},
		{
			Cursor, `{"hook_event_name":"beforeMCPExecution","command":"npx server","tool_name":"t","tool_input":"{\"path\":\"a\"}","workspace_roots":["/p","/q"]}`,
			Event{Host: Cursor, Name: "beforeMCPExecution", Kind: BeforeTool, Tool: "t", Cwd: "/p", Paths: []string{"/p/a"}},
		},
		{
			"", `{"cursor_version":"2","conversation_id":"c","hook_event_name":"afterFileEdit","file_path":"/a","workspace_roots":[]}`,
			Event{Host: Cursor, Name: "afterFileEdit", Kind: AfterTool, Session: "c", Tool: "Write", Action: Write, Paths: []string{"/a"}},
		},
		{
			Copilot, `{"hookName":"permissionRequest","sessionId":"s","toolName":"bash","toolInput":{"command":"ls"}}`,
			Event{Host: Copilot, Name: "PermissionRequest", Kind: BeforeTool, Session: "s", Tool: "bash", Action: Shell, Command: "ls"},
		},
		{"", `{"turn_id":"1","hook_event_name":"Stop"}`, Event{Host: Codex, Name: "Stop", Kind: Stop}},
		{"", `{"timestamp":"t","hook_event_name":"BeforeAgent","prompt":"hi"}`, Event{Host: Gemini, Name: "BeforeAgent", Kind: Prompt, Prompt: "hi"}},
	} {
		got := eventOf(t, c.host, c.payload)
		if got.payload, got.Project = nil, ""; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s\n got %+v\nwant %+v", c.payload, got, c.want)
		}
	}
}

func TestTools(t *testing.T) {
	const patch = `"*** Begin Patch\r\n*** Update File: z: y\r\n*** Move to: ../m\n+*** Add File: no\n*** Add File: /a\n*** Delete File: /a\n*** End Patch"`
	for _, c := range []struct {
		host              Name
		tool, input, want string // action, cwd, command, paths and globs
	}{
		{Claude, "mcp__x__y", `{"command":"list","path":{"a":"b"}}`, `|/p|list|[]|[]`},
		{Claude, "mcp__x__run", `{"command":["rm","a'b"],"cwd":"sub"}`, `|/p/sub|rm 'a'\''b'|[]|[]`},
		{Claude, "mcp__x__y", `{"cwd":"sub"}`, `|/p||[]|[]`},
		{Claude, "Monitor", `{"command":"tail -f x"}`, `shell|/p|tail -f x|[]|[]`},
		{Claude, "run_in_terminal", `{"command":"ls"}`, `shell|/p|ls|[]|[]`},
		{Claude, "read_file", `{"filePath":"/a"}`, `read|/p||[/a]|[]`},
		{Claude, "multi_replace_string_in_file", `{"replacements":[{"filePath":"/b"},{"filePath":"/a"}]}`, `write|/p||[/a /b]|[]`},
		{Claude, "Grep", `{"pattern":"KEY","glob":".env*","path":"a"}`, `search|/p||[/p/a]|[.env*]`},
		{Codex, "apply_patch", `{"command":` + patch + `}`, `write|/p||[/a /m /p/z: y]|[]`},
		{Codex, "Bash", `{"command":"ls","workdir":"/q"}`, `shell|/q|ls|[]|[]`},
		{Copilot, "Edit", patch, `write|/p||[/a /m /p/z: y]|[]`},
		{Copilot, "Glob", `{"pattern":"*.pem","paths":["a","b"]}`, `search|/p||[/p/a /p/b]|[*.pem]`},
		{Gemini, "run_shell_command", `{"command":"ls","dir_path":".git/hooks"}`, `shell|/p/.git/hooks|ls|[]|[]`},
		{Gemini, "grep_search", `{"pattern":"KEY","dir_path":"a","include_pattern":".env"}`, `search|/p||[/p/a]|[.env]`},
		{Gemini, "read_many_files", `{"include":["a","*.go"]}`, `read|/p||[/p/*.go /p/a]|[a *.go]`},
		{Qwen, "run_shell_command", `{"command":"ls","directory":"/q"}`, `shell|/q|ls|[]|[]`},
	} {
		e := eventOf(t, c.host, toolPayload(c.host, BeforeTool, c.tool, c.input, ""))
		if got := fmt.Sprintf("%s|%s|%s|%s|%s", e.Action, e.Cwd, e.Command, e.Paths, e.Globs); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.host, c.tool, got, c.want)
		}
	}
}

func TestAPayloadThatSaysTooLittle(t *testing.T) {
	for _, host := range []Host{{Name: Claude}, {Name: Claude, Event: "PreToolUse"}} {
		for _, payload := range []string{"", " \n", "{}", "[]", `{"hook_event_name":"PreToolUse"}`, `{"cwd":"/p"}`, `{"hook_event_name":"Stop"} x`,
			toolPayload(Claude, BeforeTool, "Bash", `{"command":["ls"]}`, "")} {
			if _, err := ExchangeWith(host, []byte(payload), nil, nil).Event(t.Context(), 0); err == nil {
				t.Errorf("%q passed under %s", payload, host)
			}
		}
	}
	x := NewExchange(Host{Name: Claude, Event: "Stop"}, nil, nil, nil)
	if e, err := x.Event(t.Context(), 0); err != nil || e.Kind != Stop || x.FailClosed("oops").Code != exitFailure {
		t.Errorf("an empty stop event gave %+v, %v", e, err)
	}
}

func TestOutputAndRedaction(t *testing.T) {
	for _, c := range []struct {
		host                   Name
		tool, response, output string
		failed                 bool
		redacted               string
	}{
		{Claude, "Bash", `"tool_response": {"stdout": "a", "stderr":"b","isImage":false}`, "a\nb", false, `{"stdout":"X","stderr":"","isImage":false}`},
		{Claude, "Read", `"tool_response":{"type":"text","file":{"filePath":"/f","content":"\u0061"}}`, "a", false, `{"type":"text","file":{"filePath":"/f","content":"X"}}`},
		{Claude, "mcp__x__y", `"tool_response":[{"type":"text","text":"a"},{"text":"b"}]`, "a\nb", false, `[{"type":"text","text":"X"},{"text":"(see above)"}]`},
		{Claude, "Read", `"tool_response":{"file":{"cells":[{"source":"a","outputs":[{"text":"b"}]}]}}`, "a\nb", false, `{"file":{"cells":[{"source":"X","outputs":[{"text":""}]}]}}`},
		{Claude, "ReadMcpResourceTool", `"tool_response":{"contents":[{"uri":"u","text":"a"}]}`, "a", false, `{"contents":[{"uri":"u","text":"X"}]}`},
		{Claude, "TaskOutput", `"tool_response":{"task":{"status":"s","output":"a"}}`, "a", false, `{"task":{"status":"s","output":"X"}}`},
		{Claude, "WebSearch", `"tool_response":{"query":"q","results":["a"]}`, "a", false, `{"query":"q","results":["X"]}`},
		{Codex, "mcp__x__y", `"tool_response":{"content":[{"resource":{"text":"a"}}]}`, "a", false, `{"content":[{"resource":{"text":"X"}}]}`},
		{Codex, "mcp__x__y", `"tool_response":{"content":[],"structuredContent":{"k":"a"}}`, `{"k":"a"}`, false, `{"content":[],"structuredContent":{"text":"X"}}`},
		{Codex, "Bash", `"tool_response":"a"`, "a", false, `"X"`},
		{Copilot, "Bash", `"tool_result":{"text_result_for_llm":"<1 completed with exit code 0>"}`, "<1 completed with exit code 0>", false, `{"text_result_for_llm":"X"}`},
		{Copilot, "Bash", `"tool_result":{"text_result_for_llm":"<1 completed with exit code 2>"}`, "<1 completed with exit code 2>", true, `{"text_result_for_llm":"X"}`},
		{Gemini, "run_shell_command", `"tool_response":{"llmContent":"a\nExit Code: 2"}`, "a\nExit Code: 2", true, `{"llmContent":"X"}`},
		{Gemini, "read_file", `"tool_response":{"llmContent":"a","error":{}}`, "a", true, `{"llmContent":"X","error":{}}`},
	} {
		e := eventOf(t, c.host, toolPayload(c.host, AfterTool, c.tool, "{}", ","+c.response))
		after := eventOf(t, c.host, string(e.Apply(Verdict{Decision: Redact, Text: "X"})))
		if e.Output() != c.output || e.Failed != c.failed || string(after.response()) != c.redacted {
			t.Errorf("%s: got %q, %v and %s", c.response, e.Output(), e.Failed, after.response())
		}
	}
	if e := eventOf(t, Claude, `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","error":"no"}`); e.Kind != AfterTool || !e.Failed || e.Output() != "no" {
		t.Errorf("a failed command gave %+v", e)
	}
}

func TestGuardsSeeWhatARewriteWillRun(t *testing.T) {
	for host, cwd := range map[Name]string{Gemini: "/p/sub", Qwen: "/p"} { // Gemini keeps what a rewrite leaves out.
		e := eventOf(t, host, toolPayload(host, BeforeTool, "run_shell_command", `{"command":"a","dir_path":"sub","directory":"sub"}`, ""))
		if after := eventOf(t, host, string(e.Apply(Verdict{Decision: Rewrite, Text: `{"command":"b"}`}))); after.Command != "b" || after.Cwd != cwd {
			t.Errorf("%s runs %q in %s", host, after.Command, after.Cwd)
		}
	}
}

func TestWhoSentAnEventThroughClaudesSettings(t *testing.T) {
	for _, c := range []struct{ copilot, payload, want string }{
		{"1", `{"hook_event_name":"Stop","timestamp":"t"}`, "copilot:Stop"},
		{"1", `{"hook_event_name":"Stop"}`, "claude:Stop"},
		{"", `{"hook_event_name":"Stop","timestamp":"t"}`, "claude:Stop"},
		{"", `{"hook_event_name":"stop","cursor_version":"2"}`, "cursor:stop"},
		{"", `{"hook_event_name":"UserPromptSubmit","cursor_version":"2"}`, "cursor:beforeSubmitPrompt"},
	} {
		t.Setenv("COPILOT_CLI", c.copilot)
		if e := eventOf(t, Claude, c.payload); string(e.Host)+":"+e.Name != c.want {
			t.Errorf("%s came from %s:%s, not %s", c.payload, e.Host, e.Name, c.want)
		}
	}
}

func TestTheProjectStaysPutWhenTheAgentLeavesIt(t *testing.T) {
	home := t.TempDir()
	for _, dir := range []string{".git", "app/.git", "app/sub", "loose"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	for start, want := range map[string]string{"app/sub": "app", "loose": "loose"} {
		t.Setenv("CLAUDE_PROJECT_DIR", filepath.Join(home, start))
		t.Chdir(filepath.Join(home, start))
		for _, host := range []Name{Claude, Codex} {
			if e := eventOf(t, host, `{"hook_event_name":"Stop","cwd":"/etc"}`); e.Project != filepath.Join(home, want) {
				t.Errorf("%s, started in %s, has the project %s", host, start, e.Project)
			}
		}
	}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		host          Name
		tool, matcher string
		want          bool
	}{
		{Claude, "Bash", "", true},
		{Claude, "Bash", "*", true},
		{Claude, "Write", "Edit, Write", true},
		{Claude, "NotebookEdit", "Edit|Write", false},
		{Claude, "mcp__a__b", "mcp__.*", true},
		{Claude, "Read", "^(?!Bash)", true},
		{Codex, "apply_patch", "Edit|Write", true},
		{Copilot, "Bash", "bash", true},
		{Copilot, "WebFetch", "Web.", false},
		{Gemini, "read_many_files", "read_", true},
		{Gemini, "run_shell_command", "Bash", true},
		{Qwen, "grep_search", "Read", false},
	} {
		if got := eventOf(t, c.host, toolPayload(c.host, BeforeTool, c.tool, "{}", "")).Matches(c.matcher); got != c.want {
			t.Errorf("%s: %q on %s gave %v", c.host, c.matcher, c.tool, got)
		}
	}
	shell := eventOf(t, Cursor, `{"hook_event_name":"beforeShellExecution","command":"curl x"}`)
	start := eventOf(t, Claude, `{"hook_event_name":"SessionStart","source":"resume"}`)
	if !shell.Matches("curl|wget") || shell.Matches("Shell") || !start.Matches("resume") || start.Matches("startup") || CheckMatcher("^(a") == nil {
		t.Error("a matcher is tested on the wrong text")
	}
}

func TestAMatcherThatTakesTooLongTurnsNoGuardOff(t *testing.T) {
	t.Parallel()
	tool := strings.Repeat("ab", 50) + "-x"
	if !eventOf(t, Claude, `{"hook_event_name":"PreToolUse","tool_name":"`+tool+`"}`).Matches(`^(\w+_?)*\1x$`) {
		t.Error("the hook was skipped")
	}
}

func TestAMatcherMayLookAround(t *testing.T) {
	for matcher, want := range map[string]string{
		"^(?!Read).*":             "Bash mcp__memory__get mcp__db__get mcp__db__put",
		"mcp__(?!memory).*":       "mcp__db__get mcp__db__put",
		"^(?!(Read|Bash)$)":       "mcp__memory__get mcp__db__get mcp__db__put",
		"^(?=.*db)(?!.*get$)":     "mcp__db__put",
		"(?<=memory__|xx)get":     "mcp__memory__get",
		"(?<!memory__)get|^Bash$": "Bash mcp__db__get",
		"^(?:(?!db).)+$":          "Read Bash mcp__memory__get",
		"^(?!mcp__(?!db))m":       "mcp__db__get mcp__db__put",
	} {
		var got []string
		for _, tool := range []string{"Read", "Bash", "mcp__memory__get", "mcp__db__get", "mcp__db__put"} {
			if eventOf(t, Claude, `{"hook_event_name":"PreToolUse","tool_name":"`+tool+`"}`).Matches(matcher) {
				got = append(got, tool)
			}
		}
		if err := CheckMatcher(matcher); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v", matcher, got, err)
		}
	}
}
