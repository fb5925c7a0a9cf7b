package tests

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// completions are lines with one completion each, and the word that Tab makes of their last.
var completions = []struct{ typed, word string }{
	{"airsl ini", "init"},
	{"airsl und", "undo"},
	{"airsl ext fi", "fire"},
	{"airsl install --che", "--check"},
	{"airsl hook --all-f", "--all-files"},
	{"airsl hook git:pre-com", "git:pre-commit"},
	{"airsl hook --explain claude:PreTo", "claude:PreToolUse"},
	{"airsl hook git:pre-commit --config cl", "clean.toml"},
	{"airsl list trail", "trailing-whitespace"},
	{"airsl generate fi", "fish"},
	{"airsl exec --allow-lis", "--allow-listen"},
	{"airsl run --policy conf", "confined"},
	{"airsl run --sandbox=req", "--sandbox=required"},
	{"airsl run --host git:commit-m", "git:commit-msg"},
	{"airsl run scr", "script.lua"},
}

// In bash and zsh the test presses Tab and Enter, and a function stands in for airsl to note its last word.
const noteLastWord = `airsl() { for last; do :; done; echo "$last" >>completed; }` + "\n"

func TestCompletions(t *testing.T) {
	t.Parallel()
	var keys, fish, want string
	for _, c := range completions {
		keys += c.typed + "\t\n"
		fish += fmt.Sprintf("complete -C '%s' | cut -f1 >>completed\n", c.typed)
		want += c.word + "\n"
	}
	for shell, how := range map[string]struct {
		file, input string
		args        []string
	}{
		"bash": {"airsl.bash", "source ./airsl.bash\n" + noteLastWord + keys, []string{"--norc", "-i"}},
		"fish": {"airsl.fish", "source airsl.fish\n" + fish, []string{"--no-config"}},
		// zsh edits lines only on a terminal, so one zsh types into another.
		"zsh": {"_airsl", "fpath+=($PWD); autoload compinit; compinit -u -D\n" + noteLastWord + keys + "exit\n",
			[]string{"-f", "-c", `zmodload zsh/zpty; zpty inner zsh -f -i; zpty -w inner "$(cat)"; zpty -r inner`}},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(needProgram(t, shell), how.args...)
			cmd.Dir = scratch(t, map[string]string{
				how.file: airslIn(t, ".", "", "generate", shell).stdout, "script.lua": "", "clean.toml": "", "completed": "",
			})
			// fish completes only a command that exists.
			cmd.Env = []string{"HOME=" + t.TempDir(), "TERM=dumb", "PATH=" + pathWithAirsl()}
			cmd.Stdin = strings.NewReader(how.input)
			screen := finish(t, cmd)
			if got := readFile(t, cmd.Dir, "completed"); got != want {
				t.Errorf("Tab gave:\n%s\nwant:\n%s\non the screen:\n%s%s", got, want, screen.stdout, screen.stderr)
			}
		})
	}
}

func TestManPageHasNoWarnings(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(needProgram(t, "groff"), "-man", "-ww", "-Tascii", "-P-cbou")
	cmd.Env, cmd.Stdin = append(os.Environ(), "LC_ALL=C"), strings.NewReader(airslIn(t, ".", "", "generate", "man").stdout)
	if got := finish(t, cmd); got.stderr != "" || !strings.Contains(got.stdout, "airsl hook git:pre-commit --all-files") {
		t.Errorf("groff printed:\n%s%s", got.stderr, got.stdout)
	}
}
