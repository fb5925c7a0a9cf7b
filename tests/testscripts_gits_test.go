package tests

import (
	"os"
	"path/filepath"
	"testing"

	"airsl/internal/need"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScriptsWithOtherGits runs testdata/git again, with each folder of AIRSL_TEST_GITS first on PATH.
func TestScriptsWithOtherGits(t *testing.T) {
	dirs := filepath.SplitList(os.Getenv("AIRSL_TEST_GITS"))
	if len(dirs) == 0 {
		need.Missing(t, "another git, in AIRSL_TEST_GITS,")
	}
	for _, dir := range dirs {
		t.Run(dir, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: "testdata/git",
				Setup: func(env *testscript.Env) error {
					err := setUpScript(env)
					env.Setenv("PATH", dir+string(os.PathListSeparator)+env.Getenv("PATH"))
					return err
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
			})
		})
	}
}
