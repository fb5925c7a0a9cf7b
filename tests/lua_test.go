package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TestLuaSuites runs "airsl test" on each suite in lua/, in an empty working
// folder that is also the temp folder.
func TestLuaSuites(t *testing.T) {
	suites, err := filepath.Glob(filepath.Join(projectRoot, "tests", "lua", "*_test.lua"))
	if len(suites) == 0 {
		t.Fatal("found no suites", err)
	}
	for _, suite := range suites {
		t.Run(filepath.Base(suite), func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(airsl, "test", "--allow-read=.", "--allow-write=.", "--allow-env=KEPT", suite)
			cmd.Dir = scratch(t, nil)
			cmd.Env = append(os.Environ(), "TMPDIR="+cmd.Dir)
			if got := finish(t, cmd); got.code != 0 {
				t.Errorf("exit code %d\n%s%s", got.code, got.stdout, got.stderr)
			}
		})
	}
}
