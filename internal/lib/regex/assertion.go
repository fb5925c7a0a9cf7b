package regex

import "unicode/utf8"

// An assertion is a condition on a position, which matches no text.
type assertion uint8

const (
	textStart assertion = iota + 1
	textEnd
	lineStart
	lineEnd
	crlfLineStart
	crlfLineEnd
	wordBoundary
	noWordBoundary
	wordStart
	wordEnd
	noWordBefore
	noWordAfter

	asciiWords assertion = 1 << 7 // added to a word assertion under (?-u)
)

const endOfText rune = -1

// decode returns the character at pos. A byte that is not UTF-8 is one U+FFFD.
func decode(text string, pos int) (r rune, size int) {
	if pos >= len(text) {
		return endOfText, 0
	}
	return utf8.DecodeRuneInString(text[pos:])
}

func (a assertion) holds(text string, pos int) bool {
	before := endOfText
	if pos > 0 {
		before, _ = utf8.DecodeLastRuneInString(text[:pos])
	}
	after, _ := decode(text, pos)
	switch a {
	case textStart:
		return before == endOfText
	case textEnd:
		return after == endOfText
	case lineStart:
		return before == endOfText || before == '\n'
	case lineEnd:
		return after == endOfText || after == '\n'
	case crlfLineStart:
		followsLoneCR := before == '\r' && after != '\n'
		return before == endOfText || before == '\n' || followsLoneCR
	case crlfLineEnd:
		precedesLoneLF := after == '\n' && before != '\r'
		return after == endOfText || after == '\r' || precedesLoneLF
	}
	word := isWord
	if a&asciiWords != 0 {
		word = isASCIIWord
	}
	switch left, right := word(before), word(after); a &^ asciiWords {
	case wordBoundary:
		return left != right
	case noWordBoundary:
		return left == right
	case wordStart:
		return !left && right
	case wordEnd:
		return left && !right
	case noWordBefore:
		return !left
	default:
		return !right
	}
}
