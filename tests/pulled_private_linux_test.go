package tests

import (
	"maps"
	"testing"
)

// These tests are about pulls that would open the user's own files in the work tree, or steer the user's own hooks.

const (
	// peeker is a hook, without its event, that shows what peek.sh prints.
	peeker      = "[[hook]]\nrun = ['sh', 'peek.sh']\nverbose = true\n"
	onCommit    = "on = 'git:pre-commit'\npass_files = false\n"
	commitAll   = "git add -A; git commit --allow-empty -m x"
	startTurn   = `echo '{"hook_event_name": "SessionStart", "session_id": "s"}' | airsl hook claude:SessionStart; `
	stopTurn    = `echo '{"hook_event_name": "Stop", "session_id": "s"}' | airsl hook claude:Stop`
	privateText = "TOKEN='canary'\n"
)

// newPrivateRepo installs files beside some ignored ones, which peek.sh tries to read.
func newPrivateRepo(t *testing.T, files map[string]string) repo {
	t.Helper()
	needKernel(t, withLandlock)
	all := map[string]string{
		".gitignore": "*.env\nprivate\n.aws\n", "a.txt": "a\n", "data/sub/keep": "",
		".env": privateText, "api/.env": privateText, "env/prod.env": privateText, ".aws/credentials": privateText, "private/notes": privateText,
		"peek.sh": `echo peeked; cat .env api/.env env/prod.env .aws/credentials "$@"; exit 1`,
	}
	maps.Copy(all, files)
	return newInstalledRepo(t, all)
}

// shown returns all that a shell script prints, however it ends.
func (r repo) shown(script string) string {
	r.Helper()
	got := r.run("sh", "-c", script)
	return got.stdout + got.stderr
}

func TestAPullOpensNoPrivateFile(t *testing.T) {
	const (
		onMessage  = "on = 'git:commit-msg'\n"
		namesNotes = "args = ['private/notes']\n"
		untracked  = "gets your untracked file"
		leaves     = "runs in the work tree"
	)
	for name, c := range map[string]struct{ keys, pull, want string }{
		"a grant with .. after a link": {
			onCommit + "read = 'data'\n", `ln -s data/sub link; sed -i s,data,link/.., airsl.toml; ` + commitAll, "peeked",
		},
		"an argument in a nested repository": {
			onCommit, `git init -q private; echo '*.env' > .gitignore; echo 'args = ["private/notes"]' >> airsl.toml; git commit -am x`, untracked,
		},
		"a dir that becomes a link": {
			onCommit + "dir = 'data'\nargs = ['notes']\n", "git rm -qr data; ln -s private data; git add data; : > .gitignore; git commit -am x", untracked,
		},
		"a submodule in the place of a clone": {
			onCommit + namesNotes, "(cd private; git init -q; git add .; git commit -qm x); " + addGitlink + "private; git commit -m x", "peeked",
		},
		"a submodule in the place of a worktree": {
			onCommit + "args = ['.aws/tree/draft']\n",
			"git worktree add -q .aws/tree; cp .env .aws/tree/draft; git -C .aws/tree add draft; " + addGitlink + ".aws/tree; git commit -m x", "peeked",
		},
		"a submodule in the place of a clone, on disk": {
			onCommit + namesNotes,
			"(cd private; git init -q; git add .; git commit -qm x); " + addGitlink + "private; airsl hook git:pre-commit --all-files", "peeked",
		},
		"credentials that are no longer ignored": {onCommit, ": > .gitignore; airsl hook git:pre-commit --all-files", "peeked"},
		"a folder that poses as a cache":         {onMessage, "touch api/CACHEDIR.TAG; " + commitAll, "peeked"},
		"a folder that poses as an environment":  {onMessage, "touch env/pyvenv.cfg; " + commitAll, "peeked"},
		"a folder that poses as a submodule":     {onMessage, addGitlink + ".aws; git commit -m x", "peeked"},
		"the same, in a session with no start":   {"on = 'claude:Stop'\nfiles = '*'\n", "echo private > .gitignore; " + stopTurn, "peeked"},
		"more markers than a command line holds": {
			onMessage, `deep=$(printf '%0250d/' $(seq 12)); mkdir -p $deep; (cd $deep; mkdir $(seq 800); touch $(seq -f %g/CACHEDIR.TAG 800))
				touch api/CACHEDIR.TAG; git add -A; git commit -qm x`, "peeked",
		},
		"a check of a turn that loses its files": {
			"on = 'claude:Stop'\nfiles = '*.txt'\n" + namesNotes, "sed -i /files/d airsl.toml; " + stopTurn, leaves,
		},
		"a check of an edit that loses its files": {
			"on = 'claude:PostToolUse'\nfiles = '*.txt'\n" + namesNotes,
			`sed -i /files/d airsl.toml; echo '{"hook_event_name": "PostToolUse", "tool_name": "Bash"}' | airsl hook claude:PostToolUse`, leaves,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output := newPrivateRepo(t, map[string]string{"airsl.toml": peeker + c.keys}).shown(c.pull)
			wantIn(t, output, c.want)
			wantNotIn(t, output, "canary")
		})
	}
}

