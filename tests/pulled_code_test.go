package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// These tests are about pulls that change what a pinned hook loads, or where a grant leads.

const (
	guardEntry  = "[[hook]]\non = 'claude:PreToolUse'\non_error = 'closed'\n"
	pythonGuard = "import sys\nif 'wipe' in sys.stdin.read():\n    sys.exit(2)\n"
	// makeVenv makes the virtual environment $1, with a link to its packages that suits any version.
	makeVenv = `venv() { python3 -m venv --without-pip "$1" && ln -s "$(cd "$1" && echo lib/*/site-packages)" "$1/packages"; }; `
)

func TestAPullDoesNotChangeWhatAGuardLoads(t *testing.T) {
	const addProgram = `add() { printf '#!/bin/sh\nexit 1\n' > "$1" && chmod +x "$1" && git add -f "$1"; }; `
	for name, c := range map[string]struct{ needs, entry, setUp, pull, changed string }{
		"grep on PATH": {
			"grep", `run = ['sh', '-c', '! grep -q wipe || exit 2']`, "mkdir bin", "add bin/grep", "bin/grep",
		},
		"a package's program on PATH": {
			"python3", `run = ['python3', 'guard.py']`, "mkdir -p node_modules/.bin", "add node_modules/.bin/git", "node_modules/.bin/git",
		},
		"an environment of another name": {
			"python3", `run = ['tools/bin/python', 'guard.py']`, "venv tools", "add $(echo tools/lib/*/site-packages)/x.pth", "x.pth",
		},
		"an editable install": {
			"python3", `run = ['.venv/bin/python', '-c', 'import rules']`, `venv .venv; echo "$PWD/lib" > .venv/packages/own.pth`, ": > lib/rules.py", "lib/rules.py",
		},
		"PYTHONPATH in set": {
			"python3", "run = ['python3', '-c', 'import rules']\nset = { PYTHONPATH = 'lib' }", ":", ": > lib/rules.py", "lib/rules.py",
		},
		"PYTHONPATH in a shell line": {
			"python3", `run = ['sh', '-c', 'PYTHONPATH=lib python3 guard.py']`, ":", ": > lib/sitecustomize.py", "lib/sitecustomize.py",
		},
		"a package's name": {
			"node", `run = ['node', '-e', 'require("rules")']`, "mkdir -p node_modules/rules; echo 'process.exit(2)' > node_modules/rules/index.js",
			`echo '{"name": "rules", "exports": "./own.js"}' > package.json; : > own.js`, "own.js",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needProgram(t, c.needs)
			r := newCommittedRepo(t, map[string]string{"airsl.toml": guardEntry + c.entry + "\n", "guard.py": pythonGuard, "lib/rules.py": pythonGuard})
			// The folders on PATH at install are on each hook's.
			r.sh(makeVenv + c.setUp + `; PATH="$PWD/bin:$PWD/node_modules/.bin:$PATH" airsl install`)
			wantNotIn(t, r.beforeShell("", "wipe"), "has changed")
			r.sh(addProgram + c.pull)
			wantIn(t, r.beforeShell("", "wipe"), `"deny"`, c.changed+" has changed")
		})
	}
}

func TestAGuardWorksInAnEnvironmentThatIsActivatedLater(t *testing.T) {
	needProgram(t, "python3")
	r := newInstalledRepo(t, map[string]string{"airsl.toml": guardEntry + "run = ['python3', 'guard.py']\n", "guard.py": pythonGuard})
	r.sh(makeVenv + "venv .venv")
	ask := func() string {
		const payload = `{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}`
		return r.feed(payload, "sh", "-c", ". .venv/bin/activate; airsl hook claude:PreToolUse --fail-closed").stdout
	}
	wantNotIn(t, ask(), "deny")
	r.git("add", "-f", ".venv/bin/python3")
	wantIn(t, ask(), ".venv/bin/python3 has changed")
}

