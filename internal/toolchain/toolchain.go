// Package toolchain knows where programs are installed, and what they need in order to run.
//
//   - A Location is where a program runs: a folder, the checkout around it, and a search path.
//   - An ecosystem is a language with its tools, such as Python with ruff and mypy. Each has a file here.
//   - A runtime is a program that runs scripts, such as python3 or node.
//   - A version manager, such as pyenv, stands between a program's name and the file that runs.
//   - An Installation is the files that one program consists of.
//   - Needs are what a hook's program uses besides: settings, downloaded packages, variables and caches.
//   - An untrusted root is a folder whose content someone else chooses: a checkout, or installed packages.
//
// One rule holds throughout: what is learnt inside an untrusted root yields places only inside
// it. All other places come from the user's search path and variables, and from the usual homes
// of version managers.
package toolchain

import "slices"

// An ecosystem is a language with its tools. Places are written as Location.Places reads them.
type ecosystem struct {
	// folders are where a project installs these tools.
	folders []string
	tools   []tool
	// starts are the programs that its tools start.
	starts []string
	// reads are the places that all its tools read.
	reads     []string
	variables []string
	// caches are NAME=value entries that keep its tools from writing in the project or the home
	// folder. They open nothing, so every hook gets them, whatever it turns out to start.
	caches []string
	// adjust adds to a hook's needs what depends on the user's settings or on the location. It may be nil.
	adjust func(needs *Needs, location Location, words []string)
	// habits may be nil.
	habits func() habits
}

// A tool is a program of an ecosystem, with what it needs beyond the others.
type tool struct {
	names     []string
	role      role
	reads     []string
	variables []string
	// isGlobal marks a tool that no project installs for itself.
	isGlobal bool
}

// A role says which other programs a tool starts.
type role int

const (
	worker     role = iota // those of its own ecosystem
	wrapper                // also those that its arguments name
	shell                  // also those that its arguments name, or any if it runs a script
	taskRunner             // any, as the project's files say
)

func ecosystems() []*ecosystem {
	return []*ecosystem{&python, &node, &golang, &gofmt, &rust, &java, &terraform, &shellTools, &system}
}

func (t *tool) isCalled(name string) bool { return slices.Contains(t.names, withoutVersion(name)) }

// toolsAmong returns the tools of e that have one of names.
func (e *ecosystem) toolsAmong(names []string) (tools []tool) {
	for _, t := range e.tools {
		if slices.ContainsFunc(names, t.isCalled) {
			tools = append(tools, t)
		}
	}
	return tools
}

// toolNamed returns the tool of that name with its ecosystem, or two nils.
func toolNamed(name string) (*ecosystem, *tool) {
	for _, e := range ecosystems() {
		for i := range e.tools {
			if e.tools[i].isCalled(name) {
				return e, &e.tools[i]
			}
		}
	}
	return nil, nil
}
