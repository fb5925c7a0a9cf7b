package config

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"airsl/hooks/catalogue"
	"airsl/internal/lib/backtrack"
)

const sample = `agents = ["claude", "gemini"] # café
sandbox = "required"
[grants]
read = "données"
[limits]
timeout = "30s"

[[hook]]
use = ["trailing-whitespace"]
exclude = "vendor"

[[hook]]
on = ["git:pre-commit", "agent:before_tool", "claude:PreToolUse"]
run = ["node_modules/.bin/eslint", "--fix"]
args = ["--quiet"]
set = { CI = "1" }
pass_files = false
sandbox = "off"
timeout = "none"

[[hook]]
on = "claude:Notification"
script = "hooks/tell.lua"
`

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	if err := os.WriteFile(DefaultName, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(DefaultName)
}

func TestHooksGetTheirDefaults(t *testing.T) {
	t.Chdir(t.TempDir())
	c, err := load(t, sample)
	if err != nil {
		t.Fatal(err)
	}
	const top = "[--sandbox required --allow-read données --timeout 30s]"
	for i, want := range []string{
		"8 trailing-whitespace git:pre-commit [] map[] fix=true pass=true " + top,
		"12 eslint gemini:BeforeTool [--quiet] map[CI:1] fix=false pass=false [--sandbox off --allow-read données --timeout none]",
		"21 tell claude:Notification [] map[] fix=false pass=true " + top,
	} {
		h := c.Hooks[i]
		on := h.On[0]
		if h.IsProgram() {
			if on = h.On[len(h.On)-1]; len(h.On) != 3 {
				t.Errorf("events are %v", h.On)
			}
		}
		if got := fmt.Sprintf("%d %s %s %v %v fix=%v pass=%v %v", h.Line, h.Name, on, h.Args, h.Set, h.Fix, h.PassFiles, h.Spec.Flags()); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestHowAConfigWasSavedChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	want, _ := load(t, sample)
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	for _, text := range []string{"\ufeff" + sample, crlf, "\ufeff" + strings.TrimSpace(crlf)} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got.Hooks, want.Hooks) {
			t.Errorf("%q: got %+v, %v", text, got.Hooks, err)
		}
	}
}

