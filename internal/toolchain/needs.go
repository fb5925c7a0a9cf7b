package toolchain

import (
	"os"
	"path"
	"slices"
	"strings"
)

// Needs are what a hook's program uses in order to run offline.
type Needs struct {
	Read []string // real paths
	Env  []string // the names of variables to pass on
	// Set holds NAME=value entries. $CACHE at the start of a value stands for the hook's cache.
	Set []string
}

// Plus returns all that n or other needs.
func (n Needs) Plus(other Needs) Needs {
	return Needs{
		Read: appendNew(slices.Clone(n.Read), other.Read...),
		Env:  appendNew(slices.Clone(n.Env), other.Env...),
		Set:  appendNew(slices.Clone(n.Set), other.Set...),
	}
}

// HookNeeds returns the Needs of a hook that runs argv, whose first word was found at program.
func (l Location) HookNeeds(argv []string, program string) Needs {
	var needs Needs
	words := wordsOf(argv)
	programs := StartedBy(argv).names()
	named := append(slices.Clone(programs), path.Base(program))
	for _, e := range ecosystems() {
		needs.Set = append(needs.Set, e.caches...)
		if used := e.toolsAmong(named); len(used) > 0 {
			needs = needs.Plus(l.needsOf(e, used, words))
			programs = appendNew(programs, e.starts...)
		}
	}
	return needs.Plus(l.needsToStart(programs))
}

// needsOf returns what some tools of an ecosystem need, in a command of these words.
func (l Location) needsOf(e *ecosystem, tools []tool, words []string) Needs {
	reads, variables := slices.Clone(e.reads), slices.Clone(e.variables)
	for _, t := range tools {
		reads = appendNew(reads, t.reads...)
		variables = appendNew(variables, t.variables...)
	}
	needs := l.Places(reads)
	needs.Env = variables
	if e.adjust != nil {
		e.adjust(&needs, l, words)
	}
	return needs
}

// withhold takes files out of n.
func (n *Needs) withhold(files ...string) {
	real := realPaths(files)
	n.Read = slices.DeleteFunc(n.Read, func(path string) bool { return slices.Contains(real, path) })
}

// needsToStart returns the installations of programs that a hook starts by name. A wrapper may
// take the project's or the one on the search path.
func (l Location) needsToStart(names []string) Needs {
	var programs []string
	for _, name := range names {
		programs = appendNew(programs, l.firstProgram(l.ProjectFolders(name), name), l.LookPath(name))
	}
	installation := l.Installation(programs...)
	needs := Needs{Read: installation.Places}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); installation.GoesBy(name) {
			needs.Env = append(needs.Env, name)
		}
	}
	return needs
}

// GoesBy reports whether a variable is among those that choose a version.
func (i Installation) GoesBy(variable string) bool {
	return slices.ContainsFunc(i.Variables, func(pattern string) bool {
		matches, _ := path.Match(pattern, variable)
		return matches
	})
}
