// Package need is how a test asks for an outside program. Without the program the test
// skips, except in CI, which installs them all: there a skip would hide a gap.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// StrictVariable is set by CI, so that a missing program fails a test.
const StrictVariable = "AIRSL_TEST_NEEDS_ALL"

// Missing ends a test that lacks something which CI installs.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv(StrictVariable) != "" && !slices.Contains(unpackaged, what) {
		t.Fatalf("%s can't be run, and %s is set", what, StrictVariable)
	}
	t.Skipf("%s can't be run here", what)
}

// unpackaged are the programs that CI can't install, since neither Debian nor conda-forge has them.
var unpackaged = []string{"pyenv", "rustup"}

// Program returns the path of a program on PATH, or ends the test.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// ProgramIn returns the path of a program in the folder that a variable names, or ends the test.
func ProgramIn(t testing.TB, variable, name string) string {
	t.Helper()
	dir := os.Getenv(variable)
	if dir == "" {
		Missing(t, "$"+variable+"/"+name)
	}
	return Program(t, filepath.Join(dir, name))
}
