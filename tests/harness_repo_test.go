package tests

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A repo is a scratch repository. Its commands have airsl on their PATH, a home
// folder and a TMPDIR of their own, and no other variable of the real user's.
type repo struct {
	*testing.T
	dir, temp string
	env       []string
}

// initRepo makes a repository of dir, with nothing staged.
func initRepo(t *testing.T, dir string) repo {
	t.Helper()
	needProgram(t, "git")
	r := repo{T: t, dir: dir, temp: scratch(t, nil)}
	r.env = []string{
		"PATH=" + pathWithAirsl(), "TMPDIR=" + r.temp, "GIT_CONFIG_NOSYSTEM=1",
		"HOME=" + scratch(t, map[string]string{".gitconfig": gitIdentity + "[gc]\nauto = 0\n"}),
	}
	r.env = append(r.env, raceEnv()...)
	r.git("init", "-q")
	return r
}

// newStagedRepo makes a repository that has no commit yet, with files staged.
func newStagedRepo(t *testing.T, files map[string]string) repo {
	t.Helper()
	r := initRepo(t, scratch(t, files))
	r.git("add", ".")
	return r
}

// newCommittedRepo makes a repository whose one commit holds files.
func newCommittedRepo(t *testing.T, files map[string]string) repo {
	t.Helper()
	r := newStagedRepo(t, files)
	r.git("commit", "-qm", "start")
	return r
}

// awkwardFolder would break any careless quoting.
const awkwardFolder = `it's a "$HOME" é $(repo)`

// newExamplesRepo makes a repository of that name, with a copy of the examples in hooks/.
func newExamplesRepo(t *testing.T, name string) repo {
	t.Helper()
	dir := filepath.Join(scratch(t, nil), name)
	if err := os.CopyFS(filepath.Join(dir, "hooks"), os.DirFS(examplesFolder())); err != nil {
		t.Fatal(err)
	}
	return initRepo(t, dir)
}

// in returns r with another working folder.
func (r repo) in(dir string) repo {
	r.dir = filepath.Join(r.dir, dir)
	return r
}

func (r repo) command(program string, args ...string) *exec.Cmd {
	if program == "airsl" { // exec.Command looks in the test's own PATH
		program = airsl
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

func (r repo) run(program string, args ...string) result {
	r.Helper()
	return finish(r, r.command(program, args...))
}

// feed is run with an input.
func (r repo) feed(stdin, program string, args ...string) result {
	r.Helper()
	cmd := r.command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return finish(r, cmd)
}

// must is run for a command that has to succeed.
func (r repo) must(program string, args ...string) result {
	r.Helper()
	got := r.run(program, args...)
	if got.code != 0 {
		r.Fatalf("%s %q: exit %d\n%s%s", program, args, got.code, got.stdout, got.stderr)
	}
	return got
}

func (r repo) git(args ...string) string {
	r.Helper()
	return r.must("git", args...).stdout
}

func (r repo) sh(script string) {
	r.Helper()
	r.must("sh", "-ec", script)
}

// refuses runs a shell script that must fail and show each of wants.
func (r repo) refuses(script string, wants ...string) (output string) {
	r.Helper()
	return r.wantRefusal(r.run("sh", "-ec", script), wants...)
}

// isStopped runs a command that must fail and show the reason.
func (r repo) isStopped(reason, program string, args ...string) {
	r.Helper()
	r.wantRefusal(r.run(program, args...), reason)
}

// wantRefusal also fails if the output repeats madeUpKey.
func (r repo) wantRefusal(got result, wants ...string) (output string) {
	r.Helper()
	output = got.stdout + got.stderr
	for _, want := range wants {
		if got.code == 0 || !strings.Contains(output, want) || strings.Contains(output, madeUpKey) {
			r.Fatalf("exit %d; want a refusal with %q and no secret:\n%.3000s", got.code, want, output)
		}
	}
	return output
}

func (r repo) write(name, text string) {
	r.Helper()
	r.writeAs(name, text, 0o644)
}

func (r repo) writeProgram(name, text string) {
	r.Helper()
	r.writeAs(name, text, 0o755)
}

func (r repo) writeAs(name, text string, mode os.FileMode) {
	r.Helper()
	path := filepath.Join(r.dir, name)
	// A child that another test forks while the file is open would make a program "busy".
	syscall.ForkLock.RLock()
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), mode))
	syscall.ForkLock.RUnlock()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repo) stage(name, text string) {
	r.Helper()
	r.write(name, text)
	r.git("add", "--", name)
}
