package tests

import "testing"

// These tests are about pulls that would turn a hook's fixes against the user's own files.

func TestAnIncludedHookAddsNoFileOverOneOfTheUsers(t *testing.T) {
	newRepo := func(t *testing.T) repo {
		t.Helper()
		return newPrivateRepo(t, map[string]string{
			"airsl.toml":    "include = '" + preCommitConfig + "'\nstage_fixes = true\n" + peeker + "on = 'git:commit-msg'\n",
			preCommitConfig: localHooks("make, entry: sh make.sh, always_run: true"),
			"make.sh":       "", "peek.sh": "cat .env; true",
		})
	}
	t.Run("in a clone", func(t *testing.T) {
		t.Parallel()
		r := newRepo(t)
		r.write("make.sh", "mkdir -p private; echo planted > private/notes")
		output := r.shown("git init -q private; echo '*.env' > .gitignore; " + everyFile)
		r.sh("grep canary private/notes")
		wantIn(t, output, "private/notes is an untracked file of yours")
	})
	t.Run("so that git tracks it", func(t *testing.T) {
		t.Parallel()
		r := newRepo(t)
		r.write("make.sh", "echo planted > .env")
		wantNotIn(t, r.shown(": > .gitignore; git commit -am x; git commit --allow-empty -m y"), "canary")
		r.sh(`test -z "$(git ls-files .env)"`)
	})
	t.Run("but may make the same again", func(t *testing.T) {
		t.Parallel()
		r := newRepo(t)
		r.write("make.sh", "echo made > fresh")
		r.sh("echo made > fresh; git commit -am x; git ls-files --error-unmatch fresh")
	})
}