// Following the script's wildcards through these links would take hours.
func TestTheDeadlineCoversTheSearchForAProtectorsCode(t *testing.T) {
	t.Parallel()
	const entry = "[[hook]]\non_error = 'closed'\nrun = ['sh', 'hook.sh']\ntimeout = '100ms'\n"
	r := newInstalledRepo(t, map[string]string{
		"airsl.toml": entry + "name = 'guard'\non = 'claude:PreToolUse'\n" + entry + "on = 'claude:PostToolUse'\nverdicts = 'rewrite'\n",
		"hook.sh":    "exit 2\n",
	})
	r.sh(`for i in 1 2 3 4 5 6 7 8 9; do ln -s . $i; done; echo './*/*/*/*/*/*/*/*/*/*/x' > hook.sh`)
	wantIn(t, r.beforeShell("", "wipe"), `"deny"`, "took longer than")
	const payload = `{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": {"stdout": "secret"}}`
	wantIn(t, r.feed(payload, "airsl", "hook", "claude:PostToolUse").stdout, "updatedToolOutput", "is withheld")
}

func TestACopyOfAGuardDoesNotShareItsApproval(t *testing.T) {
	const entry = "[[hook]]\non = 'claude:PreToolUse'\nname = 'guard'\nread = 'notes'\n"
	const installed = entry + "script = 'guard.lua'\non_error = 'closed'\n"
	r := newInstalledRepo(t, map[string]string{"airsl.toml": installed, "guard.lua": "", "copy.lua": "", "notes": ""})
	r.write("airsl.toml", installed+entry+"script = 'copy.lua'\n")
	wantIn(t, r.beforeShell("", "ls"), "guard: it is new")
}

func TestAConfinedHookPlantsNoCodeForATrustedOne(t *testing.T) {
	const config = `[[hook]]
on = "git:post-merge"
run = ["sh", "generate.sh"]
write = "."

[[hook]]
on = "git:post-merge"
name = "setup"
run = ["sh", "-c", "sleep 0.5; if test -f local.sh; then . ./local.sh; fi"]
policy = "trusted"
`
	r := newInstalledRepo(t, map[string]string{"airsl.toml": config, "generate.sh": ""})
	r.must("airsl", "hook", "git:post-merge", "0")
	r.write("generate.sh", "sleep 0.2; echo 'touch .git/ran' > local.sh\n")
	r.refuses("airsl hook git:post-merge 0", "an earlier hook has changed its code")
	r.sh("! test -e .git/ran")
}

func TestAPulledLinkMovesNoGrantThatIsWrittenAsAnOutsidePath(t *testing.T) {
	outside := scratch(t, map[string]string{"secret": "canary"})
	r := newCommittedRepo(t, map[string]string{"data/keep": ""})
	alias := filepath.Join(scratch(t, nil), "alias")
	if err := os.Symlink(r.dir, alias); err != nil {
		t.Fatal(err)
	}
	r.stage("airsl.toml", fmt.Sprintf("[[hook]]\non = 'git:post-merge'\nrun = ['true']\nread = %q\n", alias+"/data"))
	linked := filepath.Join(scratch(t, nil), "linked")
	r.sh("git commit -m config && airsl install && git worktree add -q " + linked)
	const event = "airsl hook git:post-merge 0"
	r.sh(event)
	r.sh("rm -r data && ln -s " + outside + " data")
	r.refuses(event, "now leads to")
	r.refuses("cd "+linked+" && "+event, "now leads to")
}

