package tests

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
)

// A toolCase is a project whose result shows that a tool obeyed the user's own settings.
type toolCase struct {
	hook, args string
	// outside does the same without airsl, in a shell. Its first word is the tool.
	outside string
	// home holds the settings, and the project in src/p. HOME in a text stands for that folder.
	home map[string]string
	env  []string
	// files are staged, by their paths in the project. All its others are committed.
	files []string
	// A run fails with failure in its output, or else leaves result in the first of files.
	failure, result string
}

const goModule = "module example.com/p\n\ngo 1.21\n"

// goHome has a module cache in a place that only "go env -w" names, and a build tag from there too.
func goHome(project map[string]string) map[string]string {
	const dep = "module example.com/dep\n"
	home := map[string]string{
		".config/go/env": "GOFLAGS=-tags=mine\nGOMODCACHE=HOME/mods\nGOPRIVATE=example.com\nGOPROXY=off\n" +
			"GOCACHE=HOME/shared-cache\nGOTMPDIR=HOME/scratch\nCGO_ENABLED=0\n",
		"scratch/keep": "",
		"mods/cache/download/example.com/dep/@v/v1.0.0.mod":     dep,
		"mods/cache/download/example.com/dep/@v/v1.0.0.info":    `{"Version":"v1.0.0","Time":"2020-01-01T00:00:00Z"}`,
		"mods/cache/download/example.com/dep/@v/v1.0.0.ziphash": "h1:" + strings.Repeat("A", 43) + "=",
		"mods/example.com/dep@v1.0.0/go.mod":                    dep,
		"mods/example.com/dep@v1.0.0/dep.go":                    "package dep\n\nconst N = 1\n",
		"src/p/go.mod":                                          goModule + "\nrequire example.com/dep v1.0.0\n",
		"src/p/go.sum": "example.com/dep v1.0.0 h1:" + strings.Repeat("A", 43) + "=\n" +
			"example.com/dep v1.0.0/go.mod h1:mhh2qvuaNXbD3WzHShoyLc7Bf3qxrveNlTFLAYg2RJ8=\n",
	}
	maps.Copy(home, project)
	return home
}

const (
	taggedGo   = "//go:build mine\n\npackage p\n\nimport \"example.com/dep\"\n\nfunc F() int {\n\tx := dep.N\n\tx = x\n\treturn x\n}\n"
	listenerGo = `//go:build mine

package p

import ("net"; "testing"; "example.com/dep")

func TestListens(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		_, err = net.Dial("tcp", server.Addr().String())
	}
	t.Fatal("reached it:", err, dep.N)
}
`
)

