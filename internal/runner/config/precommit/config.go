// Package precommit reads the files of pre-commit and prek, and knows what their keys mean.
//
// A config is a project's .pre-commit-config.yaml or prek.toml. Each of its entries names a
// repository and a hook's id. A manifest is that repository's .pre-commit-hooks.yaml, which defines
// the hook; the entry's keys are laid over the definition. A stage is one of git's events, or "manual".
package precommit

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"airsl/internal/term"
)

// ConfigNames returns the names that a config goes by, in the order in which prek looks for them.
func ConfigNames() []string {
	return []string{"prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml"}
}

// Version is the release of pre-commit whose keys are known here.
const Version = "4.7.0"

// The repositories that are not fetched.
const (
	Local   = "local"   // the entry is its own definition
	Meta    = "meta"    // pre-commit's checks of the config itself
	Builtin = "builtin" // prek's own hooks
)

// A Config is one config file.
type Config struct {
	Entries []Entry // in the order in which they run
	// Stages are those that "pre-commit install" wires.
	Stages []string
	// Scope narrows the files of every hook.
	Scope Scope
	// Orphan says that the configs of the folders above get none of this one's files.
	Orphan   bool
	Warnings []string

	failFast   bool
	stages     []string          // for a hook that names none
	versions   map[string]string // by language
	env        map[string]string
	priorities map[string]int
}

func newConfig() *Config {
	return &Config{Stages: []string{"pre-commit"}, Scope: everything(), stages: append(GitStages(), Manual)}
}

// An Entry is one item of a repository's "hooks".
type Entry struct {
	Repo, Rev string
	ID        string
	Line      int

	keys     value
	priority int
}

// Has reports whether the entry gives a key.
func (e Entry) Has(key string) bool {
	_, has := e.keys.get(key)
	return has
}

// Single returns a config that says nothing, and an entry that only names a repository's hook.
func Single(repo, rev, id string) (*Config, Entry) {
	return newConfig(), Entry{Repo: repo, Rev: rev, ID: id}
}

// ParseConfig reads a config. An error gives the name and the line.
func ParseConfig(name string, text []byte) (*Config, error) {
	top, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	if err := top.require("repos"); err != nil {
		return nil, err
	}
	c := newConfig()
	for _, v := range top.items {
		if err := c.setKey(v); err != nil {
			return nil, err
		}
	}
	// The repositories come last, since they build on the other keys.
	listed, _ := top.get("repos")
	repos, err := listed.asList()
	if err != nil {
		return nil, err
	}
	for _, repo := range repos {
		if err := c.addRepo(repo); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(c.Entries, func(a, b Entry) int { return cmp.Compare(a.priority, b.priority) })
	return c, nil
}

func (c *Config) setKey(v value) (err error) {
	switch v.key {
	case "default_install_hook_types":
		c.Stages, err = listOf(v, value.asGitStage)
	case "default_stages":
		c.stages, err = listOf(v, value.asStage)
	case "default_language_version":
		c.versions, err = mapOf(v, value.asString)
	case "default_env":
		c.env, err = v.asVariables()
	case "files":
		c.Scope.Files, err = v.asPattern()
	case "exclude":
		c.Scope.Exclude, err = v.asPattern()
	case "fail_fast":
		c.failFast, err = v.asBool()
	case "orphan":
		c.Orphan, err = v.asBool()
	case "priorities":
		c.priorities, err = mapOf(v, value.asCount)
	case "minimum_pre_commit_version":
		err = v.checkVersion()
	case "repos", "ci", "minimum_prek_version", "update", "auto_update":
	default:
		c.warnOfKey(v)
	}
	return err
}

func (c *Config) warnOfKey(v value) {
	if !strings.HasPrefix(v.key, "x-") {
		c.Warnings = append(c.Warnings, v.errorf("this key is unknown, and is ignored").Error())
	}
}

func (c *Config) addRepo(repo value) error {
	if err := repo.require("repo", "hooks"); err != nil {
		return err
	}
	var source Entry
	var hooks []value
	for _, v := range repo.items {
		var err error
		switch v.key {
		case "repo":
			source.Repo, err = v.asString()
		case "rev":
			source.Rev, err = v.asString()
		case "hooks":
			hooks, err = v.asList()
		default:
			c.warnOfKey(v)
		}
		if err != nil {
			return err
		}
	}
	rev, hasRev := repo.get("rev")
	switch {
	case source.IsRemote() && !hasRev:
		return repo.require("rev")
	case !source.IsRemote() && hasRev:
		return rev.errorf("repo: %s has no revisions", source.Repo)
	}
	for _, keys := range hooks {
		if err := c.addEntry(source, keys); err != nil {
			return err
		}
	}
	return nil
}

// IsRemote reports whether the entry's hook is defined by a repository's manifest.
func (e Entry) IsRemote() bool { return e.Repo != Local && e.Repo != Meta && e.Repo != Builtin }

func (c *Config) addEntry(e Entry, keys value) error {
	if len(c.Entries) == maxHooks {
		return keys.errorf("there are more than %d hooks", maxHooks)
	}
	if err := keys.require("id"); err != nil {
		return err
	}
	var h Hook
	for _, v := range keys.items {
		if err := h.setKey(v); errors.Is(err, errUnknownKey) {
			c.warnOfKey(v)
		} else if err != nil {
			return err
		}
	}
	e.ID, e.Line, e.keys = h.ID, keys.line, keys
	if err := e.checkKeys(h); err != nil {
		return err
	}
	var err error
	e.priority, err = c.priorityOf(keys)
	c.Entries = append(c.Entries, e)
	return err
}

// checkKeys makes sure that an entry defines a hook where nothing else does, and leaves a fixed one as it is.
func (e Entry) checkKeys(h Hook) error {
	switch {
	case h.ID == "":
		return e.keys.errorf("the id is empty")
	case e.IsRemote():
		return nil
	case e.Repo == Local:
		return e.keys.require(definingKeys()...)
	case e.Has("entry"), e.Has("shell"), e.Has("language") && h.Language != System:
		return e.keys.errorf("a hook of repo: %s takes no entry or language of its own", e.Repo)
	}
	return nil
}

// priorityOf returns prek's priority for the next entry, which by default is its place in the file.
func (c *Config) priorityOf(keys value) (int, error) {
	v, isGiven := keys.get("priority")
	if !isGiven {
		return len(c.Entries), nil
	}
	if named, isName := c.priorities[v.text]; isName {
		return named, nil
	}
	priority, err := v.asCount()
	if err != nil {
		return 0, v.errorf(`want a whole number, or a name from "priorities"`)
	}
	return priority, nil
}

func (v value) checkVersion() error {
	text, err := v.asString()
	if err != nil {
		return err
	}
	wanted, ok := versionNumbers(text)
	if !ok {
		return v.errorf(`want a version such as "3.2.0"`)
	}
	if known, _ := versionNumbers(Version); slices.Compare(wanted, known) > 0 {
		return v.errorf("it needs pre-commit %s, and this airsl runs hooks as %s does; upgrade airsl", term.Line(text), Version)
	}
	return nil
}

func versionNumbers(text string) (numbers []int, ok bool) {
	for part := range strings.SplitSeq(text, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}
