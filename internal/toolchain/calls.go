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
	var callFor func(folder string) Call
	isIdle := func(Call) bool { return false }
	switch use {
	case "go-vet", "go-test", "golangci-lint":
		callFor = func(folder string) Call { return Call{Dir: goModule(dir, folder)} }
		isIdle = func(call Call) bool { return !concernsGo(path.Join(dir, call.Dir), call.Files) }
	case "rustfmt":
		callFor = func(folder string) Call { return rustfmtCall(args, set, dir, folder) }
	}
	if callFor == nil || len(files) == 0 {
		return []Call{{Dir: ".", Files: files}}
	}
	var calls []Call
	indexOf := map[string]int{} // by folder
	for _, file := range files {
		at, known := indexOf[path.Dir(file)]
		if !known {
			call := callFor(path.Dir(file))
			if at = slices.IndexFunc(calls, call.sameAs); at < 0 {
				at, calls = len(calls), append(calls, call)
			}
			indexOf[path.Dir(file)] = at
		}
		calls[at].Files = append(calls[at].Files, file)
	}
	return slices.DeleteFunc(calls, isIdle)
}

func (c Call) sameAs(other Call) bool {
	return c.Dir == other.Dir && slices.Equal(c.Args, other.Args) && slices.Equal(c.Set, other.Set)
}
