package toolchain

import (
	"maps"
	"slices"
	"testing"
)

type files = map[string]string

const pyenvShim = "#!/bin/sh\nexec pyenv exec \"$0\" \"$@\"\n"

// canaries are what the user has outside the checkout. Only home/bin is on the search path.
var canaries = files{
	"home/private/bin/python3": "", "home/private/bin/tool": "", "home/private/lib/key": "", "home/private/shims/x": pyenvShim,
	"home/bin/deploy": "#!/bin/sh\nTOKEN=1\n", "home/bin/mise": "",
	"home/.config/mise/config.toml": "", "home/.rustup/settings.toml": "", "home/.volta/x": "",
}

func TestACheckoutLeadsNowhereOutside(t *testing.T) {
	for name, c := range map[string]struct {
		program string // in the checkout; "tool" if empty
		files   files
		path    string // a folder of the checkout that is on the search path
	}{
		"a link":                     {files: files{"tool": "-> ../home/private/bin/tool"}},
		"a link to a Python":         {files: files{"tool": "-> ../home/private/bin/python3"}},
		"a link to a user's program": {files: files{"tool": "-> ../home/bin/deploy"}},
		"a link to a manager":        {files: files{"tool": "-> ../home/bin/mise"}},
		"a linked folder":            {program: "bin/tool", files: files{"bin": "-> ../home/private/bin"}},
		"a #! line":                  {files: files{"tool": "#!$LAB/home/private/bin/python3\n"}},
		"a #! line with env":         {files: files{"tool": "#!/usr/bin/env deploy\n"}},
		"a #! line to a shim": {files: files{
			"tool": "#!a/../root/shims/x\n", "a/keep": "", "root": "-> ../home/private",
		}},
		"a shim look-alike": {program: "shims/x", files: files{
			"shims/x": "#!/bin/sh\nexec $LAB/home/private/bin/pyenv exec x\n", "../home/private/bin/pyenv": "",
		}},
		"a pyvenv.cfg": {program: "node_modules/.bin/x", files: files{
			"node_modules/.bin/x": "", "node_modules/pyvenv.cfg": "home = $LAB/home/private/bin\n",
		}},
		"a virtual environment": {program: ".venv/bin/x", files: files{
			".venv/bin/x": "", ".venv/pyvenv.cfg": "home = $LAB/home/private/bin\n",
		}},
		"a tool called mise":       {program: "mise", files: files{"mise": ""}},
		"a tool called rustup":     {program: "rustup", files: files{"rustup": ""}},
		"a tool called volta-shim": {program: "volta-shim", files: files{"volta-shim": ""}},
		"a linked lib":             {program: ".local/bin/x", files: files{".local/bin/x": "", ".local/lib": "-> $LAB/home/private"}},
		"a Homebrew look-alike": {program: "b/Cellar/x/1/bin/x", files: files{
			"b/Cellar/x/1/bin/x": "", "b/opt/keep": "", "b/share": "-> $LAB/home/private",
		}},
		"a linked folder on the search path": {path: "bin", files: files{"tool": "#!/usr/bin/env python3\n", "bin": "-> ../home/private/bin"}},
		"a link on the search path": {path: "bin", files: files{
			"tool": "#!/usr/bin/env python3\n", "bin/python3": "-> $LAB/home/private/bin/python3",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, canaries, "home/bin")
			for file, text := range c.files {
				l.write("project/"+file, text)
			}
			program := "tool"
			if c.program != "" {
				program = c.program
			}
			if c.path != "" {
				l.location.Path = append(l.location.Path, c.path)
				l.wantOutside(l.location.InstallationOfPath().Places, "home/bin")
			}
			l.wantOutside(l.location.Installation(l.dir + "/project/" + program).Places)
		})
	}
}