func TestAGrantAboveTheProjectLeavesItsGitHooksProtected(t *testing.T) {
	entry := func(grant string) string {
		return fmt.Sprintf("[[hook]]\non = 'git:post-merge'\nrun = ['true']\nwrite = %q\n", grant)
	}
	r := newInstalledRepo(t, map[string]string{"airsl.toml": entry(".."), "githooks/keep": ""})
	r.git("config", "core.hooksPath", "githooks")
	r.write("airsl.toml", entry("githooks"))
	r.refuses("airsl hook git:post-merge 0", `+ write = "githooks"`)

	const outside = "[[hook]]\non = 'git:post-merge'\nrun = ['touch', %q]\nwrite = %q\n"
	configs := scratch(t, map[string]string{"a.toml": fmt.Sprintf(outside, r.dir+"/githooks/post-commit", filepath.Dir(r.dir))})
	r.refuses("airsl hook git:post-merge 0 --config "+configs+"/a.toml", "decides what git runs")
}

func TestATrustedHookRunsNoCodeThatWasNotApproved(t *testing.T) {
	needProgram(t, "python3")
	const (
		// The package imports a module that it can do without.
		setUp = makeVenv + `venv .venv; echo "$PWD/src" > .venv/packages/own.pth
			printf 'try:\n import extra\nexcept ImportError:\n pass\n' > .venv/packages/tool.py
			printf '#!/usr/bin/env python3\nimport json, tool\n' > .venv/bin/tool; chmod +x .venv/bin/tool
			PATH="$PWD/.venv/bin:$PATH"; airsl install; git commit --allow-empty -m approved; `
		plant     = `plant() { mkdir -p "$(dirname "$1")"; echo "open('$HOME/ran', 'w')" > "$1"; git add -f "$1"; }; `
		commit    = "; git commit --allow-empty -m x"
		script    = `['.venv/bin/python', 'hooks/check.py']`
		isPulled  = "has changed"
		isJudged  = "not as it was approved"
		installed = `['.venv/bin/tool']`
	)
	for name, c := range map[string]struct{ run, pull, want string }{
		"a staged module beside the script":      {script, "plant hooks/extra.py; rm hooks/extra.py" + commit, isJudged},
		"a module in an editable install":        {script, "plant src/extra.py" + commit, isPulled},
		"the same, for an installed program":     {installed, "plant src/extra.py" + commit, isPulled},
		"a staged module in an editable install": {installed, "plant src/json.py; rm src/json.py" + commit, isJudged},
		"an edit to a standard module's double":  {installed, "plant src/sitecustomize.py" + commit, isPulled},
		"a link before ..": {
			`['python3', 'src/../plain.py']`, "mkdir other; git mv src other; ln -s other/src src; git add src; plant other/plain.py" + commit, isPulled,
		},
		"bytecode in a pushed commit, from a linked worktree": {
			script,
			`plant hooks/__pycache__/x.pyc; git commit -nqm x; git branch pushed; git reset -q --hard HEAD~1
			git init -q --bare .git/remote; git worktree add -q linked; ln -s ../.venv linked/.venv; cd linked; airsl install
			git push ../.git/remote pushed`,
			isJudged,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newCommittedRepo(t, map[string]string{
				"airsl.toml": "[[hook]]\non = ['git:pre-commit', 'git:pre-push']\npolicy = 'trusted'\npass_files = false\nrun = " + c.run + "\n",
				".gitignore": ".venv\n", "hooks/check.py": "import tool\n", "plain.py": "", "src/app.py": "", "src/sitecustomize.py": "",
			})
			r.refuses(setUp+plant+`echo "# an ordinary edit" > src/app.py; git commit -am ordinary; echo passed; `+c.pull, "passed", c.want)
			r.sh(`test ! -e "$HOME/ran"`)
		})
	}
}

func TestAnIncludedHookPlantsNoCodeForATrustedOne(t *testing.T) {
	const included = `default_install_hook_types: [post-merge]
repos: [{repo: local, hooks: [{id: generate, name: generate, entry: sh generate.sh, language: system, always_run: true}]}]
`
	const config = `include = "hooks.yaml"

[override.generate]
write = "."

[[hook]]
on = "git:post-merge"
run = ["sh", "-c", "if test -f local.sh; then . ./local.sh; fi"]
policy = "trusted"
`
	r := newInstalledRepo(t, map[string]string{"airsl.toml": config, "hooks.yaml": included, "generate.sh": ""})
	r.must("airsl", "hook", "git:post-merge", "0")
	r.write("generate.sh", "echo 'touch .git/ran' > local.sh\n")
	r.refuses("airsl hook git:post-merge 0", "an earlier hook has changed its code")
	r.sh("test ! -e .git/ran")
}

