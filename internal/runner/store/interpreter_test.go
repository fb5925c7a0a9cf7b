package store

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"airsl/internal/paths"
	"airsl/tests/mirror"
)

// fakeNode writes a program that answers a probe with that version, and counts how often it is asked.
func (m *machine) fakeNode(dir, version string) string {
	m.write(dir+"/bin/node", fmt.Sprintf("#!/bin/sh\necho >>\"$HOME/probes\"\necho \"$0\"\necho v%s\n", version))
	check(m, os.MkdirAll(dir+"/lib", 0o755))
	return dir + "/bin/node"
}

// nodeFor returns the interpreter of an empty environment.
func (m *machine) nodeFor(version string) string {
	m.Helper()
	node, err := os.Readlink(m.install(Spec{Language: "node", Version: version}).Dir + "/bin/node")
	check(m, err)
	return node
}

func TestAVersionIsFoundAmongTheManagers(t *testing.T) {
	m := newMachine(t)
	onPath := m.fakeNode(m.home+"/own", "120.1.0")
	older := m.fakeNode(m.home+"/.local/share/mise/installs/node/118.9.0", "118.9.0")
	newer := m.fakeNode(m.home+"/.local/share/mise/installs/node/118.10.0", "118.10.0")
	ofNvm := m.fakeNode(m.home+"/.nvm/versions/node/v122.0.0", "122.0.0")
	m.set("PATH=" + m.home + "/own/bin:" + m.bin)

	for version, want := range map[string]string{
		"": onPath, "default": onPath, "system": onPath, "118": newer, "118.9.0": older, "v122": ofNvm, ">=118, <118.10": older,
	} {
		wantEqual(t, "the node for "+version, m.nodeFor(version), want)
	}
	wantError(t, m.installError(Spec{Language: "node", Version: "119"}), "asks for 119", "122.0.0, 120.1.0, 118.10.0")
	wantError(t, Spec{Language: "node", Version: "12; rm"}.Check(), "is no version")
}

func TestAnInterpreterIsAskedOnceUntilItIsRemoved(t *testing.T) {
	m := newMachine(t)
	first, second := m.fakeNode(m.home+"/first", "120.0.0"), m.fakeNode(m.home+"/second", "122.0.0")
	m.set("PATH=" + m.home + "/first/bin:" + m.home + "/second/bin:" + m.bin)
	wantEqual(t, "at first", m.nodeFor(""), first)
	wantEqual(t, "again", m.nodeFor(""), first)
	wantEqual(t, "probes", len(paths.ReadText(m.home+"/probes")), 1)

	check(t, os.RemoveAll(m.home+"/first"))
	wantEqual(t, "afterwards", m.nodeFor(""), second)
}

func TestNoProgramOfTheProjectIsRun(t *testing.T) {
	m := newMachine(t)
	planted := m.fakeNode(m.project+"/tools", "99.0.0")
	own := m.fakeNode(m.home+"/own", "120.0.0")
	check(t, os.Symlink(planted, m.bin+"/node"))
	m.Chdir(m.project)
	m.set("PATH=" + strings.Join([]string{"tools/bin", m.project + "/tools/bin", m.bin, m.home + "/own/bin"}, ":"))
	wantEqual(t, "by PATH", m.nodeFor(""), own)
	wantError(t, m.installError(Spec{Language: "node", Version: planted}), "no interpreter of the project's")
}

func TestAPathChoosesAmongTheUsersInterpreters(t *testing.T) {
	m := newMachine(t)
	m.fakeNode(m.home+"/first", "120.0.0")
	second, stray := m.fakeNode(m.home+"/second", "120.0.0"), m.fakeNode(m.home+"/stray", "120.0.0")
	m.set("PATH=" + m.home + "/first/bin:" + m.home + "/second/bin:" + m.bin)
	wantError(t, m.installError(Spec{Language: "node", Version: "~/bin/node"}), "no such file")
	wantError(t, m.installError(Spec{Language: "node", Version: stray}), "put its folder on PATH")
	wantEqual(t, "probes", paths.ReadText(m.home+"/probes"), "")
	wantEqual(t, "the second on PATH", m.nodeFor("~/second/bin/node"), second)
}

func TestTheSettingsBesideAnInterpreterAreNotRead(t *testing.T) {
	m := newMachine(t)
	m.fakeNode(m.home+"/own", "120.0.0")
	m.write(m.home+"/own/etc/npmrc", "")
	m.set("PATH=" + m.home + "/own/bin:" + m.bin)
	read := m.install(Spec{Language: "node"}).Read
	mayRead := func(path string) bool {
		return slices.ContainsFunc(read, func(place string) bool { return paths.Within(path, place) })
	}
	wantEqual(t, "its lib", mayRead(m.home+"/own/lib"), true)
	wantEqual(t, "its npmrc", mayRead(m.home+"/own/etc/npmrc"), false)
}

func TestTheScriptsBesideUVAreNotRead(t *testing.T) {
	m := newMachine(t, "python3")
	local := m.home + "/.local"
	m.write(local+"/lib/x", "")
	m.write(local+"/bin/deploy", "")
	m.write(local+"/bin/uv", "#!/bin/sh\ncat \"${0%/*}/deploy\"\n")
	m.set("PATH=" + local + "/bin:" + os.Getenv("PATH"))
	wantError(t, m.installError(Spec{Language: "python"}), "refused to read "+local+"/bin/deploy")
}

// BenchmarkTenWarmHooks is what a commit pays: a new Store, and ten entries of each kind that exist.
func BenchmarkTenWarmHooks(b *testing.B) {
	m := newMachine(b, "python3", "uv")
	var specs []Spec
	for i := range 10 {
		name := fmt.Sprint("hook", i)
		url := m.Repo(name, mirror.PythonProject(mirror.Package{Name: name, Version: "1"}), "v1")
		specs = append(specs, Spec{Repo: m.fetch(url, "v1"), Language: "python"})
		m.install(specs[i])
	}
	for b.Loop() {
		s := m.open()
		for _, spec := range specs {
			_, repoErr := s.Repo(b.Context(), spec.Repo.Source)
			_, err := s.Environment(b.Context(), spec)
			check(b, repoErr, err)
		}
	}
}
