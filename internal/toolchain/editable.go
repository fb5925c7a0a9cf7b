package toolchain

import (
	"os"
	"path/filepath"
	"strings"

	"airsl/internal/paths"
)

// PythonEnvironmentOf returns the environment that the program at a path was installed in, or "".
func PythonEnvironmentOf(program string) string {
	real, _ := paths.Real(program)
	for _, dir := range [...]string{filepath.Dir(program), filepath.Dir(real)} {
		isCondas := filepath.Base(dir) == "bin" && paths.IsFolder(dir+"/../conda-meta") && paths.Exists(dir+"/python")
		if isCondas || virtualEnvironmentOf(dir) != "" {
			return filepath.Dir(dir)
		}
	}
	return ""
}

// ActivePythonEnvironments returns those that the user's shell has chosen, and the user's own packages.
func ActivePythonEnvironments() []string {
	return appendNew(nil, os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), os.Getenv("UV_PROJECT_ENVIRONMENT"), home()+"/.local")
}

// EditableFolders returns the folders of the project at root from which Python environments
// import, as "pip install -e" has them do.
func EditableFolders(root string, environments []string) (folders []string) {
	for _, environment := range environments {
		for _, packages := range entriesIn(environment+"/lib", "python", "") {
			packages += "/site-packages"
			for _, folder := range editableIn(packages) {
				real, err := paths.Real(paths.Join(packages, folder))
				isInstalled := strings.Contains(real+"/", "/site-packages/")
				if err == nil && paths.Within(real, root) && !isInstalled {
					folders = appendNew(folders, real)
				}
			}
		}
	}
	return folders
}

// editableIn returns the folders that a site-packages adds to the search path. A line of a .pth file
// names one, or imports a finder, which names each package's own folder or file in quotes.
func editableIn(packages string) (folders []string) {
	for _, file := range entriesIn(packages, "", ".pth") {
		for line := range strings.Lines(paths.ReadText(file)) {
			line = strings.TrimSpace(line)
			if module, ok := strings.CutPrefix(line, "import "); ok {
				module, _, _ = strings.Cut(module, ";")
				folders = append(folders, foundBy(packages+"/"+module+".py")...)
			} else if line != "" && line[0] != '#' {
				folders = append(folders, line)
			}
		}
	}
	return folders
}

// foundBy returns the folders that hold the packages which a finder names.
func foundBy(finder string) (folders []string) {
	for line := range strings.Lines(paths.ReadText(finder)) {
		isMapping := strings.HasPrefix(line, "MAPPING") || strings.Contains(line, ".map_module(") // setuptools' and hatchling's
		if !isMapping {
			continue
		}
		texts := strings.Split(strings.ReplaceAll(line, `"`, "'"), "'")
		for i := 1; i+2 < len(texts); i += 4 { // a name, and then its place
			folder := strings.TrimSuffix(texts[i+2], "/__init__.py")
			for range strings.SplitSeq(texts[i], ".") {
				folder = filepath.Dir(folder)
			}
			folders = append(folders, folder)
		}
	}
	return folders
}

// entriesIn returns the paths of a folder's entries whose names start and end so.
func entriesIn(dir, prefix, suffix string) (found []string) {
	entries, _ := os.ReadDir(dir) // a missing folder has none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), suffix) {
			found = append(found, dir+"/"+entry.Name())
		}
	}
	return found
}
