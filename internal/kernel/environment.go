package kernel

import (
	"os"
	"slices"
	"strings"

	"airsl/grants"
)

// The variables that children see without a grant. A final * stands for any ending.
var (
	fixedVariables = []string{"PATH", "HOME", "LANG", "LC_*", "TZ", "TERM", "NO_COLOR"}
	// gitSettings configure git in any repository, and pass only where git is granted.
	gitSettings = []string{
		"GIT_CONFIG*", "GIT_AUTHOR_*", "GIT_COMMITTER_*", "EMAIL", "XDG_CONFIG_HOME",
		"GIT_EXEC_PATH", "GIT_TEMPLATE_DIR", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM",
	}
)

// ChildVariables returns the variables that p's children see without a grant.
func (p Plan) ChildVariables() []string {
	baseline := p.facts.Baseline
	if baseline == nil {
		return []string{}
	}
	names := slices.Concat(fixedVariables, []string{"TMPDIR"})
	if baseline.git != nil {
		names = slices.Concat(names, gitSettings, repoPathVariables[:], repoVariables[:])
	}
	return names
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, prefix)
	})
}

// environment returns what a confined child sees of cmd.Env.
func (b *Baseline) environment(cmd Command, temp string) []string {
	withGit := b.git != nil && GrantsGit(cmd.Grants)
	var supplied []string
	if temp != "" {
		supplied = append(supplied, "TMPDIR="+temp)
	}
	if withGit {
		supplied = append(supplied, b.git.repoEnvironment(cmd)...)
	}

	var env []string
	present := map[string]bool{}
	for _, entry := range cmd.Env {
		name, value, _ := strings.Cut(entry, "=")
		granted := cmd.Grants.Allows(grants.Env, name)
		switch {
		case name == "TMPDIR" || withGit && isRepoVariable(name):
			// These are airsl's to supply, unless the script chose a value.
			present[name] = true
			if granted && value != os.Getenv(name) {
				env = append(env, entry)
			}
		case granted || matchesAny(fixedVariables, name) || withGit && matchesAny(gitSettings, name):
			env = append(env, entry)
		}
	}
	for _, entry := range supplied {
		name, _, _ := strings.Cut(entry, "=")
		_, atLaunch := os.LookupEnv(name)
		unsetByScript := atLaunch && !present[name]
		if !unsetByScript && !slices.ContainsFunc(env, func(e string) bool { return strings.HasPrefix(e, name+"=") }) {
			env = append(env, entry)
		}
	}
	return env
}
