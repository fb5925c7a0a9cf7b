package survey

import (
	"path"
	"slices"
	"strings"

	"airsl/internal/lib/shell"
	"airsl/internal/lua/syntax"
	"airsl/internal/paths"
	"airsl/internal/protected"
)

// This file finds the scripts that a hook's command runs. A name that is computed at run time escapes it.

// installMark is a variable of an installed command that runs one script. Its value is the
// config, and the script comes last.
const installMark = "AIRSL_INSTALLED_FROM"

// addScripts protects the scripts that shell text runs.
func (s survey) addScripts(text string, tops []string) {
	for _, command := range s.commandsIn(text) {
		s.addScriptsOf(command, tops)
	}
}

// addAirslScripts protects the scripts and configs that a git hook gives to airsl.
func (s survey) addAirslScripts(hook string, tops []string) {
	text := paths.ReadText(hook)
	if !strings.Contains(strings.ToLower(text), "airsl") {
		return
	}
	for _, command := range s.commandsIn(text) {
		if startsAirsl(command) {
			s.addScriptsOf(command, tops)
		}
	}
}

func (s survey) addScriptsOf(command shell.Command, tops []string) {
	for _, word := range scriptWords(command) {
		name, isKnown := pathOf(word, command.Dir)
		if !isKnown {
			continue
		}
		for _, script := range s.add(name, tops, protected.RunByHook) {
			if strings.HasSuffix(script, ".lua") {
				s.addModules(script, path.Dir(script))
			}
		}
	}
}

// addModules protects the modules that a Lua file requires by a literal name, from below root.
func (s survey) addModules(file, root string) {
	if !s.isNew("module", file) {
		return
	}
	for _, name := range syntax.StringsAfter("require", paths.ReadText(file)) {
		base := strings.ReplaceAll(name, ".", "/")
		if base == "" || path.IsAbs(base) {
			continue
		}
		for _, candidate := range [...]string{base + ".lua", base + "/init.lua"} {
			for _, module := range s.add(candidate, []string{root}, protected.RunByHook) {
				s.addModules(module, root)
			}
		}
	}
}

// commandsIn lists the commands of shell text. A shell runs the lines before
// a mistake, so text with one is read line by line.
func (s survey) commandsIn(text string) []shell.Command {
	start := shell.Start{Env: map[string]string{"HOME": s.Home}}
	commands, err := shell.Commands(text, start)
	if err == nil {
		return commands
	}
	for line := range strings.Lines(text) {
		ofLine, _ := shell.Commands(line, start)
		commands = append(commands, ofLine...)
	}
	return commands
}

func installedFrom(command shell.Command) (config string, isInstalled bool) {
	for _, assignment := range command.Assignments {
		if assignment.Name == installMark {
			return assignment.Value(), true
		}
	}
	return "", false
}

// startsAirsl goes by any word, since a variable or a launcher may stand where the program does.
func startsAirsl(command shell.Command) bool {
	_, isInstalled := installedFrom(command)
	namesAirsl := func(word string) bool { return strings.Contains(strings.ToLower(word), "airsl") }
	namesCode := func(word string) bool { return path.Ext(word) == ".lua" || strings.HasPrefix(word, "--config") }
	return isInstalled || slices.ContainsFunc(command.Argv, namesAirsl) && slices.ContainsFunc(command.Argv, namesCode)
}

// scriptWords returns the words of a command that name a script or a config.
func scriptWords(command shell.Command) (words []string) {
	argv := slices.DeleteFunc(slices.Clone(command.Argv), func(word string) bool { return word == "$@" })
	if len(argv) == 0 {
		return nil
	}
	if config, isInstalled := installedFrom(command); isInstalled {
		return []string{config, argv[len(argv)-1]}
	}
	if strings.Contains(argv[0], "/") || hasScriptEnding(argv[0]) {
		words = append(words, argv[0])
	}
	awaitsScript := isInterpreter(argv[0])
	for i, word := range argv[1:] {
		previous := argv[i]
		if config, isConfig := strings.CutPrefix(word, "--config="); isConfig {
			words = append(words, config)
		}
		if strings.HasPrefix(word, "-") {
			continue
		}
		isNoFile := previous == "-c" || previous == "-m" || strings.HasPrefix(previous, "--allow-")
		isCode := awaitsScript || hasScriptEnding(word) || previous == "--config"
		if isCode && !isNoFile {
			words = append(words, word)
		}
		awaitsScript = isInterpreter(word)
	}
	return words
}

func hasScriptEnding(word string) bool {
	return paths.IsOneOf(path.Ext(word), ".lua", ".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
}

func isInterpreter(word string) bool {
	return word == "." || paths.IsOneOf(path.Base(word), "sh", "bash", "dash", "zsh", "source", "python", "python3", "node", "perl", "ruby")
}

// pathOf returns the path that a word stands for in dir. An unknown start,
// such as $CLAUDE_PROJECT_DIR, is taken for the top of the project.
func pathOf(word, dir string) (name string, isKnown bool) {
	name = paths.Join(dir, word)
	if strings.HasPrefix(word, "$") || strings.HasPrefix(word, "`") {
		_, name, _ = strings.Cut(word, "/")
	}
	return name, word != "" && name != "" && !strings.ContainsAny(name, "*?")
}
