package approval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
)

var (
	preCommit = config.Event{Host: hosts.Git, Name: "pre-commit"}
	preTool   = config.Event{Host: hosts.Claude, Name: "PreToolUse"}
)

// A project is a scratch repository, with as much of .git as airsl looks at.
type project struct {
	testing.TB
	root string
}

func newProject(t testing.TB) project {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "CLAUDE_PROJECT_DIR", SourcesVariable} {
		t.Setenv(name, "")
		_ = os.Unsetenv(name) // git refuses an empty one
	}
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	p := project{t, filepath.Join(root, "repo")}
	p.write(".git/HEAD", "ref: refs/heads/main\n", ".git/objects/x", "", "a.lua", "require('lib.m')", "lib/m/init.lua", "", "tool.sh", "")
	return p
}

// write takes names and texts in turn. A text that starts with "-> " makes a link.
func (p project) write(files ...string) {
	p.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(p.root, files[i])
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.RemoveAll(path))
		if target, isLink := strings.CutPrefix(files[i+1], "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(files[i+1]), 0o755))
		}
		if err != nil {
			p.Fatal(err)
		}
	}
}

// trackAll makes a real repository of p, and adds its files.
func (p project) trackAll() {
	p.Helper()
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "--all"}} {
		cmd := exec.Command("git", append([]string{"-C", p.root}, args...)...)
		cmd.Env = git.WithoutRepoVariables(os.Environ())
		if output, err := cmd.CombinedOutput(); err != nil {
			p.Fatalf("%v: %s", err, output)
		}
	}
}

func (p project) install(text string) {
	p.Helper()
	p.write(config.DefaultName, text)
	c := InRepository(git.At(p.root))
	cfg, err1 := config.Load(c.Absolute(config.DefaultName))
	record, err2 := c.Read()
	draft, err3 := c.Draft(cfg, record, nil)
	if err := errors.Join(err1, err2, err3); err != nil {
		p.Fatal(err)
	}
	inRoot := func(path string) string { name, _ := filepath.Rel(p.root, path); return name }
	for name, content := range draft.Copies {
		p.write(inRoot(filepath.Join(c.Copies(draft.Version), name)), string(content))
	}
	p.write(inRoot(c.RecordFile()), string(record.With(c, draft).Bytes()))
}

// approved returns the hooks that may run for an event that starts in dir.
func approved(dir string, event config.Event) ([]*resolve.Hook, error) {
	approvals, err := Open(dir, event)
	if err != nil {
		return nil, err
	}
	resolver := resolve.New(approvals.Project(), resolve.Occasion{Event: event, Started: dir})
	protectors, protectorsErr := approvals.Protectors(resolver)
	others, othersErr := approvals.Hooks(context.Background(), resolver)
	return append(protectors, others...), errors.Join(protectorsErr, othersErr)
}

// hook writes a [[hook]] table from keys that are parted by semicolons.
func hook(on config.Event, keys string) string {
	return fmt.Sprintf("[[hook]]\non = %q\n%s\n", on, strings.ReplaceAll(keys, "; ", "\n"))
}

