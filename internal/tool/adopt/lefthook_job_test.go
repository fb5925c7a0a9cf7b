package adopt

import (
	"errors"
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
