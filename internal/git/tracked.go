package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"airsl/internal/paths"
)

// These questions tell the files that a pull has brought from the user's own. A pull can make git
// fail, as with a broken .gitmodules, so no caller may take an error for an empty answer.

// TrackedBelow returns the files in the index that are, or lie in, these places. Outside a repository there are none.
func TrackedBelow(dir string, places []string) ([]string, error) {
	return listIndexed(dir, places)
}

// PulledBelow is TrackedBelow, with what the submodules and other repositories within dir track there.
func PulledBelow(dir string, places []string) ([]string, error) {
	own, ownErr := listIndexed(dir, places, "--recurse-submodules")
	nested, nestedErr := TrackedByNested(dir, places)
	return append(own, nested...), errors.Join(ownErr, nestedErr)
}

// PulledInOther is PulledBelow for a checkout other than the one that git's variables are about.
func PulledInOther(top string, places []string) ([]string, error) {
	other := aside{dir: top, env: WithoutRepoVariables(os.Environ())}
	own, ownErr := other.listFiles(places, "--recurse-submodules")
	nested, nestedErr := trackedByNested(At(top), top, places)
	return append(own, nested...), errors.Join(ownErr, nestedErr)
}

// TrackedByNested is PulledBelow for only those of the absolute places that lie inside another
// repository within dir, or hold a submodule. It starts no git if none does.
func TrackedByNested(dir string, places []string) ([]string, error) {
	return trackedByNested(Find(dir, os.Getenv), dir, places)
}

func trackedByNested(repo Repo, dir string, places []string) (names []string, err error) {
	byWorkTree := map[string][]string{}
	for _, place := range places {
		if top := workTreeAround(place).WorkTree; top != dir && paths.Within(top, dir) {
			byWorkTree[top] = append(byWorkTree[top], place)
		}
	}
	for _, top := range repo.submoduleTops() {
		if slices.ContainsFunc(places, func(place string) bool { return paths.Within(top, place) }) {
			byWorkTree[top] = []string{top}
		}
	}
	for top, inside := range byWorkTree {
		nested := aside{dir: top, env: WithoutRepoVariables(os.Environ())}
		listed, err := nested.listFiles(inside, "--recurse-submodules")
		if err != nil {
			return nil, err
		}
		for _, name := range listed {
			names = append(names, paths.Relative(dir, paths.Join(top, name)))
		}
	}
	return names, nil
}

// submoduleTops returns the work trees of the submodules that git has checked out. It leaves
// one behind, untracked, when a pull removes the entry, so the index would not tell of all.
func (r Repo) submoduleTops() (tops []string) {
	if r.GitDir == "" {
		return nil
	}
	for _, config := range configsBelow(r.GitDir + "/modules") {
		for key, value := range parse(paths.ReadText(config)) {
			if key != "core.worktree" {
				continue
			}
			if top := realPath(paths.Join(filepath.Dir(config), value)); top != "" && At(top).WorkTree != "" {
				tops = append(tops, top)
			}
		}
	}
	return tops
}

// UntrackedAmong returns those of the files, by their paths from dir, that neither the repository nor
// a submodule tracks, and that git does not ignore. None may lie behind a link. If git fails, all count.
func UntrackedAmong(dir string, files []string) []string {
	tracked, _ := listIndexed(dir, files, "--recurse-submodules")
	untracked := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return slices.Contains(tracked, file) })
	ignored, _ := aside{dir: dir, env: os.Environ()}.ignored(context.Background(), untracked)
	return slices.DeleteFunc(untracked, func(file string) bool { return ignored[file] })
}

// PassesForSubmodules reports whether UntrackedAmong takes a file for tracked because a repository within
// dir tracks it. That may be a clone of the user's own, over which a pull has put a submodule's entry.
func PassesForSubmodules(dir, file string) bool {
	top := workTreeAround(paths.Join(dir, file)).WorkTree
	isNested := top != dir && paths.Within(top, dir)
	return isNested && len(UntrackedAmong(dir, []string{file})) == 0
}

func listIndexed(dir string, places []string, options ...string) ([]string, error) {
	if Find(dir, os.Getenv).WorkTree == "" {
		return nil, nil
	}
	return aside{dir: dir, env: os.Environ()}.listFiles(places, options...)
}

// listFiles runs ls-files on places, as often as the command line needs.
func (a aside) listFiles(places []string, options ...string) (names []string, err error) {
	const placesPerRun = 200 // of the longest paths, that is under half of Linux's usual limit
	a.env = append(a.env, "GIT_LITERAL_PATHSPECS=1")
	for some := range slices.Chunk(places, placesPerRun) {
		listing, err := a.output(context.Background(), "", slices.Concat([]string{"ls-files", "-z"}, options, []string{"--"}, some)...)
		if err != nil {
			return nil, err
		}
		names = append(names, splitNUL(listing)...)
	}
	return names, nil
}
