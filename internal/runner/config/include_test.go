package config

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"airsl/internal/need"
)

const manifest = `
- {id: lint, name: Lint it, entry: lint --strict, language: python, types: [python], args: [-q], additional_dependencies: [base]}
- {id: shell, name: Shell, entry: bin/check "a b", language: script, stages: [commit-msg]}
- {id: gem, name: Gem, entry: gem, language: ruby}
- {id: escape, name: Escape, entry: ../../x, language: script}
- {id: typo, name: Typo, entry: x, language: system,
   types: [pyton]}
`

// loadProject writes files into a new folder, and loads its airsl.toml. Only the rev "v1" has been fetched.
func loadProject(t *testing.T, files map[string]string) (Config, error) {
	t.Helper()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	t.Chdir(root)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if strings.Contains(files[DefaultName], "*") {
		need.Program(t, "git")
		if out, err := exec.Command("sh", "-c", "git init -q && git add .").CombinedOutput(); err != nil {
			t.Fatal(string(out))
		}
	}
	find := func(h Hook) (Fetched, error) {
		if h.Repo.Rev != "v1" {
			return Fetched{}, ErrNotFetched
		}
		return Fetched{Commit: "c0ffee", Dir: "/store/r", Manifest: []byte(manifest)}, nil
	}
	return Loader{Root: root, Implies: true, Personal: "personal.toml", Find: find}.Load(DefaultName)
}

const preCommitsName = ".pre-commit-config.yaml"

func local(keys string) string {
	return "repos:\n- repo: local\n  hooks:\n  - {id: a, name: A, entry: a, language: system, " + keys + "}\n"
}

func remote(rev, keys string) string {
	return "repos:\n- repo: https://example.com/r\n  rev: " + rev + "\n  hooks:\n  - {" + keys + "}\n"
}