func toolCases() map[string]toolCase {
	return map[string]toolCase{
		"gofmt": {
			hook: "gofmt", outside: "gofmt -w a.go", files: []string{"a.go"}, result: "package a\n",
			home: map[string]string{"src/p/a.go": "package   a"},
		},
		"go-vet": {
			hook: "go-vet", outside: "go vet ./...", files: []string{"a.go"}, failure: "self-assignment",
			home: goHome(map[string]string{"src/p/a.go": taggedGo}),
		},
		"go-vet in a nested module": {
			hook: "go-vet", outside: "go -C sub vet ./...", files: []string{"a.go", "sub/b.go"}, failure: "self-assignment",
			home: map[string]string{
				"src/p/go.mod": goModule, "src/p/a.go": "package p\n",
				"src/p/sub/go.mod": goModule, "src/p/sub/b.go": "package p\n\nfunc F(x int) { x = x }\n",
			},
		},
		"go-test": {
			hook: "go-test", outside: "go test ./...", files: []string{"a_test.go"}, failure: "reached it: <nil> 1",
			home: goHome(map[string]string{"src/p/a_test.go": listenerGo}),
		},
		"golangci-lint": {
			hook: "golangci-lint", outside: "golangci-lint run", files: []string{"a.go"}, failure: "(godox)",
			home: goHome(map[string]string{
				"src/p/a.go": taggedGo + "\n// FIXME: this\n", ".golangci.yml": "version: '2'\nlinters: {default: none, enable: [godox]}\n",
			}),
		},
		"prettier": {
			hook: "prettier", outside: "prettier --write a.js", files: []string{"a.js"}, result: "if (a) {\n\tb('c');\n}\n",
			home: map[string]string{
				"src/p/a.js": `if(a){b("c")}`, ".prettierrc": "singleQuote: true\n", "src/p/.editorconfig": "[*]\nindent_style = tab\n",
			},
		},
		"eslint": {
			hook: "eslint", outside: "eslint --fix a.js", files: []string{"a.js"}, result: "const a = 1;\n",
			home: map[string]string{"src/p/a.js": "let a = 1;\n", "src/p/eslint.config.mjs": `export default [{rules: {"prefer-const": "error"}}]`},
		},
		"ruff": {
			hook: "ruff", outside: "ruff check a.py", files: []string{"a.py"}, failure: "T201",
			home: map[string]string{"src/p/a.py": "print(1)\n", ".config/ruff/ruff.toml": "lint.select = ['T20']\n"},
		},
		"ruff-format": {
			hook: "ruff-format", outside: "ruff format a.py", files: []string{"a.py"}, result: "a = 'b'\n", env: []string{"XDG_CONFIG_HOME=HOME/conf"},
			home: map[string]string{"src/p/a.py": `a="b"`, "conf/ruff/ruff.toml": "format.quote-style = 'single'\n"},
		},
		"shellcheck": {
			hook: "shellcheck", outside: "shellcheck a.sh", files: []string{"a.sh"}, failure: "SC2250",
			home: map[string]string{"src/p/a.sh": "#!/bin/sh\necho \"$HOST\"\n", ".shellcheckrc": "enable=require-variable-braces\n"},
		},
		"shfmt": {
			hook: "shfmt", outside: "shfmt -w a.sh", files: []string{"a.sh"}, result: "if a; then\n   b\nfi\n",
			home: map[string]string{"src/p/a.sh": "if a;then\nb\nfi\n", "src/.editorconfig": "[*]\nindent_style = space\nindent_size = 3\n"},
		},
		"shfmt on a file that it is told to ignore": {
			hook: "shfmt", outside: "shfmt -w .", files: []string{"gen/a.sh", "b.sh"}, result: "if a;then b;fi\n",
			home: map[string]string{"src/p/gen/a.sh": "if a;then b;fi\n", "src/p/b.sh": "a  b\n", "src/p/.editorconfig": "[gen/**]\nignore = true\n"},
		},
		"eslint on a file that it is told to ignore": {
			hook: "eslint", args: "'--max-warnings=0'", outside: "eslint --max-warnings=0 .", files: []string{"gen/a.js", "eslint.config.mjs"},
			home: map[string]string{"src/p/gen/a.js": "let a = 1;\n", "src/p/eslint.config.mjs": `export default [{ignores: ["gen/"]}]`},
		},
		"shellcheck on a script that sources another": {
			hook: "shellcheck", outside: "shellcheck -P SCRIPTDIR bin/a.sh bin/lib.sh", files: []string{"bin/a.sh"},
			home: map[string]string{"src/p/bin/a.sh": "#!/bin/sh\n. \"$(dirname \"$0\")/lib.sh\"\necho \"$name\"\n", "src/p/bin/lib.sh": "#!/bin/sh\nexport name=a\n"},
		},
		"cargo-fmt": {
			hook: "cargo-fmt", outside: "cargo fmt --all --manifest-path ws/Cargo.toml", result: "#[rustfmt::skip]\nmod table;\nfn f() {}\n",
			files: []string{"ws/a/src/lib.rs", "."},
			home: map[string]string{
				"src/p/ws/Cargo.toml": "[workspace]\nmembers = ['a']\n", "src/p/ws/a/Cargo.toml": "[package]\nname = 'a'\n",
				"src/p/ws/a/src/lib.rs": "#[rustfmt::skip]\nmod table;\nfn  f( ){}\n", "src/p/ws/a/src/table.rs": "fn  g( ){}\n",
				"src/p/ws/a/samples/loose.rs": "fn  h( ){}\n", "src/p/outside.rs": "fn  i( ){}\n",
				"src/p/other/Cargo.toml": "[package]\nname = 'b'\n", "src/p/other/src/lib.rs": "fn k() {}\n",
				"src/p/other/tests/input/Cargo.toml": "[package]\nname = 'c'\n", "src/p/other/tests/input/src/lib.rs": "fn  j( ){}\n",
			},
		},
		"cargo-clippy": {
			hook: "cargo-clippy", outside: "cargo clippy --manifest-path a/Cargo.toml -- -Dwarnings", files: []string{"."}, failure: "needless_return",
			home: map[string]string{
				"src/p/a/Cargo.toml": "[package]\nname = 'a'\nedition = '2021'\n", "src/p/a/src/lib.rs": "pub fn f() -> u8 {\n    return 1;\n}\n",
				"src/p/a/Cargo.lock": "# This file is automatically @generated by Cargo.\n# It is not intended for manual editing.\nversion = 4\n\n[[package]]\nname = \"a\"\nversion = \"0.0.0\"\n",
			},
		},
		"go-mod-tidy": {
			hook: "go-mod-tidy", outside: "go -C sub mod tidy", files: []string{"sub/go.mod", "."}, result: goModule + "\nreplace example.com/dep => ./dep\n",
			home: map[string]string{
				"src/p/sub/go.mod": goModule + "\nrequire example.com/dep v1.0.0\n\nreplace example.com/dep => ./dep\n", "src/p/sub/a.go": "package p\n",
				"src/p/sub/dep/go.mod": "module example.com/dep\n",
			},
		},
		"tsc follows references": {
			hook: "tsc", outside: "tsc --noEmit -p web/tsconfig.app.json", files: []string{"."}, failure: "TS2322",
			home: map[string]string{
				"src/p/web/tsconfig.json":     "{\"files\": [], \"references\": [\n// {\"path\": \"gone\"},\n{\"path\": \"./tsconfig.app.json\"}]}",
				"src/p/web/tsconfig.app.json": `{"include": ["src"]}`, "src/p/web/src/a.ts": "export const a: number = 'b';\n",
			},
		},
		"tsc writes nothing": {
			hook: "tsc", outside: "tsc --noEmit", files: []string{"."},
			home: map[string]string{"src/p/tsconfig.json": `{"compilerOptions": {"composite": true, "tsBuildInfoFile": "out/info"}}`, "src/p/a.ts": "export const a = 1;\n"},
		},
		"mypy sees a caller, and not what is excluded": {
			hook: "mypy", outside: "mypy --config-file api/pyproject.toml api", files: []string{"api/lib.py", "api/gen.py"}, failure: "Found 1 error in 1 file",

			home: map[string]string{
				"src/p/api/pyproject.toml": "[tool.mypy]\nexclude = 'gen'\n", "src/p/api/gen.py": "a: int = 'b'\n",
				"src/p/api/lib.py": "def f(a: int) -> None: ...\n", "src/p/api/caller.py": "import lib\nlib.f('a')\n",
			},
		},
		"rustfmt": {
			hook: "rustfmt", outside: "rustfmt --edition 2021 <new/src/lib.rs >out && mv out new/src/lib.rs && rustfmt old/src/lib.rs",
			files: []string{"new/src/lib.rs", "old/src/lib.rs"}, result: "mod other;\nasync fn f() {\n\tg();\n}\n",
			home: map[string]string{
				".config/rustfmt/rustfmt.toml": "hard_tabs = true\n",
				"src/p/Cargo.toml":             "[workspace]\npackage.edition = '2021'\n",
				"src/p/new/Cargo.toml":         "[package]\nname = 'new'\nedition.workspace = true\n",
				"src/p/new/src/lib.rs":         "mod other;\nasync fn  f( ){g();}\n",
				"src/p/new/src/other.rs":       "fn  untouched( ){}\n",
				"src/p/old/Cargo.toml":         "[package]\nname = 'old'\n",
				"src/p/old/src/lib.rs":         "fn  async( ){}\n",
			},
		},
	}
}

