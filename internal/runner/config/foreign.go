package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"airsl/internal/format/tomlfile"
)

// refuseForeignKeys returns an error for a key that is written as another hook manager would have it.
func refuseForeignKeys(written map[string]any) error {
	if _, isTable := written["env"].(map[string]any); isTable {
		return tomlfile.InKey("env", errors.New(`it lists the variables that a hook may see; to give them values, write set = { NAME = "value" }`))
	}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		if advice := adviceFor(key); advice != "" {
			return tomlfile.InKey(key, fmt.Errorf("airsl has no such key; %s", advice))
		}
	}
	return nil
}

// adviceFor says what takes the place of a key of pre-commit, lefthook or an agent's settings.
func adviceFor(key string) string {
	switch key {
	case "id", "repos", "uses":
		return `write use = "NAME" for a hook of the catalogue, which airsl list shows, or "run" for a program`
	case "entry", "command", "commands", "cmd", "runner":
		return `write run = ["program", "argument"]`
	case "stages", "stage", "event", "events":
		return `write on = "git:pre-commit", or a list of such events`
	case "glob", "globs", "include", "file_types":
		return `write files = "*.py", or a list of globs`
	case "ignore":
		return `write exclude = "*.py", or a list of globs`
	case "pass_filenames":
		return `write "pass_files"`
	case "root", "cwd", "working_directory":
		return `write "dir"`
	case "stage_fixed":
		return "write fix = true"
	case "needs", "depends_on", "piped":
		return `write after = "NAME" in the later hook`
	case "matcher":
		return `write "match"`
	case "alias":
		return `write "name"`
	case "always_run":
		return `a hook with no "files" always runs`
	case "additional_dependencies":
		return `write "packages"`
	case "language":
		return `a repository's manifest names the language; for a tool of the project or on PATH, write "run"`
	case "parallel", "priority", "require_serial":
		return "fixers that share a file run in the config's order, and all else in parallel"
	case "skip", "only", "tags":
		return `choose events with "on", skip a hook once with SKIP=NAME, or write skip = true under [override.NAME]`
	}
	return ""
}
