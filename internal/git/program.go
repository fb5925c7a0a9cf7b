package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"airsl/internal/paths"
)

// gitProgram returns the git that airsl starts unconfined. It is never one from the checkout:
// an activated .venv/bin is on PATH, and a pull can fill it.
var gitProgram = sync.OnceValues(func() (string, error) {
	checkouts := checkoutsAround(realPath(os.Getenv("HOME")))
	isPulled := func(path string) bool {
		return slices.ContainsFunc(checkouts, func(top string) bool { return paths.Within(realPath(path), top) })
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if program, err := exec.LookPath(dir + "/git"); err == nil && !isPulled(dir) && !isPulled(program) {
			return program, nil
		}
	}
	return "", errors.New("git is not on PATH, outside the project")
})

// checkoutsAround returns the work trees of the repositories around the working folder. It leaves
// out one that holds the home folder, since the user's own programs are there too.
func checkoutsAround(home string) (tops []string) {
	dir, err := paths.Real(".")
	if err != nil {
		return nil
	}
	for repo := Enclosing(dir); repo.WorkTree != "" && repo.WorkTree != "/"; repo = Enclosing(filepath.Dir(repo.WorkTree)) {
		tops = append(tops, repo.WorkTrees()...)
	}
	return slices.DeleteFunc(tops, func(top string) bool { return home != "" && paths.Within(home, top) })
}