// needTool returns the path of a tool, from the folder that CI has for its ecosystem or else from PATH.
func needTool(t *testing.T, name string) string {
	switch name {
	case "mypy":
		return need.ProgramIn(t, "AIRSL_TEST_PYTHON", name)
	case "tsc":
		return need.ProgramIn(t, "AIRSL_TEST_NODE_TOOLS", name)
	case "cargo":
		return need.ProgramIn(t, "AIRSL_TEST_RUST", name)
	}
	return needProgram(t, name)
}

func TestToolsDoInTheSandboxWhatTheyDoOutside(t *testing.T) {
	for name, c := range toolCases() {
		t.Run(name, func(t *testing.T) {
			tool := needTool(t, strings.Fields(c.outside)[0])
			c.env = append(c.env, "PATH="+filepath.Dir(tool)+":"+os.Getenv("PATH"))
			t.Parallel()
			inside, outside := c.setUp(t), c.setUp(t)
			before := contents(t, filepath.Join(inside.dir, "../.."))
			// The outside run may use this machine's cache, which spares building the standard library.
			cache, _ := exec.Command("go", "env", "GOCACHE").Output()
			outside.env = append(outside.env, "GOCACHE="+strings.TrimSpace(string(cache)))
			inside.git("add", ".")
			inside.git(append([]string{"rm", "-qr", "--cached", "--ignore-unmatch"}, c.files...)...)
			inside.git("-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "before", "--allow-empty")
			inside.git(append([]string{"add"}, c.files...)...)

			for side, got := range map[string]result{
				"inside":  inside.run("airsl", "hook", "git:pre-commit", "--config", "airsl.toml"),
				"outside": outside.run("sh", "-c", c.outside),
			} {
				if output := got.stdout + got.stderr; (got.code == 0) != (c.failure == "") || !strings.Contains(output, c.failure) {
					t.Errorf("%s: exit %d; want the failure %q:\n%s", side, got.code, c.failure, output)
				} else if strings.Contains(output, "refused to") {
					t.Errorf("%s: a grant is missing:\n%s", side, output)
				}
			}
			if c.result != "" && readFile(t, inside.dir, c.files[0]) != c.result {
				t.Errorf("got %q, want %q", readFile(t, inside.dir, c.files[0]), c.result)
			}
			for path, text := range contents(t, filepath.Join(inside.dir, "../..")) {
				if name, inProject := strings.CutPrefix(path, "src/p/"); inProject && text != readFile(t, outside.dir, name) {
					t.Errorf("%s differs from the one outside: %q", name, text)
				} else if !inProject && text != before[path] {
					t.Errorf("the hook wrote ~/%s", path)
				}
			}
		})
	}
}

func TestRustfmtKeepsTheToolchainChosenForTheFolder(t *testing.T) {
	needProgram(t, "rustup")
	r := toolCase{hook: "rustfmt", env: []string{"RUSTUP_HOME=HOME/rustup"}, home: map[string]string{"src/p/a.rs": "", "rustup/toolchains/keep": ""}}.setUp(t)
	r.write("../../rustup/settings.toml", "version = '12'\n[overrides]\n'"+r.dir+"' = 'chosen-here'\n")
	r.git("add", "a.rs")
	r.isStopped("chosen-here", "airsl", "hook", "git:pre-commit", "--config", "airsl.toml")
}

// setUp makes a new home folder, and returns the repository in it.
func (c toolCase) setUp(t *testing.T) repo {
	t.Helper()
	home := scratch(t, c.home)
	spell := strings.NewReplacer("=HOME", "="+home).Replace
	r := repo{T: t, dir: filepath.Join(home, "src/p"), env: []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "XDG_CACHE_HOME=" + t.TempDir(), "XDG_STATE_HOME=" + t.TempDir(),
		"RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup")),
	}}
	if settings, ok := c.home[".config/go/env"]; ok {
		r.write("../../.config/go/env", spell(settings))
	}
	for _, variable := range c.env {
		r.env = append(r.env, spell(variable))
	}
	r.write("airsl.toml", "[[hook]]\nuse = '"+c.hook+"'\non = 'git:pre-commit'\nargs = ["+c.args+"]\n")
	r.git("init")
	return r
}

// contents returns the text of each file below dir, but for git's own.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !slices.Contains(strings.Split(path, "/"), ".git") {
			texts[path] = readFile(t, dir, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}
