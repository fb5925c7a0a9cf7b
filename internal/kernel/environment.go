package kernel

import (
	"os"
	"slices"
	"strings"

	"airsl/grants"
)

// FixedVariables returns the variables that every child sees without a grant.
// A final * stands for any ending.
func FixedVariables() []string {
	return []string{"PATH", "HOME", "LANG", "LC_*", "TZ", "TERM", "NO_COLOR"}
}

func isFixed(name string) bool {
	return slices.ContainsFunc(FixedVariables(), func(fixed string) bool {
		prefix, open := strings.CutSuffix(fixed, "*")
		return name == fixed || open && strings.HasPrefix(name, prefix)
	})
}

// environment returns what a confined child sees of cmd.Env.
func (b *Baseline) environment(cmd Command, temp string) []string {
	withGit := b.git != nil && grantsGit(cmd.Grants)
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
		case granted || isFixed(name) || withGit && isGitSetting(name):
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
