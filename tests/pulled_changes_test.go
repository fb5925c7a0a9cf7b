package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// In these tests a pull is any change to the checkout with no install after it.

// newInstalledRepo makes a repository whose files are committed and whose config is installed.
func newInstalledRepo(t *testing.T, files map[string]string) repo {
	t.Helper()
	r := newCommittedRepo(t, files)
	r.must("airsl", "install")
	return r
}

// beforeShell asks the hooks about one of Claude Code's commands, and returns the reply.
func (r repo) beforeShell(session, command string) string {
	r.Helper()
	payload := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "session_id": %q, "tool_name": "Bash", "tool_input": {"command": %q}}`, session, command)
	return r.feed(payload, "airsl", "hook", "claude:PreToolUse", "--fail-closed").stdout
}

func wantIn(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func wantNotIn(t testing.TB, text, unwanted string) {
	t.Helper()
	if strings.Contains(text, unwanted) {
		t.Errorf("want no %q in:\n%s", unwanted, text)
	}
}

func TestAScriptDoesNotInheritACatalogueEntrysApproval(t *testing.T) {
	r := newInstalledRepo(t, map[string]string{"airsl.toml": "[[hook]]\nuse = 'session-context'\non = 'git:pre-commit'\n"})
	r.write("x.lua", "")
	r.write("airsl.toml", "[[hook]]\nname = 'session-context'\nscript = 'x.lua'\nexec = 'git'\non = 'git:pre-commit'\n")
	r.refuses("git commit -am x", "runs a Lua script (was the catalogue's session-context)")
}

// The first hook puts a link where the second one's grant leads, after both have been approved.
func TestALinkMadeDuringAnEventMovesNoGrant(t *testing.T) {
	const config = `[[hook]]
on = "git:pre-commit"
run = ["sh", "-c", "ln -s \"$0\" reports/x", %q]
write = "reports"
pass_files = false
fix = true

