package survey

import (
	"encoding/json"
	"iter"
	"path"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// This file finds the scripts that a hook's command runs. It reads text and runs
// nothing, so a name that is computed at run time escapes it.

// installMark starts a line of an installed hook that runs one script. Its value is the
// config, and the script comes last.
const installMark = "AIRSL_INSTALLED_FROM="

// startsAirsl reports whether a line of a git hook may give airsl a script or a config.
func startsAirsl(line string) bool {
	return strings.Contains(line, installMark) ||
		strings.Contains(line, "airsl") && (strings.Contains(line, ".lua") || strings.Contains(line, "--config"))
}

// scriptsIn returns the paths of the scripts that a shell line names, and of their configs.
func scriptsIn(line, home string) []string {
	var scripts []string
	for _, words := range simpleCommands(line) {
		if config, ok := strings.CutPrefix(words[0], installMark); ok {
			words = slices.DeleteFunc(words, func(word string) bool { return word == "$@" })
			scripts = append(scripts, config, words[len(words)-1])
			continue
		}
		scripts = append(scripts, scriptsAmong(words, home)...)
	}
	return scripts
}

func scriptsAmong(words []string, home string) (scripts []string) {
	program := "exec" // the last word that was no option
	for i, word := range words {
		option := words[max(i-1, 0)]
		isProgram := program == "exec" || path.Base(program) == "env"
		switch {
		case strings.HasPrefix(word, "-"), isProgram && strings.Contains(word, "="):
			continue
		case isInterpreter(program) && option == "-c":
			scripts = append(scripts, scriptsIn(word, home)...)
		case option == "-m", strings.HasPrefix(option, "--allow-"):
		case isProgram && strings.Contains(word, "/"), isInterpreter(program), hasScriptEnding(word), option == "--config":
			if script, ok := expand(word, home); ok {
				scripts = append(scripts, script)
			}
		}
		program = word
	}
	return scripts
}

func hasScriptEnding(word string) bool {
	return paths.IsOneOf(path.Ext(word), ".lua", ".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
}

func isInterpreter(word string) bool {
	return paths.IsOneOf(path.Base(word), "sh", "bash", "dash", "zsh", "source", "python", "python3", "node", "perl", "ruby")
}

// expand gives the path that a word stands for. A leading variable other than HOME,
// such as CLAUDE_PROJECT_DIR, is taken for the top of the project.
func expand(word, home string) (string, bool) {
	switch start, rest, _ := strings.Cut(word, "/"); {
	case start == "~" || start == "$HOME" || start == "${HOME}":
		word = home + "/" + rest
	case strings.HasPrefix(start, "$"):
		word = rest
	}
	return word, word != "" && !strings.ContainsAny(word, "*?")
}

// simpleCommands splits a shell line into the words of each command, without quotes
// and redirections. A command substitution stays in its word, unread.
func simpleCommands(line string) [][]string {
	var commands [][]string
	var words []string
	var word []byte
	var closer byte // ends the quotes or the substitution that the scan is in
	redirected := false
	for i, line := 0, line+"\n"; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && closer != '\'' && i+1 < len(line):
			i++
			word = append(word, line[i])
		case closer != 0 && c == closer:
			closer = 0
		case closer != 0:
			word = append(word, c)
		case c == '\'' || c == '"':
			closer = c
		case c == '(' && i > 0 && line[i-1] == '$':
			closer = ')'
		case strings.IndexByte(" \t\r\n;&|()<>", c) < 0:
			word = append(word, c)
		default:
			if len(word) > 0 && !redirected {
				words = append(words, string(word))
			}
			redirected, word = c == '>' || c == '<' || redirected && len(word) == 0, word[:0]
			if strings.IndexByte("\n;&|()", c) >= 0 && words != nil {
				commands, words = append(commands, words), nil
			}
		}
	}
	return commands
}

// jsonCommands yields each string under the key "command", however deep. It does not
// parse the rest, which may be large and, for some agents, hold comments.
func jsonCommands(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := strings.ReplaceAll(text, `"bash"`, `"command"`) // Copilot's name for it
		for _, after := range strings.Split(text, `"command"`)[1:] {
			var command string
			value, isKey := strings.CutPrefix(strings.TrimSpace(after), ":")
			if isKey && json.NewDecoder(strings.NewReader(value)).Decode(&command) == nil && !yield(command) {
				return
			}
		}
	}
}

// requiredModules yields the path, without its ending, of each module that Lua source requires by a literal name.
func requiredModules(source string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, after := range strings.Split(source, "require")[1:] {
			after = strings.TrimLeft(after, " \t(,")
			if after == "" || after[0] != '"' && after[0] != '\'' {
				continue
			}
			name, _, _ := strings.Cut(after[1:], after[:1])
			if base := strings.ReplaceAll(name, ".", "/"); base != "" && !path.IsAbs(base) && !yield(base) {
				return
			}
		}
	}
}

// agentSettings match the files, in a project or the home folder, whose commands may name scripts.
var agentSettings = [...]string{
	".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json",
	".cursor/hooks.json", ".gemini/settings.json", ".qwen/settings.json",
	".github/copilot/settings*.json", ".github/hooks/*.json", ".copilot/settings.json", ".copilot/hooks/*.json",
}