func TestErrorsGiveTheLine(t *testing.T) {
	t.Chdir(t.TempDir())
	const (
		script  = "[[hook]]\non = 'git:commit-msg'\nscript = 's.lua'\n"
		program = "[[hook]]\non = 'git:pre-commit'\nrun = ['p']\n"
	)
	for text, want := range map[string]string{
		"[hook]":                                                   ":1: hook: want a list of tables",
		"\nagents = ['claud']":                                     `:2: agents: unknown agent "claud"; did you mean "claude"?`,
		script + script + "mach = 'x'":                             `:7: hook: unknown key "mach"`,
		script + "[[hook]]\non = 'git:pre-push'":                   ":4: hook: nothing says what to run",
		"[[hook]]\nscript = 's'":                                   `:1: hook: "on" is missing`,
		script + "run = ['p']":                                     `:4: hook.run: it can't stand beside "script"`,
		script + "on_error = 'close'":                              `:4: hook.on_error: unknown setting "close"`,
		script + "files = '*.go'":                                  ":4: hook.files: it has no effect on a hook whose events bring no files",
		script + "verdicts = 'allow'":                              ":4: hook.verdicts: it has no effect",
		program + "memory = '1G'":                                  `:4: hook.memory: it has no effect on a program, whose ceiling is "child_memory"`,
		program + "files = '*.{go'":                                ":4: hook.files: bad pattern",
		program + `exclude = '\.go$'`:                              "looks like a regex",
		program + "files_regex = '('":                              ":4: hook.files_regex: ",
		program + "set = { A = 1 }":                                ":4: hook.set.A: want a string",
		program + "set = { 'A=B' = '' }":                           ":4: hook.set: ",
		program + "args = '--a --b'":                               ":4: hook.args: want a list of strings",
		"[[hook]]\nrun = 'ruff check'":                             ":2: hook.run: want a list of strings",
		"[[hook]]\nrun = []":                                       ":2: hook.run: the program is missing",
		"[[hook]]\nuse = 'trailing-whitespac'":                     `:2: hook.use: the catalogue has no hook "trailing-whitespac"; did you mean`,
		"[[hook]]\nuse = ['a', 'b']\nname = 'n'":                   ":3: hook.name: several hooks",
		"[[hook]]\nrun = ['p']\non = 'git:pre-comit'":              `:3: hook.on: git has no hook "pre-comit"`,
		"[[hook]]\nrun = ['p']\non = 'agent:stopp'":                `:3: hook.on: unknown kind of event "stopp"`,
		"[[hook]]\nrun = ['p']\non = 'agent:stop'":                 ":1: hook: p would never run",
		"[[hook]]\nrun = ['p']\non = 'pre-commit'":                 "such as git:pre-commit",
		script + "files = []\nverdicts = []":                       "",
		"[[hook]]\nrun = ['shellcheck -x']":                        `:2: hook.run: no shell reads it, so split the words: ["shellcheck", "-x"]`,
		"[[hook]]\nrun = ['sh ci/lint', 'a']":                      `["sh", "ci/lint", "a"]`,
		"[[hook]]\nrun = ['./lint --all']":                         `["./lint", "--all"]`,
		"[[hook]]\nrun = ['./my tools/lint']\non = 'git:pre-push'": "",
		program + "env = { A = '1' }":                              ":4: hook.env: it lists the variables that a hook may see; to give them values, write set",
		program + "env = 'A'":                                      "",
		program + "pass_filenames = false":                         `:4: hook.pass_filenames: airsl has no such key; write "pass_files"`,
		program + "stage_fixed = true":                             "write fix = true",
		program + "glob = '*.go'":                                  "write files",
		"[[hook]]\nentry = 'p'":                                    "write run",
		script + "match = 'x'":                                     "4: hook.match: it has no effect on a git hook",
		"agents = []\n[[hook]]\nrun = ['p']\non = 'agent:stop'":    "",
	} {
		if _, err := load(t, text); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestEveryCatalogueEntryLoads(t *testing.T) {
	for _, name := range catalogue.Names() {
		c, err := Parse(DefaultName, fmt.Appendf(nil, "agents = 'claude'\n[[hook]]\nuse = %q", name))
		if err != nil || len(c.Hooks[0].On) == 0 {
			t.Errorf("%s: got %+v, %v", name, c.Hooks, err)
		}
	}
}

func TestGlobs(t *testing.T) {
	paths := []string{"a.js", "web/a.ts", "chart.js/README", "vendor/x/a.go", "web/vendor/b.go", "web/dist/é.js", "vendor.go", "web/vendor"}
	for glob, want := range map[string]string{
		"*.{js,ts}":   "a.js web/a.ts web/dist/é.js",
		"a.*":         "a.js web/a.ts vendor/x/a.go",
		"vendor":      "vendor/x/a.go web/vendor/b.go web/vendor",
		"vendor/":     "vendor/x/a.go web/vendor/b.go",
		"./vendor":    "vendor/x/a.go",
		"/*.js":       "a.js",
		"web/*":       "web/a.ts web/vendor",
		"*/dist":      "web/dist/é.js",
		"web/**/*.go": "web/vendor/b.go",
	} {
		in, out := compiled(t, Filter{Files: []string{glob}}), compiled(t, Filter{Exclude: []string{glob}})
		var got []string
		for _, path := range paths {
			if in(path) == out(path) {
				t.Errorf("%s: files and exclude disagree on %s", glob, path)
			}
			if in(path) {
				got = append(got, path)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", glob, got)
		}
	}
	both := compiled(t, Filter{Files: []string{"*.go"}, FilesRegex: "^web/|^vendor", ExcludeRegex: `/x/`})
	if !both("vendor.go") || both("a.go") || both("web/a.ts") || both("vendor/x/a.go") {
		t.Error("a path must suit the globs and the regexes")
	}
}

func compiled(t *testing.T, f Filter) func(path string) bool {
	test, err := f.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return func(path string) bool {
		isChosen, err := test(path)
		if err != nil {
			t.Fatal(err)
		}
		return isChosen
	}
}

func TestARegexMayLookAroundAndKeepsItsMeaningIfItDoesNot(t *testing.T) {
	long := strings.Repeat("ab", 50) + "-.go"
	for pattern, paths := range map[string][2]string{
		`(?<!_test)\.go\Z`:  {"a.go", "a_test.go"},
		`^[[:alpha:]]\.go$`: {"a.go", "a].go"},
		`^[a-z&&[^a]]\.go$`: {"b.go", "a.go"},
		`^(\w+/?)*\.go$`:    {"a/b.go", long},
	} {
		if chooses := compiled(t, Filter{FilesRegex: pattern}); !chooses(paths[0]) || chooses(paths[1]) {
			t.Errorf("%s should choose only the first of %q", pattern, paths)
		}
	}
	test, _ := Filter{ExcludeRegex: `^(\w+/?)*\1\.go$`}.Compile()
	if _, err := test(long); !errors.Is(err, backtrack.ErrTooCostly) {
		t.Errorf("a regex that takes too long gives %v", err)
	}
}

func TestAGlobThatWouldMatchNothingIsRefused(t *testing.T) {
	for glob, want := range map[string]string{
		"*.sh,*.py":        `["*.sh", "*.py"]`,
		"*.sh, *.py":       `["*.sh", "*.py"]`,
		"*.sh *.py":        `["*.sh", "*.py"]`,
		"*.sh|*.py":        `["*.sh", "*.py"]`,
		"*.{c,h};*.py":     `["*.{c,h}", "*.py"]`,
		"src/*.c lib/*.c":  `["src/*.c", "lib/*.c"]`,
		"vendor/ dist/":    `["vendor/", "dist/"]`,
		"*.{py, sh}":       `write "*.{py,sh}"`,
		"*.{py|sh}":        `write "*.{py,sh}"`,
		"*.@(sh|py)":       `write "*.{sh,py}"`,
		"*.(sh|py)":        `write "*.{sh,py}"`,
		"*.js?(x)":         `write "*.js{,x}"`,
		"src/!(a).js":      `"exclude"`,
		"../*.sh":          `write "*.sh"`,
		"src//*.sh":        `write "src/*.sh"`,
		`src\*.sh`:         `write "src/*.sh"`,
		"*.sh ":            `write "*.sh"`,
		`.*\.py`:           "regex",
		"v{1..3}.txt":      "no range",
		"[[:upper:]]*":     "no names",
		"My Notes/*.md":    "",
		"**/My Notes/*.md": "",
		"app/(shop)/**":    "",
		`a[,]b\ *.{c,h}`:   "",
		`app/\[id\]/*`:     "",
		"./*.é":            "",
	} {
		if err := checkGlobs([]string{glob}); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", glob, err, want)
		}
	}
}

func BenchmarkTenEntries(b *testing.B) {
	names := catalogue.Names()
	text := fmt.Appendf(nil, "agents = 'claude'\n[[hook]]\nuse = ['%s']", strings.Join(names[:min(10, len(names))], "', '"))
	for b.Loop() {
		if _, err := Parse("/airsl.toml", text); err != nil {
			b.Fatal(err)
		}
	}
}