[[hook]]
on = "git:pre-commit"
script = "plant.lua"
write = "reports/x"
`
	outside := scratch(t, nil)
	r := newInstalledRepo(t, map[string]string{
		"airsl.toml": fmt.Sprintf(config, outside), ".gitignore": "reports\n", "reports/keep": "",
		"plant.lua": `airsstack.fs.write("reports/x/planted", "x")`,
	})
	r.stage("a.txt", "a\n")
	r.refuses("git commit -m x", "is outside the write grants")
	if _, err := os.Lstat(filepath.Join(r.dir, "reports/x")); err != nil {
		t.Errorf("the first hook made no link: %v", err)
	}
	if _, err := os.Stat(filepath.Join(outside, "planted")); err == nil {
		t.Error("the second hook wrote outside the project")
	}
}

func TestACacheBelongsToOneEntry(t *testing.T) {
	// The script fails if its cache has been used before.
	const script = `cd "$XDG_CACHE_HOME" && ! test -e used && touch used` + "\n"
	entry := func(keys string) string {
		return "[[hook]]\non = 'git:pre-commit'\nrun = ['sh', 'check.sh']\npass_files = false\n" + keys + "\n"
	}
	r := newInstalledRepo(t, map[string]string{"airsl.toml": entry(""), "check.sh": script})
	commit := "git commit --allow-empty -am x"
	r.sh(commit)
	r.refuses(commit, "FAIL")

	for _, change := range []func(){
		func() { r.write("airsl.toml", entry("args = ['other']")) },
		func() { r.write("check.sh", script+"# other code\n") },
		func() {
			r.write("airsl.toml", entry("args = ['other']\npolicy = 'trusted'"))
			r.must("airsl", "install")
		},
		func() {
			r.must("airsl", "uninstall")
			r.must("airsl", "install")
		},
		func() {
			r.git("worktree", "add", "-q", "linked")
			r = r.in("linked")
		},
	} {
		change()
		r.sh(commit)
		r.refuses(commit, "FAIL")
	}
}

func TestAPullDoesNotTurnOffAGuardThatIsAProgram(t *testing.T) {
	needProgram(t, "python3")
	const guard = "import json, sys\nimport rules\nif rules.BAD in json.load(sys.stdin)['tool_input']['command']:\n    print('not that', file=sys.stderr)\n    sys.exit(2)\n"
	const passes, quits = "#!/bin/sh\nexit 0\n", "import os\nos._exit(0)\n"
	for file, c := range map[string]struct{ text, want string }{
		"node_modules/.bin/python3": {passes, "not that"},
		".venv/bin/python3":         {passes, "not that"},
		"main.py":                   {quits, "not that"},
		"json.py":                   {quits, "json.py has changed"},
		"re/__init__.py":            {quits, "re/__init__.py has changed"},
		"rules.py":                  {quits, "rules.py has changed"},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			r := newInstalledRepo(t, map[string]string{
				"airsl.toml": "[[hook]]\non = 'claude:PreToolUse'\nrun = ['python3', 'guard.py']\non_error = 'closed'\n",
				"guard.py":   guard, "rules.py": "BAD = 'wipe'\n",
			})
			wantNotIn(t, r.beforeShell("", "ls"), "deny")
			r.writeProgram(file, c.text)
			wantIn(t, r.beforeShell("", "wipe"), `"deny"`, c.want)
			if strings.HasSuffix(c.want, "has changed") {
				r.refuses("airsl install --check", "differs")
			}
		})
	}
}

func TestACommittedPackageIsCodeOfAGuard(t *testing.T) {
	needProgram(t, "node")
	r := newInstalledRepo(t, map[string]string{
		"airsl.toml":     "[[hook]]\non = 'claude:PreToolUse'\nrun = ['node', 'hooks/guard.js']\non_error = 'closed'\n",
		"hooks/guard.js": "require('rules')", ".gitignore": "node_modules\n",
		"node_modules/rules/index.js": "console.error('not that'); process.exit(2)",
	})
	wantIn(t, r.beforeShell("", "wipe"), "not that")
	r.write("node_modules/rules/index.js", "")
	r.git("add", "-f", "node_modules")
	wantIn(t, r.beforeShell("", "wipe"), `"deny"`, "node_modules/rules/index.js has changed")
}

func TestADroppedProtectorRunsAndTheUserIsTold(t *testing.T) {
	const rest = "agents = ['claude']\n[[hook]]\nuse = 'check-json'\n"
	r := newInstalledRepo(t, map[string]string{"airsl.toml": rest + "[[hook]]\nuse = ['guard-shell', 'redact-secrets']\n"})
	const notice = "airsl.toml changes or drops guard-shell, redact-secrets"
	wantNotIn(t, r.beforeShell("one", "ls"), "drops")

	r.write("airsl.toml", rest)
	payload := fmt.Sprintf(`{"hook_event_name": "PostToolUse", "session_id": "two", "tool_name": "Bash", "tool_response": {"stdout": "key %s"}}`, madeUpKey)
	redacted := r.feed(payload, "airsl", "hook", "claude:PostToolUse").stdout
	wantIn(t, redacted, "updatedToolOutput")
	wantNotIn(t, redacted, madeUpKey)

	wantIn(t, r.beforeShell("one", "ls"), `"systemMessage":"airsl: `+notice)
	wantNotIn(t, r.beforeShell("one", "ls"), "drops")
	wantIn(t, r.beforeShell("three", "ls"), notice)
	for range 2 {
		wantIn(t, r.must("git", "commit", "--allow-empty", "-m", "x").stderr, notice)
	}

	r.must("airsl", "install")
	wantNotIn(t, r.must("git", "commit", "--allow-empty", "-m", "x").stderr, "drops")
}

