package term

import (
	"fmt"
	"slices"
	"strings"
)

// OneOf returns word if it is one of the choices, or else an Unknown error.
func OneOf[T ~string](what, word string, choices ...T) (T, error) {
	if slices.Contains(choices, T(word)) {
		return T(word), nil
	}
	return "", Unknown(what, word, choices)
}

// Unknown reports a word that is none of the choices. It names the one that the
// word resembles, or else all of them.
func Unknown[T ~string](what, word string, choices []T) error {
	hint := DidYouMean(word, Strings(choices))
	if hint == "" {
		hint = "; want " + List(Strings(choices), "or")
	}
	return fmt.Errorf("unknown %s %q%s", what, word, hint)
}

// Strings returns names as plain strings.
func Strings[T ~string](names []T) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return texts
}

// List joins words as a sentence does: "a, b or c".
func List(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// DidYouMean returns `; did you mean "x"?` for the candidate that is nearest to
// a mistyped word, or "" if none is near.
func DidYouMean(word string, candidates []string) string {
	word = bare(word)
	best := nearest(word, candidates)
	if best == "" {
		best = completion(word, candidates)
	}
	if best == "" {
		return ""
	}
	return `; did you mean "` + best + `"?`
}

// bare drops what says nothing of which name was meant: case, and a flag's dashes.
func bare(name string) string { return strings.ToLower(strings.TrimLeft(name, "-")) }

// nearest returns the first candidate that the fewest edits turn word into.
func nearest(word string, candidates []string) (best string) {
	fewest := min(len(word)/3, 2) + 1
	for _, candidate := range candidates {
		if len(word) >= len(candidate)+fewest {
			continue
		}
		if n := editDistance(word, bare(candidate)); n < fewest {
			best, fewest = candidate, n
		}
	}
	return best
}

// completion returns the only candidate that has word at its start or after a hyphen.
func completion(word string, candidates []string) string {
	const shortest = 3
	matches := slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool {
		return !strings.Contains("-"+bare(candidate), "-"+word)
	})
	if len(word) < shortest || len(matches) != 1 {
		return ""
	}
	return matches[0]
}

// editDistance counts the bytes added, dropped, changed or swapped between a and b.
func editDistance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			if i == 0 || j == 0 {
				rows[i][j] = i + j
				continue
			}
			change := rows[i-1][j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			rows[i][j] = min(change, rows[i-1][j]+1, rows[i][j-1]+1)
			if isSwap := min(i, j) > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]; isSwap {
				rows[i][j] = min(rows[i][j], rows[i-2][j-2]+1)
			}
		}
	}
	return rows[len(a)][len(b)]
}
