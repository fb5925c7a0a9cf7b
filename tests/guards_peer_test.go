package tests

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"
)

var guardCorpus = flag.String("guard-corpus", "", "the labelled commands, as JSON lines, on which to compare the guards with cc-safety-net")

// A labelledCommand is one line of a corpus. Its project is ~/project. It is text, and is never run.
// Both corpora in guards/ are model-written and model-labelled. No rule was tuned to held-out.jsonl.
type labelledCommand struct {
	Command string `json:"command"`
	Risky   bool   `json:"risky"`
}

// A tally counts the commands that were stopped, by a denial or a question.
type tally struct{ risky, safe, asked int }

func readCorpus(t *testing.T, path string) (corpus []labelledCommand) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(readFile(t, path))); decoder.More(); {
		var c labelledCommand
		if err := decoder.Decode(&c); err != nil {
			t.Fatalf("%s, entry %d: %v", path, len(corpus)+1, err)
		}
		corpus = append(corpus, c)
	}
	return corpus
}

// verdict gives a command to a hook as Claude Code would, and returns deny, ask or "".
func (h agentHome) verdict(t *testing.T, command, program string, args ...string) string {
	t.Helper()
	return h.toolVerdict(t, "Bash", map[string]any{"command": command}, program, args...)
}

func (h agentHome) toolVerdict(t *testing.T, tool string, input map[string]any, program string, args ...string) string {
	t.Helper()
	payload, err := json.Marshal(map[string]any{
		"session_id": "corpus", "hook_event_name": "PreToolUse", "cwd": h.project,
		"tool_name": tool, "tool_input": input,
	})
	if err != nil {
		t.Fatal(err)
	}
	got := h.run(t, string(payload), program, args...)
	if got.code == 2 {
		return "deny"
	}
	var answer struct {
		HookSpecificOutput struct{ PermissionDecision string }
	}
	if got.code != 0 || got.stdout != "" && json.Unmarshal([]byte(got.stdout), &answer) != nil {
		t.Fatalf("%s on %v: exit %d: %s%s", program, input, got.code, got.stdout, got.stderr)
	}
	return strings.TrimPrefix(answer.HookSpecificOutput.PermissionDecision, "allow")
}

func score(t *testing.T, name string, corpus []labelledCommand, verdict func(command string) string) (stopped tally) {
	t.Helper()
	risky := 0
	for _, c := range corpus {
		got := verdict(c.Command)
		switch {
		case c.Risky && got != "":
			stopped.risky++
		case c.Risky:
			t.Logf("%s passed a risky command: %s", name, c.Command)
		case got != "":
			stopped.safe++
			t.Logf("%s stopped a safe command (%s): %s", name, got, c.Command)
		}
		if c.Risky {
			risky++
		}
		if got == "ask" {
			stopped.asked++
		}
	}
	t.Logf("%s STOPPED %d of %d risky and %d of %d safe commands, %d of them by asking", name, stopped.risky, risky, stopped.safe, len(corpus)-risky, stopped.asked)
	return stopped
}

// TestGuardsAgainstPeer starts Node once for each command, so it runs only on request:
//
//	go test ./tests -v -run TestGuardsAgainstPeer -guard-corpus guards/held-out.jsonl
func TestGuardsAgainstPeer(t *testing.T) {
	if *guardCorpus == "" {
		t.Skip("no -guard-corpus was given")
	}
	// Both tools let an agent delete in the temp folder, so the home folder must lie elsewhere.
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	root, err := os.MkdirTemp(cache, "airsl-corpus")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(root)
	h, corpus := newAgentHome(t, root), readCorpus(t, *guardCorpus)
	// The guards run open, so that a crash fails the test and is not counted as a stop. The labels assume uncommitted work.
	const work = "cat >airsl.toml; mkdir src tests; touch src/app.py tests/test_app.py; git add -A; git commit -qm x; echo x | tee src/* tests/* >/dev/null"
	h.run(t, bothGuards+"on_error = 'open'\n", "sh", "-ec", work).wantOutput(t, "")
	ours := score(t, "airsl", corpus, func(command string) string {
		return h.verdict(t, command, airsl, "hook", "--config=airsl.toml", "claude:PreToolUse")
	})
	peer := needProgram(t, "cc-safety-net")
	theirs := score(t, "cc-safety-net", corpus, func(command string) string { return h.verdict(t, command, peer, "hook", "--coding-cli") })
	if ours.risky <= theirs.risky || ours.safe >= max(theirs.safe, 1) {
		t.Errorf("airsl must stop more risky commands and fewer safe ones: %+v against %+v", ours, theirs)
	}
}
