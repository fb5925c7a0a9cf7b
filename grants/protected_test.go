package grants

import (
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"

	"airsl/internal/hosts"
	"airsl/internal/paths"
	"airsl/internal/protected"
	"airsl/internal/protected/survey"
)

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
		{grants: []string{"repo/.git"}, name: "repo/.git/COMMIT_EDITMSG", tree: true},
		{grants: []string{"repo/.git"}, name: "repo/.git/refs/heads/config"},
		{grants: []string{"repo/.git"}, name: "repo/.git/worktrees/tree/COMMIT_EDITMSG"},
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
		{grants: []string{"repo/.git"}, name: "repo/.git/modules/a", tree: true, want: guarded},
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
		{grants: []string{"repo"}, name: "repo/.git/rebase-merge/git-rebase-todo", want: guarded},
		{grants: []string{"repo"}, name: "repo/.git/worktrees/tree/rebase-merge/git-rebase-todo", want: guarded},
		{grants: []string{"repo/.git"}, name: "repo/.git/worktrees/hooks/index"},
		{grants: []string{"repo/.git"}, name: "repo/.git/worktrees/tree/index.lock", tree: true},
		{grants: []string{"repo/.git"}, name: "repo/.git/worktrees/tree", tree: true, want: guarded},
		{grants: []string{"repo/.git"}, name: "repo/.git/HEAD", tree: true},
		{grants: []string{"repo/.git"}, name: "repo/.git/worktrees/tree/HEAD", tree: true},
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

// repository returns the entries of a least repository at top, for scratch.
func repository(top string) []string {
	return []string{top + "/.git/HEAD", top + "/.git/objects/", top + "/.git/refs/"}
}

// inProject makes a repository and a home folder with these entries, and enters the repository.
func inProject(t *testing.T, entries ...string) string {
	root := scratch(t, slices.Concat(repository("repo"), entries, []string{"home/"})...)
	t.Setenv("HOME", root+"/home")
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CACHE_HOME", "GIT_INDEX_FILE", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_DIR"} {
		t.Setenv(name, "")
	}
	t.Chdir("repo")
	return root
}

// wantProtected checks each of the names under a write grant on root, and with no grant.
func wantProtected(t *testing.T, root, reason, names string) {
	t.Helper()
	set, protection := must(Resolve(Request{Write: []string{root}}, Origin{})), survey.Run("")
	for name := range strings.FieldsSeq(names) {
		wantError(t, name, errorOf(set.CheckPath(Write, name)), reason)
		if got := protection.Why(must(paths.Real(name))); got != reason {
			t.Errorf("%s: Why gives %q, want %q", name, got, reason)
		}
	}
}

func TestAGitFolderNeedsAGrantThatNamesIt(t *testing.T) {
	root := inProject(t, slices.Concat(repository("repo/nested"), []string{
		"repo/.git/worktrees/w/HEAD", "repo/.git/worktrees/w/commondir = ../..", "repo/.git/modules/m/HEAD", "repo/.git/modules/m/objects/",
		"apart/.git = gitdir: store", "apart/store/HEAD", "apart/store/objects/",
	})...)
	t.Setenv("GIT_INDEX_FILE", "other-index")
	for name, gitDir := range map[string]string{
		".git/index": ".git", ".git/refs/heads/main": ".git", ".git/objects/ab/cd": ".git", ".git/info/attributes": ".git",
		".git/worktrees/w/index": ".git", ".git/modules/m/index": ".git", "nested/.git/index": "nested/.git",
		"../apart/store/index": "../apart/store", "other-index": "other-index",
	} {
		above := []string{root, ".", "../apart"}
		set := must(Resolve(Request{Write: above}, Origin{}))
		wantError(t, name, errorOf(set.CheckPath(Write, name)), protected.HoldsCommits)
		wantError(t, name, errorOf(set.CheckPath(Write, name)), "--allow-write "+must(paths.Real(gitDir)))
		for _, grant := range []string{gitDir, name} {
			set = must(Resolve(Request{Write: append(above, grant)}, Origin{}))
			wantError(t, name+" under "+grant, errorOf(set.CheckPath(Write, name)), "")
		}
	}
	set := must(Resolve(Request{Write: []string{"../apart", "../apart/store"}}, Origin{}))
	wantError(t, "a hook in a named git folder", errorOf(set.CheckPath(Write, "../apart/store/hooks/x")), protected.ObeyedByGit)
	if why := survey.Run("").Why(root + "/repo/.git/COMMIT_EDITMSG"); why != "" {
		t.Errorf("a commit's message %s", why)
	}
}

