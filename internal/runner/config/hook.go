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
	// IsPersonal says that it stands in the personal config, or in a file that only that one includes.
	IsPersonal bool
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
	// After names the hooks that must have passed before it runs.
	After []string
	// SkipDuring lists the operations of git's, such as a merge, during which it is skipped.
	SkipDuring []string
	// OnStop says whether it also checks each turn of an agent.
	OnStop OnStop
	// Verbose says that its output is shown even if it passes.
	Verbose bool

	Match   string
	OnError preset.OnError // empty if not given
	Spec    preset.Spec    // the entry's own keys over the file's top level
}

// IsProgram reports whether the hook runs a program, and not a Lua script.
func (h Hook) IsProgram() bool { return h.Kind == Tool || h.Kind == Program || h.Kind == Applet }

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
	followsTool := h.RunsOn(event) && event.Kind() == hosts.AfterTool
	return h.OnError == preset.FailClosed && followsTool && h.Rewrites()
}

// Protects reports whether the hook is a guard or a redactor on that event.
func (h Hook) Protects(event Event) bool { return h.Guards(event) || h.Redacts(event) }

// IsProtector reports whether the hook is a guard or a redactor on any of its events.
func (h Hook) IsProtector() bool { return slices.ContainsFunc(h.On, h.Protects) }

// IsPinned reports whether the hook's code is approved along with its grants.
func (h Hook) IsPinned() bool { return h.ActsUnconfined() || h.IsProtector() }

// Rewrites reports whether the hook may change what an agent runs or sees.
func (h Hook) Rewrites() bool { return h.Spec.Verdicts&grants.Rewrite != 0 }

// Same reports whether two hooks differ at most in where they stand in their files.
func (h Hook) Same(other Hook) bool {
	h.Line, h.Repo.Dir = other.Line, other.Repo.Dir
	return reflect.DeepEqual(h, other)
}

// ActsUnconfined reports whether the hook can act outside any sandbox: by its policy, or
// through a verdict that an agent obeys. No grant bounds it then, so its code is its authority.
func (h Hook) ActsUnconfined() bool { return h.HasNoSandbox() || h.Spec.Verdicts != 0 }

// HasNoSandbox reports whether the hook's policy turns the kernel's layer off.
func (h Hook) HasNoSandbox() bool {
	return h.Spec.Preset == preset.Trusted || h.Spec.Sandbox == kernel.Off
}
