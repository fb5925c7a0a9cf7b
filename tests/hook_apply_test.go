package tests

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

const stripsBlanks = "[[hook]]\nuse = \"trailing-whitespace\"\n"

// hooks runs the pre-commit hooks of airsl.toml.
func (r repo) hooks(args ...string) result {
	r.Helper()
	return r.run("airsl", append([]string{"hook", "git:pre-commit", "--config", "airsl.toml"}, args...)...)
}

// passes is hooks for a run that has to pass. It returns the report.
func (r repo) passes(args ...string) string {
	r.Helper()
	got := r.hooks(args...)
	if got.code != 0 {
		r.Fatalf("exit %d\n%s%s", got.code, got.stdout, got.stderr)
	}
	return got.stdout
}

// wantFile fails unless a file holds those texts in the work tree and in the index.
func (r repo) wantFile(name, working, staged string) {
	r.Helper()
	if got := readFile(r, r.dir, name); got != working {
		r.Errorf("%s holds %q, want %q", name, got, working)
	}
	if got := r.git("show", ":"+name); got != staged {
		r.Errorf("%s is staged as %q, want %q", name, got, staged)
	}
}

// A pause is a pipe, on which a hook waits until the test has acted.
type pause string

func newPause(t *testing.T) pause {
	pipe := filepath.Join(scratch(t, nil), "pause")
	if err := unix.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	return pause(pipe)
}

// hook returns a hook that waits, and then runs the Lua in rest.
func (p pause) hook(r repo, rest string) string {
	r.write("pause.lua", fmt.Sprintf("airsstack.fs.read(%q)\n%s", p, rest))
	return fmt.Sprintf("[[hook]]\non = \"git:pre-commit\"\nscript = \"pause.lua\"\nread = %q\n", p)
}

// during runs the hooks, and a shell script while they wait.
func (p pause) during(r repo, script string, args ...string) result {
	r.Helper()
	meddler := r.command("sh", "-c", `exec 3> "$0"; `+script+"; echo >&3", string(p))
	if err := meddler.Start(); err != nil {
		r.Fatal(err)
	}
	got := r.hooks(args...)
	_, _ = meddler.Process.Kill(), meddler.Wait() // it still waits if the hooks never began
	return got
}

func TestTheCommitStopsIfTheIndexChangesWhileTheHooksRun(t *testing.T) {
	for name, c := range map[string]struct{ text, meanwhile, working, staged string }{
		"git add":              {"old \n", "echo new > a.txt; git add a.txt", "new\n", "new\n"},
		"git restore --staged": {"old \n", "git restore --staged a.txt", "old \n", "start\n"},
		"another file":         {"old \n", "echo b > b.txt; git add b.txt", "old \n", "old \n"},
		"with nothing to fix":  {"old\n", "echo 'new ' > a.txt; git add a.txt", "new \n", "new \n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, p := newCommittedRepo(t, map[string]string{"a.txt": "start\n"}), newPause(t)
			r.write("airsl.toml", stripsBlanks+p.hook(r, ""))
			r.stage("a.txt", c.text)
			r.wantRefusal(p.during(r, c.meanwhile), "what is staged changed while the hooks ran")
			r.wantFile("a.txt", c.working, c.staged)
		})
	}
}

func TestAnEditorsGitStatusDoesNotStopTheCommit(t *testing.T) {
	t.Parallel()
	r, p := newCommittedRepo(t, map[string]string{"b.txt": "b\n"}), newPause(t)
	r.write("airsl.toml", stripsBlanks+p.hook(r, ""))
	r.stage("a.txt", "a \n")
	if got := p.during(r, "touch -t 200001010000 b.txt; git status"); got.code != 0 {
		t.Fatal(got.stdout, got.stderr)
	}
	r.wantFile("a.txt", "a\n", "a\n")
}

func TestASaveDuringACheckIsNotJudged(t *testing.T) {
	t.Parallel()
	r, p := newCommittedRepo(t, map[string]string{"keep": ""}), newPause(t)
	r.write("airsl.toml", p.hook(r, `print("it ends in " .. airsstack.hook.files()[1].read(3 << 20))`))
	r.stage("a.txt", strings.Repeat("\n", 3<<20)+"staged") // too large to be held in memory
	got := p.during(r, "printf edited | dd of=a.txt bs=1024 seek=3072 conv=notrunc")
	if got.code != 0 || !strings.Contains(got.stdout, "it ends in staged") {
		t.Error(got.stdout, got.stderr)
	}
}

