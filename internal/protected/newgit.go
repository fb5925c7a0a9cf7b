package protected

import (
	"os"
	"path"
	"slices"

	"airsl/internal/git"
	"airsl/internal/paths"
)

// A grant on a git folder leaves out its hooks and config, since "git add" needs that grant.
// But one that names a git folder which is yet to be made can only mean all of it.

// A NewGitGrant is a write grant that names the place of new git folders: a missing one,
// or the folder of a repository's worktrees or submodules.
type NewGitGrant struct {
	Path string
	// Existing are the entries that it held at launch, which it does not cover.
	Existing []string
}

// IsPlaceOfNewGitDirs reports whether a write grant on a real path is a NewGitGrant.
func (f *Files) IsPlaceOfNewGitDirs(grant string) bool {
	holder := f.holderAround(grant)
	mayBeGitDir := IsDotGit(grant) || holder != ""
	return holder == grant || mayBeGitDir && !paths.Exists(grant)
}

// AddGrant notes a real path that may be written, if it names the place of new git folders.
func (f *Files) AddGrant(grant string) {
	if !f.IsPlaceOfNewGitDirs(grant) {
		return
	}
	entries, err := os.ReadDir(grant)
	if err != nil && paths.Exists(grant) {
		return
	}
	var existing []string
	for _, entry := range entries {
		existing = append(existing, grant+"/"+entry.Name())
	}
	f.NewGitGrants = append(f.NewGitGrants, NewGitGrant{grant, existing})
}

// IsInNewGitDir reports whether a place lies in a new git folder that a grant names.
func (f *Files) IsInNewGitDir(place string) bool {
	holdsPlace := func(entry string) bool { return paths.WithinFold(place, entry) }
	return slices.ContainsFunc(f.NewGitGrants, func(grant NewGitGrant) bool {
		return paths.Within(place, grant.Path) && !slices.ContainsFunc(grant.Existing, holdsPlace)
	})
}

// IsOrHoldsGitDirs reports whether dir is a git folder, or the folder of one's worktrees or submodules.
func (f *Files) IsOrHoldsGitDirs(dir string) bool {
	return IsDotGit(dir) || paths.IsOneOf(dir, f.GitDirs...) || f.holderAround(dir) != ""
}

// holderAround returns the folder of worktrees or submodules that target is or lies in,
// unless it lies in one of their git folders that is complete.
func (f *Files) holderAround(target string) string {
	for _, gitDir := range f.gitDirsAround(target) {
		if holder := git.NestedAround(gitDir, target); holder != "" {
			return holder
		}
	}
	return ""
}

// HolderOfNew returns the folder of worktrees or submodules in which target is, or lies
// in, an entry that was made since the launch, or "".
func (f *Files) HolderOfNew(target string) string {
	for entry := range paths.Descend("", target) {
		if dir := path.Dir(entry); f.holderAround(dir) == dir && !f.predatesLaunch(entry) {
			return dir
		}
	}
	return ""
}
