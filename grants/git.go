package grants

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
)

// A gitGuard knows the places whose content git later runs outside any sandbox.
// A write there needs a grant on that very place, not merely on a folder above.
type gitGuard struct {
	workTrees []string // any .git entry below these is guarded too
	gitDirs   []string
	areas     []string // the files and folders that git obeys
}

// obeyed lists the entries of a git folder that decide what git runs.
var obeyed = [...]string{"hooks", "config", "config.worktree", "commondir"}

// nested lists the entries of a git folder that hold more git folders.
var nested = [...]string{"modules", "worktrees"}

// guardRepositories finds the repositories that enclose the working folder or a write grant.
func guardRepositories(writable []string) gitGuard {
	var g gitGuard
	if len(writable) == 0 {
		return g
	}
	starts := slices.Clone(writable)
	if cwd, err := syscall.Getwd(); err == nil {
		starts = append(starts, cwd)
	}
	seen := map[string]bool{}
	for _, dir := range starts {
		for ; !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			if info, err := os.Stat(Join(dir, ".git")); err == nil {
				g.addWorkTree(dir, info.IsDir())
			} else if isRegular(Join(dir, "HEAD")) && isRegular(Join(dir, "config")) {
				g.addGitDir(dir, dir) // a bare repository
			}
		}
	}
	return g
}

func isRegular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func (g *gitGuard) addWorkTree(top string, ownsGitDir bool) {
	g.workTrees = append(g.workTrees, top)
	gitDir := Join(top, ".git")
	if !ownsGitDir {
		g.addArea(gitDir)
		gitDir = Join(top, strings.TrimPrefix(readText(gitDir), "gitdir: "))
	}
	g.addGitDir(gitDir, top)
	if common := readText(Join(gitDir, "commondir")); common != "" {
		g.addGitDir(Join(gitDir, common), top)
	}
}

// addGitDir guards a git folder whose hooks run in the folder top.
func (g *gitGuard) addGitDir(dir, top string) {
	dir, err := RealPath(dir)
	if err != nil {
		return
	}
	g.gitDirs = append(g.gitDirs, dir)
	for _, name := range obeyed {
		entry := Join(dir, name)
		g.areas = append(g.areas, entry)
		if _, err := os.Readlink(entry); err == nil {
			g.addArea(entry)
		}
	}
	g.addLinkedHooks(Join(dir, "hooks"))
	g.addConfigured(dir, top)
}

// addLinkedHooks guards the scripts that were installed as hooks by a link.
func (g *gitGuard) addLinkedHooks(hooks string) {
	entries, _ := os.ReadDir(hooks)
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			g.addArea(Join(hooks, entry.Name()))
		}
	}
}

// addConfigured guards the hooks folder and the included files that a repository's config names.
func (g *gitGuard) addConfigured(gitDir, top string) {
	section := ""
	for line := range strings.Lines(readText(Join(gitDir, "config"))) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t\r\n\"")
		base := top
		switch {
		case strings.HasPrefix(key, "["):
			section = key
			continue
		case key == "path" && strings.HasPrefix(section, "[include"):
			base = gitDir
		case key != "hookspath":
			continue
		}
		if area, err := grantedPathsFrom(base)(value); err == nil && area != top {
			g.areas = append(g.areas, area)
		}
	}
}

func (g *gitGuard) addArea(name string) {
	if resolved, err := RealPath(name); err == nil {
		g.areas = append(g.areas, resolved)
	}
}

// readText returns a small file's trimmed text, or "" if there is none to read.
func readText(name string) string {
	if !isRegular(name) {
		return ""
	}
	text, _ := os.ReadFile(name)
	return strings.TrimSpace(string(text))
}

// areasAround returns the guarded places that target is, or lies in.
func (g gitGuard) areasAround(target string) []string {
	var found []string
	for _, area := range g.areas {
		if withinFold(target, area) {
			found = append(found, area)
		}
	}
	for _, gitDir := range g.gitDirsAround(target) {
		if len(target) == len(gitDir) && strings.EqualFold(path.Base(target), ".git") {
			found = append(found, target)
		}
		area := gitDir
		for i, name := range strings.Split(strings.TrimPrefix(target[len(gitDir):], "/"), "/") {
			area = Join(area, name)
			if containsFold(obeyed[:], name) {
				found = append(found, area)
				break
			}
			if i == 0 && !containsFold(nested[:], name) {
				break
			}
		}
	}
	return found
}

// areasBelow returns the guarded places that would move or vanish along with target.
func (g gitGuard) areasBelow(target string) []string {
	var found []string
	for _, area := range g.areas {
		if withinFold(area, target) {
			found = append(found, area)
		}
	}
	for _, gitDir := range g.gitDirsAround(target) {
		for _, name := range nested {
			if area := Join(gitDir, name); withinFold(target, area) {
				found = append(found, area)
			}
		}
	}
	return found
}

// gitDirsAround returns the prefixes of target that are git folders or .git files.
func (g gitGuard) gitDirsAround(target string) []string {
	var found []string
	for _, dir := range g.gitDirs {
		if withinFold(target, dir) {
			found = append(found, target[:len(dir)])
		}
	}
	for _, top := range g.workTrees {
		for dir := target; len(dir) > len(top) && withinFold(dir, top); dir = path.Dir(dir) {
			if strings.EqualFold(path.Base(dir), ".git") {
				found = append(found, dir)
			}
		}
	}
	return found
}

// withinFold is Within ignoring case, because many file systems do.
func withinFold(target, root string) bool {
	return len(target) >= len(root) && strings.EqualFold(target[:len(root)], root) &&
		Within(target, target[:len(root)])
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

// checkGit refuses a write to target that touches a guarded place which no grant names.
func (s Set) checkGit(target string, touched func(gitGuard, string) []string) error {
	for _, l := range s.stack() {
		for _, area := range touched(l.git, target) {
			named := func(grant string) bool {
				return Within(grant, area) && (Within(target, grant) || grant == area)
			}
			if slices.ContainsFunc(l.scopes[Write].names, named) {
				continue
			}
			d := s.deny(l, Write, target)
			if !Within(target, area) {
				d.Subject = area
			}
			d.Reason = "decides what git runs, so only a write grant that names it covers it"
			return d
		}
	}
	return nil
}
