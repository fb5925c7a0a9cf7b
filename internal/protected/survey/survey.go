// Package survey finds, at launch, the protected files that no name gives away: those that git's
// config, an installed hook, an approval or an agent's settings point to. It reads, and runs no hook.
package survey

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/protected"
)

// Run finds the protected places of the user, and of the repositories that enclose the folder dir
// or one of the real paths that are writable. An empty dir is the working folder. Call it before
// the process is confined.
func Run(dir string, writable ...string) *protected.Files {
	s := survey{Files: &protected.Files{Launch: paths.Now()}, seen: map[string]bool{}}
	s.Home, _ = paths.Real(os.Getenv("HOME"))
	s.git, _ = exec.LookPath("git")
	dir, err := paths.Real(cmp.Or(dir, "."))
	if err == nil && os.Getenv("GIT_DIR") != "" {
		s.addRepository(git.Find(dir, os.Getenv))
	}
	for _, grant := range writable {
		s.addEnclosing(grant)
	}
	if err == nil {
		s.addEnclosing(dir)
	}
	for _, grant := range writable {
		s.AddGrant(grant)
	}
	if s.GitDirs == nil { // a repository's configuration includes the user's
		s.addConfigured(git.LoadConfig(git.Repo{}, s.git), nil)
	}
	top := s.ProjectAround(dir)
	if top == "" {
		s.WorkingDir, top = dir, dir
	}
	s.addApprovals(paths.StateDir(), nil)
	if cache, err := paths.CacheDir(); err == nil {
		s.add(cache, nil, protected.LoadedByHooks)
	}
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" { // it need not be in the git folder
		s.add(index, []string{top}, protected.HoldsCommits)
	}
	s.addSettings(dir, []string{dir})
	s.addSettings(s.Home, []string{top})
	return s.Files
}

// A survey fills in the Files. Where its methods take tops, those are the
// folders that a relative path starts from.
type survey struct {
	*protected.Files
	git  string // the program
	seen map[string]bool
}

// isNew reports whether this is the first time that the survey meets name in that role.
func (s survey) isNew(role, name string) bool {
	seen := s.seen[role+name]
	s.seen[role+name] = true
	return !seen
}

// add protects what name leads to and, since a link can be replaced, each link on the way.
// It returns the real paths.
func (s survey) add(name string, tops []string, reason string) []string {
	if path.IsAbs(name) {
		top := s.realStart(name)
		tops, name = []string{top}, name[len(top):]
	}
	var found []string
	for _, top := range tops {
		isSteered := reason == protected.RunByHook
		target, err := paths.Trace(top, name, func(link string) {
			s.addReal(link, reason)
			isSteered = isSteered || s.isCheckedOut(link)
		})
		// Hooks that are kept in the top folder don't make all of it off limits.
		isTooWide := slices.Contains(s.Projects, target) || paths.Within(s.Home, target)
		isDevice := paths.Within(target, "/dev")
		if err != nil || isTooWide || isDevice {
			continue
		}
		if isSteered {
			s.Steered = append(s.Steered, target)
		}
		s.addReal(target, reason)
		found = append(found, target)
	}
	return found
}

// isCheckedOut reports whether an entry lies among a project's files. The home folder is the user's own.
func (s survey) isCheckedOut(entry string) bool {
	top := s.ProjectAround(path.Dir(entry))
	return top != "" && !paths.Within(s.Home, top) && !git.EntersDotGit(paths.Relative(top, entry))
}

// realStart returns a folder at the start of an absolute path that is known to be real, and so needs no look.
func (s survey) realStart(name string) string {
	for _, known := range [...][]string{s.GitDirs, s.Projects, {s.Home}} {
		if at := slices.IndexFunc(known, func(dir string) bool { return dir != "" && paths.Within(name, dir) }); at >= 0 {
			return known[at]
		}
	}
	return "/"
}

func (s survey) addReal(entry, reason string) {
	if s.isNew("place", entry) {
		s.Places = append(s.Places, protected.Place{Path: entry, Reason: reason})
	}
}

