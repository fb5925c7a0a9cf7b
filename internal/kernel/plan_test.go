package kernel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/grants"
	"airsl/internal/paths"
)

var current = Support{Landlock: 7, Seccomp: true}

// scratch returns a real, empty folder, with files made in it. All are executable.
func scratch(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(content, "$DIR", dir)), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func resolve(t *testing.T, request grants.Request) grants.Set {
	t.Helper()
	set, err := grants.Resolve(request, grants.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func planFor(t *testing.T, request grants.Request) Plan {
	t.Helper()
	set := resolve(t, request)
	return NewPlan(set, Auto, current, Survey(set))
}

// rightsOn returns what layer allows on path.
func rightsOn(layer *Layer, path string) Rights {
	var rights Rights
	for _, rule := range layer.Rules {
		if paths.Within(path, rule.Path) {
			rights |= rule.Rights
		}
	}
	return rights
}

func TestTheScriptsFolderIsOpenOnlyToRequire(t *testing.T) {
	for access, want := range map[grants.Access]int{0: 0, grants.Require: 1} {
		set, err := grants.Resolve(grants.Request{Access: access}, grants.Origin{})
		if rules := Survey(set, t.TempDir()).Own; err != nil || len(rules) != want {
			t.Errorf("with access %q: got %v, %v", access, rules, err)
		}
	}
}

func TestEveryKernelIsReportedHonestly(t *testing.T) {
	for _, c := range []struct {
		support  Support
		level    Level
		gaps     int
		firstGap string
		required string
	}{
		{Support{}, LevelNone, 2, "no Landlock", "neither Landlock nor seccomp"},
		{Support{Landlock: 0, Seccomp: true}, LevelPartial, 1, "no Landlock", "no Landlock"},
		{Support{Landlock: 7, Seccomp: false}, LevelPartial, 2, "no seccomp", "no seccomp"},
		{Support{Landlock: 1, Seccomp: true}, LevelPartial, 6, "renames", ""},
		{Support{Landlock: 2, Seccomp: true}, LevelPartial, 4, "truncate", ""},
		{Support{Landlock: 3, Seccomp: true}, LevelPartial, 3, "TCP", ""},
		{Support{Landlock: 4, Seccomp: true}, LevelPartial, 2, "device", ""},
		{Support{Landlock: 5, Seccomp: true}, LevelPartial, 1, "signal", ""},
		{Support{Landlock: 6, Seccomp: true}, LevelFull, 0, "", ""},
		{Support{Landlock: 7, Seccomp: true, Obstacle: "it is taken"}, LevelPartial, 1, "no warden (it is taken)", ""},
		{Support{Landlock: 12, Seccomp: true}, LevelFull, 0, "", ""},
	} {
		plan := NewPlan(grants.Set{}, Required, c.support, Facts{})
		gaps := c.support.Gaps()
		if plan.Level() != c.level || len(gaps) != c.gaps || c.gaps > 0 && !strings.Contains(gaps[0], c.firstGap) {
			t.Errorf("%+v: level %s with gaps %q", c.support, plan.Level(), gaps)
		}
		if c.required == "" {
			if err := plan.Check(); err != nil {
				t.Errorf("%+v: %v", c.support, err)
			}
		} else if err := plan.Check(); err == nil || !strings.Contains(err.Error(), c.required) {
			t.Errorf("%+v: Check gave %v, want %q", c.support, err, c.required)
		}
		if err := NewPlan(grants.Set{}, Auto, c.support, Facts{}).Check(); err != nil {
			t.Errorf("%+v under auto: %v", c.support, err)
		}
	}
}

func TestOffAndTrustedHaveNoLayer(t *testing.T) {
	for _, plan := range []Plan{NewPlan(grants.Set{}, Off, current, Facts{}), NewPlan(grants.Unrestricted(), Auto, current, Facts{})} {
		if plan.Own != nil || plan.Child(false) != nil || plan.Level() != LevelOff {
			t.Errorf("got level %s and layer %v", plan.Level(), plan.Own)
		}
	}
}

func TestRefusedCallsFollowTheGrants(t *testing.T) {
	sh, host := []string{"sh"}, []string{"example.test:8443"}
	for name, c := range map[string]struct {
		request    grants.Request
		own, child Calls
		ports      []uint16
	}{
		"nothing":       {grants.Request{}, Exec | Sockets | Metadata | Peeking, 0, nil},
		"write":         {grants.Request{Write: []string{t.TempDir()}}, Exec | Sockets | Peeking, 0, nil},
		"net":           {grants.Request{Net: host}, Exec | LocalSockets | Metadata | Peeking, 0, []uint16{8443, 53}},
		"exec":          {grants.Request{Exec: sh}, Sockets | Watching, Sockets | Metadata, nil},
		"net and exec":  {grants.Request{Exec: sh, Net: host}, LocalSockets | Watching, Sockets | Metadata, nil},
		"child sockets": {grants.Request{Exec: sh, ChildSockets: true}, Watching, Metadata, nil},
		"but no child":  {grants.Request{ChildSockets: true}, Exec | Sockets | Metadata | Peeking, 0, nil},
	} {
		plan := planFor(t, c.request)
		if plan.Own.Refused != c.own|Escapes || !slices.Equal(plan.Own.Ports, c.ports) {
			t.Errorf("%s: airsl is refused %q, with ports %v", name, plan.Own.Refused.Names(), plan.Own.Ports)
		}
		if child := plan.Child(false); (child == nil) != (c.child == 0) || child != nil && child.Refused != c.child|Escapes|Peeking|Groups|Observing {
			t.Errorf("%s: a child gets %+v", name, child)
		}
	}
}

func TestNoGrantsMeansNoRules(t *testing.T) {
	if rules := planFor(t, grants.Request{}).Own.Rules; len(rules) != 0 {
		t.Errorf("got %v", rules)
	}
}

func TestAChildIsExactWhereAirslIsCoarse(t *testing.T) {
	dir := scratch(t, map[string]string{"a/file": "", "b/other": ""})
	plan := planFor(t, grants.Request{Exec: []string{"sh"}, Write: []string{dir + "/a/file", dir + "/b/new/deep"}})
	for _, sibling := range []string{dir + "/a/sibling", dir + "/b/other"} {
		if rightsOn(plan.Own, sibling)&Write == 0 || rightsOn(plan.Child(false), sibling) != 0 {
			t.Errorf("%s: airsl may %q, a child %q", sibling, rightsOn(plan.Own, sibling).Names(), rightsOn(plan.Child(false), sibling).Names())
		}
	}
	if got := rightsOn(plan.Child(false), dir+"/a/file"); got != Write {
		t.Errorf("a write grant lets a child %q", got.Names())
	}
}

func TestAGrantOnRootLeavesOutProc(t *testing.T) {
	alone := planFor(t, grants.Request{Read: []string{"/"}})
	withChildren := planFor(t, grants.Request{Exec: []string{"sh"}, Read: []string{"/"}})
	for _, layer := range []*Layer{alone.Own, withChildren.Child(false)} {
		if rightsOn(layer, "/proc/1/environ")&Read != 0 || rightsOn(layer, "/usr/any")&Read == 0 {
			t.Errorf("got %v", layer.Rules)
		}
	}
}

func TestAProgramBringsItsInstallationAndNoMore(t *testing.T) {
	dir := scratch(t, map[string]string{
		"opt/tool/bin/tool": "#!/usr/bin/env -S runtime --flag\n", "opt/tool/lib/x": "",
		"opt/runtime/bin/runtime": "", "opt/runtime/libexec/x": "",
		"home/bin/mine": "", "home/lib/x": "",
		"home/.cargo/bin/loose": "", "home/.local/bin/local": "", "home/.local/lib/x": "",
		"project/bin/task": "#!$DIR/secret\n", "project/lib/x": "",
		"project/node_modules/fmt/bin/fmt.js": "",
	})
	if err := os.WriteFile(dir+"/secret", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir + "/project")
	t.Setenv("HOME", dir+"/home")
	t.Setenv("PATH", dir+"/opt/runtime/bin")
	for program, want := range map[string][]string{
		"opt/tool/bin/tool":                   {"opt/runtime", "opt/tool"},
		"home/bin/mine":                       {"home/bin/mine"},
		"home/.cargo/bin/loose":               {"home/.cargo/bin/loose"},
		"home/.local/bin/local":               {"home/.local/bin", "home/.local/lib"},
		"project/bin/task":                    {"project/bin/task"},
		"project/node_modules/fmt/bin/fmt.js": {"project/node_modules"},
	} {
		var got []string
		for _, rule := range planFor(t, grants.Request{Exec: []string{dir + "/" + program}}).Child(false).Rules {
			if rule.Source == FromProgram {
				got = append(got, strings.TrimPrefix(rule.Path, dir+"/"))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s brings %q, want %q", program, got, want)
		}
	}
}

func TestGitGetsItsConfigButNoCredentials(t *testing.T) {
	dir := scratch(t, map[string]string{
		"home/.gitconfig":       "[include]\npath = more\n[core]\nexcludesFile = ~/ignore\nattributesFile = ~/.ssh\n",
		"home/more":             "[includeIf \"gitdir:/nowhere/\"]\npath = ~/work\n",
		"home/work":             "",
		"home/ignore":           "",
		"home/.git-credentials": "", "home/.config/git/credentials": "", "home/.ssh/key": "",
		"repo/.git/HEAD": "", "repo/.git/objects/info/alternates": "$DIR/home\n", "repo/.git/commondir": "$DIR/home\n",
	})
	t.Chdir(dir + "/repo")
	t.Setenv("HOME", dir+"/home")
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	plan := planFor(t, grants.Request{Exec: []string{"git", "sh"}})
	for path, want := range map[string]bool{
		"home/.gitconfig": true, "home/more": true, "home/work": true, "home/ignore": true, "repo/file": true,
		"home/.git-credentials": false, "home/.config/git/credentials": false, "home/.ssh/key": false,
	} {
		if got := rightsOn(plan.Child(true), dir+"/"+path); (got&Read != 0) != want || got&Write != 0 {
			t.Errorf("git may %q %s", got.Names(), path)
		}
	}
	if got := rightsOn(plan.Child(false), dir+"/repo/file"); got != 0 {
		t.Errorf("another program may %q the work tree", got.Names())
	}
}
