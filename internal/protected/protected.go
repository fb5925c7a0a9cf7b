// Package protected knows the files that decide what runs outside any sandbox. A write
// to one needs a grant that names it, and not merely a folder above it.
//
// A place is such a file or folder. Most are protected by a name on the list, in any
// project; package survey finds the rest at launch. A project is a work tree that existed
// at launch, or else the working folder.
package protected

import (
	"path"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
)

// Files are the protected files around one launch. It is plain data.
type Files struct {
	// Places are protected by their path. Some may not exist.
	Places []Place
	// Steered are the paths of those Places that a checkout may have chosen, by a link or a command.
	Steered []string
	// Projects are the work trees that were found at launch. The names on the list are
	// protected in them, as in any other work tree that is older than Launch.
	Projects []string
	// WorkingDir is the working folder if it is in no work tree. The list holds there too.
	WorkingDir string
	// GitDirs are the git folders that were found at launch.
	GitDirs []string
	// NewGitGrants are the write grants that cover new git folders.
	NewGitGrants []NewGitGrant
	// Private are the folders in which nothing is protected.
	Private []string
	// Caches are the private folders that outlast the call. No git folder may be made
	// in them, since a link in a project could lead git there.
	Caches []string
	// Home is the real home folder.
	Home string
	// Launch is the time of the survey, as paths.Now gives it.
	Launch int64
}

// A Place is a protected file, or a folder with all that is in it.
type Place struct {
	Path string
	// Reason completes a sentence that starts with the path: "decides what git runs".
	Reason string
}

// InGitDir returns the place for an obeyed entry of a git folder.
func InGitDir(entry string) Place {
	if paths.IsOneOf(path.Base(entry), "airsl") {
		return Place{entry, HoldsApprovals}
	}
	return Place{entry, ObeyedByGit}
}

// Why returns the reason why writing to a real path could change what runs, or "" if it could not. It leaves out
// the rest of a git folder, since it is asked about an agent's edits and a hook's fixes, as of a commit's message.
func (f *Files) Why(target string) string { return firstReason(f.Around(target)) }

// WhyWhole is Why for moving or removing target with all that lies below it.
func (f *Files) WhyWhole(target string) string {
	return firstReason(append(f.Around(target), f.Below(target)...))
}

func firstReason(places []Place) string {
	for _, place := range places {
		if place.Reason != HoldsCommits {
			return place.Reason
		}
	}
	return ""
}

// Around returns the protected places that target is or lies in, and last its git folder. It touches the
// disk only if a name on the way is a telling one.
func (f *Files) Around(target string) []Place {
	if f.isPrivate(target) {
		return f.aroundInPrivate(target)
	}
	var found []Place
	for _, place := range f.Places {
		if paths.WithinFold(target, place.Path) {
			found = append(found, place)
		}
	}
	gitDirs := f.gitDirsAround(target)
	for _, gitDir := range gitDirs {
		if gitDir == target && IsDotGit(target) {
			found = append(found, Place{target, ObeyedByGit})
		} else if IsDotGit(gitDir) && !paths.Exists(gitDir) {
			found = append(found, Place{gitDir, MakesGitDir})
		} else if entry := git.ObeyedAround(gitDir, target); entry != "" {
			found = append(found, InGitDir(entry))
		}
	}
	for entry := range paths.Descend("", target) {
		if reason := f.byName(entry, target); reason != "" {
			found = append(found, Place{entry, reason})
		}
	}
	if len(gitDirs) > 0 { // the outermost holds those of its worktrees and submodules
		found = append(found, Place{gitDirs[0], HoldsCommits})
	}
	return found
}

// Unsteered returns f without the Steered places. Only those that are left let a grant name the places in them:
// a pull could make a steered place of any folder that is granted.
func (f *Files) Unsteered() *Files {
	isSteered := func(place Place) bool { return slices.Contains(f.Steered, place.Path) }
	unsteered := *f
	unsteered.Places = slices.DeleteFunc(slices.Clone(f.Places), isSteered)
	return &unsteered
}

func (f *Files) aroundInPrivate(target string) (found []Place) {
	for entry := range paths.Descend("", target) {
		if f.isCache(entry) && (completesGitDir(entry, target) || git.IsObeyedInBare(entry)) {
			found = append(found, Place{entry, MakesCachedGitDir})
		}
	}
	return found
}

// Below returns the protected places that would move or vanish along with target,
// or that would appear if it became a link.
func (f *Files) Below(target string) []Place {
	if f.isPrivate(target) {
		return nil
	}
	var found []Place
	for _, place := range f.Places {
		if paths.WithinFold(place.Path, target) {
			found = append(found, place)
		}
	}
	for _, gitDir := range f.gitDirsAround(target) {
		if nested := git.NestedAround(gitDir, target); nested != "" {
			found = append(found, Place{nested, ObeyedByGit})
		}
	}
	for _, item := range list {
		if strings.EqualFold(path.Base(target), item.parent) && f.obeysNamesIn(path.Dir(target)) {
			found = append(found, Place{target + "/" + item.name, item.reason})
		}
	}
	return found
}

