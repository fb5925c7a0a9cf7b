package git

import (
	"context"
	"strings"
)

// These are the questions that installing hooks asks. Each starts git, unconfined, in dir.

func ask(dir string, args ...string) (string, error) {
	answer, err := direct{dir: dir}.output(context.Background(), "", args...)
	return strings.TrimSuffix(answer, "\n"), err
}

// CheckRepository returns git's reason for not using a repository at dir, such as its owner.
func CheckRepository(dir string) error {
	_, err := ask(dir, "rev-parse", "--git-dir")
	return err
}

// HooksFolder returns where git looks for hooks, which core.hooksPath may change. It may be relative to dir.
func HooksFolder(dir string) (string, error) { return ask(dir, "rev-parse", "--git-path", "hooks") }

// IsTracked reports whether a file is in the index.
func IsTracked(dir, file string) bool {
	_, err := ask(dir, "ls-files", "--error-unmatch", "--", file)
	return err == nil
}

// IsIgnored reports whether git ignores a file.
func IsIgnored(dir, file string) bool {
	_, err := ask(dir, "check-ignore", "-q", "--", file)
	return err == nil
}

// InstallLFSHooks has git-lfs write its own hooks.
func InstallLFSHooks(dir string) error {
	_, err := ask(dir, "lfs", "update")
	return err
}
