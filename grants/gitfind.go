package grants

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
)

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
	for _, config := range append(userGitConfigs(), Join(dir, "config")) {
		g.addConfigured(config, top)
	}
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

func userGitConfigs() []string {
	home := os.Getenv("HOME")
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config")
	return []string{cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), home+"/.gitconfig"), xdg + "/git/config"}
}

// addConfigured guards each hooks folder and included file that a config names.
// It need not know which one git would pick, so it is no full parser.
func (g *gitGuard) addConfigured(config, top string) {
	section := ""
	for line := range strings.Lines(readText(config)) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t\r\n\"")
		base, isInclude := top, key == "path" && strings.HasPrefix(section, "[include")
		switch {
		case strings.HasPrefix(key, "["):
			section = key
			continue
		case isInclude:
			base = path.Dir(config)
		case key != "hookspath":
			continue
		}
		area, err := grantedPathsFrom(base)(value)
		if err != nil || area == top || slices.Contains(g.areas, area) {
			continue
		}
		if g.areas = append(g.areas, area); isInclude {
			g.addConfigured(area, top)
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
