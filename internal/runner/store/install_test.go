package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"airsl/internal/paths"
	"airsl/tests/mirror"
)

func TestARepositoryIsInstalledOnce(t *testing.T) {
	forEach(t, func(m *machine, i installer) {
		spec := i.fromRepo(m, "")
		_, err := m.open().FindEnvironment(spec)
		wantEqual(m, "before the install", err, ErrMissing)
		env := m.install(spec)
		wantEqual(m, "the tool's output", m.output(env, "tool"), "1.0.0")

		m.Requests()
		m.said = nil
		found, err := m.open().FindEnvironment(spec)
		check(m, err)
		wantEqual(m, "the folder", found.Dir, m.install(spec).Dir)
		wantEqual(m, "requests and progress lines", len(m.Requests())+len(m.said), 0)
		wantEqual(m, "the scratch folder is left", paths.Exists(filepath.Dir(env.Dir)+"/scratch"), false)
		if i.language == "python" {
			compiled, _ := fs.Glob(os.DirFS(env.Dir), "lib/*/site-packages/__pycache__/tool.*.pyc")
			wantEqual(m, "compiled modules", len(compiled) > 0, true)
		}
	}, uv, pip, npm)
}

func TestABuildCanAskGitForItsVersion(t *testing.T) {
	m := uv.newMachine(t)
	// As setuptools-scm does, it takes git's variables away first.
	m.install(uv.fromRepo(m, `import os, subprocess
env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
assert subprocess.check_output(["git", "describe", "--tags", "--dirty"], env=env) == b"v1\n"`))
}

func TestAPackageFromGitComesThroughTheUsersMirror(t *testing.T) {
	m := uv.newMachine(t)
	url := m.Repo("tool", uv.project(uv.tool), "v1")
	env := m.install(Spec{Language: "python", Packages: []string{"tool @ git+" + url + "@v1"}})
	wantEqual(m, "the output", m.output(env, "tool"), "1.0.0")
}

func TestANodePackageIsBuiltWithItsDevelopmentDependencies(t *testing.T) {
	m := npm.newMachine(t)
	url := m.Repo("built", map[string]string{
		"package.json": `{"name": "built", "version": "1.0.0", "bin": {"built": "out.js"},
			"scripts": {"prepack": "node build.js"}, "devDependencies": {"@team/library": "*"}}`,
		"build.js": `require("fs").writeFileSync("out.js", "#!/usr/bin/env node\nconsole.log('from " + require("@team/library").version + "')")`,
	}, "v1")
	spec := Spec{Repo: m.fetch(url, "v1"), Language: "node"}
	wantEqual(t, "the output", m.output(m.install(spec), "built"), "from 1.0.0")
	check(t, m.lock(false, spec, spec.Repo.Source))
	wantEqual(t, "it is in the lock", strings.Contains(m.lockText(), "@team/library@1.0.0"), true)
}

func TestGoProgramsAreBuiltAndLocked(t *testing.T) {
	m := newMachine(t, "go")
	program := func(name, version string) mirror.Package {
		source := fmt.Sprintf("package main\nfunc main() { println(%q) }\n", version)
		return mirror.Package{Name: "modules.example/" + name, Version: version, Files: map[string]string{"cmd/" + name + "/main.go": source}}
	}
	m.Module(program("extra", "v1.0.0"))
	url := m.Repo("own", mirror.GoProject(program("own", "v3.0.0")), "v3")
	spec := Spec{Repo: m.fetch(url, "v3"), Language: "golang", Packages: []string{"modules.example/extra/cmd/extra@latest"}}
	m.write(m.project+"/"+LockName, `version = 1
[[environment]]
url = "`+url+`"
rev = "v3"
language = "golang"
packages = ["modules.example/extra/cmd/extra@latest"]
installs = ["modules.example/extra@v1.0.0"]
`)
	m.Module(program("extra", "v1.1.0"))

	env := m.install(spec)
	wantEqual(t, "the repository's program", m.output(env, "own"), "v3.0.0")
	wantEqual(t, "the extra one", m.output(env, "extra"), "v1.0.0")
	var installed inventory
	readRecord(filepath.Dir(env.Dir)+"/marker.json", &installed)
	wantEqual(t, "the pins", strings.Join(installed.Pins, " "), "modules.example/extra@v1.0.0")
}

// Each script tries all that it is given, prints how far it got, and then fails so that this is shown.
const (
	pythonSnooper = `import socket, sys
def attempt(name, action):
    try:
        action()
        print("got", name)
    except OSError:
        print("denied", name)
for path in %s: attempt("read", lambda: open(path).read())
for path in %s: attempt("write", lambda: open(path, "w").write("x"))
attempt("connect", lambda: socket.create_connection(("127.0.0.1", %s)).sendall(b"GET / HTTP/1.0\r\n\r\n"))
attempt("own", lambda: open("own", "w").write("x"))
sys.exit(1)
`
	nodeSnooper = `const fs = require("fs")
const attempt = (name, action) => { try { action(); console.log("got", name) } catch { console.log("denied", name) } }
for (const path of %s) attempt("read", () => fs.readFileSync(path))
for (const path of %s) attempt("write", () => fs.writeFileSync(path, "x"))
attempt("own", () => fs.writeFileSync("own", "x"))
const end = word => () => { console.log(word, "connect"); process.exit(1) }
require("http").get("http://127.0.0.1:%s/", {agent: new (require("http").Agent)()}, end("got")).on("error", end("denied"))
`
)

