package secrets

import (
	"math"
	"strings"
)

// minEntropy is in bits per character. Sixteen random hex digits have about 3.2.
const minEntropy = 2.5

// looksRandom tells what a machine generated from what a person typed in its place.
func looksRandom(text string) bool {
	return entropy(text) >= minEntropy && !isTyped(text)
}

func isTyped(text string) bool { return isCounting(text) || isSlug(text) || namesItselfFake(text) }

// entropy returns the Shannon entropy of the bytes of text.
func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range &counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// isCounting reports whether text is mostly like 1234, abcd or 0000.
func isCounting(text string) bool {
	steps := 0
	for i := 1; i < len(text); i++ {
		if text[i]-text[i-1] <= 1 {
			steps++
		}
	}
	return steps*3 > len(text)*2
}

// isSlug reports whether text is short words in one case, like put-the-key-here.
func isSlug(text string) bool {
	const longestWord = 15
	seen := classesIn(text)
	hasBothCases := seen&lower != 0 && seen&upper != 0
	if hasHexPart(text) || hasBothCases || seen&(lowerOtherLetter|upperOtherLetter) == 0 {
		return false
	}
	codes := 0 // parts that mix letters and digits
	for at := 0; at < len(text); {
		part := text[at : at+alnum.span(text[at:])]
		if len(part) > longestWord {
			return false
		}
		if seen := classesIn(part); seen&letter != 0 && seen&digit != 0 {
			codes++
		}
		at += len(part) + 1
	}
	return codes < 2
}

// isIdentifier reports whether text is like readTokenFromDisk or READ_TOKEN. Half of random letters are capitals.
func isIdentifier(text string) bool {
	capitals := 0
	for i := range len(text) {
		if digit.has(text[i]) {
			return false
		} else if upper.has(text[i]) {
			capitals++
		}
	}
	return capitals*4 <= len(text) || classesIn(text)&lower == 0
}

// namesItselfFake looks for words that are too long to turn up by chance.
func namesItselfFake(text string) bool {
	return containsAny(strings.ToLower(text),
		"example", "sample", "placeholder", "redacted", "changeme", "replace", "xxxxxx", "notareal",
		"your_", "your-", "yourapi", "yourkey", "yourtoken", "yoursecret", "1234567890", "abcdefgh") ||
		containsAny(text, "dummy", "DUMMY")
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
