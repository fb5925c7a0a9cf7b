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

	const adopt = "git submodule -q add -f ./private private; echo edited > private/rules; "
	wantIn(t, newPrivateRepo(t, files).shown(fork+adopt+everyFile), "edited")
}
