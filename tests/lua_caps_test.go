package tests

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/internal/caps"
)

// Each example is run for real, and every need in its audit log must be among the flags.
func TestCapsCoversEachExamplesAuditLog(t *testing.T) {
	git, webhook := needProgram(t, "git"), plainSite(t)
	repo := scratch(t, map[string]string{"a.go": "package a\n", "message": "fix: a thing\n"})
	env := append(os.Environ(), "NOTIFY_URL="+webhook.URL, "GIT_CONFIG_GLOBAL=/dev/null")
	for _, args := range [][]string{{"init", "--initial-branch=SHOP-1"}, {"add", "."}} {
		cmd := exec.Command(git, args...)
		if cmd.Dir, cmd.Env = repo, env; finish(t, cmd).code != 0 {
			t.Fatal("git", args, "failed")
		}
	}
	type run struct{ host, stdin, arg string }
	runs := map[string]run{
		"ask-before-publish": {"claude", `{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}`, ""},
		"deploy-config":      {"git:pre-commit", "", "staging"},
		"notify":             {"claude", `{"hook_event_name": "Stop"}`, ""},
		"sort-lines":         {"git:pre-commit", "", ""},
		"ticket":             {"git:commit-msg", "", "message"},
	}
	scripts, _ := filepath.Glob(filepath.Join(projectRoot, "hooks", "examples", "*.lua"))
	for _, script := range scripts {
		name := strings.TrimSuffix(filepath.Base(script), ".lua")
		if strings.HasSuffix(name, "_test") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			r, ok := runs[name]
			if !ok {
				t.Fatal("add a run of this example to the table")
			}
			var report caps.Report
			if err := json.Unmarshal([]byte(airslIn(t, repo, "", "caps", "--json", script).stdout), &report); err != nil || !report.Complete {
				t.Fatalf("%v; doubts: %v", err, report.Doubts)
			}
			log := filepath.Join(t.TempDir(), "audit")
			cmd := exec.Command(airsl, "run", "--audit", log, "--host", r.host, "--allow-read", ".", "--allow-write", ".",
				"--allow-exec", "git", "--allow-env", "NOTIFY_URL", "--allow-net", webhook.host, script, r.arg)
			cmd.Dir, cmd.Env, cmd.Stdin = repo, env, strings.NewReader(r.stdin)
			got := finish(t, cmd)
			needs := auditedNeeds(t, log)
			if len(needs) == 0 && len(report.Flags) > 0 {
				t.Errorf("the run made no checked call: %s", got.stderr)
			}
			for _, need := range needs {
				if !slices.ContainsFunc(report.Flags, func(flag caps.Flag) bool {
					return flag.Name == "--allow-"+need.Kind && (flag.Value == "" || flag.Value == need.Subject)
				}) {
					t.Errorf("%v is not among %v", need, report.Flags)
				}
			}
		})
	}
}

type auditedNeed struct{ Kind, Subject string }

func auditedNeeds(t *testing.T, log string) (needs []auditedNeed) {
	t.Helper()
	for line := range strings.Lines(readFile(t, log)) {
		var record struct{ Needs []auditedNeed }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		needs = append(needs, record.Needs...)
	}
	return needs
}
