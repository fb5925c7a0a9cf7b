package preset

import (
	"fmt"
	"slices"
	"strings"

	"airsl/internal/term"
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
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return fmt.Errorf("unknown %s %q (want one of %s)%s",
		what, word, strings.Join(names, ", "), term.DidYouMean(strings.ToLower(word), names))
}
