package grants

import (
	"errors"
	"os"
	"slices"
	"testing"
)

func TestResolveMakesPathsReal(t *testing.T) {
	root := scratch(t, "real/sub/", "link -> real/sub", "dangling -> $ROOT/later", "odd*name", "scripts/")
	t.Setenv("HOME", root+"/real")
	for value, want := range map[string]string{
		".": "", "real/": "/real", "link": "/real/sub", "link/..": "/real", "link/new/file": "/real/sub/new/file",
		"dangling": "/later", "~": "/real", "~/x": "/real/x", "~x": "/~x", "a,b": "/a,b",
		"odd*name": "/odd*name", "app/[id]": "/app/[id]",
	} {
		got := must(Resolve(Request{Read: []string{value}}, Origin{})).List(Read)
		if !slices.Equal(got, []string{root + want}) {
			t.Errorf("%s became %q, want %q", value, got, root+want)
		}
	}
	got := must(Resolve(Request{Embed: []string{"../data"}}, Origin{ScriptDir: "link"})).List(Embed)
	if !slices.Equal(got, []string{root + "/real/data"}) {
		t.Errorf("embed became %q", got)
	}
}

func TestResolveRefusesBadValues(t *testing.T) {
	scratch(t, "loop -> loop")
	type badValue struct {
		kind        Kind
		value, want string
	}
	cases := []badValue{
		{Read, "*.lua", "not a glob"}, {Write, "src/**", "not a glob"}, {Read, "{a,b}", "not a glob"}, {Read, "*", "not a glob"},
		{Read, "missing/../x", "does not exist"}, {Read, "loop", "too many levels"}, {Read, "/proc/self", "procfs"},
		{Env, "A=b", "name alone"}, {Env, "AWS_*", "patterns"}, {Net, "*.example.com", "patterns"},
		{Net, "https://example.com", "no scheme"}, {Net, "a@b", "no scheme"}, {Net, "a,b", "one HOST"},
		{Net, "a:0", "port"}, {Net, "a:65536", "port"}, {Net, "a:", "port"}, {Net, ":80", "want HOST"}, {Net, "a:b:c", "want HOST"},
	}
	for kind := range Kinds() {
		cases = append(cases, badValue{kind, "", "empty"}, badValue{kind, "a\x00", "NUL"})
	}
	for _, c := range cases {
		var req Request
		*req.Values(c.kind) = []string{c.value}
		wantError(t, c.kind.String()+" "+c.value, errorOf(Resolve(req, Origin{})), c.want)
	}
}

func TestProgramsArePinnedAtLaunch(t *testing.T) {
	root := scratch(t, "bin/tool", "plain/tool", "dirs/tool/", "other/tool", "other/late", "deep/er/", "link -> deep/er", "deep/bin/up")
	if err := os.Chmod("plain/tool", 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "plain:dirs:./bin:link/../bin")
	set := must(Resolve(Request{Exec: []string{"tool", "late", "up", "./other/tool"}}, Origin{}))
	t.Setenv("PATH", root+"/other")
	set = must(set.Only("a handle", Exec, Wildcard))

	for name, want := range map[string]string{"tool": "/bin/tool", "up": "/deep/bin/up", "./other/tool": "/other/tool"} {
		if got, err := set.CheckExec(name); got != root+want {
			t.Errorf("%s is %q, %v; want %q", name, got, err, root+want)
		}
	}
	if _, err := set.CheckExec("late"); !errors.Is(err, ErrNotFound) {
		t.Errorf("a program that was missing at launch: %v", err)
	}
	wantError(t, "another spelling", errorOf(set.CheckExec(root+"/bin/tool")), "outside the exec grants")
}

func TestHostsAndPorts(t *testing.T) {
	set := must(Resolve(Request{Net: []string{"Example.COM", "api.test:8080", "[::1]:81", "::2", "k.test"}}, Origin{}))
	for _, c := range []struct {
		host    string
		port    uint16
		allowed bool
	}{
		{"example.com", 80, true}, {"EXAMPLE.com.", 443, true}, {"example.com", 8080, false},
		{"sub.example.com", 443, false}, {"example.com.evil.test", 443, false}, {"\u212a.test", 443, false},
		{"api.test", 8080, true}, {"api.test", 443, false}, {"0:0::1", 81, true}, {"::1", 80, false}, {"::2", 443, true},
	} {
		if err := set.CheckNet(c.host, c.port); (err == nil) != c.allowed {
			t.Errorf("%s:%d: %v", c.host, c.port, err)
		}
	}
	if got := set.Ports(); !slices.Equal(got, []uint16{80, 81, 443, 8080}) {
		t.Errorf("ports are %v", got)
	}
}

func TestLoaderVariablesNeedTheirName(t *testing.T) {
	set := must(Resolve(Request{Env: []string{Wildcard, "LD_NAMED"}}, Origin{}))
	wantError(t, "ordinary", set.CheckSetEnv("OLD_PATH"), "")
	wantError(t, "named", set.CheckSetEnv("LD_NAMED"), "")
	wantError(t, "read", set.CheckEnv("LD_PRELOAD"), "")
	wantError(t, "trusted", Unrestricted().CheckSetEnv("LD_PRELOAD"), "")
	wantError(t, "macOS", set.CheckSetEnv("DYLD_INSERT_LIBRARIES"), "--allow-env DYLD_INSERT_LIBRARIES")
	block := must(set.Narrow("a block", Request{Env: []string{"LD_PRELOAD"}}, Origin{}))
	wantError(t, "named by a block alone", block.CheckSetEnv("LD_PRELOAD"), "--allow-env LD_PRELOAD")
}
