package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
	"airsl/tests/mirror"
)

// A toolProject has real tools as its hooks, and one file that decides whether they all pass.
type toolProject struct {
	files map[string]string
	// hooks are the keys of each, by its name.
	hooks map[string]string
	// install is a script that installs the dependencies in a checkout.
	install string
	// decider is the file, which no hook is given. It starts as good.
	decider, good, bad string
}

// check has each hook refuse a bad commit that unstaged edits hide, and pass a good one that
// they break: in the main checkout, there with no warden, and in a linked worktree.
func (p toolProject) check(w *world) {
	needKernel(w, withLandlock)
	config := ""
	for name, keys := range p.hooks {
		config += "[[hook]]\nname = \"" + name + "\"\non = \"git:pre-commit\"\npass_files = false\n" + keys + "\n"
	}
	w.startProject(p.files, map[string]string{"airsl.toml": config, p.decider: p.good})
	w.shell("work/app", "git worktree add -q ../linked")

	for _, checkout := range []string{"work/app", "work/linked"} {
		w.shell(checkout, p.install+"\n"+w.airsl+" install")
		launchers := [][]string{nil}
		if checkout == "work/app" {
			launchers = append(launchers, []string{w.probe(), "listening"}) // which leaves airsl no warden
		}
		for _, launcher := range launchers {
			commit := func(staged, unstaged string) result {
				w.overwrite(checkout+"/"+p.decider, staged)
				w.shell(checkout, "echo more >>notes.txt; git add notes.txt "+p.decider)
				w.overwrite(checkout+"/"+p.decider, unstaged)
				argv := slices.Concat(launcher, []string{"/usr/bin/git", "commit", "-qm", "change"})
				return finish(w, w.command(checkout, argv[0], argv[1:]...))
			}
			if r := commit(p.good, p.bad); r.code != 0 || strings.Contains(r.stderr, "refused") {
				w.Fatalf("in %s under %q, unstaged edits broke a good commit:\n%s", checkout, launcher, r.stderr)
			}
			r := commit(p.bad, p.good)
			for name := range p.hooks {
				if r.code == 0 || !hasFailed(r.stderr, name) {
					w.Errorf("in %s under %q, %s passed a bad commit:\n%s", checkout, launcher, name, r.stderr)
				}
			}
			if !strings.Contains(r.stderr, "unstaged changes to "+p.decider) || strings.Contains(r.stderr, "/snapshot/") {
				w.Errorf("want a note on what was not seen, and only the user's paths:\n%s", r.stderr)
			}
		}
	}
}

func hasFailed(report, hook string) bool {
	for line := range strings.Lines(report) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "FAIL" && words[1] == hook {
			return true
		}
	}
	return false
}

// startProject commits files in work/app.
func (w *world) startProject(sets ...map[string]string) {
	w.need("git", "--version")
	w.write(map[string]string{"home/.gitconfig": gitIdentity})
	for _, files := range sets {
		for name, text := range files {
			w.write(map[string]string{"work/app/" + name: text})
		}
	}
	w.shell("work/app", "git init -q; git add .; git commit -qm start")
}

// overwrite replaces the content of a file that is there.
func (w *world) overwrite(name, text string) { w.check(os.WriteFile(w.path(name), []byte(text), 0)) }

// useTool puts the folder of a program first on the world's PATH.
func (w *world) useTool(program string) {
	w.env[0] = "PATH=" + filepath.Dir(program) + ":" + strings.TrimPrefix(w.env[0], "PATH=")
}

