package protected

import (
	"path"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// This file is the list of protected files: those that decide what runs outside
// any sandbox. Package git adds the entries of a git folder, and the survey adds
// what these files name in turn. Names are compared ignoring case.

// Why a place is protected. Each completes a sentence that starts with its path.
const (
	ObeyedByGit       = "decides what git runs"
	MakesGitDir       = "would make a git folder, which decides what git runs"
	MakesCachedGitDir = "would leave a git folder in the cache of a hook that may link to it"
	ObeyedByAirsl     = "decides which hooks airsl runs"
	ObeyedByAgent     = "decides what a coding agent runs"
	ObeyedByManager   = "decides what a hook manager runs"
	RunByHook         = "is code that an installed hook runs"
	LoadedByHooks     = "is in airsl's cache, from which other hooks load code"

	// HoldsCommits is the reason of a whole git folder. To name one does not name the places in it:
	// "git add" needs that grant, and must not get the hooks with it.
	HoldsCommits = "holds what git commits"
	// HoldsApprovals is the reason of the places that no grant covers, since grants are approved there.
	HoldsApprovals = "holds what the user has approved"
)

// airsl's own files are protected wherever they lie.
const configName, lockName = "airsl.toml", "airsl.lock"

// A listed is a file or folder that is protected at any depth of a project, and in the home folder.
type listed struct {
	parent, name string // an empty parent stands for any
	reason       string
	hasWorkAreas bool
}

func (l *listed) mayLieIn(dir string) bool {
	return l.parent == "" || strings.EqualFold(path.Base(dir), l.parent)
}

var list = [...]listed{
	{name: configName, reason: ObeyedByAirsl},
	{name: lockName, reason: ObeyedByAirsl},

	{name: ".claude", reason: ObeyedByAgent, hasWorkAreas: true},
	{name: ".codex", reason: ObeyedByAgent, hasWorkAreas: true},
	{name: ".copilot", reason: ObeyedByAgent, hasWorkAreas: true},
	{name: ".cursor", reason: ObeyedByAgent, hasWorkAreas: true},
	{name: ".gemini", reason: ObeyedByAgent, hasWorkAreas: true},
	{name: ".qwen", reason: ObeyedByAgent, hasWorkAreas: true},
	{name: ".claude.json", reason: ObeyedByAgent},
	{name: ".mcp.json", reason: ObeyedByAgent},
	{parent: ".github", name: "hooks", reason: ObeyedByAgent},
	{parent: ".github", name: "copilot", reason: ObeyedByAgent},
	{parent: ".github", name: "mcp.json", reason: ObeyedByAgent},
	{parent: ".vscode", name: "mcp.json", reason: ObeyedByAgent},

	{name: ".husky", reason: ObeyedByManager},
	{name: ".huskyrc", reason: ObeyedByManager},
	{parent: ".config", name: "husky", reason: ObeyedByManager},
	{name: ".pre-commit-config.yaml", reason: ObeyedByManager},
	{name: ".pre-commit-config.yml", reason: ObeyedByManager},
	{name: "prek.toml", reason: ObeyedByManager},
	{name: ".lefthook", reason: ObeyedByManager},
	{name: ".lefthook-local", reason: ObeyedByManager},
}

// lefthook takes its config from any of these stems with any of these endings.
var (
	lefthookStems   = [...]string{"lefthook", ".lefthook", "lefthook-local", ".lefthook-local"}
	lefthookEndings = [...]string{".yml", ".yaml", ".toml", ".json", ".jsonc"}
)

// workAreas are the entries of an agent's folder that hold its work and notes, and run nothing.
var workAreas = [...]string{
	"worktrees", "projects", "plans", "tmp", "agent-memory", "session-state",
	"AGENTS.md", "CLAUDE.md", "GEMINI.md", "QWEN.md",
}

// packagesFolder holds other people's projects. They often ship files on the list, which nothing obeys there.
const packagesFolder = "node_modules"

// Known returns the places that were found at launch, and those on the list in the top folder of each project.
func (f *Files) Known() []Place {
	places := slices.Concat(f.Places, f.listedAtTops())
	for _, gitDir := range f.GitDirs {
		places = append(places, Place{gitDir, HoldsCommits})
	}
	return places
}

// listedAtTops returns the places that the list protects in the top folder of each project, and at home.
func (f *Files) listedAtTops() []Place {
	var places []Place
	for _, top := range append(slices.Clip(f.Projects), f.Home, f.WorkingDir) {
		if top == "" {
			continue
		}
		for _, item := range list {
			places = append(places, Place{path.Join(top, item.parent, item.name), item.reason})
		}
		for _, stem := range lefthookStems {
			for _, ending := range lefthookEndings {
				if name := path.Join(top, stem+ending); paths.Exists(name) {
					places = append(places, Place{name, ObeyedByManager})
				}
			}
		}
	}
	return places
}

// ListedAt returns the places that the list protects by the name of entry: itself, or some of its children.
func ListedAt(entry string) []Place {
	if item, ok := lookUp(entry); ok {
		return []Place{{entry, item.reason}}
	}
	var places []Place
	for _, item := range list {
		if strings.EqualFold(path.Base(entry), item.parent) {
			places = append(places, Place{entry + "/" + item.name, item.reason})
		}
	}
	return places
}

// HasWorkAreas reports whether entry is an agent's folder, of which some parts are not protected.
func HasWorkAreas(entry string) bool {
	item, _ := lookUp(entry)
	return item.hasWorkAreas
}

// IsWorkArea reports whether every agent keeps only work and notes under that name in its folder.
func IsWorkArea(name string) bool { return paths.IsOneOf(name, workAreas[:]...) }

// lookUp finds entry on the list.
func lookUp(entry string) (listed, bool) {
	dir, name := path.Split(entry)
	for i := range list {
		item := &list[i]
		if strings.EqualFold(name, item.name) && item.mayLieIn(dir) {
			return *item, true
		}
	}
	ending := path.Ext(name)
	if paths.IsOneOf(strings.TrimSuffix(name, ending), lefthookStems[:]...) && paths.IsOneOf(ending, lefthookEndings[:]...) {
		return listed{name: name, reason: ObeyedByManager}, true
	}
	return listed{}, false
}

// isWorkArea makes one exception: Codex's rules are no notes, but commands that run unasked.
func isWorkArea(agent, name string) bool {
	if strings.EqualFold(name, "rules") {
		return agent != ".codex"
	}
	return IsWorkArea(name)
}