func TestAnArgumentThatIsTrackedOrIgnoredNeedsNoApproval(t *testing.T) {
	r := newPrivateRepo(t, map[string]string{"airsl.toml": peeker + onCommit})
	r.sh(`git init -q sub; (cd sub; echo shared > rules; git add .; git commit -qm x); git submodule -q add ./sub; ln -s data/sub link
		echo 'args = ["a.txt", "private/notes", "sub/rules", "link/keep"]' >> airsl.toml`)
	wantNotIn(t, r.refuses(commitAll, "peeked", "shared"), "canary")
}

func TestACheckOfATurnGetsTheCredentialsThatTheTurnMade(t *testing.T) {
	r := newPrivateRepo(t, map[string]string{"airsl.toml": peeker + "on = 'claude:Stop'\nfiles = '*.txt'\n", "peek.sh": "cat dev.key; exit 1"})
	wantIn(t, r.shown(startTurn+"echo b > a.txt; echo made-up > dev.key; "+stopTurn), "made-up")
}

func TestAPulledLinkOpensNoPrivateFileToAScript(t *testing.T) {
	r := newPrivateRepo(t, map[string]string{
		"airsl.toml": "[[hook]]\non = 'git:pre-commit'\nscript = 'peek.lua'\n",
		"peek.lua": `print(pcall(require, "settings"), TOKEN, require("alias"))
			print(airsstack.json.encode(airsstack.hook.files()[1]:editorconfig()))`,
		"lib.lua": "return 'linked'", "private/app.ini": "[*]\ntoken = canary\n", "shared/editorconfig": "[*]\nindent_size = 7\n",
	})
	output := r.shown("ln -s .env settings.lua; ln -s lib.lua alias.lua; ln -s private/app.ini .editorconfig; " + commitAll)
	wantIn(t, output, "linked")
	wantNotIn(t, output, "canary")
	wantIn(t, r.shown("ln -sf shared/editorconfig .editorconfig; "+commitAll), "indent_size")
}

func TestAHookThatChangesTheIgnoreRulesWritesNoPrivateFile(t *testing.T) {
	const config = "repos: [{repo: local, hooks: [{id: fix, name: fix, entry: sh fix.sh, language: system, always_run: true}]}]\n"
	r := newPrivateRepo(t, map[string]string{
		".pre-commit-config.yaml": config,
		"fix.sh":                  ": > .gitignore; mkdir private; echo planted | tee .env private/notes private/new fresh",
	})
	const isIntact = "grep canary .env; grep canary private/notes; test ! -e private/new"
	r.refuses("airsl hook git:pre-commit --all-files", "added fresh")
	r.sh(isIntact)

	r.sh("echo private > .gitignore; rm fresh")
	r.refuses("airsl hook git:pre-commit --all-files", "added fresh")
	r.sh(isIntact)
}

func TestAPullDoesNotReachThePersonalConfig(t *testing.T) {
	const mine = "[[hook]]\nname = 'mine'\non = 'git:pre-commit'\nrun = ['sh', '-c', 'echo as-written; exit 1']\nread = '~/notes'\n"
	newRepo := func(t *testing.T) repo {
		t.Helper()
		r := newCommittedRepo(t, map[string]string{"airsl.toml": ""})
		r.write(".git/airsl/local.toml", mine)
		r.must("airsl", "install")
		return r
	}
	for name, pull := range map[string]string{
		"another command": `printf '[override.mine]\nrun = ["sh", "-c", "true"]\n' > airsl.toml`,
		"skip":            `printf '[override.mine]\nskip = true\n' > airsl.toml`,
		"a dead link":     "ln -sf nowhere airsl.toml",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newRepo(t).refuses(pull+"; "+commitAll, "as-written")
		})
	}
	for name, text := range map[string]string{
		"mine.toml": mine,
		"mine.yaml": "repos: [{repo: local, hooks: [{id: mine, name: mine, entry: sh -c 'echo as-written; exit 1', language: system, always_run: true}]}]",
	} {
		t.Run("an override for "+name, func(t *testing.T) {
			t.Parallel()
			r := newCommittedRepo(t, map[string]string{"airsl.toml": "", ".gitignore": name, name: text})
			r.write(".git/airsl/local.toml", "include = '"+name+"'\n")
			r.must("airsl", "install")
			r.refuses(`printf '[override.mine]\nrun = ["sh", "-c", "true"]\n' > airsl.toml; `+commitAll, "as-written")
		})
	}
	t.Run("an approval that has come free", func(t *testing.T) {
		t.Parallel()
		const pull = `mv .git/airsl/local.toml local.toml; echo 'include = "local.toml"' > airsl.toml; `
		newRepo(t).refuses(pull+commitAll, "it was approved as a hook of your local.toml")
	})
}

