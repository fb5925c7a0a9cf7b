package tests

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"airsl/internal/need"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/AREA/*.txtar. A script has airsl on its PATH, the
// checkout in $ROOT, a home folder of its own, a git identity, and one more command:
//
//	exits CODE PROGRAM [ARG...]   is exec, for a program that must exit with CODE
func TestScripts(t *testing.T) {
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		dir := filepath.Join("testdata", area.Name())
		if scripts, _ := filepath.Glob(dir + "/*.txtar"); len(scripts) == 0 {
			continue
		}
		t.Run(area.Name(), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:   dir,
				Setup: setUpScript,
				Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
			})
		})
	}
}

// TestScriptsHaveTheirPrograms fails in CI for each script that would skip for want of a program.
func TestScriptsHaveTheirPrograms(t *testing.T) {
	scripts, _ := filepath.Glob("testdata/*/*.txtar")
	skipLine := regexp.MustCompile(`(?m)^\[!exec:(\S+)\] (?:skip|stop)`)
	programs := map[string]bool{}
	for _, script := range scripts {
		for _, match := range skipLine.FindAllStringSubmatch(readFile(t, script), -1) {
			programs[match[1]] = true
		}
	}
	if !programs["git"] {
		t.Fatal("found no script that needs git")
	}
	for program := range programs {
		t.Run(program, func(t *testing.T) { need.Program(t, program) })
	}
}

func setUpScript(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, ".home")
	env.Setenv("PATH", filepath.Dir(airsl)+string(os.PathListSeparator)+env.Getenv("PATH"))
	env.Setenv("ROOT", projectRoot)
	env.Setenv("HOME", home)
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Vars = append(env.Vars, raceEnv()...)
	return errors.Join(os.MkdirAll(home, 0o755), os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitIdentity), 0o644))
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
