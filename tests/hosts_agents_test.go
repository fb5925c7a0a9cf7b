package tests

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"airsl/internal/hosts"
)

// agentCase is what one agent sends and expects. Commands in payloads are only ever parsed.
type agentCase struct {
	host, event string
	shell       string // a payload, with %q for the command
	stop        string // the event
	deny        string // with * for the reason
	noOpinion   string
}

const permissionDeny = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"*"}}`

var agentCases = []agentCase{
	{
		host: "claude", event: "PreToolUse", stop: "Stop", deny: permissionDeny,
		shell: `{"session_id":"s","transcript_path":"/t","cwd":"/p","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%q},"tool_use_id":"u"}`,
	},
	{
		host: "codex", event: "PreToolUse", stop: "Stop", deny: permissionDeny,
		shell: `{"session_id":"s","transcript_path":null,"cwd":"/p","hook_event_name":"PreToolUse","turn_id":"t","tool_name":"Bash","tool_input":{"command":%q}}`,
	},
	{
		host: "copilot", event: "PreToolUse", stop: "Stop", deny: permissionDeny,
		shell: `{"session_id":"s","cwd":"/p","hook_event_name":"PreToolUse","timestamp":"t","tool_name":"Bash","tool_input":{"command":%q}}`,
	},
	{
		host: "qwen", event: "PreToolUse", stop: "Stop", noOpinion: "{}\n", deny: permissionDeny,
		shell: `{"session_id":"s","cwd":"/p","hook_event_name":"PreToolUse","timestamp":"t","tool_name":"run_shell_command","tool_input":{"command":%q}}`,
	},
	{
		host: "cursor", event: "beforeShellExecution", stop: "stop", noOpinion: `{"permission":"allow"}` + "\n",
		deny:  `{"agent_message":"*","permission":"deny","user_message":"*"}`,
		shell: `{"conversation_id":"c","cursor_version":"2","workspace_roots":["/p"],"hook_event_name":"beforeShellExecution","command":%q,"cwd":"/p"}`,
	},
	{
		host: "gemini", event: "BeforeTool", stop: "AfterAgent", noOpinion: "{}\n", deny: `{"decision":"deny","reason":"*"}`,
		shell: `{"session_id":"s","cwd":"/p","hook_event_name":"BeforeTool","timestamp":"t","tool_name":"run_shell_command","tool_input":{"command":%q}}`,
	},
}

func (a agentCase) wantDeny(t *testing.T, got result, reason string) {
	t.Helper()
	form := "^" + strings.ReplaceAll(regexp.QuoteMeta(a.deny), `\*`, `([^"\\]|\\.)+`) + "\n$"
	if got.code != 0 || !regexp.MustCompile(form).MatchString(got.stdout) || !strings.Contains(got.stdout, reason) {
		t.Errorf("want a deny for %q, got exit %d: %s%s", reason, got.code, got.stdout, got.stderr)
	}
}

func (a agentCase) wantNoOpinion(t *testing.T, got result) {
	t.Helper()
	if got.code != 0 || got.stdout != a.noOpinion {
		t.Errorf("want no opinion, got exit %d: %s%s", got.code, got.stdout, got.stderr)
	}
}

func forEachAgent(t *testing.T, test func(*testing.T, agentCase)) {
	for _, a := range agentCases {
		t.Run(a.host, func(t *testing.T) {
			t.Parallel()
			test(t, a)
		})
	}
}

// commandFor finds the command in an agent's settings that runs a script.
func commandFor(t *testing.T, settings, script string) (command string) {
	t.Helper()
	match := regexp.MustCompile(`"command": (".*` + script + `.*")`).FindStringSubmatch(settings)
	if match == nil || !json.Valid([]byte(settings)) || json.Unmarshal([]byte(match[1]), &command) != nil {
		t.Fatalf("no command for %s in %s", script, settings)
	}
	return command
}

func TestAnInstalledGuardRunsInsideAnEditor(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agentCase) {
		r := newExamplesRepo(t, awkwardFolder)
		r.write("airsl.toml", fmt.Sprintf("[[hook]]\nuse = 'guard-shell'\non = '%s:%s'", a.host, a.event))
		r.must("airsl", "install")
		command := commandFor(t, readFile(t, r.dir, hosts.Name(a.host).Settings().File), a.event)
		r.env = append(r.env, "PATH=/nowhere") // An editor has a short PATH, and may be in another folder.
		a.wantDeny(t, r.in("hooks").feed(fmt.Sprintf(a.shell, "git push -f"), "/bin/sh", "-c", command), "force")
		a.wantNoOpinion(t, r.in("hooks").feed(fmt.Sprintf(a.shell, "echo 'git push -f'"), "/bin/sh", "-c", command))
	})
}

