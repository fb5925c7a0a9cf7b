package files

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
)

// mergeLarge merges lines, of which the working file has those endings.
func mergeLarge(t *testing.T, sides [3][]string, ending string) (string, error) {
	t.Helper()
	need.Program(t, "git")
	s := None(t.TempDir())
	defer s.Close()
	var sections [3]*io.SectionReader
	for i, ending := range [...]string{ours: ending, base: "\n", theirs: "\n"} {
		sections[i] = sectionOfText(strings.Join(sides[i], ending) + ending)
	}
	var merged strings.Builder
	err := s.mergeInPieces(t.Context(), &merged, sections, false)
	return merged.String(), err
}

var padding = strings.Repeat("x", 1000)

func TestALargeMergeHasTheEditsOfBothSides(t *testing.T) {
	for seed, ending := range []string{"\n", "\r\n", "\n"} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		var sides [3][]string
		var want []string
		for number := range 3 * pieceSize / len(padding) {
			line := []string{fmt.Sprint(number, padding)}
			versions := [...][]string{line, line, line}
			result := line
			if number%4 == 0 && random.IntN(20) == 0 { // so that no two edits touch
				side := [...]int{ours, theirs}[random.IntN(2)]
				result = slices.Repeat([]string{fmt.Sprint("edit ", number)}, random.IntN(4))
				versions[side] = result
			}
			for i := range sides {
				sides[i] = append(sides[i], versions[i]...)
			}
			want = append(want, result...)
		}
		if got, err := mergeLarge(t, sides, ending); err != nil || got != strings.Join(want, ending)+ending {
			t.Errorf("seed %d: %d bytes, %v", seed, len(got), err)
		}
	}
}

func TestALargeMergeLosesNoLineThatRepeats(t *testing.T) {
	same := slices.Repeat([]string{padding}, 2*pieceSize/len(padding))
	sides := [...][]string{
		ours: slices.Insert(slices.Clone(same), 100, "mine"), base: same, theirs: slices.Insert(slices.Clone(same), 2000, "fix"),
	}
	got, err := mergeLarge(t, sides, "\n")
	if !errors.Is(err, errConflict) && strings.Count(got, "\n") != len(same)+2 {
		t.Errorf("%d lines became %d: %v", len(same), strings.Count(got, "\n"), err)
	}
}
