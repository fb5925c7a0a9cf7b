package git

import (
	"context"
	"os"
	"slices"
	"strings"

	"airsl/internal/paths"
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

// PulledBelow is TrackedBelow, with what the submodules and other repositories within dir track there.
func PulledBelow(dir string, places []string) []string {
	listing, _ := ask(dir, append([]string{"--literal-pathspecs", "ls-files", "-z", "--recurse-submodules", "--"}, places...)...)
	return append(splitNUL(listing), TrackedByNested(dir, places)...)
}

// TrackedByNested is PulledBelow for only those of the absolute places that lie inside another
// repository within dir. It starts no git if none does.
func TrackedByNested(dir string, places []string) (names []string) {
	byWorkTree := map[string][]string{}
	for _, place := range places {
		if top := workTreeAround(place).WorkTree; top != dir && paths.Within(top, dir) {
			byWorkTree[top] = append(byWorkTree[top], place)
		}
	}
	for top, inside := range byWorkTree {
		nested := aside{dir: top, env: append(WithoutRepoVariables(os.Environ()), "GIT_LITERAL_PATHSPECS=1")}
		listing, _ := nested.output(context.Background(), "", append([]string{"ls-files", "-z", "--recurse-submodules", "--"}, inside...)...)
		for _, name := range splitNUL(listing) {
			names = append(names, paths.Relative(dir, paths.Join(top, name)))
		}
	}
	return names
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
