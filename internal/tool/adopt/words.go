package adopt

import (
	"slices"
	"strings"
)

// This package has many lists of known words. Each is written as one string, with spaces between.

// hasAny reports whether words holds one of the wanted ones.
func hasAny(words []string, wanted string) bool {
	return slices.ContainsFunc(strings.Fields(wanted), func(word string) bool { return slices.Contains(words, word) })
}

func isOneOf(word, choices string) bool { return hasAny([]string{word}, choices) }

// without returns words less the unwanted ones.
func without(words []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isOneOf(word, unwanted) })
}

func mapped[T, U any](values []T, convert func(T) U) (converted []U) {
	for _, value := range values {
		converted = append(converted, convert(value))
	}
	return converted
}
