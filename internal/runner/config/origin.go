package config

import (
	"slices"

	"airsl/preset"
)

// This file is about hooks that come from a repository, or from one of pre-commit's configs.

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
	// Lock is the digest of the project's lock, for a pinned hook.
	Lock string
}

// PreCommit holds what only a hook that follows pre-commit's rules has.
type PreCommit struct {
	ID string
	// Label is what pre-commit calls its name. An override finds it by that, but SKIP and --only don't.
	Label string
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

// MayChangeAnyFile reports whether the hook is a program of pre-commit's, which need not say that it writes.
func (h Hook) MayChangeAnyFile() bool { return h.FollowsPreCommit() && h.Kind == Program }

// AnswersTo reports whether a name is one of the hook's.
func (h Hook) AnswersTo(name string) bool { return name == h.Name || slices.Contains(h.Aliases, name) }

// Installs reports whether the hook's program needs an environment.
func (h Hook) Installs() bool { return h.Kind == Program && h.Environment.Language != "" }

// LacksRepo reports whether the hook is Unavailable because its repository could not be had.
func (h Hook) LacksRepo() bool {
	return h.Kind == Unavailable && h.Repo.URL != "" && h.Repo.Commit == ""
}

// HasExtraGrants reports whether the hook reaches more than its kind does by default.
func (h Hook) HasExtraGrants() bool {
	var usual Hook
	if h.Kind.FromCatalogue() {
		usual, _ = Config{}.Default(h.Use) // The config has found it.
	}
	count := func(h Hook) int { return len(preset.Spec{Request: h.Spec.Request}.Flags()) }
	return h.ActsUnconfined() || h.InWorkTree || count(h) > count(usual)
}