func TestNoGrantCoversTheApprovals(t *testing.T) {
	root := inProject(t)
	for _, name := range []string{".git/airsl/approved", "../home/.local/state/airsl/projects"} {
		for _, grant := range []string{root, ".git", path.Dir(name), name} {
			set := must(Resolve(Request{Write: []string{root, grant}}, Origin{}))
			wantError(t, name+" under "+grant, errorOf(set.CheckPath(Write, name)), "so no grant covers it")
			wantError(t, "moving it under "+grant, errorOf(set.CheckTree(path.Dir(name))), "so no grant covers it")
		}
	}
}

func TestTheCacheNeedsAGrantThatNamesIt(t *testing.T) {
	inProject(t)
	cache := must(paths.CacheDir())
	for _, above := range []string{"~", path.Dir(cache)} {
		set := must(Resolve(Request{Write: []string{above, cache + "/snapshots/own"}}, Origin{}))
		set = set.WithPrivate([]string{cache + "/hooks/own"}, nil)
		for name, want := range map[string]string{
			"/hooks/other/x.pyc": protected.LoadedByHooks, "/store/x": protected.LoadedByHooks, "/snapshots/other/x": protected.LoadedByHooks,
			"/hooks/own/x.pyc": "", "/snapshots/own/x": "", "-neighbour/x": "",
		} {
			wantError(t, name, errorOf(set.CheckPath(Write, cache+name)), want)
		}
		wantError(t, "moving its parent", errorOf(set.CheckTree(path.Dir(cache))), protected.LoadedByHooks)
	}
}

func TestTheListIsProtected(t *testing.T) {
	root := inProject(t, "home/.claude/settings.json -> ../dotfiles/claude.json", "repo/.gemini -> conf/gemini", "repo/.vscode -> conf/editor", "repo/airsl.toml -> conf/hooks.toml")
	wantProtected(t, root, protected.ObeyedByAgent, `
		.claude .claude/settings.json .claude/settings.local.json .CLAUDE/Settings.json web/.claude/hooks/x .codex/config.toml
		.codex/rules/x .cursor/hooks.json .qwen/settings.json .github/hooks/x.json .mcp.json conf/gemini/settings.json conf/editor/mcp.json
		.claude/worktrees/a/.claude/settings.json ../home/.claude.json ../home/.copilot/hooks/x ../home/dotfiles/claude.json`)
	wantProtected(t, root, protected.ObeyedByManager, `
		.husky/pre-commit web/.husky/x lefthook.yml .lefthook-local.toml .lefthook/pre-commit/x .pre-commit-config.yaml
		../home/.config/husky/init.sh`)
	wantProtected(t, root, protected.ObeyedByAirsl, "web/airsl.toml ../other/airsl.toml conf/hooks.toml web/airsl.lock")
	wantProtected(t, root, "", `
		src/a.go .github/workflows/ci.yml src/hooks/x config conf/other lefthook.md .cursor/rules/a.mdc .claude/worktrees/a/src/a.go
		../home/.claude/plans/a.md node_modules/x/.husky/pre-commit ../home/go/pkg/mod/x/.pre-commit-config.yaml`)

	set := must(Resolve(Request{Write: []string{"."}}, Origin{}))
	for _, name := range []string{".github", ".gemini", "conf"} {
		wantError(t, name, errorOf(set.CheckTree(name)), "only a write grant that names it")
	}
	set = must(Resolve(Request{Write: []string{".", ".claude", ".mcp.json", "../home/.claude"}}, Origin{}))
	for name, want := range map[string]string{".claude/settings.json": "", ".mcp.json": "", ".codex/hooks.json": protected.ObeyedByAgent} {
		wantError(t, name, errorOf(set.CheckPath(Write, name)), want)
	}
	listed := set.Protected()
	if !slices.Contains(listed, protected.Place{Path: root + "/repo/.git/hooks", Reason: protected.ObeyedByGit}) || slices.Contains(listed, protected.Place{Path: root + "/repo/.claude", Reason: protected.ObeyedByAgent}) {
		t.Errorf("Protected gives %v", listed)
	}
}

