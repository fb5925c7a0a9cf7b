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

// buildsWheel fails if the build needs more than setuptools. PEP 517 wants a process for each of
// its two hooks, and a fork is one that need not import setuptools again.
const buildsWheel = `
import os, sys
from setuptools.build_meta import __legacy__ as backend
if os.fork() == 0:
    sys.exit(len(backend.get_requires_for_build_wheel()) > 0)
_, needs_more = os.wait()
if needs_more:
    sys.exit(1)
backend.build_wheel(sys.argv[1])
`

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
	args := []string{job.Tools + "/bin/python", "-I", "-c", buildsWheel, job.Scratch + "/" + folder}
	if _, err := job.Run(Step{Name: "setuptools", Args: args, Read: []string{job.Tools}}); err != nil {
		return ""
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