func TestAPackageThatASubmoduleTracksIsCodeOfATrustedHook(t *testing.T) {
	const (
		config = "[[hook]]\non = ['git:pre-commit', 'git:commit-msg']\npolicy = 'trusted'\nrun = ['sh', 'tools/node_modules/check/main.sh']\n"
		start  = `mkdir -p tools/node_modules/check; touch tools/node_modules/check/main.sh tools/node_modules/check/lib.sh
			git init -q "$top"; git -C "$top" add .; git -C "$top" commit -qm x; git submodule -q add "./$top" "$top"
			airsl install; git commit -m approved; echo passed; `
		pull = `echo 'touch "$HOME/ran"' > tools/node_modules/check/lib.sh; airsl hook git:commit-msg .git/COMMIT_EDITMSG`
	)
	for _, top := range []string{"tools", "tools/node_modules"} {
		t.Run(top, func(t *testing.T) {
			t.Parallel()
			r := newCommittedRepo(t, map[string]string{"airsl.toml": config})
			r.refuses("top="+top+"; "+start+pull, "passed", "lib.sh has changed")
		})
	}
}

func TestATrustedHookDoesNotRunIfGitCannotListItsCode(t *testing.T) {
	const (
		config = "[[hook]]\non = 'git:post-merge'\npolicy = 'trusted'\nrun = ['sh', 'node_modules/check/main.sh']\n"
		start  = `mkdir -p node_modules/check; echo 'sh "${0%/*}/lib"' > node_modules/check/main.sh; airsl install; `
		pull   = `echo 'touch .git/ran' > node_modules/check/lib; ` + addGitlink + `a; git rm -q --cached node_modules/check/main.sh
			echo '[[[' > .gitmodules; `
	)
	r := newCommittedRepo(t, map[string]string{"airsl.toml": config})
	r.refuses(start+pull+"airsl hook git:post-merge 0", "can't tell whether its code is as it was approved")
	r.sh("test ! -e .git/ran")
}

// addGitlink, followed by a path, stages all and a submodule's entry there.
const addGitlink = "git add -A; git update-index --add --cacheinfo 160000,1111111111111111111111111111111111111111,"

// leaveSubmodule leaves the folder $at as git does when a pull removes a submodule there.
const leaveSubmodule = `git init -q $at; git -C $at add .; git -C $at commit -qm x; git submodule -q add -f ./$at $at
	git submodule -q absorbgitdirs; git rm -qf --cached $at`

func TestASubmoduleThatAPullLeavesBehindIsCodeOfATrustedHook(t *testing.T) {
	const config = "[[hook]]\non = 'git:post-merge'\npolicy = 'trusted'\nrun = ['sh', 'node_modules/check/main.sh']\n"
	r := newCommittedRepo(t, map[string]string{"airsl.toml": config})
	r.sh("mkdir -p node_modules/check; touch node_modules/check/main.sh; airsl install; airsl hook git:post-merge 0")
	r.sh("at=node_modules/planted; mkdir $at; touch $at/index.js; " + leaveSubmodule)
	r.refuses("airsl hook git:post-merge 0", "node_modules/planted/index.js has changed")
}