// Carried returns the protected places that moving a folder would change, by carrying its entry from to to.
func (f *Files) Carried(from, to string, isLink bool) []Place {
	_, isListed := lookUp(from)
	completes := git.CompletesGitDir(from)
	isGits := completes || IsDotGit(from)
	mayMatter := isListed || isGits || isLink
	if !mayMatter {
		return nil
	}
	places := append(f.Around(from), f.Around(to)...)
	if isLink {
		places = append(places, f.Below(to)...)
	}
	// Its siblings are not at the destination yet, so Around can't see this.
	if completes && f.mayHideGitDir(path.Dir(to)) {
		places = append(places, Place{to, MakesGitDir})
	}
	return places
}

// byName returns why the name of entry, which is or holds target, protects target.
func (f *Files) byName(entry, target string) string {
	item, ok := lookUp(entry)
	dir := path.Dir(entry)
	switch {
	case item.name == configName, item.name == lockName:
		return item.reason
	case ok:
		if item.parent != "" {
			dir = path.Dir(dir)
		}
		area, _, _ := strings.Cut(strings.TrimPrefix(target[len(entry):], "/"), "/")
		isInWorkArea := item.hasWorkAreas && isWorkArea(item.name, area)
		if isInWorkArea || !f.obeysNamesIn(dir) {
			return ""
		}
		return item.reason
	case completesGitDir(entry, target) && f.mayHideGitDir(dir):
		return MakesGitDir
	case git.IsObeyedInBare(entry) && (f.mayHideGitDir(dir) || f.predatesLaunch(dir+"/objects")):
		return ObeyedByGit
	}
	return ""
}

// completesGitDir reports whether writing target would complete a git folder with entry, which
// is target or on the way to it. A folder on the way that is missing may be made along with target.
func completesGitDir(entry, target string) bool {
	return git.CompletesGitDir(entry) && (entry == target || !paths.Exists(entry))
}

// obeysNamesIn reports whether the names on the list mean something in dir.
func (f *Files) obeysNamesIn(dir string) bool {
	top := f.ProjectAround(dir)
	if top == "" && f.WorkingDir != "" && paths.WithinFold(dir, f.WorkingDir) {
		top = f.WorkingDir
	}
	if strings.EqualFold(dir, f.Home) {
		return true
	}
	return top != "" && !strings.Contains(dir[len(top):]+"/", "/"+packagesFolder+"/")
}

// mayHideGitDir reports whether a git folder at dir would lie in wait in a project,
// and not be one of the project's own.
func (f *Files) mayHideGitDir(dir string) bool {
	if f.isPrivate(dir) {
		return f.isCache(dir)
	}
	isOwn := func(gitDir string) bool { return gitDir == dir || git.NestedAround(gitDir, dir) != "" }
	return f.ProjectAround(dir) != "" && !slices.ContainsFunc(f.gitDirsAround(dir), isOwn)
}

// ProjectAround returns the top of the innermost project that holds dir, or "". A repository
// that was made since the launch, outside any other, belongs to whoever made it.
func (f *Files) ProjectAround(dir string) string {
	for ; ; dir = path.Dir(dir) {
		if paths.IsOneOf(dir, f.Projects...) || f.predatesLaunch(paths.Join(dir, ".git")) {
			return dir
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}

func (f *Files) predatesLaunch(entry string) bool {
	birth, exists := paths.Birth(entry)
	return exists && birth < f.Launch
}

// gitDirsAround returns the prefixes of target that are a project's git folders or .git files.
func (f *Files) gitDirsAround(target string) []string {
	var found []string
	for entry := range paths.Descend("", target) {
		wasSurveyed := paths.IsOneOf(entry, f.GitDirs...)
		if wasSurveyed || f.isProjectsDotGit(entry) {
			found = append(found, entry)
		}
	}
	return found
}

func (f *Files) isProjectsDotGit(entry string) bool {
	return IsDotGit(entry) && f.ProjectAround(path.Dir(entry)) != ""
}

func (f *Files) isPrivate(target string) bool {
	return slices.ContainsFunc(f.Private, func(folder string) bool { return paths.Within(target, folder) })
}

func (f *Files) isCache(target string) bool {
	return slices.ContainsFunc(f.Caches, func(folder string) bool { return paths.Within(target, folder) })
}

// IsDotGit reports whether entry is called .git.
func IsDotGit(entry string) bool { return strings.EqualFold(path.Base(entry), ".git") }