func describe(c Config) string {
	var lines []string
	for _, h := range c.Hooks {
		parts := []any{filepath.Join(h.Home, h.Name), h.On, h.Run, h.Args}
		if h.Environment.Language != "" {
			parts = append(parts, fmt.Sprintf("{%s %s %v}", h.Environment.Language, h.Environment.Version, h.Environment.Packages))
		}
		parts = append(parts, h.Filter.Orphans, h.Spec.Read, h.Spec.Net, h.Obstacle)
		line := strings.ReplaceAll(fmt.Sprintln(parts...), " []", "")
		line, _, _ = strings.Cut(line, "\n")
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

func TestEverySourceGivesHooks(t *testing.T) {
	const commit = " [git:pre-commit manual] "
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"no airsl.toml": {map[string]string{preCommitsName: local("args: [1, no]")}, "a" + commit + "[a] [1 no]"},
		"a manifest under an entry": {
			map[string]string{preCommitsName: "default_language_version: {python: python3.9}\n" + remote("v1", "id: lint, args: [-v]")},
			"lint" + commit + "[lint --strict] [-v] {python python3.9 [base]}",
		},
		"a dormant stage": {map[string]string{preCommitsName: remote("v1", "id: shell")}, "shell [./bin/check a b]"},
		"an installed stage": {
			map[string]string{preCommitsName: "default_install_hook_types: [commit-msg]\n" + remote("v1", "id: shell")},
			"shell [git:commit-msg] [./bin/check a b]",
		},
		"not fetched": {map[string]string{preCommitsName: remote("v2", "id: lint")}, "lint" + commit + ErrNotFetched.Error()},
		"another language": {
			map[string]string{preCommitsName: remote("v1", "id: gem")},
			"gem" + commit + "{ruby } airsl installs hooks in python, node and golang, and this one is in ruby",
		},
		"overrides by id, alias and name": {
			map[string]string{
				preCommitsName:  remote("v1", "id: lint, alias: l}\n  - {id: gem}\n  - {id: lint, name: Second"),
				DefaultName:     "include = '" + preCommitsName + "'\n[override.l]\nnet = 'h'\npackages = ['more']\n[override.gem]\nskip = true",
				"personal.toml": "[override.Second]\nskip = true\n[override.gem]\nskip = false\nrun = ['rubocop']\n[[hook]]\nrun = ['mine']\non = 'manual'",
			},
			"lint" + commit + "[lint --strict] [-q] {python  [base more]} [h]\ngem" + commit + "[rubocop]\nmine [manual] [mine]",
		},
		"a repository's hook": {
			map[string]string{DefaultName: "[[hook]]\nrepo = 'u'\nrev = 'v1'\nuse = ['lint', 'shell']\nargs = ['-x']"},
			"lint [git:pre-commit] [lint --strict] [-q -x] {python  [base]}\nshell [git:commit-msg] [./bin/check a b] [-x]",
		},
		"prek's priorities": {
			map[string]string{"prek.toml": "priorities = { late = 9 }\n[[repos]]\nrepo = 'local'\nhooks = [\n" +
				"{ id = 'a', name = 'a', entry = 'a', language = 'system', priority = 'late' },\n{ id = 'b', name = 'b', entry = 'b', language = 'system' }]"},
			"b" + commit + "[b]\na" + commit + "[a]",
		},
		"anchors and merges": {
			map[string]string{preCommitsName: "repos:\n- repo: local\n  hooks:\n  - &a {id: a, name: a, entry: e, language: system}\n  - {id: b, <<: *a}"},
			"a" + commit + "[e]\nb" + commit + "[e]",
		},
		"a monorepo": {
			map[string]string{
				DefaultName:             "include = ['**/" + preCommitsName + "', '**/airsl.toml']\n[grants]\nread = 'data'",
				preCommitsName:          local(""),
				"web/" + preCommitsName: "orphan: true\n" + local(""),
				"api/v2/airsl.toml":     "[[hook]]\nrun = ['./t']\non = 'git:pre-push'",
			},
			"web/a" + commit + "[a] [../data]\na" + commit + "[a] [web/] [data]\napi/v2/t [git:pre-push] [./t]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			loaded, err := loadProject(t, c.files)
			if got := describe(loaded); err != nil || got != c.want {
				t.Fatalf("got %v\n%s\nwant\n%s", err, got, c.want)
			}
			var inputs Inputs
			stored, _ := json.Marshal(loaded.Inputs)
			if err := json.Unmarshal(stored, &inputs); err != nil {
				t.Fatal(err)
			}
			for name := range c.files {
				os.Remove(name)
			}
			replayed, err := Replay(loaded.Dir, loaded.Path, loaded.Text, inputs)
			if err != nil || !reflect.DeepEqual(replayed.Hooks, loaded.Hooks) {
				t.Errorf("from its inputs alone it gives %v\n%s", err, describe(replayed))
			}
		})
	}
}

func TestHowPreCommitsConfigWasSavedChangesNothing(t *testing.T) {
	text := "exclude: |\n  (?x)^(\n    café\n  )$\n" + local("")
	want, _ := loadProject(t, map[string]string{preCommitsName: text})
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	for _, text := range []string{"\ufeff" + text, crlf, strings.TrimSpace(crlf)} {
		if got, err := loadProject(t, map[string]string{preCommitsName: text}); err != nil || !reflect.DeepEqual(got.Hooks, want.Hooks) {
			t.Errorf("%q: got %+v, %v", text, got.Hooks, err)
		}
	}
}

