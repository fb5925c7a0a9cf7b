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
