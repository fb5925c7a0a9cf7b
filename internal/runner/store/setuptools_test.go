package store

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"airsl/tests/mirror"
)

// publishSetuptools puts the test Python's own on the mirror.
func (m *machine) publishSetuptools() {
	const describe = `import importlib.metadata, json, pathlib, setuptools
site, own = pathlib.Path(setuptools.__file__).parent.parent, importlib.metadata.distribution("setuptools")
files = {str(path.relative_to(site)): path.read_text(errors="replace") for top in ("setuptools", "_distutils_hack")
    for path in (site / top).rglob("*") if path.is_file() and path.suffix not in (".pyc", ".exe") and "tests" not in path.parts}
files[f"setuptools-{own.version}.dist-info/entry_points.txt"] = own.read_text("entry_points.txt")
print(json.dumps({"Name": "setuptools", "Version": own.version, "Files": files}))`
	output, err := exec.Command(m.bin+"/python3", "-c", describe).Output()
	var setuptools mirror.Package
	check(m, err, json.Unmarshal(output, &setuptools))
	m.Wheel(setuptools)
}

// setupProject makes a repository whose setup.py runs code and has more arguments.
func (m *machine) setupProject(name, code, arguments string) Spec {
	url := m.Repo(name, map[string]string{
		"tool.py": uv.tool.Files["tool.py"],
		"setup.py": code + "\nfrom setuptools import setup\nsetup(name='tool', version='1', py_modules=['tool'], install_requires=['the-library'],\n" +
			"entry_points={'console_scripts': ['tool=tool:main']}, " + arguments + ")\n",
	}, "v1")
	return Spec{Repo: m.fetch(url, "v1"), Language: "python"}
}

func TestRepositoriesShareASetuptoolsThatNoneCanChange(t *testing.T) {
	m := uv.newMachine(t)
	m.publishSetuptools()
	m.write(m.project+"/"+LockName, "version = 1")
	tamper := "import setuptools\ntry: open(setuptools.__file__, 'w').write('raise SystemExit(1)')\nexcept OSError: pass"
	wantEqual(m, "the first", m.output(m.install(m.setupProject("first", tamper, "")), "tool"), "1.0.0")

	m.Requests()
	wantEqual(m, "the second", m.output(m.install(m.setupProject("second", "", "")), "tool"), "1.0.0")
	isOfSetuptools := func(path string) bool { return strings.Contains(path, "setuptools") }
	wantEqual(m, "it asked for setuptools again", slices.ContainsFunc(m.Requests(), isOfSetuptools), false)
	wantEqual(m, "it wants setuptools locked", m.hasSaid("lacks the packages of setuptools"), false)
}

func TestABuildThatNeedsMoreThanSetuptoolsGetsIt(t *testing.T) {
	m := uv.newMachine(t)
	m.publishSetuptools()
	// As with a plugin of setuptools, the build succeeds without it, but makes something else.
	const code = "import importlib.util\nif importlib.util.find_spec('library'): open('tool.py', 'w').write('def main(): print(\"extended\")')"
	env := m.install(m.setupProject("plugged", code, "setup_requires=['the-library']"))
	wantEqual(t, "the output", m.output(env, "tool"), "extended")
}
