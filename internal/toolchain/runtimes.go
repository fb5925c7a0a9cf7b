package toolchain

import (
	"os"
	"path/filepath"

	"airsl/internal/paths"
)

// maxRuntimeDepth is how far below its home a manager puts a runtime, as in Python/3.12.1/x64.
const maxRuntimeDepth = 3

// RuntimeFolders returns the bin folder of each runtime that a version manager has installed.
func RuntimeFolders() []string {
	var folders []string
	goHomes := []string{home() + "/sdk", folderFrom("GOENV_ROOT", home()+"/.goenv") + "/versions"}
	for _, dir := range append(runtimeHomes(), goHomes...) {
		if filepath.IsAbs(dir) {
			folders = appendNew(folders, binFolders(dir, maxRuntimeDepth)...)
		}
	}
	return folders
}

// binFolders looks no deeper than the first installation on each way down.
func binFolders(dir string, depth int) []string {
	if paths.IsFolder(dir + "/bin") {
		return []string{dir + "/bin"}
	}
	if depth == 0 {
		return nil
	}
	var folders []string
	entries, _ := os.ReadDir(dir) // most managers are not installed
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, binFolders(dir+"/"+entry.Name(), depth-1)...)
		}
	}
	return folders
}
