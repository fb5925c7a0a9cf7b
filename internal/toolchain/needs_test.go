package toolchain

import (
	"slices"
	"strings"
	"testing"
)

// usersTools has Go and Rust, each with its packages, settings and tokens.
var usersTools = files{
	"go/bin/go": "", "go/lib/x": "", "home/go/pkg/mod/x": "", "home/.config/go/env": "GOFLAGS=-tags=mine\n",
	"rust/bin/cargo": "", "rust/lib/x": "", "home/.cargo/registry/x": "", "home/.cargo/config.toml": "", "home/.cargo/credentials.toml": "",
	"project/go.mod": "", "project/Cargo.toml": "", "project/scripts/check": "",
}

func (l lab) needs(argv ...string) Needs { return l.location.HookNeeds(argv, argv[0]) }

func TestAToolIsLookedForWhereItsEcosystemPutsIt(t *testing.T) {
	location := Location{Dir: "/p/web", Checkout: "/p"}
	node, python := []string{"/p/web/node_modules/.bin", "/p/node_modules/.bin"}, []string{"/p/web/.venv/bin", "/p/.venv/bin"}
	for names, want := range map[string][]string{
		"prettier eslint":                                 node,
		"ruff python3 python3.13 flake8":                  python,
		"never-heard-of":                                  {node[0], python[0], node[1], python[1]},
		"sh git go gofmt cargo rustfmt env grep node npx": nil,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := location.ProjectFolders(name); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestAHookGetsTheEcosystemsThatItsCommandNames(t *testing.T) {
	golang := []string{"go", "home/.config/go/env", "home/go/pkg/mod"}
	rust := []string{"home/.cargo/config.toml", "home/.cargo/registry", "rust"}
	both := slices.Sorted(slices.Values(slices.Concat(golang, rust)))
	l := newLab(t, usersTools, "go/bin", "rust/bin")
	for _, c := range []struct{ argv, want []string }{
		{[]string{"go", "vet", "./..."}, golang},
		{[]string{"golangci-lint", "run"}, golang},
		{[]string{"cargo", "clippy"}, rust},
		{[]string{"sh", "-ec", "cd api&&go vet ./..."}, golang},
		{[]string{"env", "A=1", "cargo", "test"}, rust},
		{[]string{"make", "lint"}, both},
		{[]string{"sh", "-c", "make lint"}, both},
		{[]string{"sh", "-c", "./check"}, both},
		{[]string{"bash", "scripts/check"}, both},
		{[]string{"scripts/check"}, both},
		// The project's go.mod and Cargo.toml add nothing, and nor does a word that is no command.
		{[]string{"sh", "-c", `grep TODO "$@"`}, nil},
		{[]string{"grep", "go"}, nil},
		{[]string{"ruff", "check"}, nil},
	} {
		if got := l.outside(l.needs(c.argv...).Read); !slices.Equal(got, c.want) {
			t.Errorf("%q reads %q, want %q", c.argv, got, c.want)
		}
	}
}

func TestATaskMayStartAnyKnownToolOnTheSearchPath(t *testing.T) {
	l := newLab(t, files{"home/bin/golangci-lint": "", "home/bin/deploy": "", "home/bin/mise": "", "home/.config/mise/config.toml": ""}, "home/bin")
	l.wantOutside(l.needs("make", "deploy", "mise").Read, "home/bin/golangci-lint")
	l.wantOutside(l.needs("sh", "-c", "deploy; mise").Read)
}

func TestACommandThatStartsMoreIsBeyondAnother(t *testing.T) {
	for _, c := range []struct {
		was, now string
		want     int
	}{
		{"grep a", "grep b | sort", 0}, {"go vet", "go test", 0}, {"make a", "cargo b", 0},
		{"grep a", "grep a; go vet", 1}, {"go vet", "./x", 1},
	} {
		if got := StartedBy([]string{"sh", "-c", c.now}).Beyond(StartedBy([]string{"sh", "-c", c.was})); len(got) != c.want {
			t.Errorf("from %q to %q: got %q", c.was, c.now, got)
		}
	}
}

func TestEveryHookHasACacheForGo(t *testing.T) {
	if set := newLab(t, nil).needs("never-heard-of").Set; !slices.Contains(set, "GOCACHE=$CACHE/go-build") {
		t.Errorf("got %q", set)
	}
}

func TestSettingsThatHoldATokenAreWithheld(t *testing.T) {
	l := newLab(t, usersTools)
	l.write("home/.config/go/env", "GOFLAGS=-tags=mine\nGOPROXY=https://me:password@proxy.test\n")
	l.write("home/.cargo/config.toml", "[registries.mine]\ntoken = 'password'\n")
	needs := l.needs("make")
	l.wantOutside(needs.Read, "home/.cargo/registry", "home/go/pkg/mod")
	if !slices.Contains(needs.Set, "GOFLAGS=-tags=mine") || strings.Contains(strings.Join(needs.Set, " "), "password") {
		t.Errorf("got %q", needs.Set)
	}
}

func TestUvGetsItsPythonsAndTheSettingsWithNoLogin(t *testing.T) {
	l := newLab(t, files{"home/.local/share/uv/python/x": "", "home/.local/share/uv/credentials/x": ""})
	for index, isGiven := range map[string]bool{"https://index.test/a@b": true, "https://me:pass,word@index.test": false} {
		l.write("home/.config/uv/uv.toml", "index-url = '"+index+"'\n")
		t.Setenv("UV_DEFAULT_INDEX", index)
		needs := l.needs("uv", "lock")
		want := []string{"home/.local/share/uv/python"}
		if isGiven {
			want = append([]string{"home/.config/uv/uv.toml"}, want...)
		}
		l.wantOutside(needs.Read, want...)
		if slices.Contains(needs.Env, "UV_DEFAULT_INDEX") != isGiven || !slices.Contains(needs.Set, "UV_PYTHON_DOWNLOADS=never") {
			t.Errorf("with %s: got %q and %q", index, needs.Env, needs.Set)
		}
	}
}

func TestOutputStaysInTheProjectOnlyWhereItMayBeWritten(t *testing.T) {
	l := newLab(t, usersTools)
	for _, c := range []struct {
		argv             []string
		output, redirect string
	}{
		{[]string{"cargo", "build"}, "target", "CARGO_TARGET_DIR=$CACHE/cargo-target"},
		{[]string{"go", "build"}, "program", "GOFLAGS=-o=/dev/null -tags=mine"},
		{[]string{"uv", "run", "x"}, ".venv", "UV_NO_SYNC=1"},
	} {
		for writable, want := range map[string]bool{"/elsewhere": true, l.location.Dir + "/" + c.output: false, l.location.Dir: false} {
			l.location.Writable = []string{writable}
			if set := l.needs(c.argv...).Set; slices.Contains(set, c.redirect) != want {
				t.Errorf("%q, with write on %s: got %q", c.argv, writable, set)
			}
		}
	}
}

func TestASettingsLinkInACheckoutAboveIsNotFollowed(t *testing.T) {
	l := newLab(t, files{
		"home/key": "", "home/dotfiles/editorconfig": "", ".editorconfig": "-> home/dotfiles/editorconfig",
		"project/.prettierrc": "-> ../home/key", "project/package.json": "", "project/trees/one/.git": "",
	})
	l.location = Location{Dir: l.dir + "/project/trees/one", Checkout: l.dir + "/project/trees/one"}
	needs := l.needs("prettier")
	l.wantOutside(needs.Read, "home/dotfiles/editorconfig", "project/package.json")
}

func TestPlacesAreSpelledOutAndOtherGrantsKept(t *testing.T) {
	l := newLab(t, files{"mods/x/y": "", "home/.config/go/env": "GOMODCACHE=$LAB/mods\n"})
	want := []string{l.dir + "/mods/x", "docs", "$UNKNOWN/x"}
	if got := l.location.Places([]string{"$GOMODCACHE/x", "$HOME/missing", "$GOROOT", "docs", "$UNKNOWN/x"}).Read; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