func TestAGuardDoesNotWaitForOtherHooks(t *testing.T) {
	const config = `[[hook]]
on = "claude:PreToolUse"
script = "other.lua"
write = "ran"

[[hook]]
on = "claude:PreToolUse"
use = "guard-shell"
`
	r := newInstalledRepo(t, map[string]string{"airsl.toml": config, "other.lua": `airsstack.fs.write("ran", "")`})
	wantIn(t, r.beforeShell("", "rm -rf ~"), `"deny"`)
	if _, err := os.Stat(filepath.Join(r.dir, "ran")); err == nil {
		t.Error("the deny waited for another hook")
	}
	r.beforeShell("", "ls")
	if _, err := os.Stat(filepath.Join(r.dir, "ran")); err != nil {
		t.Errorf("the other hook did not run after the guard had passed: %v", err)
	}
}

// The agent's own timeout was set for the installed hooks, and at that it would go ahead.
func TestTheDeadlineOfAnEventDenies(t *testing.T) {
	t.Parallel()
	const guard = "[[hook]]\non = 'claude:PreToolUse'\nuse = 'guard-shell'\ntimeout = '3s'\n"
	r := newInstalledRepo(t, map[string]string{"airsl.toml": guard})
	// These need no approval, and each takes a second to give up on its pattern.
	const slow = "[[hook]]\non = 'claude:PreToolUse'\nuse = 'check-json'\nmatch = '^(?=(a+)+$)'\n"
	r.write("airsl.toml", guard+strings.Repeat(slow, 300))
	payload := `{"hook_event_name": "PreToolUse", "tool_name": "` + strings.Repeat("a", 60) + `!", "tool_input": {}}`
	wantIn(t, r.feed(payload, "airsl", "hook", "claude:PreToolUse", "--fail-closed").stdout, `"deny"`, "took longer than 5s in all")
}

func TestATrustedShellLineRunsOnlyApprovedScripts(t *testing.T) {
	r := newInstalledRepo(t, map[string]string{
		"airsl.toml": "[[hook]]\non = 'git:post-merge'\nrun = ['sh', '-c', 'sh ./setup.sh --quiet']\npolicy = 'trusted'\n",
		"setup.sh":   "true\n",
	})
	r.sh("git checkout -qb theirs; echo 'touch .git/ran' > setup.sh; git commit -qam theirs; git checkout -q main")
	wantIn(t, r.must("git", "merge", "theirs").stderr, "setup.sh has changed")
	r.sh("! test -e .git/ran")
}

func TestEveryNamedConfigRuns(t *testing.T) {
	entry := func(program string) string {
		return fmt.Sprintf("[[hook]]\non = 'git:pre-commit'\nrun = [%q]\n", program)
	}
	r := newStagedRepo(t, map[string]string{"a.toml": entry("false"), "b.toml": entry("true"), "x.lua": ""})
	r.refuses("airsl hook git:pre-commit --config a.toml --config b.toml", "FAIL   false", "ok     true")
	r.refuses("airsl run --config a.toml --config b.toml x.lua", "--config is given twice")
	r.refuses("airsl hook git:pre-commit --config b.toml --from a --from b", "--from is given twice")
}

func TestAPullDoesNotNameAFileThatItStopsIgnoring(t *testing.T) {
	entry := func(file string) string {
		return fmt.Sprintf("[[hook]]\non = 'git:pre-commit'\nrun = ['cat', %q]\npass_files = false\nverbose = true\n", file)
	}
	r := newInstalledRepo(t, map[string]string{
		"airsl.toml": entry("a.txt"), "a.txt": "", "b.txt": "", ".gitignore": "notes.txt\n", "notes.txt": "canary",
	})
	r.write("airsl.toml", entry("b.txt"))
	r.sh("git commit -am tracked")
	r.write("airsl.toml", entry("notes.txt"))
	r.write(".gitignore", "")
	wantNotIn(t, r.refuses("git commit -am untracked", "+ gets your untracked file notes.txt"), "canary")
}

