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
	dir, _ := paths.Real(".") // without one, no checkout lies around it
	checkouts := CheckoutsAround(dir)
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
