package tests

import (
	"strings"
	"testing"
)

// A judgedCall is a tool call, and the verdict that it should get.
type judgedCall struct {
	want, tool string
	input      map[string]any
}

func (h agentHome) wantToolVerdicts(t *testing.T, cases []judgedCall) {
	t.Helper()
	for _, c := range cases {
		if got := h.toolVerdict(t, c.tool, c.input, airsl, "hook", "--config=airsl.toml", "claude:PreToolUse"); got != c.want {
			t.Errorf("%s %v: got %q, want %q", c.tool, c.input, got, c.want)
		}
	}
}

func patchOf(body string) map[string]any {
	return map[string]any{"command": "*** Begin Patch\n" + body + "\n*** End Patch"}
}

func TestAPlaceholderNeverReplacesItsSecret(t *testing.T) {
	t.Parallel()
	const (
		real  = "TOKEN=" + madeUpToken
		shown = "TOKEN=[redacted: a GitHub token]"
	)
	h := guardedProject(t, "agents = ['claude']\n[[hook]]\nuse = 'redact-secrets'\nargs = ['--pattern', 'CUST-\\d+']\n",
		"echo "+real+" >app.cfg; echo CUST-12 >ids")
	h.wantToolVerdicts(t, []judgedCall{
		{"deny", "Write", map[string]any{"file_path": "app.cfg", "content": "A=1\n" + shown}},
		{"deny", "Write", map[string]any{"file_path": "ids", "content": "[redacted]"}},
		{"deny", "create", map[string]any{"path": "app.cfg", "file_text": shown}},
		{"deny", "mcp__files__write_file", map[string]any{"path": "app.cfg", "content": shown}},
		{"deny", "NotebookEdit", map[string]any{"notebook_path": "app.cfg", "new_source": shown}},
		{"deny", "Edit", map[string]any{"file_path": "app.cfg", "old_string": shown, "new_string": shown + "\nB=2"}},
		{"deny", "MultiEdit", map[string]any{"file_path": "app.cfg", "edits": []any{map[string]any{"old_string": real, "new_string": shown}}}},
		{"deny", "apply_patch", patchOf("*** Add File: app.cfg\n+" + shown)},
		{"deny", "apply_patch", patchOf("*** Update File: app.cfg\n-" + shown + "\n+export " + shown)},
		{"", "apply_patch", patchOf("*** Add File: doc.md\n+" + shown + "\n*** Update File: app.cfg\n+B=2")},
		{"", "Write", map[string]any{"file_path": "README.md", "content": shown}},
		{"", "Write", map[string]any{"file_path": "app.cfg", "content": real + "\n# shown as " + shown}},
		{"", "Edit", map[string]any{"file_path": "app.cfg", "old_string": "TOKEN", "new_string": "# " + shown + "\nTOKEN"}},
	})
	h.wantVerdicts(t, strings.ReplaceAll(`
		deny cat >app.cfg <<'E'⏎SHOWN⏎E
		deny echo 'SHOWN' | tee app.cfg
		deny echo 'SHOWN' >new && mv new app.cfg
		deny sed -i 's/^TOKEN.*/SHOWN/' app.cfg
		deny python3 -c "open('app.cfg', 'w').write('SHOWN')"
		deny python3 - <<'E'⏎p = Path("app.cfg")⏎p.write_text("SHOWN")⏎E
		pass echo '# SHOWN' >>app.cfg; grep -F 'SHOWN' app.cfg
		pass echo 'SHOWN' >README.md; sed -i s/a/b/ app.cfg
		pass sed -i '1i # [redacted: a key] stands for a key' app.cfg
		pass echo 'SHOWN`, "SHOWN", shown))
}

func TestSecretsJudgesWhatIsNotOnDiskYet(t *testing.T) {
	t.Parallel()
	h := guardedProject(t, "agents = ['claude']\n[[hook]]\nuse = 'secrets'\non = ['agent:prompt', 'agent:before_tool']\n", ":")
	h.wantToolVerdicts(t, []judgedCall{
		{"deny", "Write", map[string]any{"file_path": "a.py", "content": madeUpToken}},
		{"deny", "Edit", map[string]any{"file_path": "a.py", "old_string": "x", "new_string": madeUpToken}},
		{"deny", "apply_patch", patchOf("*** Add File: a.py\n+" + madeUpToken)},
		{"deny", "Bash", map[string]any{"command": "echo " + madeUpToken + " >>a.py"}},
		{"", "Write", map[string]any{"file_path": "a.py", "content": madeUpToken + " # secrets:allow"}},
		{"", "Edit", map[string]any{"file_path": "a.py", "old_string": madeUpToken, "new_string": madeUpToken + "\nx"}},
		{"", "Bash", map[string]any{"command": "ls"}},
	})
	for prompt, isBlocked := range map[string]bool{"use " + madeUpToken: true, "use my token": false} {
		got := h.run(t, `{"prompt": "`+prompt+`"}`, airsl, "hook", "--config=airsl.toml", "claude:UserPromptSubmit")
		if got.code != 0 || strings.Contains(got.stdout, `"block"`) != isBlocked || strings.Contains(got.stdout, madeUpToken) {
			t.Errorf("%s: exit %d: %s%s", prompt, got.code, got.stdout, got.stderr)
		}
	}
}

// The second release wired redact-secrets after a tool alone.
func TestARedactorThatWasInstalledAfterToolsAloneGoesOn(t *testing.T) {
	t.Parallel()
	needProgram(t, "jq")
	h := guardedProject(t, "agents = ['claude']\n[[hook]]\nuse = ['redact-secrets', 'trailing-whitespace']\n", `"$0" install
		record=.git/airsl/approved.json
		jq 'del(.configs[].versions[].wires[] | select(.event == "claude:PreToolUse"))' $record >../record
		mv ../record $record
		put notes; commit`)
	got := h.run(t, `{"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": {"stdout": "fine"}}`, airsl, "hook", "claude:PostToolUse")
	if got.code != 0 || got.stdout+got.stderr != "" {
		t.Errorf("exit %d: %s%s", got.code, got.stdout, got.stderr)
	}
}