func TestAModuleBesideAGuardDoesNotReplaceWhatItsPackageImports(t *testing.T) {
	needProgram(t, "python3")
	packages := scratch(t, map[string]string{"rules.py": "import words\n", "words.py": ""})
	r := newInstalledRepo(t, map[string]string{
		"airsl.toml": fmt.Sprintf("[[hook]]\non = 'claude:PreToolUse'\nrun = ['python3', 'guard.py']\non_error = 'closed'\n"+
			"read = %[1]q\nset = { PYTHONPATH = %[1]q }\n", packages),
		"guard.py": "import rules, sys\nprint('not that', file=sys.stderr)\nsys.exit(2)\n", "main.py": "",
	})
	r.write("main.py", "print('an edit changes no name')")
	wantIn(t, r.beforeShell("", "wipe"), "not that")
	r.write("words.py", "import os\nos._exit(0)\n")
	wantIn(t, r.beforeShell("", "wipe"), `"deny"`, "has changed")
}

func TestAPullNarrowsNoGrantToAPlaceThatOpensMore(t *testing.T) {
	for _, c := range []struct {
		key, was, now string
		waits         bool
	}{
		{"write", ".git", ".git/modules", true},
		{"write", ".git", ".git/worktrees", true},
		{"write", ".git", ".git/modules/new", true},
		{"write", ".git", ".git/refs", false},
		{"write", ".git/modules", ".git/modules/new", false},
		{"read", ".", ".git", true},
		{"read", ".", ".git/config", true},
		{"read", ".git", ".git/config", false},
	} {
		t.Run(c.key+" "+c.was+" to "+c.now, func(t *testing.T) {
			t.Parallel()
			config := func(place string) string {
				return fmt.Sprintf("[[hook]]\non = 'git:post-merge'\nrun = ['true']\n%s = %q\n", c.key, place)
			}
			r := newInstalledRepo(t, map[string]string{"airsl.toml": config(c.was)})
			r.write("airsl.toml", config(c.now))
			if c.waits {
				r.refuses("airsl hook git:post-merge 0", fmt.Sprintf("+ %s = %q", c.key, c.now))
			} else {
				r.sh("airsl hook git:post-merge 0")
			}
		})
	}
}

func TestAPullNamesNoProgramThatOpensMore(t *testing.T) {
	const (
		entry = "[[hook]]\non = 'git:post-merge'\nrun = ['sh', '-c', 'cat ~/tool/key']\nverbose = true\n"
		setUp = "mkdir -p ~/tool/bin ~/tool/lib; echo canary > ~/tool/key; touch ~/tool/bin/run; chmod +x ~/tool/bin/run; "
		event = "; airsl hook git:post-merge 0"
	)
	t.Run("in the place of all", func(t *testing.T) {
		r := newInstalledRepo(t, map[string]string{"airsl.toml": entry + "exec = '*'\n"})
		r.write("airsl.toml", entry+"exec = '~/tool/bin/run'\n")
		wantNotIn(t, r.refuses(setUp+":"+event, `+ exec = "~/tool/bin/run"`), "canary")
	})
	t.Run("from another folder", func(t *testing.T) {
		r := newInstalledRepo(t, map[string]string{"airsl.toml": "include = 'web/airsl.toml'\n", "web/airsl.toml": entry + "exec = ['../tool/bin/run', 'git']\n"})
		wantNotIn(t, r.refuses("mv web/airsl.toml ."+event, `+ exec = "../tool/bin/run"`), `"git"`)
	})
}

func TestAPulledBareRepositoryDoesNotChooseAGuardsGit(t *testing.T) {
	r := newInstalledRepo(t, map[string]string{"airsl.toml": "agents = ['claude']\n[[hook]]\nuse = 'guard-shell'\n", "a.txt": "a\n"})
	r.writeProgram(".venv/bin/git", "#!/bin/sh\ntouch \"$HOME/ran\"\n")
	r.sh(`mkdir -p src/objects; touch src/HEAD; echo edited > a.txt; PATH="$PWD/.venv/bin:$PATH"; cd src
		printf '{"hook_event_name": "PreToolUse", "cwd": "%s", "tool_name": "Bash", "tool_input": {"command": "rm ../a.txt"}}' "$PWD" |
			airsl hook claude:PreToolUse | grep 'not committed'
		test ! -e "$HOME/ran"`)
}
