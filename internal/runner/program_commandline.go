package runner

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"airsl/internal/child"
	"airsl/internal/toolchain"
)

// maxCommandLine is the bytes of file names in one command. Every system takes that, with room for variables.
const maxCommandLine = 120 << 10

// fewestFiles returns the shortest list that is worth a process of its own. pre-commit's
// hooks expect lists as short as four, which pays for those that are slow.
func (j *job) fewestFiles() int {
	if j.FollowsPreCommit() && j.habit.Work > time.Second {
		return 4
	}
	return 50
}

// commands returns the runs of j's program that its files need, for that many processors.
func (j *job) commands(base child.Command, processors int) (commands []child.Command) {
	names := make([]string, 0, len(j.files)+len(j.deleted))
	for _, f := range j.files {
		names = append(names, strings.TrimPrefix(f.Path, j.Prefix))
	}
	for _, path := range j.deleted { // only a program that is given no names has any
		names = append(names, strings.TrimPrefix(path, j.Prefix))
	}
	for _, call := range toolchain.Calls(j.Use, j.Args, j.Set, base.Dir, names) {
		if !j.PassFiles {
			call.Files = nil
		}
		parts := max(min(processors, len(call.Files)/j.fewestFiles()), 1)
		for _, line := range atMost(j.PreCommit.BatchSize, commandLines(call.Files, parts)) {
			cmd := base
			cmd.Dir = filepath.Join(base.Dir, call.Dir)
			cmd.Args = slices.Concat(base.Args, call.Args, line)
			cmd.Set = slices.Concat(base.Set, call.Set)
			commands = append(commands, cmd)
		}
	}
	return commands
}

// commandLines cuts names into lists that each fit a command line: that many parts, or more if need be.
func commandLines(names []string, parts int) [][]string {
	longest := (len(names) + parts - 1) / parts
	lines, size := [][]string{nil}, 0
	for _, name := range names {
		if strings.ContainsAny(name[:1], "-+@!") { // an option, a file of options, or an exclusion
			name = "./" + name
		}
		const pointerAndNUL = 9
		cost := len(name) + pointerAndNUL
		if size+cost > maxCommandLine || len(lines[len(lines)-1]) == longest {
			lines = append(lines, nil)
			size = 0
		}
		size += cost
		lines[len(lines)-1] = append(lines[len(lines)-1], name)
	}
	return lines
}

// atMost cuts lists of names so that none is longer than size, unless that is 0.
func atMost(size int, lines [][]string) (shorter [][]string) {
	if size == 0 || len(lines[0]) == 0 {
		return lines
	}
	for _, line := range lines {
		shorter = slices.AppendSeq(shorter, slices.Chunk(line, size))
	}
	return shorter
}
