package tests

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// withRepositories makes work/plain, work/linked and work/plain/module, each with
// a staged, an unstaged and an ignored change, under a config in three files.
func (w *world) withRepositories() {
	w.need("git", "--version")
	w.write(map[string]string{
		"home/.gitconfig":  "[include]\npath = conf/more\n[core]\nexcludesFile = ~/conf/ignore\n",
		"home/conf/more":   "[user]\nname = Test\nemail = test@example.com\n[core]\nabbrev = 13\n[protocol \"file\"]\nallow = always\n",
		"home/conf/ignore": "*.ignored\n",
	})
	w.shell("work", `
		for r in origin plain; do
			git init -q $r; mkdir $r/sub; for f in staged unstaged clean sub/file; do echo 1 >$r/$f; done
			git -C $r add .; git -C $r commit -qm first
		done
		git -C plain submodule -q add ../origin module; git -C plain commit -qm module
		git -C plain worktree add -q ../linked
		for r in plain linked plain/module; do
			echo 2 >$r/staged; git -C $r add staged; echo 2 >$r/unstaged; : >$r/a.ignored
		done`)
}

func TestConfinedGitSeesWhatGitSees(t *testing.T) {
	needKernel(t, withLandlock)
	inEveryWorld(t, func(w *world) {
		w.withRepositories()
		for _, dir := range []string{"work/plain", "work/plain/sub", "work/linked", "work/plain/module"} {
			for _, command := range []string{"git status", "git diff --cached", "git log --oneline", "git rev-parse --show-toplevel --git-dir HEAD"} {
				inside := w.child(dir, "", strings.Fields(command)...)
				if outside := w.shell(dir, command); inside.stdout != outside || inside.stderr != "" || inside.code != 0 {
					w.Errorf("%s in %s:\n%s%s\nwant:\n%s", command, dir, inside.stdout, inside.stderr, outside)
				}
			}
		}
		for _, command := range []string{"git add unstaged", "git -C ../origin log", "git hash-object ../origin/clean"} {
			if r := w.child("work/plain", "", strings.Fields(command)...); r.code != 3 {
				w.Errorf("%s: exit %d", command, r.code)
			}
		}
	})
}

func TestConfinedGitInsideAHook(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		w.withRepositories()
		w.write(map[string]string{
			"work/new/.keep": "",
			"hook/pre-commit": fmt.Sprintf("#!/bin/sh\nexec %s --allow-exec git --allow-write %s --allow-write %s %s\n",
				w.airsl, w.path("work/origin/.git"), w.path("work/new"), w.path("hook/look.lua")),
			"hook/look.lua": fmt.Sprintf(`
				local function git(args, cwd)
					local r = airsstack.proc.run({"git", table.unpack(args)}, {cwd = cwd})
					assert(r.status == 0, r.stderr)
					return r.stdout
				end
				local names, other = {"diff", "--cached", "--name-only"}, %q
				assert(git(names) == "staged\nunstaged\n")
				assert(git(names, "sub") == "staged\nunstaged\n")
				assert(git({"-C", "sub", "ls-files"}) == "file\n")
				assert(airsstack.git.staged_content("unstaged") == "2\n")
				git({"-C", other, "read-tree", "--empty"})
				git({"read-tree", "HEAD"}, other)
				git({"init", "-q", other .. "/../new"})
				assert(git(names) == "staged\nunstaged\n")`, w.path("work/origin")),
		})
		for _, dir := range []string{"work/linked", "work/plain/module"} {
			got := w.shell(dir, "git -c core.hooksPath="+w.path("hook")+" commit -qam next; git show --format= --name-only; rm -r "+w.path("work/new/.git"))
			if got != "staged\nunstaged\n" {
				w.Errorf("%s committed %q", dir, got)
			}
		}
		w.shell("work/plain", "git -C module reset -q --hard HEAD~; git -c core.hooksPath="+w.path("hook")+" commit -qam next")
	})
}

func TestConfinedGitWritesWhereGranted(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		w.withRepositories()
		w.write(map[string]string{"scratch/r/file": "x"})
		for _, command := range []string{"init -q", "add file", "commit -qm one"} {
			argv := append([]string{"git", "-C", w.path("scratch/r")}, strings.Fields(command)...)
			w.expect(w.child("work/plain", "--allow-write "+w.path("scratch")+" --allow-write "+w.path("scratch/r/.git"), argv...), "")
		}
		if got := w.shell("scratch/r", "git log --format=%an:%s; cat file"); got != "Test:one\nx" {
			w.Errorf("got %q", got)
		}
	})
}

func TestAHookThatWritesTheProjectStagesNothing(t *testing.T) {
	needKernel(t, withWarden)
	r := newStagedRepo(t, map[string]string{
		"plant.sh":   `git update-index --add --cacheinfo "100644,$(git rev-parse :plant.sh),.mcp.json"; echo >ran`,
		"airsl.toml": "[[hook]]\non = 'git:post-commit'\nrun = ['sh', 'plant.sh']\nexec = 'git'\nwrite = '.'\n",
	})
	r.sh("airsl install; git commit -qm one; rm ran; airsl hook git:post-commit; test -f ran")
	if tracked := r.git("ls-files"); strings.Contains(tracked, ".mcp.json") {
		t.Errorf("the hook staged a file:\n%s", tracked)
	}
}