func TestFixesThatUndoTheWholeChangeStopTheCommit(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"a.txt": "a\n", "b.txt": "b\n", "airsl.toml": stripsBlanks})
	r.must("airsl", "install")
	r.stage("a.txt", "a \n")
	r.refuses("git commit -qm staged", "nothing to commit")
	r.write("a.txt", "a \n")
	r.refuses("git commit -qam all", "nothing to commit")
	r.wantFile("a.txt", "a\n", "a\n")

	r.stage("a.txt", "a \n")
	r.sh("git rm -q b.txt; git commit -qm 'a deletion is left'; git diff-index --quiet HEAD")
}

func TestPlumbingSeesNoEditAfterAFix(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"a.txt": "", "airsl.toml": stripsBlanks})
	r.must("airsl", "install")
	for i, commit := range []string{"git add a.txt; git commit -qm staged", "git commit -qam all", "git commit -qm named a.txt"} {
		r.write("a.txt", fmt.Sprint(i, " \n"))
		r.sh(commit + "; git diff-index --quiet HEAD")
	}
}

func TestAFixKeepsAnExpandedIdent(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{".gitattributes": "*.txt ident\n", "a.txt": "$Id$\na\n1\n2\n3\n", "airsl.toml": twoFixers})
	r.sh("rm a.txt; git checkout -q a.txt")
	ident, _, _ := strings.Cut(readFile(t, r.dir, "a.txt"), "\n")
	if ident == "$Id$" {
		t.Fatal("git did not expand it")
	}
	r.stage("a.txt", ident+" \nbad\n1\n2\n3\n")
	r.write("a.txt", ident+" \nbad\n1\n2\n3\nunstaged\n")
	r.passes()
	r.wantFile("a.txt", ident+"\ngood\n1\n2\n3\nunstaged\n", "$Id$\ngood\n1\n2\n3\n")
}

func TestAFixAndItsUndoKeepHardLinks(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"airsl.toml": twoFixers})
	for _, texts := range [][2]string{{"shorter  \n", "shorter\n"}, {"bad bad\n", "good bad\n"}} {
		r.sh("rm -f *.txt other")
		r.write("a.txt", texts[0])
		r.sh("ln a.txt b.txt; ln a.txt other; git add a.txt b.txt")
		if report := r.passes(); strings.Contains(report, "Left your copy") {
			t.Error(report)
		}
		r.wantFile("b.txt", texts[1], texts[1])
		r.sh("cmp a.txt other; airsl undo; cmp a.txt other")
		r.wantFile("b.txt", texts[0], texts[0])
	}
}

func TestUndoMendsAHardLinkedFileThatAKillLeftHalfWritten(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"airsl.toml": stripsBlanks})
	const old, fixed = "one  \ntwo\nthree\n", "one\ntwo\nthree\n"
	undoFrom := func(left string) result {
		r.sh("rm -f a.txt other")
		r.write("a.txt", old)
		r.sh("ln a.txt other; git add a.txt")
		r.passes()
		r.sh("printf '" + left + "' >a.txt")
		return r.run("airsl", "undo")
	}
	for _, written := range []int{5, len(fixed)} {
		if got := undoFrom(fixed[:written] + old[written:]); got.code != 0 || readFile(r, r.dir, "other") != old {
			t.Errorf("after %d bytes: %s%s", written, got.stdout, got.stderr)
		}
	}
	for _, edited := range []string{"one\ntwo\nthrow\n", "one\ntwo\n", fixed + "four\n"} {
		if got := undoFrom(edited); got.code != 1 || readFile(r, r.dir, "other") != edited {
			t.Errorf("undo replaced %q: %s%s", edited, got.stdout, got.stderr)
		}
	}
}

func TestANameThatGitCannotTrackIsNotDroppedInSilence(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{".gitignore": "cache/\n", "out/kept": "", "airsl.toml": `[[hook]]
		on = "git:pre-commit"
		run = ["sh", "-c", "cd out; mkdir git~1; touch git~1/x git~1/y made; mkdir -p cache/clone; touch cache/clone/.git"]
		pass_files = false
		write = "out"`})
	r.stage("a.txt", "a\n")
	if report := r.passes(); !strings.Contains(report, "dropped 'out/git~1' and out/cache/clone/.git, since") {
		t.Error(report)
	}
	r.sh("test -f out/made; test ! -e out/git~1; test ! -e out/cache/clone/.git")
}

