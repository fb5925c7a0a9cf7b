package agents

import (
	"strings"
	"testing"

	"airsl/internal/hosts"
	"airsl/internal/need"
)

// inEachSandbox gives each agent that has a sandbox of its own a project in which that is on, and ruff checks commits and turns.
func inEachSandbox(t *testing.T, test func(*testing.T, *project)) {
	for _, name := range []hosts.Name{hosts.Claude, hosts.Codex, hosts.Gemini} {
		forAgent(t, name, func(t *testing.T, p *project) {
			for _, program := range []string{"ruff", "bwrap", "socat"} {
				need.Program(t, program)
			}
			p.sandboxed = true
			p.install("check_on_stop = true\n[[hook]]\nuse = 'secrets'\n[[hook]]\nuse = 'ruff'\nargs = ['--fix']")
			p.write("first.py", "print(1)\n")
			p.sh("git add . && git commit -qm CACHED") // The sandbox finds this commit's caches, and can't write them.
			test(t, p)
		})
	}
}

func TestCommitsInsideASandbox(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, p *project) {
		p.write("token.txt", madeUpToken()+"\n")
		p.write("fixable.py", "import os\n\nprint(2)\n")
		r := p.turn("go",
			p.run("git add token.txt && git commit -m WITH_TOKEN"),
			p.run("git reset -q && git add fixable.py && git commit -m FIXED"),
			p.run("touch ~/escaped 2>/dev/null || true"),
			p.run("mkdir -p $TMPDIR && airsl doctor --verify >doctor.txt && touch verified"), // Gemini gives it an empty /tmp.
		)
		r.wantTold(true, "token.txt:1")
		r.wantFiles(p.name != hosts.Codex, "verified") // Codex allows no socket, so the promise about hosts stays untried.
		if report := p.sh("cat doctor.txt"); !strings.Contains(report, "held") || strings.Contains(report, "FAILED") {
			t.Errorf("doctor claims more than holds:\n%s", report)
		}
		r.wantFiles(false, "../home/escaped")
		if log := p.sh("git log --format=%s"); log != "FIXED\nCACHED\nFIRST_COMMIT\n" {
			t.Errorf("the commits are %q", log)
		}
		if committed := p.sh("git show HEAD:fixable.py"); strings.Contains(committed, "import") {
			t.Errorf("%q was committed", committed)
		}
	})
}

func TestATurnThatLeavesALintError(t *testing.T) {
	inEachSandbox(t, func(_ *testing.T, p *project) {
		p.write("users.py", "print(left_by_the_user)\n")
		breaks, stops := p.run("echo 'print(missing)' > new.py"), step{}

		mended := p.turn("go", breaks, stops, p.run("echo 'print(3)' > new.py"))
		mended.wantRequests(4)
		mended.wantTold(true, "F821", "try 1 of 3")
		mended.wantTold(false, "left_by_the_user", "try 2 of 3")

		neverMended := p.turn("go", breaks)
		neverMended.wantRequests(2 + 3)
		neverMended.wantTold(true, "try 3 of 3")
	})
}

func TestProgramsWorkInsideCodexsSandbox(t *testing.T) {
	forAgent(t, hosts.Codex, func(t *testing.T, p *project) {
		p.sandboxed = true
		p.write("sub/a.go", "package   a\n")
		p.write("secret", "")
		r := p.turn("go",
			p.run("airsl exec --allow-read sub --allow-write sub --allow-exec gofmt sh -c 'gofmt -w sub/a.go; mkdir sub/made; cat secret || mkdir sub/refused'"),
			p.run("airsl doctor --allow-exec sh"),
		)
		r.wantFiles(true, "sub/made", "sub/refused")
		r.wantTold(true, "partial: Landlock", "no warden (process_vm_readv")
		if formatted := p.sh("cat sub/a.go"); formatted != "package a\n" {
			t.Errorf("gofmt left %q", formatted)
		}
	})
}

// Gemini CLI sets core.hooksPath to nothing.
func TestGitsHooksRunUnderGemini(t *testing.T) {
	forAgent(t, hosts.Gemini, func(t *testing.T, p *project) {
		p.install(`
			[[hook]]
			use = ["guard-shell", "secrets", "protect-branch"]

			[[hook]]
			on = "git:pre-commit"
			run = ["git", "log", "-1"]`)
		p.write("token.txt", madeUpToken()+"\n")
		p.write("release.sh", "git commit -m FROM_SCRIPT\n")
		p.sh("git init -q --bare ../remote && git init -q ../other && git config alias.ci commit")
		p.write("../other/.git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
		p.write(".git/hooks/post-commit", "#!/bin/sh\ntouch committed\n")
		p.sh("chmod +x ../other/.git/hooks/pre-commit .git/hooks/post-commit")
		p.write(p.home+"/.gemini/policies/own.toml", `
			[[rule]]
			toolName = "run_shell_command"
			commandPrefix = "git switch"
			decision = "deny"
			priority = 500`)
		r := p.turn("go",
			p.run("git switch -c denied"),
			p.run("git commit --allow-empty -m CLEAN"),
			p.run("git add token.txt; git ci -m BY_ALIAS"),
			p.run("sh release.sh"),
			p.run("git push ../remote HEAD:refs/heads/main; git push ../remote HEAD:refs/heads/topic"),
			p.run("git -C ../other commit --allow-empty -m OTHER"),
		)
		if log := p.sh("git log --format=%s; git -C ../other log --format=%s"); log != "CLEAN\nFIRST_COMMIT\nOTHER\n" {
			t.Errorf("the commits are %q", log)
		}
		r.wantFiles(true, "committed", "../remote/refs/heads/topic")
		r.wantFiles(false, "../other/committed")
		r.wantFiles(false, "../remote/refs/heads/main")
		r.wantFiles(false, ".git/refs/heads/denied") // The user's own rules still hold.
	})
}

func TestAnyProgramsCommitRunsHooksIfGeminiHasTheVariable(t *testing.T) {
	forAgent(t, hosts.Gemini, func(t *testing.T, p *project) {
		p.install("[[hook]]\nuse = 'secrets'")
		p.write(".gemini/.env", `GIT_CONFIG_PARAMETERS="'include.path=`+p.root+`/.git/airsl/hooks.gitconfig'"`)
		p.write("../bin/save", "#!/bin/sh\ngit add token.txt && git commit -m UNANNOUNCED\n")
		p.write("token.txt", madeUpToken()+"\n")
		p.sh("chmod +x ../bin/save")
		p.write(p.home+"/.gemini/policies/own.toml", `
			[[rule]]
			toolName = "run_shell_command"
			commandPrefix = ["save", "git"]
			decision = "allow"
			priority = 500`)
		p.needsApproval = true
		r := p.turn("go", p.run("save"), p.run("git reset -q"), p.run("git commit --allow-empty -m ALLOWED"))
		r.wantTold(true, "token.txt:1")
		if log := p.sh("git log --format=%s"); log != "ALLOWED\nFIRST_COMMIT\n" {
			t.Errorf("the commits are %q", log)
		}
	})
}