func TestAnInstallScriptReachesNothingOutside(t *testing.T) {
	forEach(t, func(m *machine, i installer) {
		var visits atomic.Int32
		neighbour := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
		defer neighbour.Close()
		port := neighbour.URL[strings.LastIndexByte(neighbour.URL, ':')+1:]
		m.write(m.project+"/canary", "project")
		m.write(m.home+"/canary", "home")
		m.Chdir(m.project)
		m.set("PATH=" + m.project + ":" + os.Getenv("PATH"))

		other := m.fetch(m.Repo("other", map[string]string{"a": ""}, "v1"), "v1")
		reads := fmt.Sprintf("[%q, %q]", m.project+"/canary", m.home+"/canary")
		outside := []string{m.project + "/new", m.home + "/new", other.Dir + "/new"}
		writes := fmt.Sprintf("[%q, %q, %q]", outside[0], outside[1], outside[2])
		script := map[string]string{"python": pythonSnooper, "node": nodeSnooper}[i.language]
		err := m.installError(i.fromRepo(m, fmt.Sprintf(script, reads, writes, port)))

		wantError(m, err, "got own", "denied read", "denied write", "denied connect",
			"refused to read "+m.project+"/canary", `allow it with install_net = "localhost:`+port+`"`)
		wantEqual(m, "things that it got, in "+err.Error(), strings.Count(err.Error(), "got "), 1)
		wantEqual(m, "visits", visits.Load(), 0)
		for _, path := range outside {
			wantEqual(m, path+" exists", paths.Exists(path), false)
		}
		wantEqual(m, "what is left", len(m.entries(environmentsFolder)), 0)
	}, uv, pip, npm)
}

func TestAnInstallCannotWriteItsOwnMarker(t *testing.T) {
	m := uv.newMachine(t)
	err := m.installError(uv.fromRepo(m, `open("../../marker.json", "w").write("{}")`))
	wantError(t, err, "refused to write", "marker.json")
}

func TestInstallNetAddsAHost(t *testing.T) {
	m := uv.newMachine(t)
	downloads := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer downloads.Close()
	spec := uv.fromRepo(m, fmt.Sprintf("import urllib.request; urllib.request.urlopen(%q)", downloads.URL))
	spec.Net = []string{downloads.Listener.Addr().String()}
	m.install(spec)

	spec.Net = nil
	wantError(t, m.installError(spec), "refused to connect")
}

func TestAFailedInstallShowsItsLastLines(t *testing.T) {
	m := uv.newMachine(t)
	err := m.installError(uv.fromRepo(m, `
for i in range(500): print("noise", i)
raise SystemExit("no \x1b[2Jcompiler")`))
	wantError(t, err, "installing "+mirror.Forge+"tool v1 (python)", "uv pip install failed", "compiler")
	wantEqual(t, "it has an escape", strings.Contains(err.Error(), "\x1b"), false)
	wantEqual(t, "it is short", strings.Count(err.Error(), "\n") <= shownLines+shownRefusals+2, true)
}

func TestTwoInstallsAtOnceMakeOne(t *testing.T) {
	m := uv.newMachine(t)
	var installs atomic.Int32
	options := Options{Project: m.project, Progress: func(line string) {
		if strings.HasPrefix(line, "installing") {
			installs.Add(1)
		}
	}}
	var group sync.WaitGroup
	for range 4 {
		s, err := Open(options)
		check(t, err)
		group.Go(func() {
			if _, err := s.Environment(t.Context(), uv.fromRegistry()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantEqual(t, "installs", installs.Load(), 1)
	wantEqual(t, "the output", m.output(m.install(uv.fromRegistry()), "tool"), "1.0.0")
}

func TestAnEntryWithoutItsMarkerIsBuiltAgain(t *testing.T) {
	m := uv.newMachine(t)
	env := m.install(uv.fromRegistry())
	m.write(env.Dir+"/half/built", "")
	check(t, os.Chmod(env.Dir+"/half", 0o500), os.Truncate(filepath.Dir(env.Dir)+"/marker.json", 3))

	_, err := m.open().FindEnvironment(uv.fromRegistry())
	wantEqual(t, "the error", err, ErrMissing)
	wantEqual(t, "the output", m.output(m.install(uv.fromRegistry()), "tool"), "1.0.0")
	wantEqual(t, "the old files are left", paths.Exists(env.Dir+"/half"), false)
}

func TestAnInterruptedInstallLeavesNothing(t *testing.T) {
	m := uv.newMachine(t)
	ctx, cancel := context.WithCancel(t.Context())
	m.Gate(func(_ http.ResponseWriter, r *http.Request) bool {
		cancel()
		<-r.Context().Done()
		return false
	})
	_, err := m.open().Environment(ctx, uv.fromRegistry())
	wantEqual(t, "it was cancelled", errors.Is(err, context.Canceled), true)
	wantEqual(t, "what is left", len(m.entries(environmentsFolder)), 0)
}

func TestCleanSparesAnInstallThatIsRunning(t *testing.T) {
	m := uv.newMachine(t)
	spec := uv.fromRepo(m, "")
	m.install(uv.fromRegistry())
	var busy int
	var cleanErr error
	cleaner := m.open()
	clean := sync.OnceFunc(func() { busy, cleanErr = cleaner.Clean() })
	m.Gate(func(http.ResponseWriter, *http.Request) bool {
		clean()
		return true
	})
	env := m.install(spec)
	clean() // orders the results after their writing
	check(t, cleanErr)
	wantEqual(t, "busy entries", busy, 1)
	wantEqual(t, "entries", len(m.entries(environmentsFolder))+len(m.entries(reposFolder)), 1)
	wantEqual(t, "the output", m.output(env, "tool"), "1.0.0")
}
