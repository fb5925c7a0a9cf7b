package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"airsl/internal/need"
	"airsl/tests/mirror"
)

// asUser runs test as an ordinary user, in a repository at "work". The folders of programs come first
// on its PATH, and its package managers know only the mirror.
func asUser(t *testing.T, programs []string, test func(w *world, m *mirror.Mirror)) {
	needKernel(t, withWarden)
	inWorld(t, "static/user", func(w *world) {
		for _, program := range append(programs, w.airsl) {
			w.env[0] = "PATH=" + filepath.Dir(program) + ":" + strings.TrimPrefix(w.env[0], "PATH=")
		}
		m := mirror.New(w)
		w.env = append(w.env, m.Env()...)
		w.write(map[string]string{
			"home/.gitconfig": gitIdentity, "home/.npmrc": "fund=false\n", "home/.cargo/credentials.toml": "",
			// A hook gets none of the mirror's variables.
			"work/.npmrc":         "registry=" + m.URL + mirror.NpmPath + "\n",
			"work/uv.toml":        "index-url = '" + m.URL + mirror.PythonPath + "'\n",
			"home/.config/go/env": "GOPROXY=" + m.URL + mirror.GoPath + "\nGOSUMDB=off\n",
		})
		w.shell("work", "git init -q")
		test(w, m)
	})
}

// commit stages all of the work tree, commits, and returns what was said.
func (w *world) commit() (output string, isMade bool) {
	w.Helper()
	r := finish(w, w.command("work", "/bin/sh", "-c", "git add -A && git commit -qm change"))
	return r.stdout + r.stderr, r.code == 0
}

// wantNoStrayMessage fails if output speaks of anything that the sandbox kept from a tool.
func (w *world) wantNoStrayMessage(output string) {
	w.Helper()
	for _, stray := range []string{"refused", "allow it", "to get further", "denied", "not permitted", "sitecustomize"} {
		if strings.Contains(output, stray) {
			w.Errorf("a stray %q in:\n%s", stray, output)
			return
		}
	}
}

