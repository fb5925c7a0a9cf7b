package toolchain

import (
	"io/fs"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
)

// hasGoPackages reports whether "./..." matches anything in a folder. Go's tools fail where it
// does not, as in a module that only pins tools, or one that a commit has deleted.
func hasGoPackages(dir string) (found bool) {
	_ = filepath.WalkDir(dir+"/", func(path string, entry fs.DirEntry, err error) error { // go reports what can't be read
		if err != nil || path == dir+"/" {
			return nil
		}
		name := entry.Name()
		isPassedOver := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
		switch {
		case !entry.IsDir() && !isPassedOver && strings.HasSuffix(name, ".go"):
			found = true
			return fs.SkipAll
		case !entry.IsDir():
		case isPassedOver, name == "testdata", name == "vendor", name == "node_modules", paths.Resolves(path + "/go.mod"):
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// concernsGo reports whether a run in a folder has anything to do for those files. In no
// module only a Go file counts, and not a script that lies beside the project's modules.
func concernsGo(dir string, files []string) bool {
	if !hasGoPackages(dir) {
		return false
	}
	for _, file := range files {
		if strings.HasSuffix(file, ".go") {
			return true
		}
	}
	for ; !paths.Resolves(dir + "/go.mod"); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}