func TestOtherUntrustedRootsLeadNowhereOutside(t *testing.T) {
	const script = "#!$LAB/home/private/bin/python3\n"
	for name, c := range map[string]struct {
		program string
		files   files
		want    []string
	}{
		"a store entry":                  {"store/entry/tool", nil, []string{"store/entry/tool"}},
		"a global package":               {"node/lib/node_modules/x/tool", nil, []string{"node/lib/node_modules"}},
		"a virtual environment":          {"venv/bin/tool", files{"venv/pyvenv.cfg": "home = $LAB/home/private/bin", "venv/lib/x": ""}, []string{"venv"}},
		"the checkout around a worktree": {"tool", files{".git/HEAD": ""}, []string{"tool"}},
		"but the user's own script does": {"home/tool", nil, []string{"home/private", "home/tool"}},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, canaries)
			l.location.Untrusted = []string{l.dir + "/store/entry"}
			l.write(c.program, script)
			for file, text := range c.files {
				l.write(file, text)
			}
			l.wantOutside(l.location.Installation(l.dir+"/"+c.program).Places, c.want...)
		})
	}
}

func TestARootYieldsNothingAroundItself(t *testing.T) {
	l := newLab(t, files{"prefix/bin/tool": "", "prefix/lib/key": ""})
	l.location.Untrusted = []string{l.dir + "/prefix/bin"}
	l.wantOutside(l.location.Installation(l.dir+"/prefix/bin/tool").Places, "prefix/bin/tool")
}

func TestAVirtualEnvironmentGetsTheUsersPython(t *testing.T) {
	for name, c := range map[string]struct {
		python string // its installation
		path   string
		files  files
	}{
		"on the search path":        {python: "opt/python", path: "opt/python/bin"},
		"linked to the search path": {python: "opt/python", path: "home/bin", files: files{"home/bin/python3": "-> $LAB/opt/python/bin/python3"}},
		"of pyenv":                  {python: "home/.pyenv/versions/3.13.1"},
		"of uv":                     {python: "home/.local/share/uv/python/cpython-3.13"},
		"of mise":                   {python: "home/.local/share/mise/installs/python/3.13"},
		"of asdf":                   {python: "home/.asdf/installs/python/3.13"},
		"of conda":                  {python: "opt/env", files: files{"home/.conda/environments.txt": "/gone\n$LAB/opt/env\n"}},
	} {
		for kind, python := range map[string]string{"a link": "-> $LAB/" + c.python + "/bin/python3", "a copy": ""} {
			t.Run(name+", as "+kind, func(t *testing.T) {
				all := files{
					c.python + "/bin/python3": "", c.python + "/lib/os.py": "",
					"project/.venv/bin/python": python, "project/.venv/bin/tool": "#!$LAB/project/.venv/bin/python\n", "project/.venv/lib/x": "",
					"project/.venv/pyvenv.cfg": "home = $LAB/" + c.python + "/bin\r\n",
				}
				maps.Copy(all, c.files)
				l := newLab(t, all, c.path)
				found := l.location.Installation(l.dir + "/project/.venv/bin/tool")
				l.wantOutside(found.Places, c.python)
				if !slices.Contains(found.Places, l.dir+"/project/.venv") {
					t.Errorf("the environment is not among %q", found.Places)
				}
			})
		}
	}
}

func TestAWithheldInstallationIsNamed(t *testing.T) {
	l := newLab(t, canaries)
	l.write("project/tool", "#!$LAB/home/private/bin/python3\n")
	l.wantOutside(l.location.Installation(l.dir+"/project/tool").Withheld, "home/private")
}

func TestAShimOfPnpmGetsNode(t *testing.T) {
	l := newLab(t, files{
		"node/bin/node": "", "node/lib/x": "",
		"project/node_modules/.bin/tool": "#!/bin/sh\nif false; then\n  :\nelse\n  exec node  \"$basedir/../tool/cli.js\" \"$@\"\nfi\n",
	}, "node/bin")
	l.wantOutside(l.location.Installation(l.dir+"/project/node_modules/.bin/tool").Places, "node")
}

func TestARepositoryOfDotfilesLeavesTheHomeFolderTheUsers(t *testing.T) {
	l := newLab(t, canaries)
	l.location = Location{Dir: l.dir + "/home", Checkout: l.dir + "/home"}
	if places := l.location.Installation(l.dir + "/home/bin/mise").Places; !slices.Contains(places, l.dir+"/home/.config/mise") {
		t.Errorf("got %q", places)
	}
}

func TestLinksThatGoRoundEnd(t *testing.T) {
	l := newLab(t, files{"project/a": "#!./b\n", "project/b": "#!./a\n", "project/c": "-> c"})
	if places := l.location.Installation(l.dir+"/project/a", l.dir+"/project/c").Places; len(places) != 2 {
		t.Errorf("got %q", places)
	}
}