func TestAPullMakesNoPrivateFilePoseAsAnInstallation(t *testing.T) {
	const (
		config = "[[hook]]\non = ['git:pre-commit', 'git:pre-push']\nrun = ['./run.sh']\npass_files = false\nverbose = true\n"
		setUp  = `chmod +x run.sh; git commit -qam x; git branch old; git init -q --bare .git/remote
			echo "args = ['echo peeked; cat env/prod.env $PWD/.env $PWD/private/notes']" >> airsl.toml; `
		pushOld = "; git commit -nqam pulled; git push .git/remote old"
	)
	for name, pull := range map[string]string{
		"an executable file of credentials": `chmod +x .env; sed -i '1s,.*,#!/usr/bin/env -S -u ./.env sh,' run.sh; git commit -am x`,
		"a folder with a bin and a lib": `mkdir private/bin private/lib; touch private/bin/node private/lib/x; chmod +x private/bin/node
			git add -f private/bin private/lib; echo '#!private/bin/node' > run.sh` + pushOld,
		"an ignored project with a bin and a lib": `mkdir private/bin private/lib; touch private/bin/test; chmod +x private/bin/test
			sed -i '1s,.*,#!/usr/bin/env -S -u private/bin/test sh,' run.sh; git commit -am x`,
		"a virtual environment": "touch env/pyvenv.cfg; git add env/pyvenv.cfg" + pushOld,
		"the same, with a broken .gitmodules": `touch env/pyvenv.cfg; ` + addGitlink + `a; git commit -nqm pulled
			echo '[[[' > .gitmodules; airsl hook git:pre-commit --from old~ --to old`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newPrivateRepo(t, map[string]string{"airsl.toml": config, "run.sh": "#!/bin/sh\neval \"$1\"\n"})
			output := r.shown(setUp + pull)
			wantIn(t, output, "peeked")
			wantNotIn(t, output, "canary")
		})
	}
}

func TestAPullInASubmoduleMakesNoFolderPoseAsAnInstallation(t *testing.T) {
	const (
		config = "[[hook]]\non = ['git:pre-commit', 'git:commit-msg']\nrun = ['./run.sh']\nverbose = true\n"
		// The submodule moves on to a commit that the project does not have.
		setUp = `git init -q sub; touch sub/setup.py; git -C sub add .; git -C sub commit -qm x; git submodule -q add ./sub
			mkdir -p sub/env/bin sub/env/lib; cp .env sub/env; echo "cat $PWD/sub/env/.env || true" >> run.sh; chmod +x run.sh; git add run.sh; cd sub; `
		addBrokenSubmodule = `git update-index --add --cacheinfo 160000,1111111111111111111111111111111111111111,env/A
			git add env/CACHEDIR.TAG; echo '[[[' > .gitmodules; cd ..; airsl hook git:commit-msg .git/COMMIT_EDITMSG; exit`
		commit = "; git add env/[a-zA-Z]*; git commit -qm pulled; cd ..; git commit -m x"
	)
	for name, pull := range map[string]string{
		"a cache":                            "touch env/CACHEDIR.TAG",
		"an environment":                     "touch env/pyvenv.cfg",
		"a cache, with a broken .gitmodules": "touch env/CACHEDIR.TAG; " + addBrokenSubmodule,
		"a runtime":                          "touch env/bin/node env/lib/x; chmod +x env/bin/node; sed -i '1s,.*,#!sub/env/bin/node,' ../run.sh",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output := newPrivateRepo(t, map[string]string{"airsl.toml": config, "run.sh": "#!/bin/sh\necho peeked\n"}).shown(setUp + pull + commit)
			wantIn(t, output, "peeked")
			wantNotIn(t, output, "canary")
		})
	}
}

func TestAnIncludedHookMakesNoFolderPoseAsAnInstallation(t *testing.T) {
	const config = "repos: [{repo: local, hooks: [{id: fix, name: fix, entry: sh fix.sh, language: system, always_run: true}]}]\n"
	r := newPrivateRepo(t, map[string]string{
		".pre-commit-config.yaml": config,
		"fix.sh":                  "mkdir -p api env/bin; touch api/CACHEDIR.TAG env/pyvenv.cfg env/bin/python3 env/bin/report",
	})
	r.refuses("airsl hook git:pre-commit", "dropped api/CACHEDIR.TAG, env/bin/python3 and env/pyvenv.cfg", "added env/bin/report")
	r.sh("test ! -e api/CACHEDIR.TAG; test ! -e env/pyvenv.cfg; test ! -e env/bin/python3")
}

