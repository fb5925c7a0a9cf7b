package kernel

import (
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/toolchain"
)

// GrantsGit reports whether set allows starting git, under any name.
func GrantsGit(set grants.Set) bool {
	return set.All(grants.Exec) || slices.ContainsFunc(set.List(grants.Exec), git.IsProgram)
}

// usesGit reports whether a child with the authority set gets what git needs. Leave to read the
// work tree is enough: in a main checkout that covers .git, and a linked one is no different.
func usesGit(set grants.Set, repo git.Repo) bool {
	return GrantsGit(set) || repo.WorkTree != "" && set.Allows(grants.Read, repo.WorkTree)
}

// GitRules are what git opens beyond the grants.
type GitRules struct {
	View *git.View
	// Shared go to every child, since any may start git, as a shell script does.
	Shared []Rule
	// WorkTree go to git alone.
	WorkTree []Rule
}

func (s *Surveyor) gitRules(set grants.Set) *GitRules {
	gits := []string{s.location.LookPath("git")}
	for _, program := range set.Programs() {
		if git.IsProgram(program.Name) && program.Path != gits[0] {
			gits = append(gits, program.Path)
		}
	}
	// A checkout could call any program git, and put a gitconfig in the etc beside it.
	own := slices.DeleteFunc(slices.Clone(gits), func(program string) bool { return !s.location.IsUsersOwn(program) })
	key := strings.Join(own, "\x00")
	if s.gitConfigs[key] == nil {
		s.gitConfigs[key] = s.gitConfigRules(own)
	}
	rules := &GitRules{View: s.view, Shared: s.gitConfigs[key]}
	if len(own) == len(gits) {
		rules.WorkTree = resolved(FromRepo, Read|Execute, s.view.WorkingFiles()...)
	}
	return rules
}

// gitConfigRules open the repository's storage, and the files that the configuration of gits names.
func (s *Surveyor) gitConfigRules(gits []string) []Rule {
	config := git.LoadTrustedConfig(s.view.Repo, gits...)
	files := resolved(FromGit, Read, slices.Concat(config.Sources, config.Lists)...)
	return slices.Concat(
		// A setting that names a folder where git wants a file opens nothing.
		slices.DeleteFunc(files, func(r Rule) bool { return !r.IsFile }),
		resolved(FromGit, Read, config.Templates...),
		// Execute lets git run the repository's own hooks, under the same rules.
		resolved(FromRepo, Read|Execute, outermost(s.view.Storage())...),
	)
}

func (s *Surveyor) gitInstallation() toolchain.Installation {
	programs := []string{s.location.LookPath("git")}
	if s.view.Repo.UsesLFS() {
		programs = append(programs, s.location.LookPath("git-lfs"))
	}
	return s.location.Installation(programs...)
}

func (g *GitRules) serve(set grants.Set) bool { return g != nil && usesGit(set, g.View.Repo) }

func (g *GitRules) rules(set grants.Set, isGit bool) []Rule {
	switch {
	case !g.serve(set):
		return nil
	case isGit && GrantsGit(set):
		return slices.Concat(g.Shared, g.WorkTree)
	}
	return g.Shared
}

// Git returns git's view from the location, or nil if a child with the authority set has no use for git.
func (b *Baseline) Git(set grants.Set) *git.View {
	if !b.GitRules.serve(set) {
		return nil
	}
	return b.GitRules.View
}
