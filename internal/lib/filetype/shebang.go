package filetype

import (
	"slices"
	"strings"

	"airsl/internal/lib/shlex"
)

// shebang returns the command that a script's "#!" line names, without "/usr/bin/env", or nil.
func shebang(content []byte) []string {
	first, rest, _ := strings.Cut(string(content[:min(len(content), HeadSize)]), "\n")
	command, _ := splitShebang(first)
	if len(command) == 0 || command[0] != "/usr/bin/env" {
		return command
	}
	command = command[1:]
	if len(command) > 0 && command[0] == "-S" {
		command = command[1:]
	}
	if slices.Equal(command, []string{"nix-shell"}) {
		return nixInterpreter(command, rest)
	}
	return command
}

// nixInterpreter returns what the last -i names in the "#!" lines that follow nix-shell's, or else command.
func nixInterpreter(command []string, rest string) []string {
	for line := range strings.Lines(rest) {
		words, isShebang := splitShebang(line)
		if !isShebang {
			break
		}
		for i := 1; i < len(words); i++ {
			if words[i-1] == "-i" {
				command = words[i : i+1]
			}
		}
	}
	return command
}

// splitShebang returns the words of a line that starts with "#!" and is all printable ASCII.
func splitShebang(line string) (words []string, isShebang bool) {
	line, isShebang = strings.CutPrefix(line, "#!")
	if !isShebang || strings.ContainsFunc(line, isUnprintable) {
		return nil, false
	}
	words, err := shlex.Split(strings.TrimSpace(line))
	if err != nil {
		return strings.Fields(line), true
	}
	return words, true
}

func isUnprintable(c rune) bool {
	isSpace := '\t' <= c && c <= '\r'
	return c > '~' || c < ' ' && !isSpace
}
