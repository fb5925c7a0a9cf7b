package preset

import (
	"fmt"
	"slices"
	"strings"
)

// oneOf returns word if it is one of the choices.
func oneOf[T ~string](what, word string, choices ...T) (T, error) {
	if slices.Contains(choices, T(word)) {
		return T(word), nil
	}
	return "", unknown(what, word, choices)
}

// unknown reports a word that is none of the choices, and the one it resembles.
func unknown[T ~string](what, word string, choices []T) error {
	names := make([]string, len(choices))
	hint, best := "", 3 // three edits away is another word
	for i, choice := range choices {
		names[i] = string(choice)
		if d := editDistance(strings.ToLower(word), names[i]); d < best && d < len(choice) {
			hint, best = fmt.Sprintf("; did you mean %q?", choice), d
		}
	}
	return fmt.Errorf("unknown %s %q (want one of %s)%s", what, word, strings.Join(names, ", "), hint)
}

// editDistance is the Levenshtein distance between a and b, in bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