func TestAProgramAnswersEveryAgentInClaudesForm(t *testing.T) {
	needProgram(t, "jq")
	forEachAgent(t, func(t *testing.T, a agentCase) {
		r := newExamplesRepo(t, awkwardFolder)
		r.write("answer.jq", `(.tool_input // .).command | if . == "ls" then empty else {hookSpecificOutput: {permissionDecision: ., permissionDecisionReason: "why"}} end`)
		r.write("airsl.toml", fmt.Sprintf("[[hook]]\non = '%s:%s'\nrun = ['jq', '-f', 'answer.jq']\non_error = 'closed'", a.host, a.event))
		answer := func(command string) result {
			return r.feed(fmt.Sprintf(a.shell, command), "airsl", "hook", a.host+":"+a.event, "--config", "airsl.toml")
		}
		a.wantNoOpinion(t, answer("ls"))
		a.wantDeny(t, answer("deny"), `"why"`)
		a.wantDeny(t, answer("allow"), "verdict")
	})
}

func TestCursorRunsAHookOnce(t *testing.T) {
	t.Parallel()
	r := newExamplesRepo(t, "repo")
	r.write("both.lua", `airsstack.hook.deny("both")`)
	r.write("claude.lua", `airsstack.hook.deny("only Claude's")`)
	r.write("airsl.toml", "[[hook]]\non = ['claude:PreToolUse', 'cursor:preToolUse']\nscript = 'both.lua'\n[[hook]]\non = 'claude:PreToolUse'\nscript = 'claude.lua'")
	const payload = `{"cursor_version":"2","hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"ls"}}`
	for event, reason := range map[string]string{"claude:PreToolUse": `"only Claude's"`, "cursor:preToolUse": `"both"`} {
		agentCases[4].wantDeny(t, r.feed(payload, "airsl", "hook", event, "--config", "airsl.toml"), reason)
	}
}

func TestFailClosedDeniesToolsButNeverStop(t *testing.T) {
	dir := scratch(t, map[string]string{"crash.lua": `error("oops")`, "loop.lua": "while true do end"})
	forEachAgent(t, func(t *testing.T, a agentCase) {
		for reason, args := range map[string]string{
			"oops":                "crash.lua",
			"--instruction-limit": "--instruction-limit 1k loop.lua",
			"--timeout":           "--instruction-limit none --timeout 20ms loop.lua",
			"missing.lua":         "missing.lua",
			"--bogus":             "--bogus crash.lua",
		} {
			argv := strings.Fields("run --fail-closed --host " + a.host + " " + args)
			a.wantDeny(t, airslIn(t, dir, fmt.Sprintf(a.shell, "ls"), argv...), reason)
			if got := airslIn(t, dir, `{"hook_event_name":"`+a.stop+`"}`, argv...); got.code != 1 || got.stdout != "" || !strings.Contains(got.stderr, reason) {
				t.Errorf("%s on stop: exit %d: %s%s", args, got.code, got.stdout, got.stderr)
			}
		}
		a.wantNoOpinion(t, airslIn(t, dir, fmt.Sprintf(a.shell, "ls"), "run", "--fail-open", "--host", a.host, "crash.lua"))
	})
}

func TestStrayOutputNeverSpoilsAVerdict(t *testing.T) {
	dir := scratch(t, map[string]string{"noisy.lua": `
		print("printed")
		airsstack.stdio.write("written")
		airsstack.hook.emit("emitted")
		airsstack.proc.run({ "echo", "streamed" }, { stream = true })
		if io then io.write("io.write") io.stdout:write("io.stdout") os.execute("echo executed") end
		pcall(coroutine.wrap(function() pcall(airsstack.hook.deny, "no") end))
		airsstack.hook.allow()`})
	forEachAgent(t, func(t *testing.T, a agentCase) {
		for _, policy := range []string{"--allow-exec=echo", "--policy=trusted"} {
			got := airslIn(t, dir, fmt.Sprintf(a.shell, "ls"), "run", "--host", a.host, policy, "noisy.lua")
			a.wantDeny(t, got, `"no"`)
			for _, word := range []string{"printed", "written", "emitted", "streamed"} {
				if !strings.Contains(got.stderr, word) {
					t.Errorf("%q is missing from stderr: %s", word, got.stderr)
				}
			}
		}
	})
}