func TestWhatIsWider(t *testing.T) {
	const (
		script  = "script = 'a.lua'; "
		program = "run = ['sh', 'tool.sh']; "
		trusted = script + "policy = 'trusted'"
	)
	for _, c := range []struct {
		was, now string // now is "" if the entry stays
		files    []string
		tracked  bool   // git tracks the files
		want     string // "" if the hook runs
	}{
		{was: script, now: "script = 'b.lua'; args = ['x']; files = '*.go'; policy = 'pure'; sandbox = 'required'"},
		{was: script + "read = '.'; write = 'out'", now: script + "read = 'src'; write = 'out/x'; memory = '1M'"},
		{was: script + "env = '*'; exec = '*'", now: script + "env = 'A'; exec = '*'"},
		{was: program + "set = { A = '1', B = '2' }", now: "run = ['sh', '-c', 'x']; set = { A = '1' }; dir = 'lib'"},
		{was: script, now: "use = 'check-json'"},
		{was: program, now: "use = 'trailing-whitespace'"},
		{was: script, files: []string{"a.lua", "-> lib/m/init.lua"}, tracked: true},
		{was: trusted, files: []string{"other.lua", ""}},

		{was: script, now: script + "read = '.'", want: `+ read = "."`},
		{was: script + "read = 'a'", now: script + "read = 'ab'", want: `+ read = "ab"`},
		{was: script + "read = '.'", now: script + "read = 'lib/../..'", want: "+ read"},
		{was: "use = 'gofmt'; read = '.'", now: "use = 'gofmt'; read = '$HOME'", want: "+ read"},
		{was: script + "write = '.'", now: script + "write = '.git/hooks'", want: "+ write"},
		{was: script + "write = '.'", now: script + "write = '.claude'", want: "+ write"},
		{was: script, now: script + "embed = '/etc'", want: "+ embed"},
		{was: script + "env = '*'", now: script + "env = 'LD_PRELOAD'", want: "+ env"},
		{was: script + "net = 'a.invalid'", now: script + "net = '*'", want: "+ net"},
		{was: program, now: program + "listen = true", want: "+ listen = true"},
		{was: program, now: program + "fix = true", want: "+ fix"},
		{was: program + "set = { A = '1' }", now: program + "set = { A = '2' }", want: `+ set.A = "2"`},
		{was: program, now: "name = 'sh'; run = ['curl']", want: "runs the program curl (was the program sh)"},
		{was: script, now: "use = 'gofmt'", want: "it is new"},
		{was: script, now: "use = 'check-json'; net = '*'", want: "+ net"},
		{was: "use = 'session-context'", now: script + "name = 'session-context'; exec = 'git'", want: "runs a Lua script (was the catalogue's session-context)"},
		{was: "use = 'gofmt'", now: "run = ['gofmt']", want: "runs the program gofmt (was the catalogue's gofmt)"},
		{was: "use = 'go-test'", now: "use = 'go-vet'; listen = true", want: "it is new"},
		{was: script, now: trusted, want: `policy = "trusted" (was "confined")`},
		{was: script, now: script + "sandbox = 'off'", want: `sandbox = "off"`},
		{was: script + "policy = 'pure'", now: script + "policy = 'pure'; access = 'stdin'", want: "+ access"},
		{was: script + "timeout = '1s'", now: script, want: `timeout = "5m" (was "1s")`},
		{was: script, now: script + "memory = 'none'", want: "memory"},
		{was: program, now: program + "child_memory = 'none'", want: "child_memory"},

		{was: script + "write = 'out'", files: []string{"out", "-> ../far"}, want: `write = "out" now leads to`},
		{was: script + "write = 'out'", files: []string{"out", "-> .git/hooks"}, want: "now leads to .git/hooks"},
		{was: script + "read = 'a/b'", files: []string{"a", "-> /"}, want: "now leads to /b"},
		{was: program + "dir = 'lib'", files: []string{"lib", "-> /"}, want: `dir = "lib" now leads`},
		{was: script, files: []string{"a.lua", "-> ../a.lua"}, want: `script = "a.lua" now leads`},
		{was: script, now: "name = 'a'; script = '/elsewhere/a.lua'", want: "leads to /elsewhere/a.lua"},
		{was: program, now: program + "dir = '..'", want: `dir = ".." now leads`},

		{was: trusted, now: trusted + "; args = ['x']", want: "its entry has changed"},
		{was: trusted, files: []string{"a.lua", ""}, want: "a.lua has changed"},
		{was: trusted, files: []string{"lib/m/init.lua", "x()"}, want: "lib/m/init.lua has changed"},
		{was: trusted, files: []string{"lib/m.lua", ""}, want: "lib/m.lua has changed"},
		{was: trusted, files: []string{"b/a.lua", "require('lib.m')", "a.lua", "-> b/a.lua"}, tracked: true, want: "b/a.lua has changed"},
		{was: program + "sandbox = 'off'", files: []string{"tool.sh", "x"}, want: "tool.sh has changed"},
		{was: "run = ['sh', '-c', './tool.sh --quiet']; policy = 'trusted'", files: []string{"tool.sh", "x"}, want: "tool.sh has changed"},
		{was: "use = 'ruff'; policy = 'trusted'", files: []string{".venv/bin/ruff", "x"}, want: ".venv/bin/ruff has changed"},
	} {
		t.Run("", func(t *testing.T) {
			p := newProject(t)
			p.install(hook(preCommit, c.was))
			if p.write(c.files...); c.now != "" {
				p.write(config.DefaultName, hook(preCommit, c.now))
			}
			if c.tracked {
				p.trackAll()
			}
			hooks, err := approved(p.root, preCommit)
			if runs := c.want == ""; runs != (err == nil) || runs != (len(hooks) == 1) || !runs && !strings.Contains(err.Error(), c.want) {
				t.Fatalf("%+v: got %d hooks and %v", c, len(hooks), err)
			}
			if c.want == "" {
				return
			}
			p.install(hook(preCommit, cmp.Or(c.now, c.was)))
			if hooks, err := approved(p.root, preCommit); err != nil || len(hooks) != 1 {
				t.Errorf("%+v: after an install, got %d hooks and %v", c, len(hooks), err)
			}
		})
	}
}