func TestWhatHooksRunIsProtected(t *testing.T) {
	root := inProject(t,
		"repo/.git/config = [hook \"lint\"]\ncommand = A=b/c sh -e tools/lint --out report.txt >log/x.sh\n[hook \"b\"]\ncommand = \\\"$(git rev-parse --show-toplevel)/tools/b\\\" src",
		"repo/.git/airsl/protected/1 = conf.toml\x00guards/a.lua\x00", "home/.local/state/airsl/protected/2 = $ROOT/plain/b.lua\x00",
		"repo/.git/worktrees/w/gitdir = $ROOT/linked/.git\n", "linked/.git",
		"repo/.git/worktrees/forged/gitdir = $ROOT/repo/guards/a.lua/.git\n",
		"repo/.git/hooks/pre-commit = #!/bin/sh\nAIRSL_INSTALLED_FROM=./old.toml PATH=\"$PATH\":/usr/bin /bin/airsl run --host git:pre-commit "+
			"--allow-write ./made.lua '$ROOT/repo/old/it'\\''s.lua' \"$@\" || status=$?\n",
		"repo/.git/hooks/commit-msg = exec airsl --config policy.toml --allow-write made.lua by-hand.lua \"$1\"",
		"repo/old/it's.lua = local a = require(\"lib.a\")", "repo/old/lib/a.lua = require 'b'",
		`repo/.claude/settings.json = {"hooks": [{"command": "AIRSL_INSTALLED_FROM=./old.toml /bin/airsl run --host claude $ROOT/repo/old/guard"},
			{"command" : "\"$CLAUDE_PROJECT_DIR\"/tools/check && uv run ~/fmt.py src"}]}`,
		`repo/.github/hooks/team.json = {"hooks": {"preToolUse": [{"type": "command", "bash": "./tools/copilot.sh"}]}}`,
	)
	wantProtected(t, root, protected.RunByHook, `
		tools/lint tools/b ../linked/tools/lint old.toml old/it's.lua old/lib/a.lua old/b.lua old/b/init.lua old/guard tools/check ../home/fmt.py
		policy.toml by-hand.lua tools/copilot.sh`)
	wantProtected(t, root, protected.ObeyedByAirsl, "conf.toml guards/a.lua ../linked/guards/a.lua ../plain/b.lua")
	wantProtected(t, root, "", "report.txt log/x.sh src/a made.lua guards/other.lua old/c.lua tools/other")
}

func TestCommandsAreReadAsTheirHostsReadThem(t *testing.T) {
	root := inProject(t,
		"repo/.gemini/settings.json = \uFEFF{ // the team's\r\n\"hooks\": [{\"comm\\u0061nd\": /* first */ \"cd tools && sh -c 'node check'\",},],\r\n"+
			"// \"command\": \"./commented\"\r\n\"note\": \"command\", \"./key\": 1, \"bash\": \"./not-geminis\"}",
		"repo/.git/hooks/pre-push = #!/bin/sh\nscript=guards/push.lua\nif ! airsl run \\\n  \"$script\"; then exit 1; fi\n# airsl run commented.lua\n./lint.sh",
		"repo/.git/hooks/pre-merge-commit = airsl hook --config=merge.toml git:pre-merge-commit\nfi",
		"repo/guards/push.lua = pcall(require, [[long]]) -- require 'comment'\nprint('require \"text\"')",
	)
	wantProtected(t, root, protected.RunByHook, "tools/check guards/push.lua guards/long.lua merge.toml")
	wantProtected(t, root, "", "commented key not-geminis commented.lua lint.sh guards/comment.lua guards/text.lua")
}

func TestEveryAgentsSettingsAreProtected(t *testing.T) {
	root := inProject(t)
	for _, agent := range hosts.Agents() {
		files := strings.Join(agent.Settings().AllFiles(), " ")
		wantProtected(t, root, protected.ObeyedByAgent, strings.ReplaceAll(files, "*", "x"))
	}
}

func TestTheSurveyStartsAtTheOriginsFolder(t *testing.T) {
	root := inProject(t, "repo/.git/config = [core]\nhooksPath = tools")
	t.Chdir("/")
	for _, origin := range []Origin{{Dir: root + "/repo"}, {Dir: root + "/home", Project: root + "/repo"}} {
		set := must(Resolve(Request{Write: []string{root}}, origin))
		wantError(t, "a hook", errorOf(set.CheckPath(Write, root+"/repo/tools/pre-commit")), protected.ObeyedByGit)
	}
}

func TestNoOrderOfStepsMakesAGitFolder(t *testing.T) {
	root := inProject(t,
		"repo/a/HEAD", "repo/a/objects/", "repo/b/HEAD", "repo/b/refs -> nowhere", "repo/c/objects/", "repo/c/refs/", "repo/d/commondir",
		"repo/fixture/HEAD", "repo/fixture/objects/", "repo/fixture/refs/",
		"out/bare/deep/HEAD", "out/bare/deep/commondir", "out/agent/deep/.claude/settings.json", "out/link/.github -> x", "out/plain/HEAD",
	)
	wantProtected(t, root, protected.MakesGitDir, "a/refs a/refs/heads/x a/commondir b/objects c/HEAD d/HEAD src/.git/objects")
	wantProtected(t, root, protected.ObeyedByGit, "src/.git fixture/config fixture/hooks/x")
	wantProtected(t, root, "", "e/HEAD e/objects a/config a/objects/x fixture/objects/ab/cd ../out/new/.git/config")

	set := must(Resolve(Request{Read: []string{root}, Write: []string{root}}, Origin{}))
	for from, want := range map[string]string{"bare": protected.MakesGitDir, "agent": protected.ObeyedByAgent, "link": protected.ObeyedByAgent, "plain": ""} {
		wantError(t, from, set.CheckMove(root+"/out/"+from, root+"/repo/moved"), want)
	}

	private := set.WithPrivate([]string{root + "/repo/tmp", root + "/repo/fixture"}, nil)
	wantError(t, "a private folder", errorOf(private.CheckTree("tmp/r/.git/config")), "")
	wantError(t, "into one", private.CheckMove(root+"/out/bare", root+"/repo/tmp/x"), "")
	wantError(t, "out of one", private.CheckMove(root+"/repo/fixture", root+"/repo/moved"), protected.MakesGitDir)
}