// addLinked protects the targets of the links in a real folder, and returns its other files.
func (s survey) addLinked(dir, reason string) (files []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		if entry.Type() == fs.ModeSymlink && !protected.IsWorkArea(entry.Name()) {
			files = append(files, s.add(name, nil, reason)...)
		} else if entry.Type().IsRegular() {
			files = append(files, name)
		}
	}
	return files
}

// addEnclosing adds each repository that the real path dir lies in.
func (s survey) addEnclosing(dir string) {
	for ; s.isNew("start", dir); dir = path.Dir(dir) {
		if paths.Exists(paths.Join(dir, ".git")) {
			s.Projects = append(s.Projects, dir)
		}
		s.addRepository(git.At(dir))
	}
}

func (s survey) addRepository(repo git.Repo) {
	if repo.GitDir == "" || !s.isNew("repository", repo.GitDir) {
		return
	}
	tops := repo.WorkTrees()
	s.Projects = append(s.Projects, tops...)
	for _, top := range tops {
		if pointer := paths.Join(top, ".git"); pointer != repo.CommonDir {
			s.addReal(pointer, protected.ObeyedByGit)
		}
	}
	for _, dir := range slices.Compact([]string{repo.GitDir, repo.CommonDir}) {
		s.GitDirs = append(s.GitDirs, dir)
		for _, entry := range git.ObeyedEntries(dir) {
			reason := protected.InGitDir(entry).Reason
			s.addReal(entry, reason)
			if _, err := os.Readlink(entry); err == nil {
				s.add(entry, nil, reason)
			}
		}
	}
	if repo.WorkTree == "" {
		tops = append(tops, repo.GitDir) // where a bare repository's hooks run
	}
	s.addHooks(repo.CommonDir+"/hooks", tops)
	s.addConfigured(git.LoadConfig(repo, s.git), tops)
	s.addApprovals(repo.CommonDir+"/airsl", tops)
	s.addSettings(repo.WorkTree, []string{repo.WorkTree})
}

func (s survey) addConfigured(config git.Config, tops []string) {
	for _, name := range slices.Concat(config.Sources, config.Templates) {
		s.add(name, tops, protected.ObeyedByGit)
	}
	for _, dir := range config.HookDirs {
		s.addHooks(dir, tops)
	}
	for _, command := range config.Commands {
		s.addScripts(command, tops)
	}
}

// addHooks protects a folder of git hooks, and the scripts that they give to airsl.
func (s survey) addHooks(name string, tops []string) {
	for _, dir := range s.add(name, tops, protected.ObeyedByGit) {
		for _, hook := range s.addLinked(dir, protected.ObeyedByGit) {
			if !strings.HasSuffix(hook, ".sample") {
				s.addAirslScripts(hook, tops)
			}
		}
	}
}

// addApprovals protects a folder of approvals, and the configs, scripts and modules that it lists.
func (s survey) addApprovals(dir string, tops []string) {
	s.add(dir, nil, protected.HoldsApprovals)
	lists, _ := os.ReadDir(dir + "/protected")
	for _, list := range lists {
		for name := range strings.SplitSeq(paths.ReadText(dir+"/protected/"+list.Name()), "\x00") {
			if name != "" {
				s.add(name, tops, protected.ObeyedByAirsl)
			}
		}
	}
}

// addSettings protects what the listed files in the real folder dir lead to: the
// targets of links, and the scripts that an agent's settings name.
func (s survey) addSettings(dir string, tops []string) {
	if dir == "" || !s.isNew("settings", dir) {
		return
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := paths.Join(dir, entry.Name())
		s.addAgentScripts(dir, entry.Name(), tops)
		for _, place := range protected.ListedAt(name) {
			if place.Path != name || entry.Type() == fs.ModeSymlink {
				s.add(place.Path, nil, place.Reason)
			}
			if place.Path == name && !entry.Type().IsRegular() {
				s.addLinked(name, place.Reason)
			}
		}
	}
}
