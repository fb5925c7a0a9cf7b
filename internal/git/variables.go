package git

import (
	"slices"
	"strings"
)

// repoPathVariables and repoVariables tie git to one repository. They are what
// "git rev-parse --local-env-vars" lists, less the configuration, plus the
// quarantine of a push. The first kind hold paths.
var (
	repoPathVariables = [...]string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
		"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_QUARANTINE_PATH",
	}
	repoVariables = [...]string{
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_NO_REPLACE_OBJECTS",
		"GIT_REPLACE_REF_BASE", "GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX",
	}
)

// settingVariables configure git in any repository. A final * stands for any ending.
var settingVariables = [...]string{
	"GIT_CONFIG*", "GIT_AUTHOR_*", "GIT_COMMITTER_*", "EMAIL", "XDG_CONFIG_HOME",
	"GIT_EXEC_PATH", "GIT_TEMPLATE_DIR", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM",
}

// Variables lists the variables that steer git. A final * stands for any ending.
func Variables() []string {
	return slices.Concat(settingVariables[:], repoPathVariables[:], repoVariables[:])
}

// IsSetting reports whether a variable configures git in any repository.
func IsSetting(name string) bool {
	return slices.ContainsFunc(settingVariables[:], func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, prefix)
	})
}

// WithoutRepoVariables drops from NAME=value entries those that tie git to one repository.
func WithoutRepoVariables(environ []string) []string {
	return slices.DeleteFunc(environ, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return IsRepoVariable(name)
	})
}

// IsRepoVariable reports whether a variable ties git to one repository.
func IsRepoVariable(name string) bool {
	return slices.Contains(repoPathVariables[:], name) || slices.Contains(repoVariables[:], name)
}
