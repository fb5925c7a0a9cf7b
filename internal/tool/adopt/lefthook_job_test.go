package adopt

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// lefthook pastes the files into the text. A hook has them in "$@", which a script can hide or change.
func TestAJobIsLeftIfItsArgumentsWouldNotBeTheFiles(t *testing.T) {
	for line, want := range map[string]error{
		"check() { lint {staged_files}; }; check":      errRebindsArguments,
		"set -- -q; lint {staged_files}":               errRebindsArguments,
		"set -e quiet; lint {staged_files}":            errRebindsArguments,
		"shift; lint {staged_files}":                   errRebindsArguments,
		"set -eu -o pipefail; lint {staged_files}":     nil,
		`check() { lint "$@"; }; check {staged_files}`: nil,
		"set -- a b; lint":                             nil,
	} {
		if _, err := commandOf(line, "pre-commit"); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", line, err, want)
		}
	}
}

func TestAJobWithRootAndFileTypesIsLeft(t *testing.T) {
	job := lefthookJob{Run: "cat {staged_files}", FileTypes: oneOrMore{"text"}}
	group := lefthookJob{Root: "web/", Group: &lefthookJob{Jobs: []lefthookJob{job}}}
	entries := project{Root: t.TempDir()}.carryLefthook(lefthookSettings{}, "pre-commit", lefthookJob{Jobs: []lefthookJob{group, job}})
	if !errors.Is(entries[0].err, errTypesUnderRoot) || entries[1].err != nil {
		t.Errorf("with a root: %v; without: %v", entries[0].err, entries[1].err)
	}
}

func TestWhichJobsFixAndWhichNeedAWriteGrant(t *testing.T) {
	type outcome struct{ fixes, needsWrite bool }
	for line, want := range map[string]outcome{
		"grep -w TODO {staged_files}":               {},
		"grep -w format {staged_files} || true":     {},
		"git grep -w format":                        {},
		"! grep -w format {staged_files}":           {},
		"grep -l x {staged_files} | xargs shfmt -w": {fixes: true},
		"wc -w {staged_files}":                      {},
		"shfmt -d .":                                {},
		"shfmt -w {staged_files}":                   {fixes: true},
		"shfmt -w .":                                {fixes: true, needsWrite: true},
	} {
		whole := lefthookJob{Jobs: []lefthookJob{{Run: line}}}
		e := project{Root: t.TempDir()}.carryLefthook(lefthookSettings{}, "pre-commit", whole)[0]
		namesGrant := func(note string) bool { return strings.Contains(note, "write grant") }
		if got := (outcome{e.hook.fix, slices.ContainsFunc(e.notes, namesGrant)}); e.err != nil || got != want {
			t.Errorf("%s: got %+v and %v, want %+v", line, got, e.err, want)
		}
	}
}
