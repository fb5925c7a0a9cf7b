package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestCleanFreesWhatAKillLeftInTMPDIRAndNothingElse(t *testing.T) {
	t.Parallel()
	meet := scratch(t, nil)
	r := newCommittedRepo(t, map[string]string{"airsl.toml": fmt.Sprintf(`[[hook]]
		on = "git:pre-commit"
		run = ["sh", "-c", 'head -c 2097152 /dev/zero >$TMPDIR/big; touch $0/ready; while [ -e $0/ready ]; do sleep 0.1; done', %[1]q]
		pass_files = false
		write = %[1]q`, meet)})
	r.sh("mkdir -p ~/.cache/airsl; touch ~/.cache/airsl/worktrees") // so the snapshot is in TMPDIR too
	r.sh(`mkdir -m 700 "$TMPDIR/airsl-1" "$TMPDIR/airsl-tmp"; ln -s airsl-1 "$TMPDIR/airsl-tmp.link"`)
	r.stage("a", "")
	find := func(pattern string) []string {
		found, _ := filepath.Glob(filepath.Join(r.temp, pattern))
		return found
	}
	users := find("*")

	hooks := r.command(airsl, "hook", "git:pre-commit", "--config", "airsl.toml")
	if err := hooks.Start(); err != nil {
		t.Fatal(err)
	}
	defer os.Remove(filepath.Join(meet, "ready"))
	r.eventually("the hook", func() bool { _, err := os.Stat(filepath.Join(meet, "ready")); return err == nil })
	r.must("airsl", "clean")
	if len(find("*/big")) != 1 || len(find("airsl-cache-*/*/snapshot")) != 1 {
		t.Errorf("clean took a running hook's files, and left %q", find("*/*"))
	}

	_ = hooks.Process.Kill()
	_ = hooks.Wait()
	r.must("airsl", "clean", "--dry-run")
	if len(find("*/big")) != 1 {
		t.Error("a dry run removed the file")
	}
	r.must("airsl", "clean")
	if left := find("*"); !slices.Equal(left, users) {
		t.Errorf("clean left %q, want %q", left, users)
	}
}
