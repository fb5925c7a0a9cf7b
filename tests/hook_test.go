package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// eventually fails unless done comes true within a generous time.
func (r repo) eventually(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("still waiting for " + what)
		}
	}
}

// twoFixers strips trailing blanks in Lua, and turns bad into good with a program.
const twoFixers = `
[[hook]]
use = "trailing-whitespace"
files = "*.txt"
[[hook]]
on = "git:pre-commit"
run = ["sh", "-c", 'for f; do text=$(sed s/bad/good/ "$f"; echo .); printf %s "${text%.}" > "$f"; done', "sh"]
files = "*.txt"
fix = true
`

func TestAnyFileNameWorks(t *testing.T) {
	r := newCommittedRepo(t, map[string]string{"airsl.toml": twoFixers})
	r.must(airsl, "install")
	names := []string{"a b.txt", "new\nline.txt", "-n.txt", "--version.txt", "é.txt", "d\x1b[2J/:(top)*.txt", `q"'\.txt`}
	if os.WriteFile(filepath.Join(r.dir, "\xff.txt"), nil, 0o644) == nil { // macOS refuses the name
		names = append(names, "\xff.txt")
	}
	for _, name := range names {
		r.write(name, "bad \n1\n2\n3\n4\n")
	}
	r.git("add", ".")
	for _, name := range names[1:] {
		r.write(name, "bad \n1\n2\n3\n4\nunstaged\n")
	}
	if report := r.must("git", "commit", "-qm", "names").stderr; strings.Contains(report, "\x1b") || !strings.Contains(report, `new\nline.txt`) {
		t.Errorf("the names are not escaped in %q", report)
	}
	for i, name := range names {
		want := "good\n1\n2\n3\n4\n"
		if got := r.git("cat-file", "blob", "HEAD:./"+name); got != want {
			t.Errorf("%q is committed as %q", name, got)
		}
		if want += strings.Repeat("unstaged\n", min(i, 1)); readFile(t, r.dir, name) != want {
			t.Errorf("%q holds %q", name, readFile(t, r.dir, name))
		}
	}
}

func TestALargeCommitWorksUnderTheDefaultCeilings(t *testing.T) {
	const count = 20_000
	r := newCommittedRepo(t, map[string]string{
		"count.lua": `local n = 0 for _, f in ipairs(airsstack.hook.files()) do n = n + #f.read() // 1000 end print(n)`,
		"airsl.toml": `[[hook]]
use = "trailing-whitespace"
[[hook]]
on = "git:pre-commit"
script = "count.lua"
[[hook]]
on = "git:pre-commit"
run = ["sh", "-c", "echo batch $#", "sh"]
`})
	body := strings.Repeat(strings.Repeat("x", 99)+"\n", 40) // 80 MB in all, which is more than a script may hold
	for i := range count {
		r.write(fmt.Sprintf("folder%d/file%d.txt", i%100, i), body)
	}
	r.write("folder7/file19907.txt", body+"blank \n")
	r.git("add", ".")
	report := r.must(airsl, "hook", "git:pre-commit", "--config", "airsl.toml", "--explain").stdout
	var given int
	for line := range strings.Lines(report) {
		var n int
		_, _ = fmt.Sscanf(strings.TrimSpace(line), "batch %d", &n)
		given += n
	}
	if given != count || !strings.Contains(report, " 80000\n") || !strings.Contains(report, "Staged the fixes to 1 file.") {
		t.Errorf("the program got %d files:\n%s", given, report)
	}
}

func TestHooksRunInParallel(t *testing.T) {
	// Each waits for the other, so they pass only if they run at once.
	hook := `[[hook]]
name = "%s"
on = "git:pre-commit"
run = ["sh", "-c", "echo > ~/%[1]s; until [ -e ~/%s ]; do sleep 0.01; done"]
write = ["~/a", "~/b"]
timeout = "30s"
`
	r := newCommittedRepo(t, map[string]string{"airsl.toml": fmt.Sprintf(hook, "a", "b") + fmt.Sprintf(hook, "b", "a")})
	r.must(airsl, "hook", "git:pre-commit", "--config", "airsl.toml")
}

