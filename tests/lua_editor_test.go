package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestLanguageServerUnderstandsTheTypes(t *testing.T) {
	t.Parallel()
	server := needProgram(t, "lua-language-server")
	check := func(dir string) result {
		if got := airslIn(t, dir, "", "lua", "setup"); got.code != 0 {
			t.Fatal(got.stderr)
		}
		work := t.TempDir()
		return finish(t, exec.Command(server, "--check", dir, "--logpath", work, "--metapath", work))
	}

	examples := scratch(t, nil)
	if err := os.CopyFS(examples, os.DirFS(filepath.Join(projectRoot, "hooks", "examples"))); err != nil {
		t.Fatal(err)
	}
	if got := check(examples); got.code != 0 || !strings.Contains(got.stdout, "no problems found") {
		t.Errorf("the examples are not clean:\n%s%s", got.stdout, got.stderr)
	}

	got := check(scratch(t, map[string]string{"typos.lua": `
		print(airsstack.fs.raed("x"))
		print(require("airsstack").regex.compile("x").fnid("x"))
		print(airsstack.proc.run({ "git" }).stdot)`}))
	for _, typo := range []string{"raed", "fnid", "stdot"} {
		if !strings.Contains(got.stdout, "Undefined field `"+typo+"`") {
			t.Errorf("%s is not flagged:\n%s%s", typo, got.stdout, got.stderr)
		}
	}
}
