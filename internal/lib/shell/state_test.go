package shell

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"

	"pgregory.net/rapid"
)

// probes returns the commands of text that are named x.
func probes(t *testing.T, text string) []Command {
	t.Helper()
	commands, err := Commands(text, Start{Dir: "/p", Env: map[string]string{"HOME": "/h"}, Outputs: map[string]string{"mktemp": "/t"}})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return slices.DeleteFunc(commands, func(c Command) bool { return len(c.Argv) == 0 || c.Argv[0] != "x" })
}

func TestFolders(t *testing.T) {
	for text, want := range map[string]string{ // "" is unknown
		"x":                                  "/p",
		"cd a/../b; x":                       "/p/b",
		"cd; x":                              "/h",
		"cd a; cd /b; cd -; x":               "/p/a",
		"builtin cd -P ~/a && x":             "/h/a",
		"cd $(mktemp -d); x":                 "/t",
		"cd $d; x":                           "",
		"cd a*; x":                           "",
		"cd $d; cd /a; x":                    "/a",
		"(cd /a && make); x":                 "/p",
		"cd /a | b; cd /b & x":               "/p",
		"b $(cd /a); sh -c 'cd /a'; x":       "/p",
		"cd /a $(x)":                         "/p",
		"{ cd /a; }; eval cd b; x":           "/a/b",
		"pushd ~; pushd /a; popd; x":         "/h",
		"pushd ~; popd; x":                   "/p",
		"popd; x":                            "",
		"cd /a || x":                         "/p",
		"cd /a || exit; x":                   "/a",
		"cd /a || cd /b; x":                  "",
		"b && cd /a; x":                      "",
		"b && cd /a && x":                    "/a",
		"mkdir a && cd a && b; x":            "/p/a",
		"if b; then cd /a; fi; x":            "",
		"if b; then cd /a; else x; fi":       "/p",
		"if b; then cd /a; else exit; fi; x": "/a",
		"case $b in c) cd /a;; esac; x":      "",
		"while b; do x; cd ..; done":         "",
		"while b; do (cd a); done; x":        "/p",
		"f() { x; }; cd /a; f":               "/a",
		"f() { cd /a; }; f; x":               "",
		"f() { x; }":                         "",
		"env -C /a x":                        "/a",
		"env -C /a b; x":                     "/p",
		"uv --directory a run x":             "/p/a",
		"git -C /a -C b bisect run x":        "/a/b",
		"git submodule foreach x":            "",
		`find . -execdir x \;`:               "",
		"ssh h x":                            "",
	} {
		if got := probes(t, text); len(got) != 1 || got[0].Dir != want {
			t.Errorf("%q: got %+v, want %q", text, got, want)
		}
	}
}

func TestRedirectionsStayInTheShellsFolder(t *testing.T) {
	commands, err := Commands("cd a; git -C b log >out 2>&1", Start{})
	if err != nil {
		t.Fatal(err)
	}
	if git := commands[1]; git.Dir != "a/b" || git.Redirects[0].Path != "a/out" || git.Redirects[1].Path != "" {
		t.Errorf("got %+v", git)
	}
}

