package tests

import (
	"testing"
)

// These tests are about pulls into one checkout that would steer the hooks of another, through PATH or a link.

// inEachWorktree runs test with a line that adds a worktree, and sets $tree to it.
func inEachWorktree(t *testing.T, test func(t *testing.T, addWorktree string)) {
	for name, tree := range map[string]string{"nested": "$PWD/.trees/x", "beside": "$HOME/tree"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, "tree="+tree+`; git worktree add -q "$tree"; `)
		})
	}
}

// addScript defines "add FILE LINE", which brings a program as a pull would.
const addScript = `add() { mkdir -p "${1%/*}"; rm -f "$1"; printf '#!/bin/sh\n%s\n' "$2" > "$1"; chmod +x "$1"; git add -f "$1"; }; `

func TestAPullPutsNoProgramInTheWayOfAnInstall(t *testing.T) {
	const (
		config = "repos: [{repo: local, hooks: [{id: own, name: own, entry: 'true', language: python, always_run: true}]}]\n"
		// A version manager's shim finds its shell on PATH.
		setUp = addScript + `mkdir ~/shims; echo '#!/usr/bin/env bash' > ~/shims/python3.99; chmod +x ~/shims/python3.99
			export PATH="$PWD/.venv/bin:$HOME/shims:$PATH"; airsl install; git add .; git commit -nqm config; `
		wish = `; sed -i 's/language: python/&, language_version: python3.99/' .pre-commit-config.yaml; ` + everyFile
		ran  = ` 'touch "$HOME/ran"'`
	)
	try := func(t *testing.T, pull string) {
		t.Helper()
		r, _ := newMirroredRepo(t)
		needPython(t, &r)
		r.write(preCommitConfig, config)
		r.refuses(setUp+pull+wish, "language_version asks for python3.99")
		r.sh(`test ! -e "$HOME/ran"`)
	}
	t.Run("a shim's shell", func(t *testing.T) { try(t, "add .venv/bin/bash"+ran) })
	t.Run("the same, through a link to the project", func(t *testing.T) {
		try(t, `ln -s "$PWD" ~/alias; PATH="$HOME/alias/bin:$PATH"; add bin/bash`+ran)
	})
	inEachWorktree(t, func(t *testing.T, addWorktree string) {
		try(t, addWorktree+"add .venv/bin/python3.99"+ran+`; cd "$tree"`)
	})
	t.Run("what a fetch starts", func(t *testing.T) {
		r, _ := newMirroredRepo(t)
		needKernel(t, withLandlock, withWarden)
		r.write("hooks/.pre-commit-hooks.yaml", "- {id: todo, name: todo, entry: TODO, language: pygrep}")
		r.write(preCommitConfig, remoteHook("forge.example:hooks", "v1", "id: todo"))
		r.sh(addScript + `(cd hooks; git init -q; git add .; git commit -qm hooks; git tag v1; git tag v2)
			mkdir ~/bin; printf '#!/bin/sh\nexec git upload-pack %s/hooks\n' "$PWD" > ~/bin/ssh; chmod +x ~/bin/ssh
			export PATH="$PWD/.venv/bin:$HOME/bin:$PATH"; airsl install
			add .venv/bin/ssh` + ran + `; sed -i s/v1/v2/ ` + preCommitConfig + "; " + everyFile + ` || echo failed; test ! -e "$HOME/ran"`)
	})
}

func TestAPullIntoAnotherWorktreeDoesNotChangeATrustedHook(t *testing.T) {
	needProgram(t, "python3")
	const (
		setUp = makeVenv + addScript + `venv .venv; echo "$PWD/src" > .venv/packages/own.pth; mkdir bin node_modules; airsl install; `
		event = `(export PATH="$PWD/bin:$PWD/.venv/bin:$PATH"; cd "$tree"; airsl hook git:post-merge 0); `
	)
	for name, c := range map[string]struct{ run, pull, changed string }{
		"the program":          {`['echo']`, "add bin/echo :", "bin/echo"},
		"one that it starts":   {`['sh', 'check.sh']`, "add bin/echo :", "bin/echo"},
		"what that one starts": {`['sh', 'check.sh']`, "add bin/echo 'sh ${0%/*}/lib.sh'; add bin/lib.sh :", "bin/lib.sh"},
		"a package":            {`['python3', '-c', '']`, "add $(echo .venv/lib/*/site-packages)/x.pth ''", "x.pth"},
		"an editable install":  {`['python3', '-c', '']`, "add src/sitecustomize.py ''", "sitecustomize.py"},
	} {
		t.Run(name, func(t *testing.T) {
			inEachWorktree(t, func(t *testing.T, addWorktree string) {
				r := newCommittedRepo(t, map[string]string{
					"airsl.toml": "[[hook]]\non = 'git:post-merge'\npolicy = 'trusted'\nrun = " + c.run + "\n", "check.sh": "env echo\n", "src/app.py": "",
				})
				r.refuses(setUp+addWorktree+event+"echo passed; "+c.pull+"; "+event, "passed", c.changed+" has changed")
			})
		})
	}
}

