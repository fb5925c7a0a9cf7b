package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// A Standing is why a file's content is in no commit.
type Standing string

// The standings.
const (
	// Unstaged content differs from the index, or git has been told not to look at it.
	Unstaged  Standing = "unstaged"
	Staged    Standing = "staged"
	Untracked Standing = "untracked"
	Ignored   Standing = "ignored"
	// Foreign content lies in another repository inside the project, in which git is not started.
	Foreign Standing = "foreign"
)

// An Uncommitted is a file, or a whole folder, whose content no commit holds. Its path is absolute.
type Uncommitted struct {
	Path     string
	Standing Standing
}

// ErrElsewhere says that a path lies in none of the project's work trees.
var ErrElsewhere = errors.New("the path is outside the project's repository")

// Uncommitted lists what no commit holds at or below some absolute paths, which may be globs.
//
// An agent chooses the paths, and git is not confined. So git is started only in the project's
// repository, its submodules and its worktrees, and there runs no other program and writes nothing.
func (c *Checkout) Uncommitted(ctx context.Context, globs []string) ([]Uncommitted, error) {
	s := statusSearch{project: c.Repo, pending: map[Repo][]string{}, searched: map[string]bool{}}
	for _, glob := range globs {
		if err := s.add(filepath.Clean(glob)); err != nil {
			return nil, err
		}
	}
	for len(s.pending) > 0 {
		round := s.pending
		s.pending = map[Repo][]string{}
		for repo, globs := range round {
			if err := s.search(ctx, repo, globs); err != nil {
				return nil, err
			}
		}
	}
	slices.SortStableFunc(s.found, func(a, b Uncommitted) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(s.found), nil
}

// A statusSearch goes through the project's work trees.
type statusSearch struct {
	project  Repo
	pending  map[Repo][]string // real paths and globs
	searched map[string]bool   // those that have ever been pending
	found    []Uncommitted
}

// add hands a glob to the repository that it starts in.
func (s *statusSearch) add(glob string) error {
	folder, rest := splitAtFolder(glob)
	folder, err := paths.FollowLinks(folder)
	if err != nil {
		return err
	}
	glob = filepath.Join(folder, rest)
	repo := Enclosing(folder)
	isOwn := repo.WorkTree != "" && paths.Within(repo.GitDir, s.project.CommonDir) && paths.Within(repo.CommonDir, s.project.CommonDir)
	switch {
	case !isOwn && !paths.Within(folder, s.project.WorkTree):
		return ErrElsewhere
	case s.searched[glob], !isGlob(rest) && !paths.Exists(glob):
		return nil
	case !isOwn:
		s.found = append(s.found, Uncommitted{glob, Foreign})
		return nil
	}
	s.searched[glob] = true
	s.pending[repo] = append(s.pending[repo], glob)
	for _, top := range repo.WorkTrees() { // A worktree inside another is usually ignored there.
		if paths.Within(top, glob) {
			err = errors.Join(err, s.add(top))
		}
	}
	return err
}

// splitAtFolder cuts a path after the last folder that exists. A final link is not a folder.
func splitAtFolder(glob string) (folder, rest string) {
	if info, err := os.Lstat(glob); err == nil && info.IsDir() {
		return glob, ""
	}
	folder = filepath.Dir(glob)
	for !paths.IsFolder(folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return folder, paths.Relative(folder, glob)
}

func isGlob(path string) bool { return strings.ContainsAny(path, "*?[") }

// search asks one repository about its globs.
func (s *statusSearch) search(ctx context.Context, repo Repo, globs []string) error {
	git, err := inert(ctx, repo)
	if err != nil {
		return err
	}
	specs, untracked := []string{"--"}, "--untracked-files=normal"
	for _, glob := range globs {
		name := paths.Relative(repo.WorkTree, glob)
		specs = append(specs, ":(literal)"+name)
		if !paths.Exists(glob) {
			specs = append(specs, ":(glob)"+name, ":(glob)"+name+"/**")
			untracked = "--untracked-files=all" // A folder's name would not say what matched in it.
		}
	}
	// With "dirty", git starts no git in a submodule, whose settings may be anyone's.
	status := []string{"status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--ignore-submodules=dirty", untracked}
	changes, err := git.output(ctx, "", append(status, specs...)...)
	if err != nil {
		return err
	}
	named := expand(globs)
	for _, record := range splitNUL(changes) {
		s.takeChange(record[:2], filepath.Join(repo.WorkTree, record[3:]), named)
	}
	entries, err := git.output(ctx, "", append([]string{"ls-files", "-z", "-v", "--stage"}, specs...)...)
	for _, record := range splitNUL(entries) {
		about, name, _ := strings.Cut(record, "\t")
		err = errors.Join(err, s.takeEntry(about, filepath.Join(repo.WorkTree, name)))
	}
	return err
}

// takeChange takes a line of "git status", whose code has a letter for the index and one for the work tree.
func (s *statusSearch) takeChange(code, path string, named []string) {
	switch {
	case code == "!!":
		for _, match := range matchesIn(path, named) {
			s.found = append(s.found, Uncommitted{match, Ignored})
		}
	case code == "??":
		for _, match := range matchesIn(path, named) {
			s.found = append(s.found, Uncommitted{match, Untracked})
		}
	case code[1] != ' ' && code[1] != 'D':
		s.found = append(s.found, Uncommitted{path, Unstaged})
	case code[0] != ' ' && code[0] != 'D':
		s.found = append(s.found, Uncommitted{path, Staged})
	}
}

// matchesIn narrows what git lists to what was asked about. It lists a folder whole, even if a glob only might match in it.
func matchesIn(listed string, named []string) []string {
	holdsListed := func(path string) bool { return paths.Within(listed, path) }
	if !paths.IsFolder(listed) || slices.ContainsFunc(named, holdsListed) {
		return []string{listed}
	}
	return slices.DeleteFunc(slices.Clone(named), func(path string) bool { return !paths.Within(path, listed) })
}

// expand returns the paths that globs name, as a shell would.
func expand(globs []string) (named []string) {
	for _, glob := range globs {
		if paths.Exists(glob) {
			named = append(named, glob)
			continue
		}
		matches, _ := filepath.Glob(glob) // A bad pattern matches nothing.
		named = append(named, matches...)
	}
	return named
}

// takeEntry takes a line of "git ls-files -v --stage", for what "git status" has passed over.
func (s *statusSearch) takeEntry(about, path string) error {
	tag, rest, _ := strings.Cut(about, " ")
	isSubmodule := strings.HasPrefix(rest, "160000")
	isOverlooked := tag == "S" || tag == "s" || tag == "h" // skip-worktree and assume-unchanged
	switch {
	case isSubmodule:
		return s.add(path)
	case isOverlooked && paths.Exists(path):
		s.found = append(s.found, Uncommitted{path, Unstaged})
	}
	return nil
}

// inert returns a git for repo that starts no filter, monitor or fetch, and leaves the index alone.
// A filtered file that has been touched then counts as changed.
func inert(ctx context.Context, repo Repo) (aside, error) {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return IsRepoVariable(name) || name == "GIT_CONFIG" || strings.HasSuffix(name, "_PATHSPECS")
	})
	env = append(env, "GIT_DIR="+repo.GitDir, "GIT_WORK_TREE="+repo.WorkTree, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	git := aside{dir: repo.WorkTree, env: env}
	listing, err := git.output(ctx, "", "config", "--list", "--name-only", "-z")
	var settings Settings
	for _, key := range splitNUL(listing) {
		settings = append(settings, Setting{Key: key})
	}
	git.env = append(env, withoutFilters(settings.filters()).variables()...)
	return git, err
}