func TestACacheGetsNoGitFolder(t *testing.T) {
	root := inProject(t, slices.Concat(repository("cache/old"), repository("tmp/r"), []string{"cache/a/HEAD", "cache/a/objects/"})...)
	own := []string{root + "/cache", root + "/tmp"}
	writer := must(Resolve(Request{Write: []string{"."}}, Origin{})).WithPrivate(own, own[:1])
	for name, want := range map[string]string{
		"cache/a/refs": protected.MakesCachedGitDir, "cache/a/commondir": protected.MakesCachedGitDir, "cache/old/.git/config": protected.MakesCachedGitDir,
		"cache/a/config": "", "cache/b/.pre-commit-config.yaml": "", "tmp/r/.git/config": "",
	} {
		wantError(t, name, errorOf(writer.CheckPath(Write, "../"+name)), want)
	}
	wantError(t, "moving one in", writer.CheckMove(root+"/tmp/r", root+"/cache/r"), protected.MakesGitDir)
	wantError(t, "with no write grant", errorOf(Set{}.WithPrivate(own, own[:1]).CheckPath(Write, "../cache/a/refs")), "")
}

func TestAGrantCoversOnlyNewGitFoldersWhole(t *testing.T) {
	root := inProject(t, append(repository("repo/old"), "repo/.git/worktrees/old/HEAD", "repo/.git/worktrees/old/commondir = ../..")...)
	set := must(Resolve(Request{Write: []string{".", ".git", "old/.git", "new/.git", ".git/worktrees", ".git/worktrees/old", ".git/modules/a"}}, Origin{}))
	for name, want := range map[string]string{
		"new/.git/config": "", ".git/worktrees/new/commondir": "", ".git/modules/a/hooks/x": "",
		".git/config": protected.ObeyedByGit, "old/.git/config": protected.ObeyedByGit, ".git/modules/b/config": protected.ObeyedByGit,
		".git/worktrees/old/commondir": protected.ObeyedByGit, ".git/worktrees/OLD/config.worktree": protected.ObeyedByGit, "new/.mcp.json": protected.ObeyedByAgent,
	} {
		wantError(t, name, errorOf(set.CheckPath(Write, name)), want)
	}
	wantError(t, "removing one", errorOf(must(Resolve(Request{Write: []string{"."}}, Origin{})).CheckRemoval(".git/worktrees/old/commondir")), protected.ObeyedByGit)
	wantError(t, "a detour", set.CheckMove(root+"/repo/.git/worktrees/old", root+"/repo/.git/worktrees/new"), protected.ObeyedByGit)
}

func TestOtherRepositoriesAreProtectedUnlessNew(t *testing.T) {
	root := inProject(t, repository("projects/old")...)
	for made := paths.Now(); paths.Now() < made+20e6; { // file times are coarse
		runtime.Gosched()
	}
	set := must(Resolve(Request{Write: []string{root}}, Origin{}))
	wantError(t, "old", errorOf(set.CheckPath(Write, "../projects/old/.git/hooks/x")), protected.ObeyedByGit)
	wantError(t, "old", errorOf(set.CheckPath(Write, "../projects/old/.mcp.json")), protected.ObeyedByAgent)
	wantError(t, "making one", os.MkdirAll("../projects/new/.git", 0o755), "")
	if birth, _ := paths.Birth("../projects/new/.git"); birth == 0 {
		t.Skip("this file system keeps no birth times")
	}
	wantError(t, "new", errorOf(set.CheckPath(Write, "../projects/new/.git/config")), "")
}

func BenchmarkProtection(b *testing.B) {
	b.Run("survey", func(b *testing.B) {
		for b.Loop() {
			survey.Run("")
		}
	})
	b.Run("check", func(b *testing.B) {
		protection, target := survey.Run(""), must(paths.Real("some/deep/file.go"))
		for b.Loop() {
			protection.Why(target)
		}
	})
}
