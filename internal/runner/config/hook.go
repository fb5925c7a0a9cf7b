// Package config reads every source of hooks into the same entries.
//
// A config is an airsl.toml. Its hooks are its own [[hook]] entries, those of the files that it
// includes, and those of the personal config, which only one user has. An override lays keys over
// any of them. The catalogue, or a repository's manifest, gives an entry its defaults.
package config

import (
	"reflect"
	"slices"

	"airsl/grants"
	"airsl/internal/hosts"
	"airsl/internal/kernel"
	"airsl/preset"
)

// A Hook is one hook, with every default filled in. An entry whose "use" is a list gives several.
// Its relative paths start at its Home.
type Hook struct {
	Kind Kind
	Name string
	// Aliases are the other names that it answers to, in SKIP, --only and overrides.
	Aliases []string
	// File is the included or personal config that it stands in, or "" for the config itself.
	File string
	Line int
	// Home is the folder of a nested config, from that of the config itself. For any other it is "".
	Home string
	On   []Event // with agent:KIND spelled out for each agent

	Use    string   // the catalogue's name for a Builtin or a Tool
	Script string   // the path of a Script
	Run    []string // the command of a Tool or a Program
	Args   []string
	// Get says how to get the program, where the catalogue knows.
	Get string
	// Obstacle says why an Unavailable hook can't run.
	Obstacle string

	Repo        Repo
	Environment Environment
	// InstallNet lists the hosts that fetching and installing may reach, besides the usual ones.
	InstallNet []string
	PreCommit  PreCommit

	Filter    Filter
	PassFiles bool
	// ForAgents says that the catalogue entry judges an agent's event, and needs neither files nor git.
	ForAgents bool
	// Whole says that the hook must see all its files in one run.
	Whole bool
	// Filtered says that the hook also gets a file with a filter attribute, as git stores it.
	Filtered bool
	// History says that on a push, and with --from, the script gets the files of every new commit.
	History bool
	Dir     string
	Set     map[string]string
	Fix     bool
	// InWorkTree says that a program which judges files runs there, and not in the snapshot.
	InWorkTree bool
	// Serial says that a program's files are not split between runs that overlap.
	Serial bool
	// FailFast says that no later hook runs once this one has failed.
	FailFast bool
	// Verbose says that its output is shown even if it passes.
	Verbose bool

	Match   string
	OnError preset.OnError // empty if not given
	Spec    preset.Spec    // the entry's own keys over the file's top level
}

// A Repo is the repository that a hook comes from. It is zero for a hook of the project or the catalogue.
type Repo struct {
	URL, Rev string
	// Commit and Dir, its checkout, are empty unless it has been fetched.
	Commit, Dir string
	// HoldsCode says that Script, or the first word of Run, is a path in the checkout.
	HoldsCode bool
}

// An Environment is what must be installed for a hook's program. It is zero if nothing must.
type Environment struct {
	Language string
	Version  string // of the language; empty for the default
	Packages []string
}

// PreCommit holds what only a hook that follows pre-commit's rules has.
type PreCommit struct {
	ID string
	// StandsFor is the program that a Builtin takes the place of.
	StandsFor string
	// AlwaysRun says that it runs even with no files.
	AlwaysRun bool
	// BatchSize is the most files on one command line, or 0 for no limit.
	BatchSize int
	// IgnoresExit says that only a change to a file fails it.
	IgnoresExit bool
	// StagesFixes says that its changes are a fixer's, and not a failure.
	StagesFixes bool
	// LogFile also gets the output that is shown.
	LogFile string
}

// FollowsPreCommit reports whether the hook comes from one of pre-commit's configs or manifests.
// It then gets the files, arguments and variables that pre-commit would give it, and may change any tracked file.
func (h Hook) FollowsPreCommit() bool { return h.PreCommit.ID != "" }

// AnswersTo reports whether a name is one of the hook's.
func (h Hook) AnswersTo(name string) bool { return name == h.Name || slices.Contains(h.Aliases, name) }

// IsProgram reports whether the hook runs a program, and not a Lua script.
func (h Hook) IsProgram() bool { return h.Kind.IsProgram() }

// RunsOn reports whether the hook serves that event.
func (h Hook) RunsOn(event Event) bool { return slices.Contains(h.On, event) }

// Guards reports whether the hook is a guard on that event: it serves an agent's event
// that gates an action, and its own failure denies the action.
func (h Hook) Guards(event Event) bool {
	return h.OnError == preset.FailClosed && h.RunsOn(event) && event.MayGate()
}

// Redacts reports whether the hook is a redactor on that event: it may change what an agent
// sees of a tool's output, and its own failure withholds the output.
func (h Hook) Redacts(event Event) bool {
	followsTool := event.Kind() == hosts.AfterTool
	return h.OnError == preset.FailClosed && h.RunsOn(event) && followsTool && h.Rewrites()
}

// Protects reports whether the hook is a guard or a redactor on that event.
func (h Hook) Protects(event Event) bool { return h.Guards(event) || h.Redacts(event) }

// Rewrites reports whether the hook may change what an agent runs or sees.
func (h Hook) Rewrites() bool { return h.Spec.Verdicts&grants.Rewrite != 0 }

// Same reports whether two hooks differ at most in where they stand in their files.
func (h Hook) Same(other Hook) bool {
	h.Line, h.Repo.Dir = other.Line, other.Repo.Dir
	return reflect.DeepEqual(h, other)
}

// ActsUnconfined reports whether the hook can act outside any sandbox: by its policy, or
// through a verdict that an agent obeys. No grant bounds it then, so its code is its authority.
func (h Hook) ActsUnconfined() bool {
	return h.Spec.Preset == preset.Trusted || h.Spec.Sandbox == kernel.Off || h.Spec.Verdicts != 0
}

// ToolFolders are where a project keeps its own tools, in the order in which they are searched.
var ToolFolders = [...]string{"node_modules/.bin", ".venv/bin"}
