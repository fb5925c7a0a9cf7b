package agents

import (
	"os/exec"
	"strings"
	"testing"

	"airsl/internal/hosts"
	"airsl/internal/need"
)

const redactor = "[[hook]]\nuse = 'redact-secrets'\nargs = ['--pattern', 'own-[0-9]+']"

func failedCommandsShowNoSecret(t *testing.T, p *project) {
	p.write("notes.txt", "BEFORE_TOKEN "+madeUpToken()+" AFTER_TOKEN own-4711\n")
	p.write("vars", "export DB_PASSWORD=of-no-known-form\n")
	p.install(redactor)
	r := p.turn("go",
		p.run("cat notes.txt; exit 37"),
		p.run("set -eu; cd /; cat '"+p.at("notes.txt")+"' >&2; false"),
		p.shell(". ./vars; printenv | grep DB_; false", p.root),
		p.run("echo PLAIN_$((6 * 7)); exit 38"),
		p.run("cd '"+p.root+"'; exec >kept.txt; cat notes.txt; false"),
	)
	r.wantRequests(6)
	r.wantTold(false, madeUpToken(), "own-4711", "of-no-known-form", "and could not")
	r.wantTold(true, "BEFORE_TOKEN [redacted: a GitHub token] AFTER_TOKEN", "DB_PASSWORD=[redacted", "PLAIN_42")
	if p.name == hosts.Claude {
		r.wantTold(true, "Exit code 37", "Exit code 38")
	}
	if kept := p.sh("cat kept.txt"); !strings.Contains(kept, madeUpToken()) {
		t.Errorf("a file of the user's became %q", kept)
	}
}

func TestAFailedCommandShowsNoSecret(t *testing.T) { forEachAgent(t, failedCommandsShowNoSecret) }

func TestAFailedCommandInClaudesSandbox(t *testing.T) {
	forAgent(t, hosts.Claude, func(t *testing.T, p *project) {
		need.Program(t, "bwrap")
		need.Program(t, "socat")
		p.sandboxed = true
		failedCommandsShowNoSecret(t, p)
	})
}

func TestAFailedCommandInClaudesZsh(t *testing.T) {
	forAgent(t, hosts.Claude, func(t *testing.T, p *project) {
		need.Program(t, "zsh")
		zsh, _ := exec.LookPath("zsh")
		p.write(p.home+"/.claude/settings.json", encode(object{"env": object{"CLAUDE_CODE_SHELL": zsh}}))
		failedCommandsShowNoSecret(t, p)
		p.turn("go", p.run("echo in-$ZSH_NAME")).wantTold(true, "in-zsh")
	})
}

func TestAFailedCommandWithLongOutput(t *testing.T) {
	forAgent(t, hosts.Claude, func(_ *testing.T, p *project) {
		p.write("notes.txt", madeUpToken()+"\n")
		p.install(redactor)
		r := p.turn("go", p.run("cat notes.txt; seq 5000000; cat notes.txt; false"))
		r.wantTold(true, "[redacted: a GitHub token]")
		r.wantTold(false, madeUpToken(), "withheld")
	})
}

func TestRedactingLeavesClaudesRulesAsTheyAre(t *testing.T) {
	forAgent(t, hosts.Claude, func(_ *testing.T, p *project) {
		p.needsApproval = true
		p.write(p.home+"/.claude/settings.json", encode(object{"permissions": object{"allow": []string{"Bash(sh fail.sh)"}}}))
		p.write("fail.sh", "echo "+madeUpToken()+"; exit 1\n")
		p.install(redactor)
		r := p.turn("go", p.run("sh fail.sh"), p.run("touch unapproved"))
		r.wantTold(true, "[redacted: a GitHub token]")
		r.wantTold(false, madeUpToken())
		r.wantFiles(false, "unapproved")
	})
}

// Qwen Code lets a hook replace only the last result of a batch.
func TestAnEarlierFailureInQwensBatchEndsTheTurn(t *testing.T) {
	forAgent(t, hosts.Qwen, func(_ *testing.T, p *project) {
		p.write("notes.txt", madeUpToken()+"\n")
		p.install(redactor)
		leaks, fails := p.run("cat notes.txt; exit 3"), p.run("exit 4")
		r := p.turn("go", step{input: batch{fails, leaks}}, step{input: batch{leaks, leaks}}, p.run("touch later"))
		r.wantRequests(2)
		r.wantTold(true, "[redacted: a GitHub token]")
		r.wantTold(false, madeUpToken())
	})
}
