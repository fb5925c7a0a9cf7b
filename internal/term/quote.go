package term

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"airsl/internal/paths"
)

// Show is Quote for a message. It cuts short a text that is too long to name anything.
func Show(text string) string {
	const shownBytes = 80
	if len(text) > paths.MaxLength {
		return Quote(text[:shownBytes]) + "..."
	}
	return Quote(text)
}

// Quote returns text as one shell word that is also safe to show on a terminal.
func Quote(text string) string {
	word, err := syntax.Quote(text, syntax.LangBash)
	if err != nil { // no shell word holds a NUL
		return strconv.Quote(text)
	}
	return word
}

// QuoteEach is Quote for several words, joined by a separator.
func QuoteEach(words []string, separator string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, separator)
}

// QuoteForSh returns text as one word for any sh, in a file or a command. Quote's may need bash.
func QuoteForSh(text string) string {
	isSpecial := func(c rune) bool {
		isPlain := unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("+,-./:@_", c)
		return c >= utf8.RuneSelf || !isPlain
	}
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return InSingleQuotes(text)
}

// InSingleQuotes is QuoteForSh, but also quotes a plain word.
func InSingleQuotes(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