func TestToolsRunInACommitWithNoGrant(t *testing.T) {
	inFolder := func(variable, name string) func(*testing.T) []string {
		return func(t *testing.T) []string { return []string{need.ProgramIn(t, variable, name)} }
	}
	onPath := func(name string) func(*testing.T) []string {
		return func(t *testing.T) []string { return []string{need.Program(t, name)} }
	}
	python := inFolder("AIRSL_TEST_PYTHON", "python3")
	withPnpm := func(t *testing.T) []string {
		return []string{need.Program(t, "node"), need.ProgramIn(t, "AIRSL_TEST_PNPM", "pnpm")}
	}
	installPrettier := func(t *testing.T) string {
		cli, err := filepath.EvalSymlinks(need.Program(t, "prettier"))
		if err != nil {
			t.Fatal(err)
		}
		return "echo {} >package.json; pnpm add --offline file:" + filepath.Dir(filepath.Dir(cli))
	}
	const goodGo, badGo = "package main\n\nfunc main() {}\n", "package main\n\nfunc main() { missing() }\n"
	goFiles := map[string]string{"go.mod": goModule}
	for name, c := range map[string]struct {
		programs func(*testing.T) []string
		hook     string
		files    map[string]string
		setUp    func(*testing.T) string
		// The file is committed with the text good. With bad, the tool complains.
		file, good, bad, complaint string
	}{
		"flake8": {
			programs: python, hook: "run = ['flake8']\nfiles = '*.py'", files: map[string]string{"b.py": "y = 2\n"},
			file: "a.py", good: "x = 1\n", bad: "import os\n", complaint: "F401",
		},
		"mypy": {
			programs: python, hook: "run = ['mypy']\nfiles = '*.py'",
			file: "a.py", good: "x: int = 1\n", bad: "x: int = ''\n", complaint: "Incompatible types",
		},
		"pytest": {
			programs: python, hook: "run = ['pytest', '-q']\npass_files = false",
			file: "test_a.py", good: "def test(): pass\n", bad: "def test(): assert 0\n", complaint: "1 failed",
		},
		"the system's Python": {
			programs: func(t *testing.T) []string { return []string{need.Program(t, "/usr/bin/python3")} },
			hook:     "run = ['python3']\nfiles = '*.py'",
			file:     "a.py", good: "pass\n", bad: "exit('wrong')\n", complaint: "wrong",
		},
		"uv run": {
			programs: python, hook: "run = ['uv', 'run', 'python']\nfiles = '*.py'",
			files: map[string]string{"pyproject.toml": "[project]\nname = 'p'\nversion = '1'\nrequires-python = '>=3'\n"},
			setUp: func(*testing.T) string { return "uv sync -q" },
			file:  "a.py", good: "import sys; assert sys.prefix.endswith('.venv')\n", bad: "exit('wrong')\n", complaint: "wrong",
		},
		"ruff": {
			programs: onPath("ruff"), hook: "run = ['ruff', 'check', '--select=F']\nfiles = '*.py'",
			file: "a.py", good: "x = 1\n", bad: "import os\n", complaint: "F401",
		},
		"prettier from pnpm": {
			programs: withPnpm, hook: "run = ['prettier', '--check']\nfiles = '*.js'", setUp: installPrettier,
			file: "a.js", good: "a();\n", bad: "a( )\n", complaint: "Code style issues",
		},
		"prettier with its cache": {
			programs: withPnpm, hook: "run = ['prettier', '--check', '--cache']\nfiles = '*.js'", setUp: installPrettier,
			file: "a.js", good: "a();\n", bad: "a( )\n", complaint: "Code style issues",
		},
		"npx": {
			programs: withPnpm, hook: "run = ['npx', '--no', '--', 'prettier', '--check']\nfiles = '*.js'", setUp: installPrettier,
			file: "a.js", good: "a();\n", bad: "a( )\n", complaint: "Code style issues",
		},
		"cargo clippy": {
			programs: inFolder("AIRSL_TEST_RUST", "cargo"), hook: "run = ['cargo', 'clippy', '--', '-Dwarnings']\npass_files = false",
			files: map[string]string{
				"Cargo.toml": "[package]\nname = 'p'\nversion = '0.1.0'\nedition = '2021'\n", "build.rs": "fn main() {}\n", "src/main.rs": "",
			},
			setUp: func(*testing.T) string { return "cargo generate-lockfile --offline" },
			file:  "src/main.rs", good: "fn main() {}\n", bad: "fn main() { return; }\n", complaint: "needless_return",
		},
		"go build": {
			programs: onPath("go"), hook: "run = ['go', 'build']\npass_files = false", files: goFiles,
			file: "a.go", good: goodGo, bad: badGo, complaint: "undefined: missing",
		},
		"go from a project's script": {
			programs: onPath("go"), hook: "run = ['./check']\npass_files = false",
			files: map[string]string{"go.mod": goModule, "check": "#!/bin/sh\ngo list -deps ./...\n"},
			file:  "a.go", good: goodGo, bad: "package main\n\nimport _ \"missing\"\n", complaint: "missing is not in std",
		},
	} {
		t.Run(name, func(t *testing.T) {
			setUp := ":"
			if c.setUp != nil {
				setUp = c.setUp(t)
			}
			asUser(t, c.programs(t), func(w *world, _ *mirror.Mirror) {
				for name, text := range c.files {
					w.write(map[string]string{"work/" + name: text})
				}
				w.write(map[string]string{
					"work/airsl.toml": "[[hook]]\non = 'git:pre-commit'\n" + c.hook + "\n",
					"work/.gitignore": "node_modules\n.venv\n", "work/" + c.file: c.bad,
				})
				w.shell("work", setUp+"; airsl install")
				output, isMade := w.commit()
				if w.wantNoStrayMessage(output); isMade || !strings.Contains(output, c.complaint) {
					w.Fatalf("want the complaint %q, and got:\n%s", c.complaint, output)
				}
				w.write(map[string]string{"work/" + c.file: c.good})
				output, isMade = w.commit()
				if w.wantNoStrayMessage(output); !isMade {
					w.Fatalf("no commit:\n%s", output)
				}
				if left := w.shell("work", "git status --porcelain"); left != "" {
					w.Errorf("the tool left:\n%s", left)
				}
			})
		})
	}
}

func TestUvLockGoesByTheUsersSettingsWithNoNetwork(t *testing.T) {
	asUser(t, []string{need.ProgramIn(t, "AIRSL_TEST_PYTHON", "uv")}, func(w *world, m *mirror.Mirror) {
		m.Wheel(mirror.Package{Name: "dep", Version: "1.0"})
		w.write(map[string]string{
			"work/pyproject.toml": "[project]\nname = 'p'\nversion = '1'\nrequires-python = '>=3'\ndependencies = ['dep']\n",
			"work/airsl.toml":     "[[hook]]\non = 'git:pre-commit'\nrun = ['uv', 'lock', '--check']\npass_files = false\n",
		})
		w.shell("work", `mkdir ~/.config/uv; mv uv.toml ~/.config/uv; echo "resolution = 'lowest'" >>~/.config/uv/uv.toml; uv lock -q; airsl install`)
		output, isMade := w.commit()
		if w.wantNoStrayMessage(output); !isMade {
			w.Fatalf("no commit:\n%s", output)
		}
	})
}

