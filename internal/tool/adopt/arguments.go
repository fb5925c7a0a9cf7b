package adopt

import (
	"path"
	"slices"
	"strings"

	"airsl/internal/term"
)

// withoutFiles returns h for an event that brings no files. airsl hands a program git's
// arguments there, so one that takes none runs behind a shell that drops them.
func withoutFiles(h hook, takesArguments bool) hook {
	if !takesArguments && !isShellCall(h.run) {
		program := h.run[0]
		h.exec = slices.Concat([]string{program}, h.exec)
		if h.dir != "" && strings.Contains(program, "/") && program[0] != '/' { // the shell starts in dir
			program = strings.Repeat("../", strings.Count(h.dir, "/")+1) + program
		}
		words := mapped(slices.Concat([]string{program}, h.run[1:]), term.QuoteForSh)
		h.run = []string{"sh", "-c", strings.Join(words, " "), "sh"}
	}
	h.noFiles, h.fix = false, false
	return h
}

func isShellCall(words []string) bool {
	return len(words) > 2 && isOneOf(path.Base(words[0]), "sh bash") && words[1] == "-c"
}
