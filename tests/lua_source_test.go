package tests

import (
	"fmt"
	"strings"
	"testing"
)

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	const clean = "#!/usr/bin/env airsl\n-- café\nprint(#[[\né\nb]], #'a\\\nb')\nerror('here')\n"
	want := runSource(t, clean)
	if want.stdout != "4\t3\n" || !strings.Contains(want.stderr, "x.lua:7: here") {
		t.Fatalf("the clean script gave %+v", want)
	}
	for name, source := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":              "\uFEFF" + clean,
		"no final newline": strings.TrimSpace(clean),
	} {
		if got := runSource(t, source); got.stdout != want.stdout || got.stderr != want.stderr {
			t.Errorf("%s: got %q, %q", name, got.stdout, got.stderr)
		}
	}
}

func TestSourcePastALimitIsRefused(t *testing.T) {
	var constants strings.Builder
	for i := range 1 << 18 {
		fmt.Fprintf(&constants, "%d,", i)
	}
	for want, source := range map[string]string{
		"constants":                    "return {" + constants.String() + "}",
		"larger than 16 MiB":           strings.Repeat("-- comment\n", 2<<20),
		"nested more than 200":         "return " + strings.Repeat("(", 1e6),
		"nested more than 200 levels":  strings.Repeat("do ", 201) + strings.Repeat("end ", 201),
		"more than 2000 parts":         "return 1" + strings.Repeat("+1", 1e6),
		"too many local variables":     strings.Repeat("local a ", 201),
		"values in one expression":     "print(1" + strings.Repeat(",1", 300) + ")",
		"UTF-16":                       "\xff\xfex\x00=\x001\x00",
		"binary chunk":                 "\x1bLuaT",
		"for a double to hold exactly": "return 9007199254740993",
		"jumps into the scope of":      "goto l; local x; ::l:: x = 1",
		"no visible label":             "do ::l:: end goto l",
	} {
		got := runSource(t, source, "--memory-limit=none")
		if first, _, _ := strings.Cut(got.stderr, "\n"); got.code != 1 || !strings.HasPrefix(first, "airsl: x.lua:") || !strings.Contains(first, want) {
			t.Errorf("want %q, got exit code %d and %.200q", want, got.code, got.stderr)
		}
	}
}

func TestNestingBelowTheLimitRuns(t *testing.T) {
	source := "print((" + strings.Repeat("function() return ", 90) + "1" + strings.Repeat(" end", 90) + ") ~= nil)" +
		strings.Repeat("if true then ", 190) + "print(2)" + strings.Repeat(" end", 190)
	runSource(t, source).wantOutput(t, "true\n2\n")
}

func TestLongChainsKeepTheirMeaning(t *testing.T) {
	var branches, terms strings.Builder
	for i := 1; i < 1500; i++ {
		fmt.Fprintf(&branches, "elseif x == %d then local y <close> = nil; r = %d\n", i, -i)
		fmt.Fprintf(&terms, " or x == %d and %d", i, -i)
	}
	source := "for _, x in ipairs({0, 77, 1000, -1, 1200, 5}) do local r\nif x == 0 then r = 'first'\n" +
		strings.Replace(branches.String(), "r = -1200", "break", 1) +
		"else r = 'last' end print(r, false" + terms.String() + ") end"
	const want = "first\tfalse\n-77\t-77\n-1000\t-1000\nlast\tfalse\n"
	runSource(t, source).wantOutput(t, want)
}
