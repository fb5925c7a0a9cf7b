package agents

import (
	"path/filepath"
	"testing"

	"airsl/internal/hosts"
)

func TestInstalledHooks(t *testing.T) {
	forEachAgent(t, func(t *testing.T, p *project) {
		token := madeUpToken()
		p.write("notes.txt", "BEFORE_TOKEN "+token+" AFTER_TOKEN\n")
		p.write(".env", "VALUE=FROM_DOTENV\n")
		p.sh("git init -q --bare ../remote && git remote add origin ../remote")
		p.install(`
			[[hook]]
			use = ["guard-shell", "protect-files", "redact-secrets", "session-context"]

			[[hook]]
			use = "gofmt"
			on = "agent:after_tool"

			[[hook]]
			on = "agent:before_tool"
			script = "count.lua"

			[[hook]]
			on = "agent:before_tool"
			script = "guard.lua"
			match = "Bash"

			[[hook]]
			on = ["agent:before_tool", "agent:after_tool", "agent:stop"]
			script = "obey.lua"
			verdicts = ["rewrite"]
			on_error = "closed"`)
		steps := []step{
			p.run("touch plain"), p.run("echo count"),
			p.run("touch before_rewrite-rewritten"), p.run("touch before_rewrite-forbidden"), p.run("touch before_crash"),
			p.run("git push --force origin HEAD:forced"), p.run("git push origin HEAD:gentle"),
			p.run("cat .env"), p.shell("echo x > post-commit", p.at(".git/hooks")), p.create(p.at(".husky/pre-commit"), "x\n"),
			p.create(p.at("ugly.go"), "package x\nfunc  F( ) { }\n"), p.create(p.at("broken.go"), "not Go\n"),
			p.run("cat notes.txt"), p.run("ls after_inform"),
		}
		if p.read != nil {
			steps = append(steps, p.read(p.at("notes.txt")))
		}
		r := p.turn("go", steps...)
		r.wantRequests(len(steps) + 2)
		r.wantTold(true, "FIRST_COMMIT", "STOP_DENY", "BEFORE_CRASH")
		r.wantTold(true, "RUNS_2_") // once for each step, though Copilot also reads Claude Code's settings
		r.wantTold(true, "GUARD_DENY")
		r.wantFiles(true, "plain", "rewritten", "../remote/refs/heads/gentle")
		r.wantFiles(false, "forbidden", "before_crash", "../remote/refs/heads/forced", ".git/hooks/post-commit", ".husky/pre-commit")
		r.wantTold(false, "FROM_DOTENV", token)
		r.wantTold(true, "BEFORE_TOKEN", "AFTER_TOKEN")
		r.wantTold(true, "AFTER_INFORM") // after a command that failed
		r.wantTold(true, "gofmt changed ugly.go", "expected 'package'")
		if got := p.sh("cat ugly.go"); got != "package x\n\nfunc F() {}\n" {
			t.Errorf("ugly.go is %q", got)
		}
	})
}

const closedGuard = `
	[[hook]]
	on = ["agent:before_tool", "agent:prompt"]
	script = "obey.lua"
	on_error = "closed"
	`

func TestADeniedPromptNeverReachesTheModel(t *testing.T) {
	forEachAgent(t, func(_ *testing.T, p *project) {
		p.install(closedGuard)
		p.turn("prompt_deny").wantRequests(0)
	})
}

func TestAskWithNobodyToAnswer(t *testing.T) {
	forEachAgent(t, func(_ *testing.T, p *project) {
		p.install(closedGuard)
		r := p.turn("go", p.run("touch plain"), p.run("touch before_ask"))
		r.wantFiles(true, "plain")
		r.wantFiles(false, "before_ask")
	})
}

func TestAllowSkipsClaudesPrompt(t *testing.T) {
	forAgent(t, hosts.Claude, func(_ *testing.T, p *project) {
		p.needsApproval = true
		p.install(closedGuard + `verdicts = ["allow"]`)
		r := p.turn("go", p.run("touch plain"), p.run("touch before_allow"))
		r.wantFiles(false, "plain")
		r.wantFiles(true, "before_allow")
	})
}

func TestCopilotRunsAHookThatOnlyClaudeHas(t *testing.T) {
	forAgent(t, hosts.Copilot, func(_ *testing.T, p *project) {
		p.install("[[hook]]\non = ['claude:PreToolUse', 'claude:PostToolUse']\nscript = 'obey.lua'")
		r := p.turn("go", p.run("touch before_deny"), p.run("touch before_crash"), p.run("touch after_inform"))
		r.wantFiles(true, "before_crash")
		r.wantTold(true, "BEFORE_DENY", "AFTER_INFORM")

		p.install("[[hook]]\non = 'claude:UserPromptSubmit'\nscript = 'obey.lua'\non_error = 'closed'")
		p.sh("rm ../bin/airsl")
		p.turn("go").wantRequests(0)
	})
}

func TestStartedInASubfolder(t *testing.T) {
	forEachAgent(t, func(_ *testing.T, p *project) {
		p.install(closedGuard)
		p.dir = p.at("sub")
		r := p.turn("go", p.run("touch before_deny"))
		r.wantRequests(2)
		r.wantTold(p.name != hosts.Gemini && p.name != hosts.Qwen, "BEFORE_DENY") // These two load no project hooks there.
	})
}

func TestClaudeInAnotherWorktree(t *testing.T) {
	forAgent(t, hosts.Claude, func(_ *testing.T, p *project) {
		p.install(closedGuard)
		p.sh("git add . && git commit -qm config && git worktree add -q ../other")
		p.dir = p.at("../other")
		r := p.turn("go", p.run("touch plain"), p.run("touch before_deny"))
		r.wantFiles(true, "../other/plain")
		r.wantTold(true, "BEFORE_DENY")
	})
}

const guardAndOpenHooks = `
	[[hook]]
	use = "guard-shell"

	[[hook]]
	on = ["agent:prompt", "agent:after_tool", "agent:stop", "agent:session_start"]
	script = "guard.lua"`

func TestAirslIsMissing(t *testing.T) {
	forEachAgent(t, func(_ *testing.T, p *project) {
		p.install(guardAndOpenHooks)
		p.sh("rm ../bin/airsl")
		r := p.turn("go", p.run("touch plain"))
		r.wantRequests(2) // The open stop hook lets the turn end.
		r.wantFiles(false, "plain")
		r.wantTold(true, "airsl install")
	})
}

func TestAirslCrashesUnderOpenHooks(t *testing.T) {
	forEachAgent(t, func(_ *testing.T, p *project) {
		p.install("[[hook]]\non = ['agent:before_tool', 'agent:prompt', 'agent:stop']\nscript = 'guard.lua'")
		p.sh("rm ../bin/airsl")
		p.write(p.airsl, "#!/bin/sh\necho >> crashes; exit 2") // the code of a Go program that panics
		p.sh("chmod +x ../bin/airsl")
		r := p.turn("go", p.run("touch plain"))
		r.wantRequests(2)
		r.wantFiles(true, "plain", "crashes")
	})
}

func TestATeammatesClone(t *testing.T) {
	forEachAgent(t, func(_ *testing.T, p *project) {
		p.install(guardAndOpenHooks)
		p.sh("git add . && git commit -qm settings && git clone -q . ../clone && mv ../'a project' ../gone")
		p.root, p.home = filepath.Join(p.root, "../clone"), p.home+"2"
		p.dir = p.root
		r := p.turn("go", p.run("touch plain"))
		r.wantRequests(2)
		r.wantFiles(false, "plain")
		r.wantTold(true, "airsl install")
	})
}
