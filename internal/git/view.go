package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"airsl/internal/paths"
)

// A View is a repository as the programs that airsl starts see it.
type View struct {
	Repo Repo
	// Dir is the real folder that programs start in.
	Dir string
	// LaunchDir is the real folder where the relative paths in git's variables start.
	LaunchDir string
}

// NewView returns the View of repo from the real folder dir, with this process's variables.
func NewView(repo Repo, dir string) *View {
	launchDir, _ := syscall.Getwd() // without one, relative variables name nothing
	return &View{Repo: repo, Dir: dir, LaunchDir: launchDir}
}

// ViewFrom looks for the repository from the real folder dir.
func ViewFrom(dir string) *View { return &View{Repo: Find(dir, os.Getenv), Dir: dir, LaunchDir: dir} }

// Storage returns the files and folders in which git keeps the repository, apart from its work tree.
func (v *View) Storage() []string {
	if v.Repo.GitDir == "" {
		return nil
	}
	places := append(v.Repo.alternates(), v.Repo.GitDir, v.Repo.CommonDir)
	if v.Repo.WorkTree != "" {
		// In a linked worktree this is the file that leads to the rest.
		if pointer := v.Repo.WorkTree + "/.git"; pointer != v.Repo.GitDir && followGitFile(pointer) == v.Repo.GitDir {
			places = append(places, pointer)
		}
	}
	if container := v.Repo.container(); container != "" {
		places = slices.DeleteFunc(places, func(place string) bool { return !isContentOf(container, realPath(place)) })
	}
	named := filepath.SplitList(os.Getenv("GIT_ALTERNATE_OBJECT_DIRECTORIES"))
	for _, name := range repoPathVariables {
		if name != "GIT_WORK_TREE" {
			named = append(named, os.Getenv(name))
		}
	}
	for _, path := range named {
		if path != "" {
			places = append(places, paths.Join(v.LaunchDir, path))
		}
	}
	return slices.DeleteFunc(places, holdsHome)
}

// WorkingFiles returns the part of the work tree that running git in it may open up. That is all
// of it, unless it holds the home folder, as a repository of dotfiles does. Then it is the working
// folder, if that lies deeper, and the lists that git reads on the way there.
func (v *View) WorkingFiles() []string {
	top, home := v.Repo.WorkTree, realPath(os.Getenv("HOME"))
	switch {
	case top == "":
		return nil
	case !holdsHome(top):
		return []string{top}
	case top != home && top != "/" && !paths.Within(v.Dir, home): // a build that keeps a scratch home in its checkout
		return []string{top}
	}
	var places []string
	for dir := v.Dir; paths.Within(dir, top) && dir != "/"; dir = filepath.Dir(dir) {
		if dir == v.Dir && !holdsHome(dir) {
			places = append(places, dir)
		} else {
			places = append(places, dir+"/.gitignore", dir+"/.gitattributes", dir+"/.gitmodules")
		}
	}
	return places
}

func holdsHome(dir string) bool {
	dir, err := paths.Real(dir)
	return err == nil && paths.Within(realPath(os.Getenv("HOME")), dir)
}

// IsProgram reports whether a program's name or path is git's.
func IsProgram(program string) bool { return filepath.Base(program) == "git" }

// Describes reports whether v is how git sees things when started with environ: a
// script may have changed its variables, and a ceiling can hide the repository.
func (v *View) Describes(environ []string) bool {
	steering := func(env []string) []string {
		return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return name != "HOME" && !IsSetting(name) && !IsRepoVariable(name)
		})))
	}
	return v.Repo.GitDir != "" && os.Getenv("GIT_CEILING_DIRECTORIES") == "" &&
		slices.Equal(steering(environ), steering(os.Environ()))
}

// Concerns reports whether the command argv, started in dir, works on the launch repository.
func (v *View) Concerns(argv []string, dir string) bool {
	dir, ok := gitFolder(v.Dir, argv, dir)
	return ok && (dir == v.Dir || v.encloses(dir))
}

// RepoEnvironment returns the launch repository's variables if the command argv, started in
// dir, works on that repository.
// Without GIT_INDEX_FILE git sees nothing staged during "commit -a";
// with it, git in another repository would overwrite this one's index.
func (v *View) RepoEnvironment(argv []string, dir string) []string {
	if !v.Concerns(argv, dir) {
		return nil
	}
	dir, _ = gitFolder(v.Dir, argv, dir)
	// Another program may start git in repositories of its own, as a test suite does.
	// It is not told what git would find by itself.
	var implied []string
	if !IsProgram(argv[0]) && Enclosing(dir) == v.Repo {
		implied = []string{v.Repo.GitDir, v.Repo.GitDir + "/index", v.Repo.WorkTree}
	}
	var env []string
	for _, name := range repoPathVariables {
		if path := os.Getenv(name); path != "" && !slices.Contains(implied, filepath.Clean(paths.Join(v.LaunchDir, path))) {
			env = append(env, name+"="+paths.Join(v.LaunchDir, path))
		}
	}
	for _, name := range repoVariables {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	// Given GIT_DIR alone, git takes its working folder for the top of the work tree.
	hasGitDirAlone := os.Getenv("GIT_DIR") != "" && os.Getenv("GIT_WORK_TREE") == ""
	startsElsewhere := dir != v.LaunchDir && v.Repo.WorkTree != ""
	if implied == nil && hasGitDirAlone && startsElsewhere {
		env = append(env, "GIT_WORK_TREE="+v.Repo.WorkTree)
	}
	return env
}

func (v *View) encloses(dir string) bool {
	repo := Enclosing(dir)
	if repo.GitDir == "" { // as with a work tree that only GIT_WORK_TREE names
		return v.Repo.WorkTree != "" && paths.Within(dir, v.Repo.WorkTree)
	}
	return repo.GitDir == v.Repo.GitDir
}

// gitFolder returns the real folder where a command looks for a repository, and false
// if it names or makes one of its own.
func gitFolder(cwd string, argv []string, start string) (string, bool) {
	dir := cwd
	if start != "" {
		dir = paths.Join(cwd, start)
	}
	for args := argv[1:]; IsProgram(argv[0]) && len(args) > 0; args = args[1:] {
		arg := args[0]
		makesOne := arg == "init" || arg == "clone" || arg == "worktree"
		if makesOne || strings.HasPrefix(arg, "--git-dir") {
			return "", false
		}
		if !strings.HasPrefix(arg, "-") || len(args) == 1 {
			break
		}
		switch arg {
		case "-C":
			dir = paths.Join(dir, args[1])
			fallthrough
		case "-c", "--work-tree", "--namespace", "--config-env":
			args = args[1:]
		}
	}
	if dir == cwd {
		return dir, true
	}
	dir, err := paths.Real(dir)
	return dir, err == nil
}