func TestPythonToolsJudgeTheCommitThroughAnEditableInstall(t *testing.T) {
	python := need.ProgramIn(t, "AIRSL_TEST_PYTHON", "python")
	// setuptools installs one layout by a path, and the other by a finder.
	for _, source := range []string{"src/", ""} {
		t.Run("layout "+source, func(t *testing.T) {
			inWorld(t, "static/user", func(w *world) {
				w.useTool(python)
				w.env = append(w.env, mirror.New(t).Env()...)
				toolProject{
					files: map[string]string{
						".gitignore":              ".venv/\n*.egg-info/\n__pycache__/\n",
						"pyproject.toml":          "[project]\nname = \"shop\"\nversion = \"1\"\n",
						source + "shop/py.typed":  "",
						"tests/test_the_price.py": "import shop\n\ndef test_price() -> None:\n    assert shop.price() + 1 == 124\n",
					},
					hooks: map[string]string{
						"mypy":   `run = ["python", "-m", "mypy", "."]` + "\ndir = \"tests\"",
						"pytest": `run = ["python", "-m", "pytest", "-q"]` + "\ndir = \"tests\"",
					},
					install: "python -m venv --system-site-packages --without-pip .venv; .venv/bin/python -m pip install -q --no-index --no-build-isolation -e .",
					decider: source + "shop/__init__.py",
					good:    "def price() -> int:\n    return 123\n",
					bad:     "def price() -> str:\n    return '1'\n", // as long as the other, which bytecode goes by
				}.check(w)
			})
		})
	}
}

func TestNodeToolsJudgeTheCommitInAWorkspace(t *testing.T) {
	node := need.Program(t, "node")
	for _, manager := range []string{"npm", "pnpm"} {
		t.Run(manager, func(t *testing.T) {
			// The package manager made it from testdata/workspace.
			installed := filepath.Join(os.Getenv("AIRSL_TEST_WORKSPACES"), manager)
			if _, err := os.Stat(installed + "/node_modules"); err != nil {
				need.Missing(t, "a workspace that "+manager+" has installed")
			}
			inWorld(t, "static/user", func(w *world) {
				w.useTool(node)
				files := map[string]string{
					".gitignore":    "node_modules/\n",
					"tsconfig.json": `{"compilerOptions": {"strict": true, "module": "nodenext", "noEmit": true, "allowJs": true, "lib": ["es5"], "types": []}, "include": ["packages/app"]}`,
					"eslint.config.js": `import ts from "typescript-eslint";
						export default [{files: ["**/*.ts"], plugins: {ts: ts.plugin}, rules: {"ts/restrict-plus-operands": "error"},
						languageOptions: {parser: ts.parser, parserOptions: {project: true, tsconfigRootDir: import.meta.dirname}}}];`,
					// Under pnpm only the NODE_PATH in mocha's command leads to this package.
					"hoisted.cjs":          `require("@demo/app/package.json");`,
					"packages/app/main.ts": "import { price } from \"@demo/lib\";\nexport const total: number = price() + 1;\n",
					"packages/app/test.js": "import { price } from \"@demo/lib\";\nit(\"is a number\", () => { if (price() !== 1) throw new Error(\"wrong price\"); });\n",
				}
				for _, name := range []string{"package.json", "pnpm-workspace.yaml", "packages/lib/package.json", "packages/app/package.json"} {
					files[name] = readFile(t, "testdata/workspace", name)
				}
				toolProject{
					files: files,
					hooks: map[string]string{
						"tsc":    `run = ["tsc"]`,
						"eslint": `run = ["eslint", "packages/app/main.ts"]`,
						"mocha":  `run = ["mocha", "--require", "@demo/lib", "--require", "./hoisted.cjs", "packages/app/test.js"]`,
					},
					install: `(cd ` + installed + `; find . -name node_modules -prune | xargs tar -c) | tar -x
						find node_modules/.bin -type f | xargs -r sed -i "s|` + installed + `|$PWD|g"`,
					decider: "packages/lib/index.js",
					good:    "export function price() { return 1; }\n",
					bad:     "export function price() { return [1]; }\n",
				}.check(w)
			})
		})
	}
}

