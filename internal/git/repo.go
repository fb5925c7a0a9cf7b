package git

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// A Getenv looks up a variable, and returns "" if it is not set.
type Getenv func(name string) string

// A Repo is where a repository lies, as real paths. The zero Repo is no repository.
type Repo struct {
	WorkTree  string // "" if the repository is bare
	GitDir    string // holds HEAD and the index
	CommonDir string // holds objects and config; differs from GitDir in a linked worktree
}

// Enclosing finds the repository around the real path dir from the files
// alone, as git does when no variable points it elsewhere.
func Enclosing(dir string) Repo {
	for {
		parent := filepath.Dir(dir)
		if repo := At(dir); repo.GitDir != "" || parent == dir {
			return repo
		}
		dir = parent
	}
}

// At returns the repository whose work tree, or whose bare git dir, is the real path dir.
func At(dir string) Repo {
	if gitDir := followGitFile(filepath.Join(dir, ".git")); isGitDir(gitDir) {
		return locate(gitDir, dir)
	}
	if isGitDir(dir) {
		return locate(dir, "")
	}
	return Repo{}
}

// Find returns the repository that git works on when started in the real path dir.
func Find(dir string, getenv Getenv) Repo {
	repo := Enclosing(dir)
	if named := getenv("GIT_DIR"); named != "" {
		gitDir := followGitFile(paths.Join(dir, named))
		if !isGitDir(gitDir) {
			return Repo{}
		}
		if gitDir != repo.GitDir || repo.WorkTree != "" {
			repo = locate(gitDir, dir)
		}
	}
	if named := getenv("GIT_WORK_TREE"); named != "" && repo.GitDir != "" {
		repo.WorkTree = realPath(paths.Join(dir, named))
	}
	return repo
}

// Branch returns the branch that HEAD names, or "" if HEAD is detached. Known
// is false where only git can tell, as when refs are kept in a reftable.
func (r Repo) Branch() (name string, known bool) {
	file := filepath.Join(r.GitDir, "HEAD")
	if target, err := os.Readlink(file); err == nil { // core.preferSymlinkRefs
		return strings.CutPrefix(target, "refs/heads/")
	}
	head := firstLine(file)
	if name, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return name, name != ".invalid"
	}
	return "", head != "" && isObjectName(head)
}

// alternates returns the other object stores that the repository borrows from.
func (r Repo) alternates() []string {
	const maxStores = 16 // also ends a cycle
	stores := []string{filepath.Join(r.CommonDir, "objects")}
	for i := 0; i < len(stores) && i < maxStores; i++ {
		for line := range strings.Lines(paths.ReadText(filepath.Join(stores[i], "info", "alternates"))) {
			line = strings.TrimRight(line, "\r\n")
			if store := paths.Join(stores[i], line); line != "" && isObjectStore(store) {
				stores = append(stores, store)
			}
		}
	}
	return stores[1:]
}

func locate(gitDir, workTree string) Repo {
	repo := Repo{WorkTree: workTree, GitDir: gitDir, CommonDir: gitDir}
	if named := firstLine(filepath.Join(gitDir, "commondir")); named != "" {
		if common := realPath(paths.Join(gitDir, named)); isGitDir(common) {
			repo.CommonDir = common
		}
	}
	return repo
}

// followGitFile returns the real path of the git dir that path is, or names as
// the ".git" file of a linked worktree or a submodule does.
func followGitFile(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if info.IsDir() {
		return realPath(path)
	}
	if named, ok := strings.CutPrefix(firstLine(path), "gitdir: "); ok {
		return realPath(paths.Join(filepath.Dir(path), named))
	}
	return ""
}

// isGitDir and isObjectStore check what a pointer file leads to, because the
// answer becomes a read rule and must not be just any folder.
func isGitDir(dir string) bool {
	has := func(name string) bool { return dir != "" && paths.Exists(dir+"/"+name) }
	return has("HEAD") && (has("objects") || has("commondir"))
}

func isObjectStore(dir string) bool { return paths.Exists(dir+"/pack") && paths.Exists(dir+"/info") }

func realPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}

func firstLine(path string) string {
	line, _, _ := strings.Cut(paths.ReadText(path), "\n")
	return strings.TrimSuffix(line, "\r")
}

// WorkTrees returns the tops of the main work tree and of the linked ones.
func (r Repo) WorkTrees() []string {
	var tops []string
	add := func(top string) {
		if top != "" && !slices.Contains(tops, top) {
			tops = append(tops, top)
		}
	}
	add(r.WorkTree)
	if main, ok := strings.CutSuffix(r.CommonDir, "/.git"); ok {
		add(main)
	}
	linked, _ := os.ReadDir(r.CommonDir + "/worktrees")
	for _, entry := range linked {
		gitDir := r.CommonDir + "/worktrees/" + entry.Name()
		if pointer := firstLine(gitDir + "/gitdir"); path.Base(pointer) == ".git" && paths.Exists(paths.Join(gitDir, pointer)) {
			add(path.Dir(paths.Join(gitDir, pointer)))
		}
	}
	return tops
}