func TestVariables(t *testing.T) {
	for text, want := range map[string]string{
		"a=b;" + strings.Repeat("a=$a$a;", 60) + "x $a": "x,$a?",

		"o=-rf; x $o ~ '~' ~u":             "x,-rf,/h,~,~u?",
		`a='b  c'; x $a "$a" d${a}e`:       "x,b,c,b  c,db,ce",
		`a=; x $a "$a"`:                    "x,",
		"a=~/b; a+=c; x ${a:?} ${a:-d}":    "x,/h/bc,/h/bc",
		"a=b; x ${a%b} ${#a} ${!a}":        "x,${a%b},${#a},${!a}?",
		"a='*'; x $a":                      "x,*?",
		"x $PWD $(pwd)":                    "x,/p,/p",
		"a=b x $a":                         "x,$a?",
		"a=b; (a=c); a=d | e; x $a":        "x,b",
		"a=b; c && a=d; x $a":              "x,$a?",
		"a=b; a=$(c); x $a":                "x,$a?",
		"a=b; read a; x $a":                "x,$a?",
		"a=b; printf -v a c; x $a":         "x,$a?",
		"a=1; ((a++)); x $a":               "x,$a?",
		"a=1; b $((a=2)); x $a":            "x,$a?",
		"a=b; . ./c; x $a ~":               "x,$a,/h?",
		"a=b; declare -u a=c; x $a":        "x,$a?",
		"a=b,c; IFS=,; x $a":               "x,$a?",
		"a=b; while c; do x $a; a=d; done": "x,$a?",
		"a=b; export c=d; sh -c 'x $a $c'": "x,$a,d?",
		`a=b sh -c 'x $a $1' _ c`:          "x,b,c",
		"for a in b c; do x $a; done":      "x,b | x,c",
		`for a in ~/*; do x "$a"; done`:    "x,/h/*?",
		"for a in $b; do x $a; done":       "x,$a?",
		"f() { x $1; f; }; f a; f b":       "x,a | x,b",
	} {
		if got := describe(probes(t, text)); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAssignmentsAndLinks(t *testing.T) {
	commands, err := Commands("A=1; export B=$A; echo t | C=$c sudo D=4 b | ssh h d", Start{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range commands {
		line := fmt.Sprintf("%d %d %t %q", c.Parent, c.PipedFrom, c.Remote, c.Input)
		for _, a := range c.Assignments {
			line += " " + a.Name + "=" + a.Value()
		}
		got = append(got, line)
	}
	want := []string{
		`0 0 false "" A=1`, `0 0 false "" B=1`, `0 0 false ""`, `0 3 false "t" C=$c`,
		`4 3 false "t" C=$c D=4`, `0 4 false ""`, `6 4 true ""`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestGrowthIsRefused(t *testing.T) {
	calls := "f0() { a; }\n"
	for i := range 24 {
		calls += fmt.Sprintf("f%d() { f%d; f%[2]d; }\n", i+1, i)
	}
	for _, text := range []string{calls + "f24", "f() { a <<E\n" + strings.Repeat("b", MaxText/2) + "\nE\n}\n" + strings.Repeat("f;", 1000)} {
		if _, err := Commands(text, Start{}); err == nil || !strings.Contains(err.Error(), "too many words") {
			t.Errorf("%.40q: got %v", text, err)
		}
	}
}

// A folder or a word that is listed as known must be the one that Bash has.
func TestStateAgreesWithBash(t *testing.T) {
	need.Program(t, "bash")
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(root+"/a/b", 0o755); err != nil {
		t.Fatal(err)
	}
	steps := rapid.SampledFrom([]string{"cd ~/a", "cd ~/a/b/..", "cd", "pushd ~/a/b", "popd", "v=1", "v+=2", "v=$PWD", "v=$w", "w=3", "unset v", "true", "false"})
	forms := rapid.SampledFrom([]string{
		"%s; %s", "%s && %s", "%s || %s", "(%s); %s", "%s | %s", "{ %s; %s; }", "if %s; then %s; fi", "! %s && %s",
		"for i in 1 2; do %s; %s; done", "f() { %s; }; f; %s", "eval '%s'; %s",
	})
	line := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf(forms.Draw(t, "form"), steps.Draw(t, "first"), steps.Draw(t, "second"))
	})
	var script strings.Builder
	var listed []Command
	for seed := range 300 {
		text := "v=0; " + strings.Join(rapid.SliceOfN(line, 1, 4).Example(seed), "\n") + "\nx \"$v\""
		commands, err := Commands(text, Start{Dir: root, Env: map[string]string{"HOME": root}})
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		listed = append(listed, commands[len(commands)-1])
		script.WriteString("(" + text + ") 3>&1 >/dev/null 2>&1\n")
	}
	bash := exec.Command("bash", "-c", `x() { echo "$PWD:$1" >&3; }`+"\n"+script.String())
	bash.Dir, bash.Env = root, []string{"HOME=" + root}
	out, err := bash.Output()
	lines, known := strings.Fields(string(out)), 0
	if err != nil || len(lines) != len(listed) {
		t.Fatalf("bash printed %d lines: %v", len(lines), err)
	}
	for seed, c := range listed {
		dir, value, _ := strings.Cut(lines[seed], ":")
		if c.Dir != "" && c.Dir != dir || !c.Dynamic && c.Argv[1] != value {
			t.Errorf("seed %d: bash has %s, and we listed %+v", seed, lines[seed], c)
		}
		if c.Dir != "" && !c.Dynamic {
			known++
		}
	}
	if known < len(listed)/3 {
		t.Errorf("only %d cases were known", known)
	}
}
