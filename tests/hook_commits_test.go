package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newPushingRepo makes a repository whose first commit is on its remote, and installs its airsl.toml.
func newPushingRepo(t *testing.T, files map[string]string) repo {
	t.Helper()
	r := newCommittedRepo(t, files)
	remote := scratch(t, nil)
	r.git("init", "-q", "--bare", remote)
	r.git("remote", "add", "origin", remote)
	r.sh("git push -q origin main; airsl install")
	return r
}

// commit commits one file, and runs no hook.
func (r repo) commit(name, text string) {
	r.Helper()
	r.stage(name, text)
	r.git("commit", "-qnm", "change "+name)
}

func TestAPushJudgesEachRefsOwnContent(t *testing.T) {
	for name, hook := range map[string]string{
		"a program":                      `run = ["sh", "-c", '! grep bad "$@"', "sh"]`,
		"a program that finds its files": `run = ["sh", "-c", '! grep bad a.txt']` + "\npass_files = false",
		"a fixer":                        `run = ["sed", "-i", "s/bad/fixed/"]` + "\nfix = true",
		"a script":                       `use = "deny-pattern"` + "\nargs = [\"bad\"]",
		"a fixing script":                `use = "trailing-whitespace"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newPushingRepo(t, map[string]string{"a.txt": "", "airsl.toml": "[[hook]]\non = \"git:pre-push\"\nfiles = \"*.txt\"\n" + hook})
			r.git("checkout", "-qb", "broken")
			r.commit("a.txt", "bad \n")
			r.git("checkout", "-qb", "mended")
			r.commit("a.txt", "mended\n")
			r.git("checkout", "-qb", "unmended", "broken")
			r.commit("notes", "the fault is older than this commit")
			r.git("checkout", "-qb", "other", "main")
			r.commit("a.txt", "good\n")

			for _, refs := range []string{"other broken", "broken other", "mended broken", "mended unmended"} {
				report := r.refuses("git push -q origin "+refs, "failed to push")
				if strings.Contains(name, "program") && (!strings.Contains(report, "on refs/heads/") || strings.Contains(report, "heads/mended")) {
					t.Errorf("the report does not name the ref that fails:\n%s", report)
				}
			}
			r.wantFile("a.txt", "good\n", "good\n")
			r.git("push", "-q", "origin", "other", "mended")
		})
	}
}

func TestAFixToAnotherBranchStaysOutOfTheWorkTree(t *testing.T) {
	t.Parallel()
	const config = `[[hook]]
on = "git:pre-push"
use = "trailing-whitespace"
[[hook]]
on = "git:pre-push"
run = ["sh", "-c", "cat *.txt >all"]
pass_files = false
write = "all"
`
	r := newPushingRepo(t, map[string]string{"a.txt": "a\n", "all": "a\n", "airsl.toml": config})
	r.git("checkout", "-qb", "other")
	r.commit("b.txt", "b\n")
	r.commit("notes", "blank \n")
	r.git("checkout", "-q", "main")
	r.commit("notes", "blank \n")
	wantChanges := func(want string) {
		t.Helper()
		if got := r.git("diff", "--name-only"); got != want {
			t.Errorf("the changed files are %q, want %q", got, want)
		}
		r.git("checkout", "-q", ".")
	}
	const left = "Left your copy of all as it is: the fix is for a branch that is not checked out"
	r.refuses("git push -q origin other", left)
	wantChanges("")
	for _, refs := range []string{"main other", "other main"} {
		r.refuses("git push -q origin "+refs, left)
		wantChanges("notes\n")
	}
	r.git("checkout", "-qb", "later", "other")
	r.commit("more", "")
	r.refuses("git push -q origin other", "Fixed 2 files")
	wantChanges("all\nnotes\n")
}

func TestSecretsReadsEveryNewCommit(t *testing.T) {
	t.Parallel()
	r := newPushingRepo(t, map[string]string{
		"old.txt": madeUpKey + "\n1\n2\n3\n", "airsl.toml": "[[hook]]\nuse = \"secrets\"\non = \"git:pre-push\"\n",
	})
	r.commit("a.txt", madeUpKey+"\n")
	leaked := r.git("rev-parse", "HEAD")[:7]
	r.sh("git rm -q a.txt; git commit -qnm removed")
	r.refuses("git push -q origin main", "a.txt:1", leaked)
	r.refuses("airsl hook git:pre-push --from origin/main", "a.txt:1", leaked)

	// A merge can add one too, which neither side has.
	r.sh("git reset -q --hard origin/main; git checkout -qb side")
	r.commit("b.txt", "b\n")
	r.sh("git checkout -q main; git merge -q --no-ff --no-commit side")
	r.commit("b.txt", madeUpKey+"\n")
	r.commit("b.txt", "b\n")
	r.refuses("git push -q origin main", "b.txt:1", r.git("rev-parse", "HEAD~1")[:7])

	// What the remote has already is no new leak, even under another name.
	r.sh("git reset -q --hard origin/main; git mv old.txt new.txt; echo 4 >> new.txt; git commit -qnam moved; git push -q origin main")
}

func TestAPushOfADeletionOrOfATaggedBlobPasses(t *testing.T) {
	t.Parallel()
	r := newPushingRepo(t, map[string]string{
		"airsl.toml": "[[hook]]\non = \"git:pre-push\"\nrun = [\"cat\", \"airsl.toml\"]\npass_files = false\n",
	})
	r.sh("git tag -m key key HEAD:airsl.toml; git push -q origin key main:copy; git push -q origin :copy")
}

func TestADeletionStartsAHookThatFindsItsOwnFiles(t *testing.T) {
	t.Parallel()
	const hook = "[[hook]]\nname = %q\non = \"git:pre-commit\"\nrun = [\"false\"]\nfiles = %q\npass_files = %v\n"
	r := newCommittedRepo(t, map[string]string{
		"a.src": "a\n", "b.src": "b\n",
		"airsl.toml": fmt.Sprintf(hook, "whole", "*.src", false) + fmt.Sprintf(hook, "each", "*.src", true) + fmt.Sprintf(hook, "other", "*.md", false),
	})
	for _, change := range []string{"git rm -q a.src", "git mv b.src b.old"} {
		r.sh(change)
		r.wantRefusal(r.hooks(), "FAIL   whole", "skip   each", "skip   other")
		r.git("commit", "-qm", "gone")
		r.wantRefusal(r.hooks("--from", "HEAD~1"), "FAIL   whole", "skip   each", "skip   other")
	}
}

func TestGosHooksNoticeADeletedOrEmbeddedFile(t *testing.T) {
	t.Parallel()
	needProgram(t, "go")
	r := newPushingRepo(t, map[string]string{
		"airsl.toml": "[[hook]]\nuse = [\"go-vet\", \"go-test\"]\n",
		"lib/go.mod": goModule, "lib/a.go": "package p\n\nvar A = b\n", "lib/b.go": "package p\n\nvar b = 1\n",
		"web/go.mod": goModule, "web/page/index.html": "",
		"web/a.go":     "package p\n\nimport \"embed\"\n\n//go:embed page\nvar Page embed.FS\n",
		"tools/go.mod": goModule, "tools/notes": "", "README": "",
	})
	r.refuses("git rm -q lib/b.go; git commit -qm needed", "undefined: b")

	// Nothing is left to check of a module that is gone, or that has no Go file, or beside the modules.
	r.sh("git rm -qr lib; echo more | tee README > tools/notes; git commit -qam gone; git push -q origin main")

	r.sh("git mv web/page/index.html web/page/_index.html; git commit -qm hidden")
	r.refuses("git push -q origin main", "no embeddable files")
}

func TestNoPathOfACommitReachesGitsFolder(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"airsl.toml": stripsBlanks})
	config := readFile(t, r.dir, ".git/config") + "# a comment \n"
	r.write(".git/config", config)
	entry := "100644 blob " + strings.TrimSpace(r.git("hash-object", "-w", ".git/config")) + "\tconfig\n"
	makeTree := func(entries string) string { return strings.TrimSpace(r.feed(entries, "git", "mktree").stdout) }
	for _, folder := range []string{".git", ".GIT", ".git ", ".git.", "git~1", ".g\u200cit", ".git::$INDEX_ALLOCATION", `a\.git`, "..", "."} {
		tree := makeTree("040000 tree " + makeTree(entry) + "\t" + folder + "\n")
		for _, top := range []string{tree, makeTree("040000 tree " + tree + "\tsub\n")} {
			commit := strings.TrimSpace(r.git("commit-tree", "-p", "HEAD", "-m", "crafted", top))
			r.wantRefusal(r.hooks("--from", "HEAD", "--to", commit), "which git refuses to check out")
		}
	}
	if got := readFile(t, r.dir, ".git/config"); got != config {
		t.Errorf("the config is now %q", got)
	}
}

func TestTheRunnersGitNeverComesFromTheCheckout(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"airsl.toml": stripsBlanks})
	r.stage("a.txt", "a \n")
	r.writeProgram(".venv/bin/git", "#!/bin/sh\n: > '"+r.dir+"/ran'\n")
	r.sh(`PATH="$PWD/.venv/bin:.venv/bin:$PATH" airsl hook git:pre-commit --config airsl.toml; test ! -e ran`)
	r.wantFile("a.txt", "a\n", "a\n")
}

// countGits returns r with a log of the git commands that start, and a function that counts one in it.
func (r repo) countGits() (logged repo, count func(command string) int) {
	log := filepath.Join(scratch(r, map[string]string{"log": ""}), "log")
	r.env = append(r.env[:len(r.env):len(r.env)], "GIT_TRACE="+log)
	return r, func(command string) int {
		defer os.Truncate(log, 0) //nolint:errcheck // the next count would be too high
		return strings.Count(readFile(r, log), "built-in: git "+command)
	}
}

func TestABloblessCloneFetchesOnlyWhatAHookTakes(t *testing.T) {
	t.Parallel()
	origin := newCommittedRepo(t, map[string]string{
		"in/a.txt": "", "out/old.dat": "old\n", "airsl.toml": "[[hook]]\nuse = \"deny-pattern\"\nargs = [\"x\"]\nfiles = \"*.txt\"\n",
	})
	origin.sh(`git config uploadpack.allowFilter true; git checkout -qb side; git rm -q out/old.dat; mkdir -p out
		for i in $(seq 20); do echo $i > out/$i.dat; echo $i. > out/$i.txt; done; git add .; git commit -qm side; git checkout -q main`)
	origin.git("clone", "-q", "--filter=blob:none", "--sparse", "file://"+origin.dir, "clone")
	r, count := origin.in("clone").countGits()
	r.sh("git merge -q --no-ff --no-commit -s ours origin/side; git read-tree -m -u origin/side")
	count("fetch")

	r.passes()
	if fetches := count("fetch"); fetches != 0 {
		t.Errorf("the merge made %d fetches", fetches)
	}
	r.sh("git merge --quit; git reset -q HEAD out/old.dat")
	count("fetch")
	r.passes()
	missing := strings.Count(r.git("rev-list", "--objects", "--missing=print", "origin/side"), "?")
	if fetches := count("fetch"); fetches != 1 || missing < 20 {
		t.Errorf("the hook's files took %d fetches, and %d blobs were left on the server", fetches, missing)
	}
}

func TestAThousandTagsArePushedInLittleMemory(t *testing.T) {
	const tags, files = 1000, 2000
	r := newCommittedRepo(t, map[string]string{
		"count.lua":  `print(#airsstack.hook.files() .. " versions")`,
		"airsl.toml": "[[hook]]\non = \"git:pre-push\"\nscript = \"count.lua\"\n[[hook]]\nuse = \"secrets\"\non = \"git:pre-push\"\n",
	})
	var history strings.Builder
	for tag := range tags {
		fmt.Fprintf(&history, "commit refs/heads/releases\nmark :%d\ncommitter A <a@example.com> %[1]d +0000\ndata 0\n", tag+1)
		for file := tag; file < files && (tag == 0 || file == tag); file++ {
			fmt.Fprintf(&history, "M 644 inline %d/%d\ndata <<END\n%[2]d in %d\nEND\n", file%50, file, tag)
		}
		fmt.Fprintf(&history, "reset refs/tags/v%d\nfrom :%d\n", tag, tag+1)
	}
	r.feed(history.String(), "git", "fast-import", "--quiet")
	pushed := r.git("for-each-ref", "--format=%(refname) %(objectname) %(refname) "+strings.Repeat("0", 40), "refs/tags")

	got := r.feed(pushed, "airsl", "hook", "git:pre-push", "--config", "airsl.toml", "origin", "nowhere")
	isWhole := strings.Contains(got.stdout, fmt.Sprint(files+tags-1, " versions"))
	if peak := peakMemory(got.state); got.code != 0 || !isWhole || peak > 100e6 {
		t.Errorf("exit %d, with %d MB in one process:\n%s%s", got.code, peak/1e6, got.stdout, got.stderr)
	}
}

