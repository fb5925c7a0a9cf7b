// Package resolve turns a config's entry into a Hook, in which everything has been looked up.
//
// This is the only step that follows a link, searches for a program or asks what a program
// needs. The approval judges the Hook, and the runner, its workers and the kernel use that
// very value. So nothing that happens on disk in between can change what a hook reaches.
package resolve

import (
	"encoding/json"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/kernel"
	"airsl/internal/lua/source"
	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/runner/store"
	"airsl/preset"
)

// A Hook is an entry, resolved for one event in one checkout. It never changes. Its paths are real.
type Hook struct {
	// Hook is the entry as it was written.
	config.Hook
	// Title is its name, after the config's folder in the project.
	Title string
	// Fault says why it can't start, or is nil. Targets and Code are complete even so.
	Fault error

	// Base is the config's folder. Folder is the one whose files the hook gets, and Start the one that it starts in.
	Base, Folder, Start string
	// BasePrefix and Prefix are what the project's paths below Base and Folder begin with.
	BasePrefix, Prefix string
	// Targets tells where each of the entry's paths leads.
	Targets []Target
	// Code is empty unless the entry is pinned.
	Code code.Code

	// Policy holds the entry's grants, and what every hook of its kind gets.
	Policy preset.Policy
	// Facts are what the kernel's layer is planned from.
	Facts kernel.Facts
	// Fixes says that it may change its files, or the commit's message.
	Fixes bool
	// Message is the file that holds the commit's message, or "".
	Message string
	// Arguments are the entry's, and then those of the host's that it gets.
	Arguments []string
	// SearchPath holds the folders in which it looks for programs, after those of its Supplies.
	SearchPath []string
	// Variables are NAME=value entries that it gets with no grant. See Environment.
	Variables []string

	// Supplies are what it gets from the store.
	Supplies store.Environment

	// Source is a Script's text and folder.
	Source source.Script

	// Executable is where a program was found. Its last part may be a link, since programs go by their names.
	Executable string
	// Named lists the checkout's files that a program's command names.
	Named []string
	// Cache is the folder that a program keeps between runs, or "" if the user has no place for one.
	Cache string
}

// A Target is a path of an entry.
type Target struct {
	// Key is "dir", "script", or that of a grant.
	Key  string
	Name string // as written
	// Real is "" for a place that the catalogue's tools know, such as $GOMODCACHE. No checkout decides where that is.
	Real string
}

// Is reports whether t is a grant of that kind.
func (t Target) Is(kind grants.Kind) bool { return t.Key == kind.String() }

// The keys of the Targets that are no grants.
const (
	DirKey    = "dir"
	ScriptKey = "script"
)

// Refused returns h as a hook that fails with err.
func (h *Hook) Refused(err error) *Hook {
	refused := *h
	refused.Fault = err
	return &refused
}

// cacheVariable, at the start of a variable's value, stands for a program's cache.
const cacheVariable = "$CACHE"

// Environment returns a program's Variables, for the folder that serves as its cache.
func (h *Hook) Environment(cache string) []string {
	env := make([]string, len(h.Variables))
	for i, entry := range h.Variables {
		name, value, _ := strings.Cut(entry, "=")
		if below, inCache := strings.CutPrefix(value, cacheVariable); inCache {
			value = cache + below
		}
		env[i] = name + "=" + value
	}
	return env
}

// Plan returns the kernel's plan for a program.
func (h *Hook) Plan() kernel.Plan { return h.Facts.Plan(h.Policy.Grants, h.Policy.Sandbox) }

// Identity returns a text that two hooks share only if their entries are the Same.
func (h *Hook) Identity() string {
	entry := h.Hook
	entry.Line, entry.Repo.Dir = 0, ""
	text, _ := json.Marshal(entry) // Each of its types can be encoded.
	return string(text)
}

// IsShareable reports whether h is a script of the catalogue that needs nothing of the
// kernel, so that it can run in a worker with others. Launches are most of an event's time.
func (h *Hook) IsShareable() bool {
	if h.Kind != config.Builtin || h.Fault != nil || h.Spec.Preset == preset.Trusted {
		return false
	}
	spec := h.Spec
	for kind := range grants.Kinds() {
		if kind != grants.Env && len(*spec.Values(kind)) > 0 {
			return false
		}
	}
	fixesAllAtOnce := h.Whole && h.Fixes
	return len(h.Set) == 0 && h.Message == "" && !fixesAllAtOnce
}

// SharesWith reports whether two hooks can run in one worker.
func (h *Hook) SharesWith(other *Hook) bool {
	return h.IsShareable() && other.IsShareable() && h.Policy.Sandbox == other.Policy.Sandbox
}

// Names reports whether the entry itself grants a real path.
func (h *Hook) Names(kind grants.Kind, path string) bool {
	return slices.ContainsFunc(h.Targets, func(t Target) bool { return t.Is(kind) && t.Real == path })
}

// Target returns where the entry's dir or script leads.
func (h *Hook) Target(key string) string {
	at := slices.IndexFunc(h.Targets, func(t Target) bool { return t.Key == key })
	if at < 0 {
		return ""
	}
	return h.Targets[at].Real
}
