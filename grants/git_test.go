package grants

import "testing"

func TestGitIsGuardedUnlessNamed(t *testing.T) {
	root := scratch(t,
		"home/.gitconfig = [include]\npath = more", "home/more = [core]\nhookspath = .global\n[include]\npath = more",
		"repo/.git/config = [core]\r\n\thooksPath = \"tools/hooks\" # shared\r\n[include]\npath = ../shared.conf\n[other]\npath = ../plain",
		"repo/.git/hooks/pre-push -> ../../check.sh", "repo/alias -> .git/hooks",
		"repo/.git/worktrees/tree/commondir = ../..\n", "tree/.git = gitdir: $ROOT/repo/.git/worktrees/tree\n",
		"linked/.git/hooks -> ../shared", "linked/shared/", "bare/HEAD", "bare/objects/", "scratch/",
		"repo/.git/HEAD", "repo/.git/objects/", "repo/.git/worktrees/tree/HEAD", "linked/.git/HEAD", "linked/.git/objects/",
	)
	t.Setenv("HOME", root+"/home")
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	const guarded = "decides what git runs"
	for _, c := range []struct {
		grants     []string
		name, want string
		tree       bool
	}{
		{grants: []string{"repo"}, name: "repo/hooks/x"},
		{grants: []string{"repo"}, name: "repo/.gitignore"},
		{grants: []string{"repo"}, name: "repo/plain"},
		{grants: []string{"repo"}, name: "repo/.global/x", want: guarded},
		{grants: []string{"repo"}, name: "repo/shared.conf", want: guarded},
		{grants: []string{"repo"}, name: "repo/.git/hooks/pre-push", want: guarded},
		{grants: []string{"repo"}, name: "repo/.git/COMMIT_EDITMSG", tree: true},
		{grants: []string{"repo"}, name: "repo/.git/refs/heads/config"},
		{grants: []string{"repo"}, name: "repo/.git/worktrees/tree/COMMIT_EDITMSG"},
		{grants: []string{"repo"}, name: "repo/.git/hooks/pre-commit", want: guarded},
		{grants: []string{"repo"}, name: "repo/.GIT/Hooks/pre-commit", want: guarded},
		{grants: []string{"repo"}, name: "repo/alias/pre-commit", want: guarded},
		{grants: []string{"repo"}, name: "repo/.git/config", want: guarded},
		{grants: []string{"repo"}, name: "repo/.git/commondir", want: guarded},
		{grants: []string{"repo"}, name: "repo/tools/hooks/pre-commit", want: guarded},
		{grants: []string{"repo"}, name: "repo/.git/modules/a/b/hooks/x", want: guarded},
		{grants: []string{"repo"}, name: "repo/.git/worktrees/tree/config.worktree", want: guarded},
		{grants: []string{"repo"}, name: "repo/submodule/.git", want: guarded},
		{grants: []string{"repo"}, name: "repo", tree: true, want: guarded},
		{grants: []string{"repo"}, name: "repo/.git", tree: true, want: guarded},
		{grants: []string{"repo"}, name: "repo/tools", tree: true, want: guarded},
		{grants: []string{"repo"}, name: "repo/.git/modules/a", tree: true, want: guarded},
		{grants: []string{"repo/.git"}, name: "repo/.git/hooks/x", want: guarded},
		{grants: []string{"repo/.git"}, name: "repo/.git", tree: true, want: guarded},
		{grants: []string{"repo", "repo/.git/hooks"}, name: "repo/.git/hooks/x", tree: true},
		{grants: []string{"repo", "repo/.git/hooks"}, name: "repo/.git/config", want: guarded},
		{grants: []string{"repo", "repo/.git/hooks/a"}, name: "repo/.git/hooks/a"},
		{grants: []string{"repo", "repo/.git/hooks/a"}, name: "repo/.git/hooks/b", want: guarded},
		{grants: []string{"repo/.git/config"}, name: "repo/.git/config"},
		{grants: []string{"tree"}, name: "tree/.git", want: guarded},
		{grants: []string{".", "tree"}, name: "repo/.git/hooks/x", want: guarded},
		{grants: []string{"linked"}, name: "linked/shared/x", want: guarded},
		{grants: []string{"linked"}, name: "linked/.git/hooks", tree: true, want: guarded},
		{grants: []string{"bare"}, name: "bare/hooks/update", want: guarded},
		{grants: []string{"scratch"}, name: "scratch/fixture/.git/config"},
	} {
		set := must(Resolve(Request{Write: c.grants}, Origin{}))
		err := errorOf(set.CheckPath(Write, c.name))
		if c.tree {
			err = errorOf(set.CheckTree(c.name))
		}
		wantError(t, c.name, err, c.want)
	}
}

func TestTheWorkingFoldersRepositoryIsGuarded(t *testing.T) {
	root := scratch(t, "repo/.git/hooks/", "repo/src/")
	t.Chdir("repo/src")
	set := must(Resolve(Request{Write: []string{root}}, Origin{}))
	block := must(set.Narrow("a block", Request{Write: []string{"../.git/hooks"}}, Origin{}))
	for _, s := range []Set{set, block} {
		wantError(t, "a hook", errorOf(s.CheckPath(Write, "../.git/hooks/x")), "--allow-write "+root+"/repo/.git/hooks/x")
	}
}
