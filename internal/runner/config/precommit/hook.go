package precommit

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"airsl/internal/lib/filetype"
	"airsl/internal/term"
)

// The languages that need nothing installed.
const (
	System = "system" // the entry is a command
	Script = "script" // the entry is a command whose program is a file of the hook's repository
	Pygrep = "pygrep" // the entry is a pattern that no file may hold
	Fail   = "fail"   // the entry is a message, and any file fails
)

// Manual is the stage that no event of git's starts.
const Manual = "manual"

// GitStages returns the stages that are git's events.
func GitStages() []string {
	return []string{
		"pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg", "post-commit",
		"pre-push", "pre-rebase", "post-checkout", "post-merge", "post-rewrite",
	}
}

// A Hook is a definition with an entry's keys and a config's defaults laid over it.
type Hook struct {
	ID, Name, Alias string

	Language string
	Version  string   // of the language; empty for the default
	Packages []string // additional_dependencies

	Entry string
	Shell string // prek's: the shell whose source Entry is
	Args  []string
	Env   map[string]string

	Stages    []string
	Scope     Scope
	Types     filetype.Selector
	AlwaysRun bool
	PassFiles bool
	BatchSize int // the most files on one command line, or 0 for no limit
	Serial    bool

	FailFast bool
	Verbose  bool
	LogFile  string
}

func definingKeys() []string { return []string{"id", "name", "entry", "language"} }

// Hook returns an entry's hook. The definition is from the repository's manifest, and is zero for a local entry.
func (c *Config) Hook(e Entry, d Definition) (Hook, error) {
	h := Hook{ID: e.ID, Scope: everything(), Types: filetype.Selector{All: []string{filetype.Regular}}, PassFiles: true, Env: maps.Clone(c.env)}
	for _, v := range slices.Concat(d.keys.items, e.keys.items) {
		if err := h.setKey(v); err != nil && !errors.Is(err, errUnknownKey) {
			return Hook{}, err
		}
	}
	if !e.Has("log_file") { // airsl writes the log itself, so a manifest could send its hook's output to any file.
		h.LogFile = ""
	}
	h.FailFast = h.FailFast || c.failFast
	h.Version = cmp.Or(h.Version, withoutDefault(c.versions[h.Language]))
	if h.Stages == nil {
		h.Stages = c.stages
	}
	return h, nil
}

func withoutDefault(version string) string {
	if version == "default" {
		return ""
	}
	return version
}

var errUnknownKey = errors.New("unknown key")

func (h *Hook) setKey(v value) (err error) {
	switch v.key {
	case "id":
		h.ID, err = v.asString()
	case "name":
		h.Name, err = v.asString()
	case "alias":
		h.Alias, err = v.asString()
	case "language":
		h.Language, err = v.asLanguage()
	case "language_version":
		h.Version, err = v.asString()
		h.Version = withoutDefault(h.Version)
	case "additional_dependencies":
		h.Packages, err = v.asStrings()
	case "entry":
		h.Entry, err = v.asString()
	case "shell":
		h.Shell, err = v.asString()
	case "args":
		h.Args, err = v.asStrings()
	case "env":
		err = h.addVariables(v)
	case "stages":
		h.Stages, err = listOf(v, value.asStage)
	case "files":
		h.Scope.Files, err = v.asPattern()
	case "exclude":
		h.Scope.Exclude, err = v.asPattern()
	case "types":
		h.Types.All, err = listOf(v, value.asType)
	case "types_or":
		h.Types.Any, err = listOf(v, value.asType)
	case "exclude_types":
		h.Types.None, err = listOf(v, value.asType)
	case "always_run":
		h.AlwaysRun, err = v.asBool()
	case "pass_filenames":
		h.PassFiles, h.BatchSize, err = v.asPassFiles()
	case "require_serial":
		h.Serial, err = v.asBool()
	case "fail_fast":
		h.FailFast, err = v.asBool()
	case "verbose":
		h.Verbose, err = v.asBool()
	case "log_file":
		h.LogFile, err = v.asString()
	case "minimum_pre_commit_version":
		err = v.checkVersion()
	case "description", "priority", "groups", "minimum_prek_version":
	default:
		err = errUnknownKey
	}
	return err
}

func (h *Hook) addVariables(v value) error {
	more, err := v.asVariables()
	if h.Env == nil {
		h.Env = map[string]string{}
	}
	maps.Copy(h.Env, more)
	return err
}

func (v value) asVariables() (map[string]string, error) {
	return mapOf(v, func(variable value) (string, error) {
		if variable.key == "" || strings.ContainsAny(variable.key, "=\x00") {
			return "", variable.errorf("a variable's name is not empty, and holds no =")
		}
		return variable.asString()
	})
}

func (v value) asLanguage() (string, error) {
	language, err := v.asString()
	switch language {
	case "unsupported":
		return System, err
	case "unsupported_script":
		return Script, err
	}
	return language, err
}

func (v value) asGitStage() (string, error) {
	stage, err := term.OneOf("stage", v.text, GitStages()...)
	return stage, v.blame(err)
}

// asStage also knows the names that three stages had before pre-commit 3.2.
func (v value) asStage() (string, error) {
	switch v.text {
	case "commit", "merge-commit", "push":
		return "pre-" + v.text, nil
	}
	stage, err := term.OneOf("stage", v.text, append(GitStages(), Manual)...)
	return stage, v.blame(err)
}

func (v value) asType() (string, error) { return v.text, v.blame(filetype.Check(v.text)) }

// asPassFiles takes a truth value, or prek's number of files for each run.
func (v value) asPassFiles() (passes bool, batchSize int, err error) {
	if size, err := v.asCount(); err == nil && size > 0 {
		return true, size, nil
	}
	passes, err = v.asBool()
	return passes, 0, err
}