func TestAProgramRunsOnceForEachPushedCommitAndItsOutputIsBounded(t *testing.T) {
	t.Parallel()
	const tags, commits = 1000, 20
	log := scratch(t, nil)
	r := newCommittedRepo(t, map[string]string{"airsl.toml": fmt.Sprintf(`[[hook]]
		on = "git:pre-push"
		run = ["sh", "-c", 'cat number >>$0/runs; yes "on $(cat number)" | head -c 40000; test $(cat number) -lt 10', %[1]q]
		verbose = true
		write = %[1]q`, log)})
	var history strings.Builder
	for commit := range commits {
		fmt.Fprintf(&history, "commit refs/heads/releases\nmark :%d\ncommitter A <a@example.com> %[1]d +0000\ndata 0\n", commit+1)
		fmt.Fprintf(&history, "M 644 inline number\ndata <<END\n%d\nEND\n", commit)
	}
	for tag := range tags {
		fmt.Fprintf(&history, "tag v%d\nfrom :%d\ntagger A <a@example.com> 1 +0000\ndata 0\n", tag, tag%commits+1)
	}
	r.feed(history.String(), "git", "fast-import", "--quiet")
	pushed := r.git("for-each-ref", "--format=%(refname) %(objectname) %(refname) "+strings.Repeat("0", 40), "refs/tags")

	got := r.feed(pushed, "airsl", "hook", "git:pre-push", "--config", "airsl.toml", "origin", "nowhere")
	report := r.wantRefusal(got, "on 10\n")
	if runs := strings.Count(readFile(t, log, "runs"), "\n"); runs != commits {
		t.Errorf("it ran %d times", runs)
	}
	if others := strings.Count(report, "it also fails on"); others != commits-11 || strings.Contains(report, "on 11\n") {
		t.Errorf("the report has %d bytes, and names %d more refs", len(report), others)
	}
}