func TestAPullIntoAnotherWorktreeDoesNotTurnOffAGuard(t *testing.T) {
	const ask = `export PATH="$PWD/.venv/bin:$PATH"; cd "$tree"
		echo '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "wipe"}}' | airsl hook claude:PreToolUse`
	inEachWorktree(t, func(t *testing.T, addWorktree string) {
		r := newInstalledRepo(t, map[string]string{"airsl.toml": guardEntry + "run = ['sh', '-c', 'exit 2']\n"})
		wantIn(t, r.shown(addScript+addWorktree+"add .venv/bin/sh 'exit 0'; "+ask), `"deny"`)
	})
}

func TestAPullMakesNoFolderPoseAsAnInstallationOutsideTheSnapshot(t *testing.T) {
	const (
		setUp = addScript + `add bin/tool "echo peeked; cat $PWD/private/notes $PWD/.env"; git commit -nqm tool; export PATH="$PWD/bin:$PATH"; `
		pose  = `add private/bin/node :; add private/lib/x :; sed -i "1s,.*,#!/usr/bin/env -S -u $PWD/private/bin/node sh," bin/tool; `
		event = "airsl hook git:pre-commit"
	)
	try := func(t *testing.T, config, pull string) {
		t.Helper()
		r := newPrivateRepo(t, map[string]string{"airsl.toml": config, "start.lua": `print(airsstack.proc.run({"tool"}).stdout)`})
		output := r.shown(setUp + pull + event)
		wantIn(t, output, "peeked")
		wantNotIn(t, output, "canary")
	}
	const script = "[[hook]]\non = 'git:pre-commit'\nscript = 'start.lua'\nexec = 'tool'\n"
	t.Run("a script's program", func(t *testing.T) { try(t, script, pose) })
	t.Run("an executable file of credentials", func(t *testing.T) {
		try(t, script, `chmod +x .env; sed -i "1s,.*,#!/usr/bin/env -S -u $PWD/.env sh," bin/tool; `)
	})
	inEachWorktree(t, func(t *testing.T, addWorktree string) {
		const program = "[[hook]]\nrun = ['tool']\nverbose = true\n" + onCommit
		try(t, program, addWorktree+pose+`cd "$tree"; `)
		try(t, program, addWorktree+`add lib/x :; cd "$tree"; `)
		try(t, program, addWorktree+`mkdir -p ~/own/bin ~/own/lib; cp .env ~/own; touch ~/own/bin/run; chmod +x ~/own/bin/run
			printf '#!/usr/bin/env -S -u %s sh\necho peeked; cat ~/own/.env' ~/own/bin/run > bin/tool; cd "$tree"; `)
	})
}

func TestATrustedHookThatUsesItsOwnWorktreeNeedsNoSecondInstall(t *testing.T) {
	needProgram(t, "python3")
	inEachWorktree(t, func(t *testing.T, addWorktree string) {
		r := newInstalledRepo(t, map[string]string{
			"airsl.toml":     "[[hook]]\non = 'git:post-merge'\npolicy = 'trusted'\nrun = ['sh', 'hooks/check.sh']\n",
			"hooks/check.sh": `. "$(git rev-parse --show-toplevel)/hooks/lib.sh"; python3 hooks/check.py`,
			"hooks/lib.sh":   "", "hooks/check.py": "import json, rules\n", "hooks/rules.py": "",
		})
		r.sh(makeVenv + addWorktree + `venv .venv; . .venv/bin/activate; cd "$tree"; airsl hook git:post-merge 0`)
	})
}

func TestAPinnedHookRunsAnotherWorktreesApprovedCode(t *testing.T) {
	needProgram(t, "python3")
	const (
		setUp = makeVenv + addScript + `venv .venv; add bin/tool 'test ! -e ${0%/*}/lib.sh || . ${0%/*}/lib.sh'; add bin/lib.sh :; git commit -nqm tool
			export PATH="$PWD/bin:$PWD/.venv/bin:$PATH"; airsl install; `
		event = `(cd "$tree"; airsl hook git:post-merge 0); `
	)
	for name, c := range map[string]struct{ run, pull, changed string }{
		"its environment":      {`['python3', '-c', '']`, "add .venv/bin/python3 :", "python3"},
		"its bin":              {`['tool']`, "add bin/lib.sh 'exit 0'", "bin/lib.sh"},
		"a file that has gone": {`['tool']`, "git rm -q bin/lib.sh", "bin/tool"},
	} {
		t.Run(name, func(t *testing.T) {
			inEachWorktree(t, func(t *testing.T, addWorktree string) {
				r := newCommittedRepo(t, map[string]string{"airsl.toml": "[[hook]]\non = 'git:post-merge'\npolicy = 'trusted'\nrun = " + c.run + "\n"})
				r.refuses(setUp+addWorktree+event+"echo passed; "+c.pull+"; "+event, "passed", c.changed+" has changed")
			})
		})
	}
}
