package language

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Most hooks' repositories name no build system, and so get setuptools. An installer would unpack
// and compile it again for each, which takes longer than all the rest of the install.

// These call the two hooks that PEP 517 defines, each in a process of its own.
const (
	defaultBackend = "import sys; from setuptools.build_meta import __legacy__ as backend; "
	needsNoMore    = defaultBackend + "sys.exit(len(backend.get_requires_for_build_wheel()) > 0)"
	buildsWheel    = defaultBackend + "backend.build_wheel(sys.argv[1])"
)

func (python) BuildTools(dir string) []string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	project, err := ReadIn(root, "pyproject.toml", maxManifestSize)
	isUnreadable := err != nil && !errors.Is(err, fs.ErrNotExist)
	if isUnreadable || strings.Contains(string(project), "build-system") {
		return nil
	}
	return []string{"setuptools"}
}

// buildWheel returns the path from job.Source to its wheel, or "" to leave the build to the installer.
func buildWheel(job Job) string {
	// With an extra, as in ".[toml]", the installer builds the project itself.
	namesProject := slices.ContainsFunc(job.Packages.Names, func(name string) bool { return name[0] == '.' })
	if job.Tools == "" || namesProject {
		return ""
	}
	const folder = "wheel"
	for _, script := range [...]string{needsNoMore, buildsWheel} {
		args := []string{job.Tools + "/bin/python", "-I", "-c", script, job.Scratch + "/" + folder}
		if _, err := job.Run(Step{Name: "setuptools", Args: args, Read: []string{job.Tools}}); err != nil {
			return ""
		}
	}
	scratch, err := os.OpenRoot(job.Scratch)
	if err != nil {
		return ""
	}
	defer scratch.Close()
	if wheels := namesIn(scratch, folder); len(wheels) == 1 {
		return "../" + folder + "/" + wheels[0]
	}
	return ""
}
