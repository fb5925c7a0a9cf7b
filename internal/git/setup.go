package git

import (
	"context"
	"os"
	"slices"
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

// TrackedBelow returns the files in the index that are, or lie in, these folders. Outside a repository there are none.
func TrackedBelow(dir string, folders []string) []string {
	listing, _ := ask(dir, append([]string{"--literal-pathspecs", "ls-files", "-z", "--"}, folders...)...)
	return splitNUL(listing)
}

// UntrackedAmong returns those of the files, by their paths from dir, that neither the repository nor
// a submodule tracks, and that git does not ignore. None may lie behind a link. If git fails, all count.
func UntrackedAmong(dir string, files []string) []string {
	listing, _ := ask(dir, append([]string{"--literal-pathspecs", "ls-files", "-z", "--recurse-submodules", "--"}, files...)...)
	tracked := splitNUL(listing)
	untracked := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return slices.Contains(tracked, file) })
	ignored, _ := aside{dir: dir, env: os.Environ()}.ignored(context.Background(), untracked)
	return slices.DeleteFunc(untracked, func(file string) bool { return ignored[file] })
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