func TestGoVetJudgesTheCommitWithASiblingAndABuildFolder(t *testing.T) {
	goTool := need.Program(t, "go")
	inWorld(t, "static/user", func(w *world) {
		w.useTool(goTool)
		w.env = append(w.env, "GOPROXY=off")
		w.write(map[string]string{
			"work/sibling/go.mod":     "module example.com/sibling\n\ngo 1.22\n",
			"work/sibling/sibling.go": "package sibling\n\nconst Tax = 1\n",
		})
		toolProject{
			files: map[string]string{
				".gitignore": "dist/\n",
				"go.mod":     "module example.com/app\n\ngo 1.22\n\nrequire example.com/sibling v0.0.0\n\nreplace example.com/sibling => ../sibling\n",
				"app.go": "package app\n\nimport (\n\t_ \"embed\"\n\n\t\"example.com/sibling\"\n)\n\n" +
					"//go:embed dist/index.html\nvar Page string\n\nvar Total = price() + sibling.Tax\n",
			},
			hooks:   map[string]string{"vet": `run = ["go", "vet", "./..."]` + "\nread = [\"../sibling\", \"dist\"]"},
			install: "mkdir dist; echo built >dist/index.html",
			decider: "price.go",
			good:    "package app\n\nfunc price() int { return 1 }\n",
			bad:     "package app\n\nfunc cost() int { return 1 }\n",
		}.check(w)
	})
}

func TestClippyJudgesTheCommit(t *testing.T) {
	cargo := need.ProgramIn(t, "AIRSL_TEST_RUST", "cargo")
	inWorld(t, "static/user", func(w *world) {
		w.useTool(cargo)
		toolProject{
			files: map[string]string{
				"Cargo.toml": "[package]\nname = \"app\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
				"Cargo.lock": "# This file is automatically @generated by Cargo.\n# It is not intended for manual editing.\nversion = 4\n\n[[package]]\nname = \"app\"\nversion = \"0.1.0\"\n",
				"src/lib.rs": "mod price;\n\npub fn total() -> u32 {\n    price::price() + 1\n}\n",
			},
			hooks:   map[string]string{"clippy": `run = ["cargo", "clippy", "--offline", "--", "-D", "warnings"]`},
			decider: "src/price.rs",
			good:    "pub fn price() -> u32 {\n    1\n}\n",
			bad:     "pub fn price() -> u32 {\n    return 1;\n}\n",
		}.check(w)
	})
}

func TestGoGeneratorsGetTheirOutputIntoTheCommit(t *testing.T) {
	goTool := need.Program(t, "go")
	inWorld(t, "static/user", func(w *world) {
		w.useTool(goTool)
		w.env = append(w.env, "GOPROXY=off")
		w.startProject(map[string]string{
			"airsl.toml": `[[hook]]
				name = "generate"
				on = "git:pre-commit"
				run = ["go", "generate", "./..."]
				pass_files = false
				write = "gen"
				[[hook]]
				name = "tidy"
				on = "git:pre-commit"
				run = ["go", "mod", "tidy"]
				pass_files = false
				write = ["go.mod", "go.sum"]`,
			"go.mod":       "module example.com/app\n\ngo 1.22\n\nreplace example.com/lib => ./lib\n",
			"lib/go.mod":   "module example.com/lib\n\ngo 1.22\n",
			"lib/lib.go":   "package lib\n",
			"app.go":       "package app\n\n//go:generate sh -c \"rm gen/old.txt; cp words.txt gen/words.txt\"\n",
			"words.txt":    "first\n",
			"gen/old.txt":  "old\n",
			"gen/kept.txt": "kept\n",
		})
		w.shell("work/app", w.airsl+` install
			printf 'package app\n\nimport _ "example.com/lib"\n' >uses.go; echo staged >words.txt; git add .
			echo unstaged >words.txt; git commit -qm change`)
		got := w.shell("work/app", "git show HEAD:go.mod | grep require; git ls-tree -r --name-only HEAD gen; git show HEAD:gen/words.txt; git status --porcelain")
		want := "require example.com/lib v0.0.0-00010101000000-000000000000\ngen/kept.txt\ngen/words.txt\nstaged\n M words.txt\n"
		if got != want {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	})
}
