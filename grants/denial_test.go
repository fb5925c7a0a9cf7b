package grants

import (
	"strings"
	"testing"
)

func TestDenialWording(t *testing.T) {
	root := scratch(t, "in/sub/", "in/link -> ../secret", "secret")
	set := must(Resolve(Request{Read: []string{"in"}, Env: strings.Fields("A B C D E F G H"), Access: Stdin}, Origin{}))
	block := must(set.Narrow("the block", Request{Read: []string{"sub"}, Write: []string{"sub"}}, Origin{Dir: "in"}))
	for _, c := range []struct {
		err  error
		want string
	}{
		{errorOf(set.CheckPath(Read, "in/link")), "R/secret is outside the read grants (granted: R/in); allow it with --allow-read R/secret"},
		{errorOf(set.CheckPath(Write, "in/link")), "in/link is outside the write grants (granted: none); allow it with --allow-write in/link"},
		{errorOf(set.CheckPath(Embed, "-a b")), "'-a b' is outside the embed grants (granted: none); allow it with --embed='-a b'"},
		{errorOf(set.CheckExec("a\n\x1b[2J")), `$'a\n\x1b[2J' is outside the exec grants (granted: none); allow it with --allow-exec $'a\n\x1b[2J'`},
		{set.CheckEnv("$(x)"), "'$(x)' is outside the env grants (granted: A, B, C, D, E, F, and 2 more); allow it with --allow-env '$(x)'"},
		{errorOf(set.CheckExec(strings.Repeat("x", 5000))), strings.Repeat("x", 80) + "... is outside the exec grants (granted: none)"},
		{set.CheckNet("h", 443), "h:443 is outside the net grants (granted: none); allow it with --allow-net h:443"},
		{set.CheckAccess(Stdin | Clock), "clock is outside the access grants (granted: stdin); allow it with --allow-access clock"},
		{errorOf(set.CheckPath(Read, "in/no/../x")), "in/no/../x can't be checked: `..` follows a folder that does not exist"},
		{errorOf(block.CheckPath(Read, "in/x")), "R/in/x is outside the read grants of the block (granted: R/in/sub)"},
		{errorOf(block.CheckPath(Write, "in/sub/x")), "in/sub/x is outside the write grants (granted: none); allow it with --allow-write in/sub/x"},
	} {
		if _, ok := c.err.(*Denial); !ok || strings.ReplaceAll(c.err.Error(), root, "R") != c.want { //nolint:errorlint // it must not be wrapped
			t.Errorf("got  %v\nwant %s", c.err, c.want)
		}
	}
}

func TestProcfsIsNeverGranted(t *testing.T) {
	scratch(t, "link -> /proc/self/environ")
	set := must(Resolve(Request{Read: []string{"/"}}, Origin{}))
	for _, name := range []string{"/proc", "/proc/self/environ", "//proc/./1", "link"} {
		wantError(t, name, errorOf(set.CheckPath(Read, name)), "procfs")
		if _, ok := set.Guess(Read, name); ok && name != "link" {
			t.Errorf("%s was guessed to be granted", name)
		}
	}
	wantError(t, "a longer name", errorOf(set.CheckPath(Read, "/process")), "")
}