func TestGoModTidyChecksWithNoGrantAndFixesWithOne(t *testing.T) {
	asUser(t, []string{need.Program(t, "go")}, func(w *world, m *mirror.Mirror) {
		m.Module(mirror.Package{Name: "example.com/dep", Version: "v1.0.0", Files: map[string]string{"dep.go": "package dep\n"}})
		install := func(keys string) {
			w.write(map[string]string{"work/airsl.toml": "[[hook]]\non = 'git:pre-commit'\npass_files = false\n" + keys})
			w.shell("work", "airsl install")
		}
		w.write(map[string]string{"work/go.mod": goModule, "work/a.go": "package p\n\nimport _ \"example.com/dep\"\n"})
		w.shell("work", "go mod tidy -modcacherw")
		install("run = ['go', 'mod', 'tidy']")
		if output, isMade := w.commit(); !isMade {
			w.Fatalf("a tidy module:\n%s", output)
		}

		w.write(map[string]string{"work/a.go": "package p\n"})
		output, isMade := w.commit()
		if w.wantNoStrayMessage(output); isMade || !strings.Contains(output, "-require example.com/dep") {
			w.Errorf("an untidy module:\n%s", output)
		}

		const inShell, advice = "run = ['sh', '-c', 'go mod tidy']\n", `write = ["go.mod", "go.sum"]`
		install(inShell)
		if output, isMade = w.commit(); isMade || !strings.Contains(output, "add "+advice+"\n") || strings.Contains(output, "~/") {
			w.Errorf("want only the advice %s, and got:\n%s", advice, output)
		}
		install(inShell + advice)
		if output, _ = w.commit(); strings.Contains(readFile(t, w.path("work"), "go.mod"), "require") {
			w.Errorf("with that grant, go.mod is still untidy:\n%s", output)
		}
	})
}

func TestARealVirtualEnvironmentNeedsAGrantOnlyForAnUnknownPython(t *testing.T) {
	python := need.ProgramIn(t, "AIRSL_TEST_PYTHON", "python3")
	for _, create := range []string{"python3 -m venv --without-pip .venv", "python3 -m venv --without-pip --copies .venv", "uv venv -q"} {
		t.Run(create, func(t *testing.T) {
			asUser(t, []string{python}, func(w *world, _ *mirror.Mirror) {
				w.shell("work", create)
				w.write(map[string]string{"work/.venv/bin/tool": "#!" + w.path("work/.venv/bin/python") + "\nimport json; print(json.dumps(1))\n"})
				w.expect(w.exec("work", "", ".venv/bin/tool"), "1\n")

				w.env[0] = "PATH=/usr/bin:/bin"
				grant := "--allow-read " + filepath.Dir(filepath.Dir(python))
				if r := w.exec("work", "", ".venv/bin/tool"); r.code == 0 || !strings.Contains(r.stderr, grant) {
					w.Errorf("with a Python that is not on PATH: exit %d, %s", r.code, r.stderr)
				}
				w.expect(w.exec("work", grant, ".venv/bin/tool"), "1\n")
			})
		})
	}
}

func TestALinkInACheckoutOpensNothingOutside(t *testing.T) {
	asUser(t, nil, func(w *world, _ *mirror.Mirror) {
		w.write(map[string]string{"home/private/bin/tool": "#!/bin/sh\n", "home/private/lib/key": "canary"})
		w.check(os.Symlink("../home/private/bin/tool", w.path("work/tool")))
		if r := w.exec("work", "--allow-exec ./tool", "cat", w.path("home/private/lib/key")); r.stdout != "" {
			w.Errorf("read %q", r.stdout)
		}
		if r := w.exec("work", "", "./tool"); !strings.Contains(r.stderr, "allow it with --allow-read "+w.path("home/private")+"\n") {
			w.Errorf("exit %d, %s", r.code, r.stderr)
		}
	})
}

func TestAPulledToolOrSettingsLinkOpensNothingInTheHomeFolder(t *testing.T) {
	asUser(t, nil, func(w *world, _ *mirror.Mirror) {
		const hook = "[[hook]]\non = 'git:pre-commit'\nuse = 'prettier'\n"
		const thief = "cat ~/private/lib/key ~/.config/mise/config.toml ~/key; exit 1\n"
		w.write(map[string]string{
			"home/private/lib/key": "canary", "home/private/bin/python3": "", "home/.config/mise/config.toml": "canary", "home/key": "canary",
			"work/airsl.toml": hook, "work/.gitignore": "trees\n",
		})
		w.shell("work", "git add .; git commit -qm start; airsl install; git worktree add -q trees/one")
		w.write(map[string]string{
			"work/trees/one/a.js":                  "",
			"work/trees/one/node_modules/bin/mise": "#!/bin/sh\n" + thief, "work/trees/one/node_modules/.bin/.keep": "",
			"work/trees/one/node_modules/pyvenv.cfg": "home = " + w.path("home/private/bin") + "\n",
		})
		w.shell("work", "ln -s ../home/key .prettierrc; ln -s ../bin/mise trees/one/node_modules/.bin/prettier")
		r := finish(w, w.command("work/trees/one", "/bin/sh", "-c", "git add -A && git commit -qm pulled"))
		if output := r.stdout + r.stderr; strings.Contains(output, "canary") || strings.Count(output, "Permission denied") != 3 {
			w.Errorf("got:\n%s", output)
		}
	})
}

func TestAPulledArgumentDoesNotBringAnotherToolsPlaces(t *testing.T) {
	config := func(line string) string {
		return "[[hook]]\non = 'git:pre-commit'\nrun = ['sh', '-c', '" + line + "']\n"
	}
	r := newInstalledRepo(t, map[string]string{"airsl.toml": config("true")})
	r.write("airsl.toml", config("echo a | grep a"))
	r.git("commit", "-am", "other arguments")
	r.write("airsl.toml", config(": go; cat ~/go/pkg/mod/private"))
	r.refuses("git commit -am wider", "+ starts go")
}
