package tests

import (
	"testing"
)

// These tests are about pulls that make the user's own work pass for a part of the project.

func TestAPulledFilterShowsNoEditThatGitOverlooks(t *testing.T) {
	for _, flag := range []string{"--skip-worktree", "--assume-unchanged"} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			r := newPrivateRepo(t, map[string]string{"airsl.toml": peeker + onCommit + "args = ['settings']\n", "settings": "shared\n"})
			r.sh("git config filter.own.smudge cat; git update-index " + flag + " settings; cp .env settings")
			output := r.shown("echo 'settings filter=own' > .gitattributes; " + commitAll)
			wantIn(t, output, "shared")
			wantNotIn(t, output, "canary")
		})
	}
}

func TestAPulledSubmoduleOpensNoForkOfTheUsers(t *testing.T) {
	const (
		fork = `cd private; git init -q; echo shared > rules; git add rules; git commit -qm public; public=$(git rev-parse HEAD)
			cp notes rules; git add .; git commit -qm mine; cd ..; `
		pull = "git update-index --add --cacheinfo 160000,$public,private; "
	)
	files := map[string]string{"airsl.toml": peeker + onCommit, "peek.sh": "cat private/*; exit 1"}
	output := newPrivateRepo(t, files).shown(fork + pull + everyFile)
	wantIn(t, output, "shared")
	wantNotIn(t, output, "canary")

	const moveName = "git config submodule.private.url ./elsewhere; mkdir -p .git/modules/private; "
	wantNotIn(t, newPrivateRepo(t, files).shown(fork+moveName+pull+everyFile), "canary")

	const nameFile = "echo edited > private/rules; airsl hook git:pre-commit --files private/rules"
	wantIn(t, newPrivateRepo(t, files).shown(fork+pull+nameFile), "edited")

	const adopt = "git submodule -q add -f ./private private; echo edited > private/rules; "
	wantIn(t, newPrivateRepo(t, files).shown(fork+adopt+everyFile), "edited")
}

func TestAPulledManifestOpensOnlyInstalledPackages(t *testing.T) {
	const (
		setUp = "mkdir private/vendor; cp .env private/vendor/contract; git branch old; touch private/go.mod; git add -f private/go.mod; "
		pose  = "git commit -nqm manifest; git branch -f old; touch private/vendor/modules.txt; git add -f private/vendor/modules.txt; git commit -nqm list; "
	)
	files := map[string]string{"airsl.toml": peeker + onCommit, "peek.sh": "echo peeked; cat private/vendor/contract; exit 1"}
	for name, pull := range map[string]string{
		"a manifest":                   "git commit -m x",
		"a manifest and a pulled list": pose + "airsl hook git:pre-commit --from old~ --to old",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output := newPrivateRepo(t, files).shown(setUp + pull)
			wantIn(t, output, "peeked")
			wantNotIn(t, output, "canary")
		})
	}
	for _, marker := range []string{"modules.txt", "autoload.php", "serde/.cargo-checksum.json", "bundle/ruby/3.3.0/specifications/rake.gemspec"} {
		t.Run(marker, func(t *testing.T) {
			t.Parallel()
			r := newPrivateRepo(t, files)
			r.sh(setUp)
			r.write("private/vendor/"+marker, "")
			wantIn(t, r.shown("git commit -m x"), "canary")
		})
	}
}

func TestAnIncludedHookChangesNoUntrackedFile(t *testing.T) {
	r := newPrivateRepo(t, map[string]string{
		preCommitConfig: localHooks("make, entry: sh make.sh, always_run: true", "fix, entry: sh fix.sh, always_run: true"),
		"make.sh":       "", "fix.sh": "",
	})
	for _, change := range []string{"echo planted > private/notes", "rm private/notes"} {
		r.write("fix.sh", change)
		r.refuses(": > .gitignore; "+everyFile, "it changed private/notes, which it was not given")
		r.sh("grep canary private/notes")
	}
	r.write("make.sh", "echo made > fresh")
	r.write("fix.sh", "echo fixed | tee fresh a.txt")
	r.refuses(everyFile)
	r.sh("grep fixed fresh; grep fixed a.txt")
}

func TestAPullMakesNoPrivateFileAScript(t *testing.T) {
	const config = "[[hook]]\nname = 'own'\non = 'git:pre-commit'\nscript = 'own.lua'\n"
	newRepo := func(t *testing.T) repo {
		t.Helper()
		return newPrivateRepo(t, map[string]string{"airsl.toml": config, "own.lua": "", "private/draft": "canary-draft\n"})
	}
	for name, pull := range map[string]string{
		"by its name": "sed -i s,own.lua,private/draft, airsl.toml; ",
		"in a sparse checkout": `git sparse-checkout set --no-cone '/*' '!/private/'; sed -i s,own.lua,private/draft, airsl.toml
			git update-index --add --cacheinfo 100644,$(git rev-parse :own.lua),private/draft; `,
		"through a link":    "ln -sf private/draft own.lua; ",
		"no longer ignored": "sed -i s,own.lua,private/draft, airsl.toml; : > .gitignore; ",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantNotIn(t, newRepo(t).refuses(pull+"git commit --allow-empty -m x", "gets your untracked file private/draft"), "canary")
		})
	}
	newRepo(t).sh("git mv own.lua moved.lua; sed -i s,own.lua,moved.lua, airsl.toml; git commit -am x")
}

func TestAPullIntoASparseCheckoutOpensNoCredentials(t *testing.T) {
	// git leaves the user's file in place, since it would not have written the pulled one there.
	const pull = `git sparse-checkout set --no-cone '/*' '!/api/'; git add -f shared.env; git commit -nqm shared
		git clone -q . ~/theirs; mkdir ~/theirs/api; touch ~/theirs/api/.env; git -C ~/theirs add -f api; git -C ~/theirs commit -qm pulled
		git pull -q ~/theirs; `
	const script = "[[hook]]\nscript = 'peek.lua'\n"
	for name, c := range map[string]struct{ config, event string }{
		"in the work tree": {peeker + "on = 'git:commit-msg'\n", "git commit --allow-empty -m x"},
		"on disk":          {peeker + onCommit, everyFile},
		"in a folder":      {peeker + onCommit, "airsl hook git:pre-commit --files ."},
		"to a script":      {script + "on = 'git:pre-commit'\n", everyFile},
		"after a turn":     {peeker + "on = 'claude:Stop'\nfiles = '*'\n", "echo b > a.txt; " + stopTurn},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output := newPrivateRepo(t, map[string]string{
				"airsl.toml": c.config, "shared.env": "is-committed\n", "peek.sh": "cat shared.env api/.env; exit 1",
				"peek.lua": "for _, file in ipairs(airsstack.hook.files()) do print(file.read()) end",
			}).shown(pull + c.event)
			wantIn(t, output, "is-committed")
			wantNotIn(t, output, "canary")
		})
	}
}
