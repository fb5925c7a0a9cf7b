package git

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"airsl/internal/paths"
)

// maxIncludeDepth is git's own limit.
const maxIncludeDepth = 10

// A Config lists the places that git's configuration names. They must be known
// before the kernel layer is applied, when git may not be started yet.
//
// It errs on the side of too many: it follows every includeIf, and keeps settings
// that a later one overrides. For the value of a setting, ask git.
type Config struct {
	// Sources are the configuration files. Some may not exist.
	Sources []string
	// Lists are the other files that git may open, such as ignore lists and the
	// commit template. No credential store is among them.
	Lists []string
	// Templates are the folders that "git init" may copy from.
	Templates []string
	// HookDirs are the values of core.hooksPath. A relative one starts where hooks run.
	HookDirs []string
	// Commands are the shell lines that git runs without being asked to.
	Commands []string

	top      string   // where relative paths start
	prefixes []string // where git is installed
	// distrusts reports whether a file's settings are to be left out. It may be nil.
	distrusts func(file string) bool
}

// LoadConfig reads the configuration of the system, the user, repo and "git -c".
// Programs are the gits in use, since each installation has its own system files.
func LoadConfig(repo Repo, programs ...string) Config {
	c := loadUsersConfig(repo, programs)
	c.loadRepository(repo)
	return c
}

// LoadTrustedConfig is LoadConfig for choosing what git may read. It leaves out the places that
// a checkout's content names, or leads to through a link.
func LoadTrustedConfig(repo Repo, programs ...string) Config {
	c := loadUsersConfig(repo, programs)
	if repo.container() != "" {
		return c
	}
	sources, lists, templates := len(c.Sources), len(c.Lists), len(c.Templates)
	c.distrusts = func(file string) bool { return repo.leadsThroughCheckout(file) || repo.isCheckedOut(realPath(file)) }
	c.loadRepository(repo)
	withoutLinked := func(places []string, from int) []string {
		return append(places[:from], slices.DeleteFunc(places[from:], repo.leadsThroughCheckout)...)
	}
	c.Sources = withoutLinked(c.Sources, sources)
	c.Lists = withoutLinked(c.Lists, lists)
	c.Templates = withoutLinked(c.Templates, templates)
	return c
}

func (c *Config) loadRepository(repo Repo) {
	if repo.GitDir != "" {
		c.load(repo.CommonDir+"/config", 0)
		c.load(repo.GitDir+"/config.worktree", 0)
	}
}

// loadUsersConfig reads all but the repository's own configuration.
func loadUsersConfig(repo Repo, programs []string) Config {
	c := Config{top: cmp.Or(repo.WorkTree, repo.GitDir, ".")}
	systemDirs := []string{"/etc"}
	for _, program := range programs {
		c.prefixes = append(c.prefixes, prefixes(program)...)
	}
	for _, prefix := range c.prefixes {
		if prefix != "/usr" && prefix != "/" && !slices.Contains(systemDirs, prefix+"/etc") {
			systemDirs = append(systemDirs, prefix+"/etc")
		}
	}
	for _, dir := range systemDirs {
		c.Lists = append(c.Lists, dir+"/gitattributes")
		if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
			c.load(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), dir+"/gitconfig"), 0)
		}
	}

	home := os.Getenv("HOME")
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config") + "/git/"
	c.Lists = append(c.Lists, xdg+"ignore", xdg+"attributes")
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		c.load(global, 0)
	}
	// The next git may run without that variable, so these count in any case.
	c.load(xdg+"config", 0)
	c.load(home+"/.gitconfig", 0)

	c.note(commandLineSettings(), c.top, 0)
	if dir := os.Getenv("GIT_TEMPLATE_DIR"); dir != "" {
		c.Templates = append(c.Templates, dir)
	}
	return c
}

// prefixes returns the folders that the git at this path was installed under.
func prefixes(program string) []string {
	dir := filepath.Dir(realPath(program))
	for _, suffix := range [...]string{"/bin", "/libexec/git-core", "/lib/git-core"} {
		prefix, ok := strings.CutSuffix(dir, suffix)
		if homebrew, _, inCellar := strings.Cut(prefix, "/Cellar/"); ok && inCellar {
			return []string{prefix, homebrew}
		} else if ok {
			return []string{cmp.Or(prefix, "/")}
		}
	}
	return nil
}

// isTrue reads a boolean as git does.
func isTrue(value string) bool {
	if n, err := strconv.Atoi(value); err == nil {
		return n != 0
	}
	return slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(value))
}

func (c *Config) load(path string, depth int) {
	const maxFiles = 256 // includes can fan out at every level
	if depth > maxIncludeDepth || len(c.Sources) >= maxFiles || slices.Contains(c.Sources, path) {
		return
	}
	c.Sources = append(c.Sources, path)
	isIncluded := depth > 0
	if !isIncluded || c.distrusts == nil || !c.distrusts(path) {
		c.note(parse(paths.ReadText(path)), filepath.Dir(path), depth)
	}
}

// note records the places among settings, whose includes start at dir.
func (c *Config) note(settings iter.Seq2[string, string], dir string, depth int) {
	for key, value := range settings {
		if value == "" {
			continue
		}
		if first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.'); first < last {
			key = key[:first] + ".*" + key[last:]
		}
		switch key {
		case "include.path", "includeif.*.path":
			c.load(paths.Join(dir, c.expand(value)), depth+1)
		case "core.excludesfile", "core.attributesfile", "commit.template", "mailmap.file", "diff.orderfile",
			"blame.ignorerevsfile", "fsck.skiplist", "gpg.*.allowedsignersfile", "gpg.*.revocationfile":
			// One in the work tree needs no mention, and a checkout could make it a link to anywhere.
			if file := c.expand(value); !filepath.IsLocal(file) {
				c.Lists = append(c.Lists, paths.Join(c.top, file))
			}
		case "init.templatedir":
			c.Templates = append(c.Templates, c.expand(value))
		case "core.hookspath":
			c.HookDirs = append(c.HookDirs, c.expand(value))
		case "hook.*.command", "core.fsmonitor", "filter.*.clean", "filter.*.smudge", "filter.*.process",
			"diff.external", "diff.*.command", "diff.*.textconv", "merge.*.driver":
			c.Commands = append(c.Commands, value)
		}
	}
}

// expand gives the path that a setting's value stands for.
func (c *Config) expand(value string) string {
	value = strings.TrimPrefix(value, ":(optional)")
	if rest, ok := strings.CutPrefix(value, "%(prefix)/"); ok && c.prefixes != nil {
		return paths.Join(c.prefixes[0], rest)
	}
	if rest, ok := strings.CutPrefix(value, "~"); ok {
		user, rest, _ := strings.Cut(rest, "/")
		return homeOf(user) + "/" + rest
	}
	return value
}

// homeOf returns a user's home folder, or this user's for "". Package os/user
// would link the C library.
func homeOf(user string) string {
	if user == "" {
		return os.Getenv("HOME")
	}
	for line := range strings.Lines(paths.ReadText("/etc/passwd")) {
		if fields := strings.Split(line, ":"); fields[0] == user && len(fields) > 5 {
			return fields[5]
		}
	}
	return "~" + user
}