func TestAFixAndItsUndoKeepExtendedAttributes(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"airsl.toml": stripsBlanks})
	r.writeAs("a.txt", "a \n", 0o640)
	file := filepath.Join(r.dir, "a.txt")
	if err := unix.Setxattr(file, "user.label", []byte("kept"), 0); err != nil {
		t.Skip("this file system has no extended attributes:", err)
	}
	r.git("add", "a.txt")
	for _, command := range []string{"airsl hook git:pre-commit --config airsl.toml", "airsl undo"} {
		r.sh(command)
		value := make([]byte, 16)
		size, err := unix.Getxattr(file, "user.label", value)
		if info, _ := os.Stat(file); err != nil || string(value[:size]) != "kept" || info.Mode() != 0o640 {
			t.Errorf("after %s: %v, %q, %v", command, err, value, info.Mode())
		}
	}
}

func TestTheCataloguesFixersObeyProtectedFiles(t *testing.T) {
	t.Parallel()
	const stripsMore = stripsBlanks + "args = [\"--chars\", \" 1\"]\n"
	r := newCommittedRepo(t, map[string]string{"airsl.toml": stripsMore})
	r.stage(".husky/pre-commit", "exit 1\n")
	r.wantRefusal(r.hooks(), "so this fix is not applied", "-exit 1")
	r.wantFile(".husky/pre-commit", "exit 1\n", "exit 1\n")

	r.write("airsl.toml", stripsMore+"write = \".husky/pre-commit\"\n")
	r.passes()
	r.wantFile(".husky/pre-commit", "exit\n", "exit\n")
}

func TestAFixToProtectedSettingsAppliesIfTheDataStaysTheSame(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{
		"put.lua":    `airsstack.hook.files()[1].write(arg[1])`,
		"airsl.toml": "",
	})
	for _, c := range []struct {
		name, before, after string
		applies             bool
	}{
		{".mcp.json", `{"b":1,"a":["x"]}`, "{\r\n  \"a\": [\"\\u0078\"], // why\r\n  \"b\": 1,\r\n}\r\n", true},
		{".mcp.json", `{"a":"x"}`, `{"a":"y"}`, false},
		{".mcp.json", `{"a":"x"}`, `{"a":"y","a":"x"}`, false},
		{".mcp.json", `{"a":"x"}`, "{\"a\":\"x\" // \r,\"b\":1\n}", false},
		{".mcp.json", `{broken`, `{broken `, false},
		{"lefthook.yml", "a: {b: 'c'}  \n", "a:\n  b: c\n", true},
		{"lefthook.yml", "a: |\n  b \n", "a: |\n  b\n", false},
		{"lefthook.yml", "a: '1'\n", "a: 1\n", false},
		{"lefthook.yml", "a: b\n", "a: b\n---\nc: d\n", false},
		{"sub/airsl.toml", "\ufeffread='a'", "read = \"a\"\n", true},
		{"sub/airsl.toml", "read='a'", "read='/'", false},
		{".husky/pre-commit", "{} ", "{}", false},
	} {
		r.write("airsl.toml", fmt.Sprintf("[[hook]]\non = \"git:pre-commit\"\nscript = \"put.lua\"\nfix = true\nargs = [%q]\n", c.after))
		r.write(c.name, c.before)
		report := r.hooks("--files", c.name).stdout
		if applied := readFile(t, r.dir, c.name) == c.after; applied != c.applies || applied == strings.Contains(report, "is not applied") {
			t.Errorf("%s from %q to %q: applied is %v\n%s", c.name, c.before, c.after, applied, report)
		}
	}
}

func needMounts(t *testing.T) {
	t.Helper()
	if err := exec.Command("unshare", "-rm", "true").Run(); err != nil {
		t.Skip("a user can't mount anything here:", err)
	}
}

func TestNoFixIsAppliedUnlessTheOldFileIsSaved(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"airsl.toml": stripsBlanks})
	r.write(".git/airsl/undo", "a file is in the way")
	r.stage("a.txt", "a \n")
	r.wantRefusal(r.hooks(), "no fix was applied")
	r.wantFile("a.txt", "a \n", "a \n")
}

// An agent's sandbox may let it write the work tree, and not git's folder.
func TestOnlyAFixerThatPassesWorksBesideAReadOnlyGitFolder(t *testing.T) {
	t.Parallel()
	needMounts(t)
	r := newCommittedRepo(t, map[string]string{"a.txt": "a \n"})
	const readOnly = "mount --bind -o ro .git .git; airsl hook git:pre-commit --config airsl.toml --files a.txt"
	r.write("airsl.toml", fixer("fails", "echo garbled > $0; exit 1"))
	r.isStopped("no fix was applied", "unshare", "-rm", "sh", "-ec", readOnly)
	r.write("airsl.toml", stripsBlanks)
	r.isStopped("Fixed 1 file", "unshare", "-rm", "sh", "-ec", readOnly)
	r.wantFile("a.txt", "a\n", "a \n")
}

