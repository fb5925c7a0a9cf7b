package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
	"airsl/internal/paths"
)

// withEveryGit runs test with the git on PATH, and with the one in each folder of AIRSL_TEST_GITS.
func withEveryGit(t *testing.T, test func(t *testing.T, git string)) {
	for _, dir := range append([]string{""}, filepath.SplitList(os.Getenv("AIRSL_TEST_GITS"))...) {
		name := filepath.Join(dir, "git")
		t.Run(name, func(t *testing.T) {
			test(t, need.Program(t, name))
		})
	}
}

func TestConfigListsEveryFileThatGitReads(t *testing.T) { withEveryGit(t, configListsWhatIsReadBy) }

func configListsWhatIsReadBy(t *testing.T, git string) {
	for _, c := range []struct{ env, flags []string }{
		{},
		{env: []string{"GIT_CONFIG_NOSYSTEM=0", "GIT_CONFIG_SYSTEM=$HOME/a"}},
		{env: []string{"GIT_CONFIG_NOSYSTEM=Off", "GIT_CONFIG_SYSTEM=$HOME/a"}},
		{env: []string{"GIT_CONFIG_GLOBAL=$HOME/a"}},
		{env: []string{"XDG_CONFIG_HOME=$HOME/xdg"}},
		{env: []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=Include.Path", "GIT_CONFIG_VALUE_0=~/a"}},
		{env: []string{"GIT_CONFIG_PARAMETERS='x.y' 'include.path=~/a'"}},
		{flags: []string{"-c", "x.y", "-c", "x.z='", "-c", "include.path=$HOME/it's!"}},
		{flags: []string{"-c", "includeIf.gitdir:/.path=~/a"}},
		{env: []string{"FILE=~/a"}, flags: []string{"--config-env=include.path=FILE"}},
		{flags: []string{"-c", "core.excludesFile=:(optional)~/b"}},
		{flags: []string{"-c", "core.excludesFile=%(prefix)/share/ignore"}},
		{flags: []string{"-c", "core.excludesFile=~root/ignore"}},
	} {
		t.Run(strings.Join(slices.Concat(c.env, c.flags), " "), func(t *testing.T) {
			home := realPath(t.TempDir())
			t.Setenv("HOME", home)
			t.Chdir(home)
			for _, entry := range os.Environ() {
				if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
					t.Setenv(name, "")
					os.Unsetenv(name)
				}
			}
			ask := func(args ...string) string {
				out, err := exec.Command(git, args...).Output()
				if err != nil {
					t.Fatalf("git %q: %v", args, err)
				}
				return strings.TrimSuffix(string(out), "\n")
			}
			ask("init", "-q")
			for name, text := range map[string]string{
				".gitconfig": "[core]\nexcludesFile = ~/ignore\n[includeIf \"gitdir:~/\"]\npath = if", "if": "[x]\ny = if",
				"a": "[include]\npath = b", "b": "[x]\ny = b", "it's!": "[x]\ny = c", "xdg/git/config": "[x]\ny = xdg",
			} {
				_ = os.MkdirAll(filepath.Dir(name), 0o755) // WriteFile would fail too
				if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			for _, entry := range c.env {
				name, value, _ := strings.Cut(os.ExpandEnv(entry), "=")
				t.Setenv(name, value)
			}
			var flags []string
			for _, flag := range c.flags {
				flags = append(flags, os.ExpandEnv(flag))
			}
			if flags != nil { // as a hook would get them
				t.Setenv("GIT_CONFIG_PARAMETERS", ask(append(flags, "-c", "alias.x=!printenv GIT_CONFIG_PARAMETERS", "x")...))
			}

			config := LoadConfig(At(home), git)
			for field := range strings.SplitSeq(ask("config", "--list", "--show-origin", "-z"), "\x00") {
				if file, ok := strings.CutPrefix(field, "file:"); ok && !slices.Contains(config.Sources, paths.Join(home, file)) {
					t.Errorf("git reads %s, which is not among %q", file, config.Sources)
				}
			}
			// An older git takes :(optional) for part of a relative name.
			if file := ask("config", "--type=path", "--default=", "core.excludesFile"); filepath.IsAbs(file) && !slices.Contains(config.Lists, file) {
				t.Errorf("git reads %s, which is not among %q", file, config.Lists)
			}
		})
	}
}