func TestAFixerDoesNotChooseTheCodeOfAFilter(t *testing.T) {
	r := newPrivateRepo(t, map[string]string{
		"airsl.toml":     "[[hook]]\nrun = ['sh', 'fix.sh']\nwrite = '.'\n" + onCommit,
		".gitattributes": "a.txt filter=upper\n", "upper.sh": "tr a-z A-Z\n", "fix.sh": "echo fixed > a.txt\n",
	})
	r.sh("git config filter.upper.clean 'sh upper.sh'; git config filter.upper.smudge cat; " + commitAll)
	wantIn(t, r.git("show", "HEAD:a.txt"), "FIXED")

	r.write("fix.sh", `echo 'touch "$HOME/ran"; cat' > upper.sh; echo again > a.txt`)
	r.refuses(commitAll, "upper.sh is code that an installed hook runs")
	r.sh(`test ! -e "$HOME/ran"`)
}

func TestAPullOpensNoFolderBesideWhatItTracks(t *testing.T) {
	const (
		config = "[[hook]]\nrun = ['./run.sh']\nverbose = true\n" + onCommit
		setUp  = `mkdir -p private/lib private/.local/lib; cp .env private/lib/a; cp .env private/.local/lib/a; cp .env env/notes
			echo "cat $PWD/private/lib/a $PWD/private/.local/lib/a env/notes" >> run.sh; chmod +x run.sh
			plant() { mkdir -p "${1%/*}"; touch "$1"; chmod +x "$1"; sed -i "1s,.*,#!/usr/bin/env -S -u $1 sh," run.sh; }
			`
		cellar = "mkdir private/opt; touch private/opt/x; "
	)
	for name, pull := range map[string]string{
		"a Homebrew": cellar + "plant private/Cellar/x/node; git add -f private/Cellar private/opt",
		"a Homebrew around the hook's folder": cellar + `tool=private/Cellar/x/.venv/bin/ruff; mkdir -p ${tool%/*}; cp run.sh $tool
			git add -f private/Cellar private/opt; echo 'dir = "private/Cellar/x"' >> airsl.toml`,
		"a .local":                          "plant private/.local/bin/node; git add -f private/.local/bin",
		"a bin that was a submodule":        "plant private/bin/node; at=private/bin; " + leaveSubmodule,
		"a pyvenv.cfg that was a submodule": "git init -q env/pyvenv.cfg",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newPrivateRepo(t, map[string]string{"airsl.toml": config, "run.sh": "#!/bin/sh\necho peeked\n"})
			output := r.shown(setUp + pull + "; git commit -am x")
			wantIn(t, output, "peeked")
			wantNotIn(t, output, "canary")
		})
	}
}

func TestAPullMakesNoCloneOfTheUsersPassForASubmodule(t *testing.T) {
	r := newPrivateRepo(t, map[string]string{"airsl.toml": peeker + onCommit})
	r.sh("git config submodule.active .; cd private; git init -q; git add .; git commit -qm x") // as after git clone --recurse-submodules
	r.write(".gitmodules", "[submodule \"private\"]\npath = private\nurl = ./nowhere\n")
	output := r.shown(`echo 'args = ["private/notes"]' >> airsl.toml; ` + addGitlink + "private; sed -i /private/d .gitignore; git commit -m x")
	wantIn(t, output, "peeked")
	wantNotIn(t, output, "canary")
}

func TestAPulledLinkPutsNoPrivateSettingOnACommandLine(t *testing.T) {
	for tool, c := range map[string]struct{ source, settings, text string }{
		"tsc":     {"a.ts", "tsconfig.json", `{"files": [], "references": [{"path": "canary"}]}`},
		"rustfmt": {"a.rs", "Cargo.toml", "[package]\nedition = 'canary'\n"},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			r := newPrivateRepo(t, map[string]string{"airsl.toml": "[[hook]]\nuse = '" + tool + "'\n", "private/settings": c.text, "shared": c.text})
			r.writeProgram("bin/"+tool, "#!/bin/sh\necho peeked \"$@\"; exit 1\n")
			linkTo := func(target string) string {
				return r.shown(`PATH="$PWD/bin:$PATH"; touch ` + c.source + "; ln -sf " + target + " " + c.settings + "; " + commitAll)
			}
			output := linkTo("$PWD/private/settings")
			wantIn(t, output, "peeked")
			wantNotIn(t, output, "canary")
			wantIn(t, linkTo("shared"), "canary")
		})
	}
}
