package tests

import (
	"strings"
	"testing"
)

// These tests hold the checks that look at names, modes and branches against pre-commit-hooks, through real commits.

// bothCommit runs each script in a repository of its own, then the peer on what is staged, and
// then a commit. In a script, base commits all that is there and submodule stages one.
func (peer upstream) bothCommit(t *testing.T, entry string, args []string, scripts ...string) {
	const helpers = `base() { git add -A; git commit -qnm base; }
		submodule() { git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),$1"; }
		git commit -qm config; airsl install; `
	peer.compare(t, entry, args, func(t *testing.T, config string) {
		verdicts := map[bool]bool{}
		for _, script := range scripts {
			r := newStagedRepo(t, map[string]string{"airsl.toml": config})
			r.sh(helpers + script)
			staged := strings.Fields(r.run("git", "diff", "--cached", "--name-only", "--diff-filter=d").stdout)
			want := peer.run(r, entry, args, staged)
			got := r.run("git", "commit", "--allow-empty", "-m", "next")
			verdicts[want.code == 0] = true
			if got.code != want.code {
				t.Errorf("%s: we exited %d, the peer %d:\n%s%s", script, got.code, want.code, got.stderr, want.stdout+want.stderr)
			}
		}
		if len(verdicts) != 2 {
			t.Error("the peer gave one verdict for all")
		}
	})
}

func TestChecksOfNamesAndModesAgreeWithPreCommitHooks(t *testing.T) {
	preCommitHooks.bothCommit(t, "check-case-conflict", nil,
		"mkdir Dir; touch Dir/a; base; mkdir dir; touch dir/b; git add .",
		"touch a; base; git mv a A",
		"mkdir D d; touch D/a D/b; base; git mv D/a d/a",
		"touch a; base; mkdir A; touch A/b; git add .")
	preCommitHooks.bothCommit(t, "check-symlinks", nil,
		"ln -s a a; git add .",
		"mkdir d; ln -s ../gone d/a; git add .",
		"touch untracked; ln -s untracked a; ln -s .. b; git add a b")
	namesakes.bothCommit(t, "destroyed-symlinks", nil,
		`ln -s b a; base; rm a; printf 'b\r\n' >a; git add .`,
		"ln -s b a; base; rm a; echo other >a; git add .")
	namesakes.bothCommit(t, "forbid-new-submodules", nil, "submodule m", "submodule m; git commit -qnm m; submodule m")
	preCommitHooks.bothCommit(t, "check-executables-have-shebangs", nil,
		"touch a; chmod +x a; git add .",
		"echo '#!/bin/sh' >a; chmod +x a; git add .",
		"git config core.fileMode false; echo ls >a; git add --chmod=+x a",
		"git config core.fileMode false; echo ls >a; chmod +x a; git add a")
	preCommitHooks.bothCommit(t, "check-shebang-scripts-are-executable", nil,
		"echo '#!/bin/sh' >a; git add a; chmod +x a",
		"echo '#!/bin/sh' >a; git add --chmod=+x a")
	preCommitHooks.bothCommit(t, "check-added-large-files", nil,
		"echo 'a filter=strip' >.gitattributes; seq 200000 >a; git add .",
		"echo 'a filter=lfs' >.gitattributes; seq 200000 >a; git add .",
		"seq 200000 >a; base; cp a b; git add .")
}

func TestBranchCheckAgreesWithPreCommitHooks(t *testing.T) {
	branches := []string{"git tag main", "git checkout -q --detach", "git checkout -qb fix/main", "git checkout -qb fix/A", "git checkout -qb dev"}
	preCommitHooks.bothCommit(t, "no-commit-to-branch", nil, branches...)
	preCommitHooks.bothCommit(t, "no-commit-to-branch", []string{"-bdev", "--pattern", "fix/[A-Z]|main"}, branches...)
	namesakes.bothCommit(t, "no-commit-to-branch", []string{"-p", `^(?!((fix|feat)\/[a-z]+)$)(?=[fm]).*`}, branches...)
}

func TestPrivateKeyCheckAgreesWithPreCommitHooks(t *testing.T) {
	needProgram(t, "openssl")
	const rsa = "openssl genrsa 1024 | "
	namesakes.bothCommit(t, "detect-private-key", nil,
		"openssl genpkey -algorithm ed25519 >a; git add .",
		"openssl ecparam -name prime256v1 -genkey | sed 's/^/# /' >a; git add .",
		rsa+`openssl rsa -aes128 -passout pass:abcd | tr '\n' '\r' >a; git add .`,
		rsa+`tr -d '\n' >a; git add .`,
		rsa+"openssl rsa -pubout >a; git add .",
		"echo 'a filter=strip' >.gitattributes; "+rsa+"cat >a; git add .")
}

func TestLargeFilesAndMarkersGoByTheNextCommitAsUpstream(t *testing.T) {
	const conflict = `echo a >f; base; git checkout -qb side; echo b >f; base; git checkout -q main; echo c >f; base; `
	for _, peer := range []upstream{preCommitHooks, prekBuiltins} {
		peer.bothCommit(t, "check-added-large-files", nil, "seq 200000 >a; git add .", "seq 200000 >a; base; git mv a b")
		peer.bothCommit(t, "check-merge-conflict", nil,
			conflict+"git merge side || git add .",
			conflict+"git rebase side || git add .",
			conflict+"git cherry-pick side || git add .",
			conflict+"git merge side || base; echo more >>f; git add .")
	}
}

func TestChecksOfNamesAndModesAgreeWithPrek(t *testing.T) {
	prekBuiltins.bothCommit(t, "no-commit-to-branch", []string{"-bdev", "--pattern", "^fix/[A-Z]|main"},
		"git checkout -qb fix/main", "git checkout -qb fix/A", "git checkout -qb a/fix/A", "git checkout -qb dev")
	prekBuiltins.bothCommit(t, "check-case-conflict", nil, "touch a; base; git mv a A", "touch a; base; mkdir A; touch A/b; git add .")
	prekBuiltins.bothCommit(t, "check-symlinks", nil, "ln -s gone a; git add .", "ln -s airsl.toml a; git add .")
	prekBuiltins.bothCommit(t, "destroyed-symlinks", nil, "ln -s b a; base; rm a; printf b >a; git add .", "ln -s b a; base; rm a; echo c >a; git add .")
	prekBuiltins.bothCommit(t, "check-illegal-windows-names", nil, "touch aux.c; git add .", "touch auxiliary.c; git add .")
	prekBuiltins.bothCommit(t, "check-executables-have-shebangs", nil, "echo ls >a; chmod +x a; git add .", "echo '#!/bin/sh' >a; chmod +x a; git add .")
	prekBuiltins.bothCommit(t, "check-shebang-scripts-are-executable", nil, "echo '#!/bin/sh' >a; git add .", "echo ls >a; git add .")
}