func TestAnErrorInAnySourceGivesItsFileAndLine(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for _, c := range []struct{ file, text, want string }{
		{preCommitsName, "", ":1: it is empty"},
		{preCommitsName, "repos:\n- a\n b: [", ":3: "},
		{preCommitsName, "repos: []\n\n\xff", ":3: "},
		{preCommitsName, "repos: []\n---\nrepos: []", ":2: a second document"},
		{preCommitsName, "ci: {}", `:1: "repos" is missing`},
		{preCommitsName, "repos:\n- {repo: u, hooks: []}", `:2: repos: "rev" is missing`},
		{preCommitsName, "repos:\n- repo: local\n  hooks:\n  - id: a", `:4: hooks: "name" is missing`},
		{preCommitsName, "repos:\n- repo: meta\n  hooks:\n  - id: identit", `:4: repo: meta: it has no hook "identit"; did you mean`},
		{preCommitsName, local("\n    files: '('"), ":5: files: "},
		{preCommitsName, local("stages: [comit]"), `:4: stages: unknown stage "comit"`},
		{preCommitsName, local("args: -x"), ":4: args: want a list"},
		{preCommitsName, local("verbose: 'true'"), ":4: verbose: want true or false"},
		{preCommitsName, local(`entry: "a 'b"`), ":4: a: entry: a quote is never closed"},
		{preCommitsName, local("language: pygrep, args: [-x]"), ":4: a: args: unknown option"},
		{preCommitsName, local("additional_dependencies: [p]"), ":4: a: the language system installs nothing"},
		{preCommitsName, "repos: []\nminimum_pre_commit_version: '99'", ":2: minimum_pre_commit_version: it needs pre-commit 99"},
		{preCommitsName, remote("v1", "id: lnt"), `:5: https://example.com/r at v1: it has no hook "lnt"; did you mean "lint"?`},
		{preCommitsName, remote("v1", "id: escape"), ":5: escape: entry: the script's path leads out"},
		{preCommitsName, bomb, "it has more than 100000 values"},
		{preCommitsName, "a: &a [*a]", ":1: it is nested more than 32 levels deep"},
		{preCommitsName, "a: " + strings.Repeat("[", 1e5), ":1: "},
		{preCommitsName, "#" + strings.Repeat("x", 1<<20), "larger than 1MiB"},
		{preCommitsName, local(strings.Repeat("}\n  - {id: a, name: a, entry: a, language: fail", 1000)), ":1004: hooks: there are more than 1000 hooks"},
		{"prek.toml", "[[repos]]\nrepo = 'builtin'\nhooks = [\n{ id = 'a' },\n{ id = 'b', types = ['pyton'] },\n]", `:5: types: "pyton" is not a type`},
		{DefaultName, "\ninclude = 'gone.yaml'", ":2: include: can't read gone.yaml: no such file"},
		{DefaultName, "include = '../a.yaml'", ":1: include: \"../a.yaml\" is not below"},
		{DefaultName, "include = 'airsl.toml'", ":1: include: an included file can't have this key"},
		{DefaultName, "[override.a]\nrev = 'v2'", ":2: override.a.rev: an override can't change it"},
		{DefaultName, "[override.a]\n\nnett = 'h'", `:3: override.a: unknown key "nett"`},
		{DefaultName, "[[hook]]\nuse = 'a'\nrepo = 'u'", `:3: hook.repo: it needs a "rev"`},
		{DefaultName, "[[hook]]\nrepo = 'u'\nrev = 'v1'\non = 'manual'\nscript = '../a.lua'", ":5: hook.script: the path leads out"},
		{DefaultName, "[[hook]]\nrun = ['a']\non = 'manual'\npackages = ['p']", ":4: hook.packages: it has no effect"},
	} {
		_, err := loadProject(t, map[string]string{c.file: c.text})
		if err == nil || !strings.Contains(err.Error(), c.file) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %v, want %s", c.text, err, c.want)
		}
	}
	_, err := loadProject(t, map[string]string{preCommitsName: remote("v1", "id: typo")})
	if want := "https://example.com/r@v1/.pre-commit-hooks.yaml:7: types: "; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestUnknownKeysAndIdleOverridesWarn(t *testing.T) {
	c, err := loadProject(t, map[string]string{
		preCommitsName: "ci: {}\nx-mine: 1\nfoo: 1\n" + local("bar: 1"),
		DefaultName:    "include = '" + preCommitsName + "'\n[override.b]\nskip = true",
	})
	want := []string{
		preCommitsName + ":3: foo: this key is unknown, and is ignored",
		preCommitsName + ":7: bar: this key is unknown, and is ignored",
		"airsl.toml:2: override.b: no hook has this name, id or alias",
	}
	if err != nil || !reflect.DeepEqual(c.Warnings, want) {
		t.Errorf("got %q, %v", c.Warnings, err)
	}
}
