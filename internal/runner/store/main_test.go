package store

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/internal/kernel"
	"airsl/internal/need"
	"airsl/tests/mirror"
)

// deadEnd is a proxy that refuses everything, so that no test can reach a real registry. Go reads
// the proxy's variables only once, so all tests share it.
var deadEnd string

func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	deadEnd = proxy.URL
	m.Run()
}

// A machine is a user with a home folder, a project and a mirror, and no variable of the real user's.
type machine struct {
	testing.TB
	*mirror.Mirror
	home, project string
	bin           string // first on PATH
	said          []string
}

// newMachine puts the named programs on PATH, with the system's own.
func newMachine(t testing.TB, programs ...string) *machine {
	if !kernel.Probe().ProbeWarden().HasWarden() {
		t.Skip("an install takes a kernel that can have a warden")
	}
	top, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	m := &machine{TB: t, Mirror: mirror.New(t), home: top + "/it's a home", project: top + "/project", bin: top + "/bin"}
	check(t, os.Mkdir(m.home, 0o755), os.Mkdir(m.project, 0o755), os.Mkdir(m.bin, 0o755))
	for _, name := range append(programs, "git") {
		check(t, os.Symlink(findProgram(t, name), m.bin+"/"+name))
	}

	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		m.unset(name)
	}
	m.set(m.Env()...)
	m.set("HOME="+m.home, "PATH="+m.bin+":/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1", "HTTPS_PROXY="+deadEnd, "HTTP_PROXY="+deadEnd)
	return m
}

func findProgram(t testing.TB, name string) string {
	if name == "python3" || name == "uv" {
		return need.ProgramIn(t, "AIRSL_TEST_PYTHON", name)
	}
	return need.Program(t, name)
}

func (m *machine) set(entries ...string) {
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		m.Setenv(name, value)
	}
}

func (m *machine) unset(names ...string) {
	for _, name := range names {
		m.Setenv(name, "") // which restores it afterwards
		os.Unsetenv(name)
	}
}

func (m *machine) write(path, text string) {
	m.Helper()
	check(m, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755))
}

func (m *machine) options() Options {
	m.Helper()
	lock, err := ReadLock(m.project)
	check(m, err)
	return Options{Project: m.project, Lock: lock, Progress: func(line string) { m.said = append(m.said, line) }}
}

// open returns the store as the next command would see it.
func (m *machine) open() *Store {
	m.Helper()
	s, err := Open(m.options())
	check(m, err)
	return s
}

// forget stands for another machine, with an empty store.
func (m *machine) forget() { check(m, os.RemoveAll(m.open().dir)) }

func (m *machine) fetch(url, rev string) Repo {
	m.Helper()
	repo, err := m.open().Repo(m.Context(), Source{URL: url, Rev: rev})
	check(m, err)
	return repo
}

func (m *machine) fetchError(url, rev string) error {
	_, err := m.open().Repo(m.Context(), Source{URL: url, Rev: rev})
	return err
}

func (m *machine) install(spec Spec) Environment {
	m.Helper()
	env, err := m.open().Environment(m.Context(), spec)
	check(m, err)
	return env
}

func (m *machine) installError(spec Spec) error {
	_, err := m.open().Environment(m.Context(), spec)
	return err
}

// output runs a program of an environment, and returns what it printed.
func (m *machine) output(env Environment, program string) string {
	m.Helper()
	cmd := exec.Command(env.Path[0] + "/" + program)
	cmd.Env = append([]string{"PATH=" + strings.Join(env.Path, ":") + ":/usr/bin:/bin"}, env.Variables...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		m.Fatalf("%s: %v\n%s", program, err, output)
	}
	return strings.TrimSpace(string(output))
}

// entries lists what lies in a folder of the store.
func (m *machine) entries(folder string) []string {
	entries, _ := os.ReadDir(m.open().dir + "/" + folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (m *machine) hasSaid(text string) bool {
	return slices.ContainsFunc(m.said, func(line string) bool { return strings.Contains(line, text) })
}

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v; want one with %q", err, part)
		}
	}
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// An installer is a way to install: a language, and the programs that it takes.
type installer struct {
	name, language string
	programs       []string
	// library is a package that knows its version, and tool one with a program that prints the library's.
	library func(version string) mirror.Package
	tool    mirror.Package
	publish func(*mirror.Mirror, mirror.Package)
	project func(mirror.Package) map[string]string
}

func pythonWith(name string, programs ...string) installer {
	return installer{
		name: name, language: "python", programs: programs,
		library: func(version string) mirror.Package {
			return mirror.Package{Name: "the-library", Version: version, Files: map[string]string{"library.py": "version = '" + version + "'"}}
		},
		tool: mirror.Package{
			Name: "tool", Version: "1.0.0", Requires: []string{"the-library"}, Programs: map[string]string{"tool": "tool:main"},
			Files: map[string]string{"tool.py": "import library\ndef main(): print(library.version)\n"},
		},
		publish: (*mirror.Mirror).Wheel, project: mirror.PythonProject,
	}
}

var (
	uv  = pythonWith("uv", "python3", "uv")
	pip = pythonWith("pip", "python3")
	npm = installer{
		name: "npm", language: "node", programs: []string{"node", "npm"},
		library: func(version string) mirror.Package {
			return mirror.Package{Name: "@team/library", Version: version, Files: map[string]string{"index.js": "exports.version = '" + version + "'"}}
		},
		tool: mirror.Package{
			Name: "tool", Version: "1.0.0", Requires: []string{"@team/library@*"}, Programs: map[string]string{"tool": "tool.js"},
			Files: map[string]string{"tool.js": "#!/usr/bin/env node\nconsole.log(require('@team/library').version)\n"},
		},
		publish: (*mirror.Mirror).Npm, project: mirror.NodeProject,
	}
)

// forEach runs a test for each installer, on a machine whose mirror has version 1.0.0 of its packages.
func forEach(t *testing.T, test func(*machine, installer), installers ...installer) {
	for _, i := range installers {
		t.Run(i.name, func(t *testing.T) { test(i.newMachine(t), i) })
	}
}

func (i installer) newMachine(t *testing.T) *machine {
	m := newMachine(t, i.programs...)
	i.publish(m.Mirror, i.library("1.0.0"))
	i.publish(m.Mirror, i.tool)
	return m
}

// fromRegistry is the Spec of a project's own hook that needs the tool.
func (i installer) fromRegistry() Spec { return Spec{Language: i.language, Packages: []string{"tool"}} }

// fromRepo makes the tool a repository, whose install runs code.
func (i installer) fromRepo(m *machine, onInstall string) Spec {
	m.Helper()
	tool := i.tool
	tool.OnInstall = onInstall
	return Spec{Repo: m.fetch(m.Repo("tool", i.project(tool), "v1"), "v1"), Language: i.language}
}
