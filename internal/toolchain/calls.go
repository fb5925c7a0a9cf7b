package toolchain

import (
	"path"
	"slices"
)

// A Call is one run of a hook's program.
type Call struct {
	Dir   string   // where to run, from the hook's folder
	Args  []string // after the hook's own, and before the files
	Set   []string // more variables, as NAME=value
	Files []string // from the hook's folder
}

// Calls splits the files of a catalogue hook into runs, given its arguments and the variables that it sets.
// dir is the hook's folder in the work tree, where the names of files start.
// Most programs get them all in one run, in that folder.
func Calls(use string, args []string, set map[string]string, dir string, files []string) []Call {
	callsFor := callsOf(use, args, set)
	if callsFor == nil || len(files) == 0 {
		return []Call{{Dir: ".", Files: files}}
	}
	var calls []Call
	positions := map[string][]int{} // of the calls that take a folder's files
	for _, file := range files {
		folder := path.Dir(file)
		if _, isKnown := positions[folder]; !isKnown {
			positions[folder] = nil
			for _, call := range callsFor(place{dir, folder}) {
				if !slices.ContainsFunc(calls, call.sameAs) {
					calls = append(calls, call)
				}
				positions[folder] = append(positions[folder], slices.IndexFunc(calls, call.sameAs))
			}
		}
		for _, at := range positions[folder] {
			calls[at].Files = append(calls[at].Files, file)
		}
	}
	if runsInGoModules(use) {
		return slices.DeleteFunc(calls, func(call Call) bool { return !concernsGo(path.Join(dir, call.Dir), call.Files) })
	}
	return calls
}

func runsInGoModules(use string) bool {
	return slices.Contains([]string{"go-vet", "go-test", "go-mod-tidy", "golangci-lint"}, use)
}

// callsOf returns what gives the runs for the files in one place, or nil if one run takes all files.
func callsOf(use string, args []string, set map[string]string) func(place) []Call {
	if runsInGoModules(use) {
		return goModuleCalls
	}
	switch use {
	case "rustfmt":
		return func(p place) []Call { return []Call{rustfmtCall(args, set, p.hookDir, p.folder)} }
	case "cargo-fmt":
		return func(p place) []Call { return cargoCalls(p) }
	case "cargo-clippy":
		return func(p place) []Call { return clippyCalls(p, args) }
	case "tsc":
		return func(p place) []Call { return tscCalls(p, args) }
	case "mypy":
		return func(p place) []Call { return mypyCalls(p, args) }
	case "eslint":
		return eslintCalls
	case "shfmt":
		return shfmtCalls
	}
	return nil
}

func (c Call) sameAs(other Call) bool {
	return c.Dir == other.Dir && slices.Equal(c.Args, other.Args) && slices.Equal(c.Set, other.Set)
}
