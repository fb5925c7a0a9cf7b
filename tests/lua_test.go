package tests

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestLuaSuites runs "airsl test" on each folder of lua/, in an empty working
// folder that is also the temp folder. A file named flags gives the policy.
func TestLuaSuites(t *testing.T) {
	suites, err := filepath.Glob(filepath.Join(projectRoot, "tests", "lua", "*"))
	if err != nil {
		t.Fatal(err)
	}
	for _, suite := range suites {
		t.Run(filepath.Base(suite), func(t *testing.T) {
			t.Parallel()
			flags, err := os.ReadFile(filepath.Join(suite, "flags"))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				t.Fatal(err)
			}
			cmd := exec.Command(airsl, append(append([]string{"test"}, strings.Fields(string(flags))...), suite)...)
			cmd.Dir = scratch(t, nil)
			cmd.Env = append(os.Environ(), "TMPDIR="+cmd.Dir)
			got := finish(t, cmd)
			summary := got.stdout[strings.Index(got.stdout, "\n\n")+1:]
			if got.code != 0 {
				t.Fatalf("exit code %d\n%s%s", got.code, summary, got.stderr)
			}
			t.Log(strings.TrimSpace(summary))
		})
	}
}