func TestADotfilesRepositoryDoesNotOpenTheHomeFolder(t *testing.T) {
	needKernel(t, withLandlock)
	inEveryWorld(t, func(w *world) {
		w.need("git", "--version")
		w.write(map[string]string{"home/.gitconfig": gitIdentity, "home/.ssh/key": "secret", "home/notes/a": "a"})
		w.shell("home", "git init -q; git add notes")
		refused := func(dir string) {
			if r := w.child(dir, "", "git", "hash-object", w.path("home/.ssh/key")); r.code == 0 {
				w.Errorf("in %s, git read the home folder", dir)
			}
			w.expect(w.child(dir, "", "git", "diff", "--cached", "--name-only"), "notes/a\n")
		}
		refused("home")
		refused("home/notes")
		w.expect(w.child("home/notes", "", "git", "grep", "-h", "a"), "a\n")

		w.shell("home", "mv .git .dotfiles")
		w.env = append(w.env, "GIT_DIR="+w.path("home/.dotfiles"), "GIT_WORK_TREE="+w.path("home"))
		refused("home")
	})
}

func TestAChildCanMakeRepositoriesOnlyOutsideProjects(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		w.withRepositories()
		w.write(map[string]string{"scratch/.keep": ""})
		flags := fmt.Sprintf("--allow-read . --allow-write sub --allow-read %[1]s --allow-write %[1]s", w.path("scratch"))
		w.expect(w.child("work/plain", flags, "sh", "-ec",
			"cd ../../scratch; git init -q --bare deep/bare; git clone -q ../work/plain r; git -C r worktree add -q ../w"), "")
		for _, script := range []string{
			"git init -q sub",
			"git init -q --bare sub",
			"cd sub; mkdir -p objects refs; echo 'ref: refs/heads/main' >x; ln x HEAD || ln -s x HEAD || mv x HEAD",
			"mv ../../scratch/deep sub/deep",
		} {
			if r := w.child("work/plain", flags, "sh", "-ec", script); r.code == 0 {
				w.Errorf("%s: it worked", script)
			}
			if got := w.shell("work/plain", "git -C sub rev-parse --show-toplevel"); got != w.path("work/plain")+"\n" {
				w.Fatalf("%s: git now finds %s", script, got)
			}
		}
	})
}

func TestTheFlagsInARefusalLetGitMakeAGitFolder(t *testing.T) {
	needKernel(t, withWarden)
	hint := regexp.MustCompile(`allow it with (--allow-write \S+)`)
	inEveryWorld(t, func(w *world) {
		newProject(w)
		w.write(map[string]string{"home/.gitconfig": gitIdentity})
		w.shell("work", "git add top; git commit -qnm first")
		for _, command := range []string{"git init -q sub", "git worktree add -q tree", "git worktree add -q second", "git init -q --bare bare"} {
			flags, r := onProject, w.exec("work", onProject, strings.Fields(command)...)
			for try := 0; try < 3 && r.code != 0; try++ { // a worktree needs its branch, its .git file and its git folder
				for _, match := range hint.FindAllStringSubmatch(r.stderr, -1) {
					flags += " " + match[1]
				}
				r = w.exec("work", flags, strings.Fields(command)...)
			}
			if r.code != 0 || flags == onProject {
				w.Errorf("%s with %s: exit %d, %s", command, flags, r.code, r.stderr)
			}
		}
		if left := w.shell("work", "ls .git/worktrees"); left != "second\ntree\n" {
			w.Errorf("the refused tries left %q", left)
		}
		w.expect(w.exec("work", "--allow-write alone/.git", "git", "init", "-q", "alone"), "")
		if r := w.exec("work", "--allow-write alone/.git", "sh", "-c", "echo >alone/.git/hooks/pre-commit"); r.code == 0 {
			w.Error("the grant still covers the hooks once the git folder exists")
		}
	})
}

func TestAHookThatMayLinkLeavesNoRepositoryInItsCache(t *testing.T) {
	needKernel(t, withWarden)
	const config = `[[hook]]
on = "git:pre-commit"
run = ["sh", "-c", "git init -q $TMPDIR/r && git init -q $XDG_CACHE_HOME/r"]
`
	inEveryWorld(t, func(w *world) {
		newProject(w)
		w.shell("work", "git add top")
		for _, mayWrite := range []bool{true, false} {
			w.write(map[string]string{"work/airsl.toml": config + map[bool]string{true: `write = "."`}[mayWrite]})
			w.shell("work", w.airsl+" install")
			r := finish(w, w.command("work", w.airsl, "hook", "git:pre-commit"))
			found := w.shell("home", "for r in .cache/airsl/worktrees/*/caches/*/*/r; do git -C $r rev-parse --git-dir 2>/dev/null || true; done")
			if (found == "") != mayWrite || strings.Contains(r.stdout+r.stderr, "would leave a git folder") != mayWrite {
				w.Errorf("with write %v, git finds %q after:\n%s%s", mayWrite, found, r.stdout, r.stderr)
			}
		}
	})
}
