package language

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"airsl/internal/need"
)

// A user is files below a home folder, and variables in which ~ stands for that folder.
type user struct {
	files     map[string]string
	variables []string
}

// become leaves the test with only u's settings, and the real PATH.
func (u user) become(t *testing.T) {
	home := t.TempDir()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name != "PATH" {
			t.Setenv(name, "") // which restores it afterwards
			os.Unsetenv(name)
		}
	}
	// go's telemetry would start a process that writes in the home folder after the test has ended.
	files := map[string]string{"telemetry/mode": "off"}
	maps.Copy(files, u.files)
	for _, entry := range append(u.variables, "HOME=~", "TEST_TELEMETRY_DIR=~/telemetry") {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, strings.ReplaceAll(value, "~", home))
	}
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir())
}

// Each query only prints a setting, and reaches no registry.
func TestTheMainRegistryIsTheOneThatTheToolNames(t *testing.T) {
	const a, b = "http://127.0.0.1:1/a/", "http://127.0.0.1:1/b/"
	pip := []string{"python3", "-c", `from pip._internal.commands import create_command
print(create_command("install").parse_args([])[0].index_url)`}
	npm := []string{"npm", "config", "get", "registry", "--no-update-notifier"}
	goEnv := []string{"go", "env", "GOPROXY"}
	for name, c := range map[string]struct {
		language Language
		query    []string
		user
	}{
		"pip's later file": {python{}, pip, user{files: map[string]string{
			".pip/pip.conf": "[global]\nindex-url = " + b, ".config/pip/pip.conf": "# x\r\n[global]\r\ntimeout=1\r\nindex_url: " + a + "\r\n",
		}}},
		"pip's section": {python{}, pip, user{files: map[string]string{
			".pip/pip.conf": "[install]\n  index-url = " + a + "\n  timeout = 1\n[global]\nindex-url = " + b + "\n[download]\nindex-url = " + b,
		}}},
		"pip's chosen file": {python{}, pip, user{
			map[string]string{"chosen": "[global]\nindex-url = " + a, ".pip/pip.conf": "[install]\nindex-url = " + b}, []string{"PIP_CONFIG_FILE=~/chosen"},
		}},
		"pip's variable": {python{}, pip, user{map[string]string{".pip/pip.conf": "[install]\nindex-url = " + b}, []string{"PIP_INDEX_URL=" + a}}},
		"npm's file": {node{}, npm, user{
			map[string]string{".npmrc": "; registry=" + b + "\r\nregistry = \"${MIRROR}\"\r\n"}, []string{"MIRROR=" + a},
		}},
		"npm's comment":     {node{}, npm, user{files: map[string]string{".npmrc": "registry=" + a + " ; ours\n"}}},
		"npm's global file": {node{}, npm, user{map[string]string{"global/etc/npmrc": "registry=" + a}, []string{"NPM_CONFIG_PREFIX=~/global"}}},
		"npm's variable":    {node{}, npm, user{map[string]string{".npmrc": "registry=" + b}, []string{"NPM_CONFIG_REGISTRY=" + a}}},
		"go's file":         {golang{}, goEnv, user{map[string]string{"env": "GOPROXY=" + a + "\n"}, []string{"GOENV=~/env"}}},
		"go's variable":     {golang{}, goEnv, user{map[string]string{"env": "GOPROXY=" + b + "\n"}, []string{"GOENV=~/env", "GOPROXY=" + a}}},
	} {
		t.Run(name, func(t *testing.T) {
			var program string
			if c.language == (python{}) {
				program = need.ProgramIn(t, "AIRSL_TEST_PYTHON", c.query[0])
			} else {
				program = need.Program(t, c.query[0])
			}
			c.become(t)
			output, err := exec.Command(program, c.query[1:]...).Output()
			if want := strings.TrimSpace(string(output)); err != nil || want != a {
				t.Fatalf("%s names %q: %v", c.query[0], want, err)
			}
			settings, err := c.language.Settings(Interpreter{Path: "/absent/bin/program"})
			if err != nil {
				t.Fatal(err)
			}
			if got := settings.Registries[0].URL.String(); got != a {
				t.Errorf("got %s, want %s", got, a)
			}
		})
	}
}

func TestALoginGoesOnlyToItsOwnRegistry(t *testing.T) {
	user{
		files: map[string]string{
			".netrc": "machine a.example login a password x\ndefault login any password y\n",
			".npmrc": "registry=https://a.example/npm/\n@team:registry=https://a.example/team/\n//a.example/team/:_authToken=$x\n",
		},
		variables: []string{"GOPROXY=https://a.example|https://b.example"},
	}.become(t)
	for l, want := range map[Language][2]string{node{}: {"Bearer $x", ""}, golang{}: {basic("a", "x"), ""}} {
		settings, err := l.Settings(Interpreter{Path: "/absent/bin/program"})
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]string{settings.Registries[0].Authorization, settings.Registries[1].Authorization}; got != want {
			t.Errorf("%T: got %q, want %q", l, got, want)
		}
	}
}
