// Package tests drives the built binary as a user would. A file's name starts with its subject:
//
//	harness              what the tests share: a scratch repository, and a world for the sandbox
//	testscripts          the runner of testdata/AREA/*.txtar, where most commands are tested
//	hook, snapshot       git's events: their files, their fixes, and where programs run
//	precommit, store     pre-commit's configs, and what is installed for them
//	pulled               what a pull can and can't do to installed hooks
//	init, install, clean those commands
//	hosts                the payloads and replies of git and each agent
//	catalogue, guards    the built-in checks and guards
//	sandbox, toolchain   what the kernel keeps a program from, and real tools under it
//	lua                  the language, its modules and its ceilings
//	docs, terminal       the manual's transcripts, and what a terminal gets
//
// A file with "peer" in its name holds airsl against another tool.
package tests

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	airslcmd "airsl/cmd"
	"airsl/internal/need"
)

var (
	// projectRoot is the absolute path of the checkout.
	projectRoot string
	// binaries is a folder that every user can read.
	binaries string
	// airsl is the program under test, built without cgo as a release is.
	airsl string
	// linked keeps the linker from dropping the program's code.
	linked func() int
)

// gitIdentity is a ~/.gitconfig with which git can commit.
const gitIdentity = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"

func TestMain(m *testing.M) {
	// "go test" caches a pass until the test binary changes, and can't see the
	// build below. Linking the program in makes any change to it count.
	linked = airslcmd.Main
	if err := setUp(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	if reports := raceReports(); reports != "" {
		fmt.Fprint(os.Stderr, reports)
		code = 1
	}
	os.RemoveAll(binaries)
	os.Exit(code)
}

func setUp() (err error) {
	if projectRoot, err = filepath.Abs(".."); err != nil {
		return err
	}
	if binaries, err = os.MkdirTemp("", "airsl-bin"); err != nil {
		return err
	}
	if err := os.Chmod(binaries, 0o755); err != nil {
		return err
	}
	if isRaceBuild() {
		return setUpRaceBuild()
	}
	airsl, err = build(".", "airsl", "0")
	return err
}

// build compiles a package of the project, with cgo as the value of CGO_ENABLED.
func build(pkg, name, cgo string, flags ...string) (string, error) {
	path := filepath.Join(binaries, "cgo"+cgo, name)
	cmd := exec.Command("go", slices.Concat([]string{"build", "-o", path}, flags, []string{pkg})...)
	cmd.Dir, cmd.Env = projectRoot, append(os.Environ(), "CGO_ENABLED="+cgo)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
}

// buildWithCgo builds the program as a plain "go install" does where there is a C compiler.
var buildWithCgo = sync.OnceValues(func() (string, error) { return build(".", "airsl", "1") })

// needProgram returns the path of an outside program, or skips the test.
func needProgram(t testing.TB, name string) string {
	t.Helper()
	return need.Program(t, name)
}

// result is what a process printed, and how it ended.
type result struct {
	stdout, stderr string
	code           int
	state          *os.ProcessState
}

// wantOutput fails unless r is a success that printed just want.
func (r result) wantOutput(t *testing.T, want string) {
	t.Helper()
	if r.code != 0 || r.stdout != want {
		t.Errorf("exit %d, stdout %q, stderr %q; want %q", r.code, r.stdout, r.stderr, want)
	}
}

// wantFailure fails unless r exited 1 with want in its message.
func (r result) wantFailure(t *testing.T, want string) {
	t.Helper()
	if r.code != 1 || !strings.Contains(r.stderr, want) {
		t.Errorf("exit %d, stderr %q; want a failure with %q", r.code, r.stderr, want)
	}
}

// finish runs cmd to its end. Only a failure to start fails the test.
func finish(t testing.TB, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatalf("%s: %v", cmd, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), cmd.ProcessState}
}

// airslIn runs the program in dir, with stdin as its input.
func airslIn(t testing.TB, dir, stdin string, args ...string) result {
	t.Helper()
	cmd := exec.Command(airsl, args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
	return finish(t, cmd)
}

// runSource runs source as the script x.lua, with flags.
func runSource(t testing.TB, source string, flags ...string) result {
	t.Helper()
	return airslIn(t, scratch(t, map[string]string{"x.lua": source}), "", slices.Concat([]string{"run"}, flags, []string{"x.lua"})...)
}

// readFile returns the content of the file whose path has these parts.
func readFile(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// scratch makes a temporary folder with the given files, and returns its real path.
func scratch(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func pathWithAirsl() string {
	return filepath.Dir(airsl) + string(os.PathListSeparator) + os.Getenv("PATH")
}
