package backtrack

import (
	"encoding/json"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"airsl/internal/need"
)

// search prints the byte offsets of each pattern's first match in each text, as a str pattern and as a bytes one.
const search = `import json, re, sys
patterns, texts = json.load(sys.stdin)
def as_str(p, t): m = re.search(p, t); return m and [len(t[:i].encode()) for i in m.span()]
def as_bytes(p, t): m = re.search(p.encode(), t.encode()); return m and m.span()
json.dump([[[find(p, t) for t in texts] for p in patterns] for find in (as_str, as_bytes)], sys.stdout)`

func TestPythonPatternsFindWhatPythonFinds(t *testing.T) {
	patterns := []string{
		``, `^docs/`, `\.js\Z`, `\.js$`, `(?i)\.js$`, `(?m)^b$`, `(?s)a.b`, `^{{t}}/`, `a{,1}\.ts`, `a{,}b`, `[[]x`, `[&&]`, `[]x]`, `[^]a]`,
		`[+-[]`, `[[:alpha:]]`, `[$]`, `\$`, `\\Z`, `docs/(?#[any)a`, `\<?a\.ts`, `a\_test`, `[\_]`, `\'`, `\/a\-?`, `\w+\.md`, `(?a)\w+\.md`, `\bcaf\b`, `^.{7}$`, `é`,
		"(?x)^(\n  docs/a[ ]b\\.md |  # it's [ spaced\n  docs/[#].* |\n  src/a\\.js\n)$\n", "(?ix) a \\. js", `(?x)a\ b`,
		`^(?!src/)`, `(?<!_test)\.go$`, `^src/(?!b/)`, `(?P<d>o).*(?P=d)`, `(?P<first>a)(\.)\2?\1?`, `(?i:A)\.js`,
	}
	texts := []string{
		"a.js", "a.js\n", "A.JS", "a\nb\n", "a.ts", "src/a.js", "src/b/c.js", "docs/a b.md", "docs/#.md", "{{t}}/a.py",
		"a&b", "[x].js", "a_test.go", "foo.go", "café.md", "it's $1", `\Z`, "a]", "aab",
	}
	input, _ := json.Marshal([][]string{patterns, texts})
	python := exec.Command(need.Program(t, "python3"), "-W", "ignore", "-c", search)
	python.Stdin = strings.NewReader(string(input))
	output, err := python.Output()
	var want [][][][]int
	if err := errors.Join(err, json.Unmarshal(output, &want)); err != nil {
		t.Fatal(err)
	}
	for mode, flags := range []Flags{0, Bytes} {
		for i, pattern := range patterns {
			re, err := Python(pattern, flags)
			if err != nil {
				t.Errorf("%q: %v", pattern, err)
				continue
			}
			for j, text := range texts {
				got, _ := re.Find(text)
				matches, _ := re.Matches(text)
				if span := want[mode][i][j]; !slices.Equal(got, span) || matches != (span != nil) {
					t.Errorf("%q in %q with flags %d: got %v and %v, want %v", pattern, text, flags, got, matches, span)
				}
			}
		}
	}
}

func TestFlags(t *testing.T) {
	for pattern, flag := range map[string]Flags{"A": IgnoreCase, "^b": Multiline, "a.b": DotAll} {
		for _, flags := range []Flags{0, flag} {
			re, _ := Python(pattern, flags)
			if got, _ := re.Matches("a\nb"); got != (flags != 0) {
				t.Errorf("%q with flags %d: %v", pattern, flags, got)
			}
		}
	}
}

func TestASearchThatRunsTooLongIsAnError(t *testing.T) {
	re, err := Python(`^(\w+/?)*\1\.go$`, 0)
	if err != nil || re.engine.MatchTimeout != timeLimit {
		t.Fatalf("no time limit: %v", err)
	}
	re.engine.MatchTimeout = time.Millisecond
	text := strings.Repeat("ab", 50) + "-.go"
	_, findErr := re.Find(text)
	_, matchErr := re.Matches(text)
	if !errors.Is(findErr, ErrTooCostly) || !errors.Is(matchErr, ErrTooCostly) {
		t.Errorf("got %v and %v", findErr, matchErr)
	}
}