// The disk gets a little more room in each round, so that it runs out at every step in turn.
func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	needProgram(t, "git")
	const sweep = `
mount -t tmpfs -o size=2m small "$PWD/disk"
cd disk; mkdir repo tmp; cd repo; export TMPDIR="$PWD/../tmp"
git init -q --template=; cp ../../airsl.toml .; git add .; git commit -qm start
for room in $(seq 0 12 240); do
	rm -rf ../ballast .git/airsl *.txt; git gc -q --prune=now
	for name in plain linked partly; do cp ../../staged $name.txt; done
	ln linked.txt other.txt; git add plain.txt linked.txt partly.txt; echo unstaged >> partly.txt
	cat /dev/zero > ../ballast 2> /dev/null || truncate -s -${room}K ../ballast
	if airsl hook git:pre-commit --config airsl.toml > ../../report 2>&1; then echo passed; else echo failed; fi
	rm ../ballast
	for name in plain linked partly; do
		git show :$name.txt > ../../got; cmp -s ../../got ../../staged || cmp ../../got ../../fixed
		grep -v unstaged $name.txt > ../../got; cmp -s ../../got ../../staged || cmp ../../got ../../fixed
	done
	grep -q unstaged partly.txt
	if ! cmp -s plain.txt ../../staged; then airsl undo > /dev/null; cmp plain.txt ../../staged; fi
done`
	needMounts(t)
	body := strings.Repeat("line\n", 2400)
	r := initRepo(t, scratch(t, map[string]string{
		"disk/keep": "", "staged": "short\n" + body, "fixed": strings.Repeat("long", 2000) + "\n" + body,
		"airsl.toml": "[[hook]]\non = \"git:pre-commit\"\nscript = \"../../grow.lua\"\nfix = true\n",
		"grow.lua":   `for _, f in ipairs(airsstack.hook.files()) do f.write((f.read():gsub("short", ("long"):rep(2000)))) end`,
	}))
	rounds := strings.Fields(r.must("unshare", "-rm", "sh", "-ec", sweep).stdout)
	if rounds[0] != "failed" || !slices.Contains(rounds, "passed") {
		t.Errorf("the rounds don't reach from a full disk to one with room: %v\n%s", rounds, readFile(t, r.dir, "report"))
	}
}

// writeLines writes a file of numbered lines, some of which edit replaces, and returns its digest.
func writeLines(t *testing.T, name string, count int, edit func(number int) string) [sha256.Size]byte {
	t.Helper()
	file, err := os.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	digest, padding := sha256.New(), strings.Repeat("x", 990)+"\n"
	out := bufio.NewWriterSize(io.MultiWriter(file, digest), 1<<20)
	for number := range count {
		fmt.Fprintf(out, "%s%08d%s", edit(number), number, padding)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return [sha256.Size]byte(digest.Sum(nil))
}

func TestA200MBFileIsFixedAndMergedInLittleMemory(t *testing.T) {
	const lines = 200_000
	r := newCommittedRepo(t, map[string]string{
		"airsl.toml": "[[hook]]\non = \"git:pre-commit\"\nrun = [\"sed\", \"-i\", \"s/^bad$/good/\"]\nfix = true\n",
	})
	r.git("config", "core.compression", "0")
	version := func(word string, isEdited bool) func(int) string {
		return func(number int) string {
			switch {
			case number%1000 == 0:
				return word + "\n"
			case isEdited && number%50_000 == 500:
				return "unstaged\n"
			}
			return ""
		}
	}
	file := filepath.Join(r.dir, "big.txt")
	writeLines(t, file, lines, version("bad", false))
	r.git("-c", "core.bigFileThreshold=1m", "add", "big.txt")
	writeLines(t, file, lines, version("bad", true))

	got := r.hooks()
	if peak := peakMemory(got.state); got.code != 0 || peak > 300e6 {
		t.Errorf("exit %d, with %d MB in one process:\n%s%s", got.code, peak/1e6, got.stdout, got.stderr)
	}
	want := writeLines(t, os.DevNull, lines, version("good", true))
	if got := r.must("sha256sum", "big.txt").stdout; !strings.HasPrefix(got, fmt.Sprintf("%x", want)) {
		t.Errorf("the working file is not the merged one")
	}
}