func TestANewHookBorrowsNothingFromItsSibling(t *testing.T) {
	p, first := newProject(t), hook(preCommit, "script = 'a.lua'; net = '*'")
	p.install(first)
	p.write(config.DefaultName, first+hook(preCommit, "script = 'b.lua'; net = '*'"))
	if _, err := approved(p.root, preCommit); err == nil || !strings.Contains(err.Error(), "b: it is new") {
		t.Errorf("got %v", err)
	}
}

func TestOneApprovalCoversOneHook(t *testing.T) {
	const grant = "script = 'a.lua'; write = 'out'"
	entry := hook(preCommit, grant)
	for name, c := range map[string]struct {
		installs []string
		pulled   string
		want     string // "" if all run
	}{
		"a copy":                  {[]string{entry}, entry + entry, "a: it is new"},
		"a narrower copy":         {[]string{entry}, entry + hook(preCommit, grant[:len(grant)-1]+"/x'"), "a: it is new"},
		"two new names for one":   {[]string{entry}, hook(preCommit, grant+"; name = 'b'") + hook(preCommit, grant+"; name = 'c'"), "c: it is new"},
		"a copy for each version": {[]string{entry, "# again\n" + entry}, entry + entry, "a: it is new"},
		"two that were approved":  {[]string{entry + entry}, entry + entry, ""},

		"an older entry":         {[]string{entry, hook(preCommit, "script = 'a.lua'")}, entry, ""},
		"an older entry renamed": {[]string{entry, hook(preCommit, "script = 'a.lua'")}, hook(preCommit, grant+"; name = 'b'"), "+ write"},
		"an older entry edited":  {[]string{entry, hook(preCommit, "script = 'a.lua'")}, hook(preCommit, grant+"; args = ['x']"), "+ write"},
		"an older top level": {
			[]string{"[grants]\nnet = '*'\n" + entry, entry}, "[grants]\nnet = '*'\n" + hook(preCommit, "use = 'check-json'"), "+ net",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			for _, text := range c.installs {
				p.install(text)
			}
			p.write(config.DefaultName, c.pulled)
			_, err := approved(p.root, preCommit)
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestARecordOfANewerFormatIsRefused(t *testing.T) {
	p := newProject(t)
	p.write(".git/airsl/approved.json", `{"format": 99, "configs": []}`)
	if _, err := approved(p.root, preCommit); err == nil || !strings.Contains(err.Error(), "newer airsl") {
		t.Errorf("got %v", err)
	}
}

func TestAComputedRequirePinsEveryModule(t *testing.T) {
	p := newProject(t)
	p.write("a.lua", "require(arg[1])")
	p.install(hook(preCommit, "script = 'a.lua'; policy = 'trusted'"))
	_, before := approved(p.root, preCommit)
	p.write("lib/new.lua", "")
	if _, after := approved(p.root, preCommit); before != nil || after == nil {
		t.Errorf("got %v, and then %v", before, after)
	}
}

func TestNothingTurnsAGuardOff(t *testing.T) {
	guard, other := hook(preTool, "script = 'a.lua'; on_error = 'closed'"), hook(preTool, "script = 'b.lua'")
	for name, c := range map[string]struct {
		files  []string
		dir    string
		fault  string
		denies bool
	}{
		"its code is emptied":   {files: []string{"a.lua", "", "lib", ""}},
		"its entry is narrowed": {files: []string{config.DefaultName, hook(preTool, "script = 'a.lua'; match = 'x'")}},
		"it is dropped":         {files: []string{config.DefaultName, ""}},
		"the config is gone":    {files: []string{config.DefaultName, "-> nowhere"}},
		"the config is broken":  {files: []string{config.DefaultName, "["}, fault: "airsl.toml:1"},
		"a sibling is wider":    {files: []string{config.DefaultName, guard + other + "net = '*'"}, fault: "+ net"},
		"a new guard waits":     {files: []string{config.DefaultName, guard + other + "net = '*'\non_error = 'closed'"}, fault: "+ net", denies: true},
		"in a submodule":        {files: []string{"m/.git/HEAD", "", "m/.git/objects", ""}, dir: "m"},
		"in a planted repository": {dir: "m", files: []string{"m/HEAD", "", "m/objects", "", "m/airsl/approved.json",
			`{"configs":[{"name":"x","versions":[{"wires":[{"event":"claude:PreToolUse"}]}]}]}`}},
		"outside the project": {dir: ".."},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.install(guard + other)
			if p.write(c.files...); c.dir == ".." {
				t.Setenv("CLAUDE_PROJECT_DIR", p.root)
			}
			hooks, err := approved(filepath.Join(p.root, c.dir), preTool)
			if (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) || Denies(err, true) != c.denies || len(hooks) == 0 {
				t.Fatalf("got %d hooks and %v", len(hooks), err)
			}
			h := hooks[0]
			text := h.Source.Text
			_, missing := os.Stat(filepath.Join(filepath.Dir(h.Script), "lib/m/init.lua"))
			if !h.Guards(preTool) || h.Match != "" || text != "require('lib.m')" || missing != nil {
				t.Errorf("got %+v, which holds %q; %v", h, text, missing)
			}
		})
	}
}

func TestAnAgentKeepsOnlyTheLatestVersion(t *testing.T) {
	p, wide := newProject(t), hook(preTool, "script = 'a.lua'; net = '*'")
	p.install(wide)
	p.install(hook(preTool, "script = 'a.lua'"))
	p.write(config.DefaultName, wide)
	if hooks, err := approved(p.root, preTool); hooks != nil || err == nil {
		t.Errorf("got %v, %v", hooks, err)
	}
}

func TestADamagedRecordDeniesOnlyWhereAGuardIsExpected(t *testing.T) {
	p := newProject(t)
	p.write(".git/airsl/approved.json", "{")
	if _, err := approved(p.root, preTool); !Denies(err, true) || Denies(err, false) || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkHooks(b *testing.B) {
	p := newProject(b)
	p.install(hook(preCommit, "use = ['trailing-whitespace', 'end-of-file-fixer', 'check-json', 'check-yaml', 'check-toml', "+
		"'check-merge-conflict', 'check-added-large-files', 'secrets', 'gofmt', 'prettier']"))
	for b.Loop() {
		if _, err := approved(p.root, preCommit); err != nil {
			b.Fatal(err)
		}
	}
}