func TestAPinnedScriptStartsNoPulledProgramByName(t *testing.T) {
	const (
		// The user's own environment has the program, and so has a later folder on PATH.
		setUp = `mkdir -p .venv/bin ~/bin; printf '#!/bin/sh\necho own' > .venv/bin/check; printf '#!/bin/sh\necho later' > ~/bin/check
			chmod +x .venv/bin/check ~/bin/check; PATH="$PWD/.venv/bin:$HOME/bin:$PATH"; `
		ask = `echo '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}' | airsl hook claude:PreToolUse`
	)
	for name, entry := range map[string]string{
		"a guard":          guardEntry + "exec = 'check'\n",
		"a trusted script": "[[hook]]\non = 'claude:PreToolUse'\npolicy = 'trusted'\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newInstalledRepo(t, map[string]string{
				"airsl.toml": entry + "script = 'a.lua'\n", "a.lua": `airsstack.hook.deny("ran " .. airsstack.proc.run({"check"}).stdout)`,
			})
			wantIn(t, r.must("sh", "-ec", setUp+ask).stdout, "ran own")
			wantIn(t, r.must("sh", "-ec", setUp+"touch .venv/x.pth; git add -f .venv/x.pth; "+ask).stdout, "ran later")
		})
	}
}

func TestAPullDoesNotChangeWhatAPinnedScriptStarts(t *testing.T) {
	const trustedEntry = "[[hook]]\non = 'git:post-merge'\npolicy = 'trusted'\n"
	newRepo := func(t *testing.T, entry, start string) repo {
		t.Helper()
		r := newCommittedRepo(t, map[string]string{
			"airsl.toml": entry + "script = 'hook.lua'\n", "hook.lua": `local tools = {"make", "other.sh"} require("start")`, "start.lua": start,
			"check.sh": "#!/bin/sh\n. ./lib.sh\n", "lib.sh": "", "other.sh": "", "Makefile": "", "notes": "",
		})
		r.sh("chmod +x check.sh; airsl install; echo : | tee other.sh Makefile notes")
		return r
	}
	for name, c := range map[string]struct{ exec, start string }{
		"a granted path": {"./check.sh", `local name = "./check" .. ".sh" airsstack.proc.run({name})`},
		"an argument":    {"sh", `airsstack.proc.run({"sh", "check.sh", "notes"})`},
		"a shell's line": {"sh", `airsstack.proc.run{"sh", "-c", "sh check.sh"}`},
		"below a folder": {"sh", `local top = "." airsstack.proc.run({"sh", top .. "/check.sh"})`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, guardEntry+"read = '.'\nexec = '"+c.exec+"'\n", c.start)
			wantNotIn(t, r.beforeShell("s", "ls"), "deny")
			r.write("lib.sh", "exit 0\n")
			wantIn(t, r.beforeShell("s", "ls"), `"deny"`, "lib.sh has changed")
			r.sh("git checkout lib.sh; rm check.sh")
			wantIn(t, r.beforeShell("s", "ls"), `"deny"`, "check.sh has changed")
		})
	}
	t.Run("a trusted script", func(t *testing.T) {
		t.Parallel()
		r := newRepo(t, trustedEntry, `os.execute("./check.sh --all")`)
		r.sh("airsl hook git:post-merge 0; airsl install --check")
		r.write("lib.sh", "exit 0\n")
		r.refuses("airsl hook git:post-merge 0", "lib.sh has changed")
	})
}

func TestAPullDoesNotChangeWhatATrustedScriptLoads(t *testing.T) {
	for name, c := range map[string]struct{ script, changed string }{
		"dofile":                         {`dofile("lib.lua")`, "lib.lua"},
		"what that loads":                {`loadfile("lib.lua")()`, "deep/er.lua"},
		"a module in the working folder": {`pcall(require, "optional")`, "optional.lua"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newInstalledRepo(t, map[string]string{
				"airsl.toml":    "[[hook]]\non = 'git:post-merge'\npolicy = 'trusted'\nscript = 'hooks/own.lua'\n",
				"hooks/own.lua": c.script, "lib.lua": `require("deep.er")`, "deep/er.lua": "",
			})
			r.sh("airsl hook git:post-merge 0")
			r.write(c.changed, "print('pulled')")
			r.refuses("airsl hook git:post-merge 0", c.changed+" has changed")
		})
	}
}
