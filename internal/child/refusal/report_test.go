package refusal

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"airsl/grants"
)

const home, project = "/no/home", "/no/home/project"

func linesFor(t *testing.T, report Report, refusals ...Refusal) []string {
	t.Setenv("HOME", home)
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "CARGO_HOME", "GOENV", "GOPATH", "GOMODCACHE"} {
		t.Setenv(name, "")
	}
	var list List
	for _, refused := range refusals {
		list.Add(refused)
	}
	report.Dir = project
	return report.Lines(list.All())
}

func TestGrantsAreWordedAsTheUserGivesThem(t *testing.T) {
	for _, c := range []struct {
		refused   Refusal
		flag, key string
	}{
		{Refusal{Action: Read, Subject: "/etc/a b"}, "--allow-read '/etc/a b'", `read = "/etc/a b"`},
		{Refusal{Action: Read, Subject: home + "/.x\x1b"}, `--allow-read ~/$'.x\x1b'`, `read = "~/.x\u001b"`},
		{Refusal{Action: Write, Subject: project + "/-rf"}, "--allow-write ./-rf", `write = "./-rf"`},
		{Refusal{Action: Write, Subject: project + "/sed123", Temporary: true}, "--allow-write .", `write = "."`},
		{Refusal{Action: Connect, Subject: "a.test:443"}, "--allow-net a.test:443", `net = "a.test:443"`},
		{Refusal{Action: Listen, Subject: "127.0.0.1:0"}, "--allow-listen", "listen = true"},
	} {
		for wording, want := range map[Wording]string{Flags: c.flag, Keys: c.key} {
			if got := linesFor(t, Report{Wording: wording, Failed: true}, c.refused); len(got) != 1 || !strings.HasSuffix(got[0], "allow it with "+want) {
				t.Errorf("got %q, want %s", got, want)
			}
		}
	}
}

func TestHarmlessProbesAreLeftOut(t *testing.T) {
	probes := []Refusal{
		{Action: Write, Subject: home + "/.config"}, {Action: Write, Subject: project + "/__pycache__"},
		{Action: Read, Subject: "/sys/fs/cgroup/cpu.max"}, {Action: Read, Subject: home},
	}
	if got := linesFor(t, Report{Failed: true}, probes...); got != nil {
		t.Errorf("got %q", got)
	}
	if got := linesFor(t, Report{All: true}, probes...); len(got) != len(probes) {
		t.Errorf("--explain gives %q", got)
	}
}

func TestALongListIsCutAndSummedUp(t *testing.T) {
	refusals := []Refusal{{Action: Write, Subject: home + "/.cache/tool/a"}}
	for i := range 50 {
		refusals = append(refusals, Refusal{Action: Read, Subject: fmt.Sprint(project, "/", i)})
	}
	got := linesFor(t, Report{Wording: Keys, Failed: true}, refusals...)
	want := []string{"and 43 more; --explain lists them all", `to get further, add read = ["~/.cache/tool", "."] and write = "~/.cache/tool"`}
	if !slices.Equal(got[shownRefusals:], want) {
		t.Errorf("got %q", got)
	}
}

func TestNpmIsQuietUnlessItMayFetchPackages(t *testing.T) {
	settings := Refusal{Action: Read, Subject: home + "/.npmrc"}
	everyRun := []Refusal{settings, {Action: Write, Subject: home + "/.npm"}, {Action: Write, Subject: home + "/.npm/_logs/debug-0.log"}}
	for _, report := range []Report{{Program: "/bin/npm"}, {Program: "/bin/npm", Failed: true}, {Program: "/bin/make"}} {
		if got := linesFor(t, report, everyRun...); got != nil {
			t.Errorf("%s: got %q", report.Program, got)
		}
	}
	online, err := grants.Resolve(grants.Request{Net: []string{"registry.test"}}, grants.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"refused to read ~/.npmrc, which may hold credentials"}
	if got := linesFor(t, Report{Program: "/bin/npm", Held: online, Failed: true}, settings); !slices.Equal(got, want) {
		t.Errorf("with a network: got %q", got)
	}
}

func TestWhatIsReadBackGetsBothGrantsAtOnce(t *testing.T) {
	got := linesFor(t, Report{Failed: true}, Refusal{Action: Write, Subject: home + "/.npm/_cacache"})
	if want := "to get further, add --allow-read ~/.npm --allow-write ~/.npm"; !slices.Contains(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNoGrantOnCredentialsIsAdvised(t *testing.T) {
	for _, name := range []string{".npmrc", ".netrc", ".ssh/id_ed25519", ".cargo/credentials.toml", ".git-credentials", ".aws/credentials"} {
		for _, report := range []Report{{Failed: true}, {Failed: true, All: true, Wording: Keys}} {
			other := Refusal{Action: Read, Subject: "/srv/data"}
			for _, line := range linesFor(t, report, Refusal{Action: Read, Subject: home + "/" + name}, other) {
				_, advice, _ := strings.Cut(strings.Replace(line, "to get further,", ";", 1), ";")
				if strings.Contains(advice, name) {
					t.Errorf("got %q", line)
				}
			}
		}
	}
}

func TestAdviceNamesOnlyWhatCouldBeTheCause(t *testing.T) {
	read := func(path string) Refusal { return Refusal{Action: Read, Subject: path} }
	write := func(path string) Refusal { return Refusal{Action: Write, Subject: path} }
	const modules = home + "/go/pkg/mod"
	t.Setenv("PATH", home+"/bin:/no/bin")
	for name, c := range map[string]struct {
		program  string
		refusals []Refusal
		want     []string
	}{
		"a linter's search for settings": {"/opt/lint/node_modules/.bin/commitlint", []Refusal{
			read(home + "/.npmrc"), read("/opt/lint"), read("/etc/gitconfig"), read(home + "/.gitignore"), read(home + "/.git/info/exclude"),
		}, nil},
		"a search for a runtime": {"/bin/uv", []Refusal{read(home + "/bin"), read("/no/bin")}, nil},
		"folders on the way": {"/bin/tool", []Refusal{write(home + "/.local/share/tool"), write(home + "/.local/share")}, []string{
			`refused to write ~/.local/share/tool; allow it with write = "~/.local/share/tool"`,
		}},
		"cargo's locks": {"/bin/cargo", []Refusal{
			write(home + "/.cargo/.package-cache"), write(home + "/.cargo/.global-cache"), read(home + "/.cargo/.global-cache"),
		}, nil},
		"go mod tidy": {"/bin/go", []Refusal{write(home + "/go"), write(modules + "/cache/lock"), write(project + "/go.mod")}, []string{
			`refused to write go.mod; allow it with write = "go.mod"`, `to get further, add write = ["go.mod", "go.sum"]`,
		}},
		"missing modules": {"/bin/go", []Refusal{write(modules + "/cache/download/a"), write(modules + "/cache/download/b/@v/v1.lock")}, []string{
			"refused to write ~/go/pkg/mod, which all your projects share; run go mod download (go mod tidy, for a hook that tidies) first",
		}},
	} {
		if got := linesFor(t, Report{Wording: Keys, Failed: true, Program: c.program}, c.refusals...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
