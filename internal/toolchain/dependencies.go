package toolchain

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// A Dependency is a folder or file that a package manager puts in a project.
type Dependency struct {
	Path      string // from the top of the project
	Placement Placement
	// MayBeCommitted marks a name that many projects commit. It is a dependency only where git ignores it.
	MayBeCommitted bool
	// Marker is the real path of what shows that a tool filled it, or "" if its name does. A pull may have brought that.
	Marker string
}

// A Placement says how a dependency can serve a copy of its project.
type Placement int

// The placements.
const (
	// Linked serves from where it is.
	Linked Placement = iota
	// Mirrored holds links into the project, which must lead into the copy.
	Mirrored
	// Copied finds the project from its own real path, so it must lie in the copy.
	Copied
)

// Packages returns the places in a dependency that hold no credentials, given its real path.
func (d Dependency) Packages(real string) []string {
	if path.Base(d.Path) == ".terraform" { // The state beside these has the backend's keys.
		return below(real, "providers", "plugins", "modules", "environment")
	}
	return []string{real}
}

// IsManifest reports whether dependencies may be installed beside a file of that name.
func IsManifest(name string) bool {
	switch name {
	case "package.json", "pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements.txt",
		"go.mod", "go.work", "Cargo.toml", "composer.json", "Gemfile", ".terraform.lock.hcl", "main.tf", "versions.tf":
		return true
	}
	return false
}

// IsDependencyFolder reports whether a folder holds installed packages, whatever git says of it.
func IsDependencyFolder(dir string) bool {
	name := filepath.Base(dir)
	isEnvironment := slices.Contains(environmentNames[:], name) && paths.IsFile(dir+"/pyvenv.cfg")
	return name == "node_modules" || name == ".terraform" || isEnvironment
}

// environmentNames are the usual names of Python's virtual environments.
var environmentNames = [...]string{".venv", "venv", "env", ".env"}

// yarnFiles are what Yarn installs in place of node_modules.
var yarnFiles = [...]string{
	".pnp.cjs", ".pnp.js", ".pnp.loader.mjs", ".pnp.data.json",
	".yarn/install-state.gz", ".yarn/unplugged", ".yarn/releases", ".yarn/plugins",
}

// Dependencies returns what is installed in some folders of the project at root.
func Dependencies(root string, folders []string) (found []Dependency) {
	hasWorkspace := false
	for _, folder := range folders {
		add := func(dependency Dependency) {
			dependency.Path = path.Join(folder, dependency.Path)
			if paths.Resolves(filepath.Join(root, dependency.Path)) {
				found = append(found, dependency)
			}
		}
		dir := filepath.Join(root, folder)
		if real, _ := paths.Real(dir); real != dir {
			continue
		}
		add(Dependency{Path: "node_modules"})
		hasWorkspace = hasWorkspace || linksToProject(dir+"/node_modules", root)
		for _, name := range environmentNames {
			if IsDependencyFolder(dir + "/" + name) {
				add(Dependency{Path: name, Marker: dir + "/" + name + "/pyvenv.cfg"})
			}
		}
		add(Dependency{Path: ".terraform"})
		if vendor, isFilled := vendorIn(dir); isFilled {
			add(vendor)
		}
		if real, _ := paths.Real(dir + "/.yarn"); real == dir+"/.yarn" && paths.IsFolder(real) {
			add(Dependency{Path: ".yarn/cache", MayBeCommitted: true})
			for _, name := range yarnFiles {
				add(Dependency{Path: name, Placement: Copied, MayBeCommitted: true})
			}
		}
	}
	// Each node_modules of a workspace leads into the others, so all are mirrored or none.
	for i, dependency := range found {
		if hasWorkspace && path.Base(dependency.Path) == "node_modules" {
			found[i].Placement = Mirrored
		}
	}
	return found
}

// vendorMarkers match what Composer, Go, cargo and Bundler leave in a vendor folder.
var vendorMarkers = [...]string{
	composerMarker, "modules.txt", "*/.cargo-checksum.json", "cache/*.gem", "bundle/*/*/specifications", "ruby/*/specifications",
}

const composerMarker = "autoload.php"

// vendorIn returns the vendor folder in dir, if a package manager has filled it. People give that name to files of their own too.
func vendorIn(dir string) (vendor Dependency, isFilled bool) {
	folder := dir + "/vendor"
	if !paths.IsFolder(folder) {
		return vendor, false
	}
	for _, pattern := range vendorMarkers {
		matches, _ := fs.Glob(os.DirFS(folder), pattern) // only a bad pattern fails
		if len(matches) == 0 {
			continue
		}
		vendor = Dependency{Path: "vendor", MayBeCommitted: true, Marker: folder + "/" + matches[0]}
		if pattern == composerMarker {
			vendor.Placement = Copied
		}
		return vendor, true
	}
	return vendor, false
}

// linksToProject reports whether a folder of packages has one that is a link to the project's own files.
func linksToProject(packages, root string) bool {
	entries, _ := os.ReadDir(packages) // most folders have none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := packages + "/" + entry.Name()
		if entry.IsDir() {
			isScope := strings.HasPrefix(entry.Name(), "@")
			return isScope && linksToProject(name, root)
		}
		target, err := os.Readlink(name)
		target = filepath.Clean(paths.Join(packages, target))
		isInstalled := strings.Contains(strings.TrimPrefix(target, root), "/node_modules/")
		return err == nil && paths.Within(target, root) && !isInstalled
	})
}

// IsToolCache reports whether an entry of node_modules is one where tools keep their work.
func IsToolCache(name string) bool {
	return slices.Contains([]string{".cache", ".tmp", ".vite", ".vite-temp"}, name)
}

// VariablesInCopyOf returns the variables with which tools do in a copy of a folder as they do in the folder.
func VariablesInCopyOf(dir string) []string {
	// Package managers would find every path out of date, and install before they run a tool.
	variables := []string{"UV_NO_SYNC=1", "pnpm_config_verify_deps_before_run=false"}
	if chosen := rustupOverride(dir); chosen != "" && os.Getenv("RUSTUP_TOOLCHAIN") == "" {
		variables = append(variables, "RUSTUP_TOOLCHAIN="+chosen)
	}
	return variables
}