func TestAnEditDuringTheHooksIsKept(t *testing.T) {
	r := newCommittedRepo(t, map[string]string{".gitignore": "meet/\n", "meet/.keep": "", "airsl.toml": twoFixers + `[[hook]]
name = "wait"
on = "git:pre-commit"
run = ["sh", "-c", "echo > meet/started; until [ -e meet/edited ]; do sleep 0.01; done"]
write = "meet"
`})
	r.write("a.txt", "bad \n")
	r.git("add", "a.txt")
	hooks := r.command(airsl, "hook", "git:pre-commit", "--config", "airsl.toml")
	if err := hooks.Start(); err != nil {
		t.Fatal(err)
	}
	r.eventually("the hooks", func() bool { _, err := os.Stat(r.dir + "/meet/started"); return err == nil })
	r.write("a.txt", "edit\n")
	r.write("meet/edited", "")
	if err := hooks.Wait(); err != nil || readFile(t, r.dir, "a.txt") != "edit\n" || r.git("show", ":a.txt") != "good\n" {
		t.Errorf("%v; the file holds %q, and the index %q", err, readFile(t, r.dir, "a.txt"), r.git("show", ":a.txt"))
	}
}

func TestASignalEndsEveryHookAndLeavesNothing(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		r := newCommittedRepo(t, map[string]string{
			".gitignore": "meet/\n",
			"meet/.keep": "",
			"spin.lua":   `airsstack.proc.run({"sh", "-c", "echo $PPID > meet/pid; mv meet/pid meet/script"}) while true do end`,
			"airsl.toml": twoFixers + `[[hook]]
name = "sleep"
on = "git:pre-commit"
run = ["sh", "-c", "echo $$ > meet/new; mv meet/new meet/program; exec sleep 600"]
write = "meet"
[[hook]]
on = "git:pre-commit"
script = "spin.lua"
exec = "sh"
read = "meet"
write = "meet"
instructions = "none"
`})
		r.write("a.txt", "bad \n")
		r.git("add", "a.txt")
		hooks := r.command(airsl, "hook", "git:pre-commit", "--config", "airsl.toml")
		if err := hooks.Start(); err != nil {
			t.Fatal(err)
		}
		pids := map[string]int{}
		for _, name := range []string{"program", "script"} {
			r.eventually("the "+name, func() bool {
				var pid int
				text, _ := os.ReadFile(filepath.Join(r.dir, "meet", name))
				_, err := fmt.Sscan(string(text), &pid)
				pids[name] = pid
				return err == nil
			})
		}
		_ = hooks.Process.Signal(signal)
		_ = hooks.Wait()
		if status := hooks.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != signal {
			t.Errorf("after %v, airsl ended with %v", signal, hooks.ProcessState)
		}
		for name, pid := range pids {
			if syscall.Kill(pid, 0) == nil {
				t.Errorf("the %s outlived airsl", name)
			}
		}
		if left, _ := os.ReadDir(r.temp); len(left) > 0 || r.git("show", ":a.txt") != "bad \n" || readFile(t, r.dir, "a.txt") != "bad \n" {
			t.Errorf("%v left %v, or applied a fix", signal, left)
		}
	}
}

func TestCIFailsInAFreshClone(t *testing.T) {
	r := newCommittedRepo(t, map[string]string{"airsl.toml": twoFixers})
	r.write("a.txt", "blank \n")
	r.git("add", ".")
	r.git("commit", "-qm", "a fault")
	for _, choice := range [][]string{{"--all-files"}, {"--from", "HEAD~1"}} {
		clone := filepath.Join(scratch(t, nil), "clone")
		r.git("clone", "-q", ".", clone)
		hooks := r.command(airsl, append([]string{"hook", "git:pre-commit", "--config", "airsl.toml"}, choice...)...)
		hooks.Dir = clone
		if got := finish(t, hooks); got.code != 1 || !strings.Contains(got.stdout, "fixed a.txt") || r.git("-C", clone, "status", "--porcelain") != " M a.txt\n" {
			t.Errorf("%s: exit %d\n%s%s", choice, got.code, got.stdout, got.stderr)
		}
	}
}
