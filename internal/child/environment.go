package child

import (
	"os"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/kernel"
	"airsl/internal/toolchain"
)

// fixedVariables are what every child sees without a grant, along with LC_*.
var fixedVariables = []string{"PATH", "HOME", "LANG", "TZ", "TERM", "NO_COLOR"}

func isFixed(name string) bool {
	return slices.Contains(fixedVariables, name) || strings.HasPrefix(name, "LC_")
}

// Variables returns the variables that p's children see without a grant.
func Variables(p kernel.Plan) []string {
	baseline := p.Baseline()
	if baseline == nil {
		return []string{}
	}
	names := slices.Concat(fixedVariables, []string{"LC_*", "TMPDIR"}, baseline.Variables)
	if baseline.Git(p.Grants()) != nil {
		names = append(names, git.Variables()...)
	}
	return names
}

// environment returns what a confined child sees of cmd.Env.
func environment(b *kernel.Baseline, cmd Command, temp string) []string {
	view := b.Git(cmd.Grants)
	withGit := view != nil
	var supplied []string
	if temp != "" {
		supplied = append(supplied, "TMPDIR="+temp)
	}
	if !cmd.isQuery && !cmd.Grants.ChildSockets() {
		supplied = append(supplied, toolchain.NoUpdateCheck(cmd.Path, cmd.Dir)...)
	}
	if withGit {
		supplied = append(supplied, view.RepoEnvironment(cmd.Args, cmd.Dir)...)
	}

	installation := toolchain.Installation{Variables: b.Variables}
	var env []string
	present := map[string]bool{}
	for _, entry := range cmd.Env {
		name, value, _ := strings.Cut(entry, "=")
		granted := cmd.Grants.Allows(grants.Env, name)
		present[name] = true
		switch {
		case name == "TMPDIR" || withGit && git.IsRepoVariable(name):
			// These are airsl's to supply, unless the script chose a value.
			if granted && value != os.Getenv(name) {
				env = append(env, entry)
			}
		case granted, isFixed(name), installation.GoesBy(name), withGit && git.IsSetting(name):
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
	if withGit && temp != "" && needsScratchLFS(view, cmd) {
		env = view.Repo.WithScratchLFS(env, temp)
	}
	return env
}

// needsScratchLFS reports whether git-lfs would fail for cmd, because it can't write the repository.
func needsScratchLFS(view *git.View, cmd Command) bool {
	return view.Repo.UsesLFS() && view.Concerns(cmd.Args, cmd.Dir) && !mayWriteIn(cmd.Grants, view.Repo.CommonDir)
}

// mayWriteIn reports whether set lets git store objects in gitDir.
func mayWriteIn(set grants.Set, gitDir string) bool {
	return set.Allows(grants.Write, gitDir+"/objects") || set.Allows(grants.Write, gitDir+"/lfs")
}
