package tests

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	differentialSeed   = flag.String("differential.seed", "1", "seed of the cases that are compared with C Lua")
	differentialRounds = flag.String("differential.rounds", "200", "scales the number of those cases")
)

// TestDifferential runs each script under airsl and C Lua 5.4. A script makes
// its own random cases, and prints a line for each with the input and the outcome.
func TestDifferential(t *testing.T) {
	reference := needProgram(t, "lua5.4")
	for _, name := range []string{"programs", "calls", "errors", "library", "patterns", "formats", "packs"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := differentialLines(t, name, reference)
			got := differentialLines(t, name, airsl, "run", "--policy", "trusted")
			if len(got) != len(want) || len(want) < 100 {
				t.Errorf("airsl printed %d lines, and C Lua %d", len(got), len(want))
			}
			mismatches := 0
			for i := range min(len(got), len(want)) {
				if got[i] == want[i] {
					continue
				}
				t.Errorf("\nairsl: %s\nC Lua: %s", got[i], want[i])
				if mismatches++; mismatches == 5 {
					return
				}
			}
		})
	}
}

func differentialLines(t *testing.T, name, program string, args ...string) []string {
	t.Helper()
	cmd := exec.Command(program, append(args, name+".lua", *differentialSeed, *differentialRounds)...)
	cmd.Dir = filepath.Join(projectRoot, "tests", "testdata", "differential")
	cmd.Env = append(os.Environ(), "TZ=Europe/Paris", "TMPDIR="+t.TempDir())
	got := finish(t, cmd)
	if got.code != 0 {
		t.Fatalf("%s: exit code %d\n%s", program, got.code, got.stderr)
	}
	return strings.Split(got.stdout, "\n")
}
