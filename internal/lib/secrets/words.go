package secrets

import "strings"

// followers lists, for each letter from a to z, those that commonly follow it in English and in
// identifiers. That is half of all pairs, so a random word soon has one that is not here.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "acdeijloprsuy", "acdehiklmorstuy", "abcdefgilmnoprstuy", "abcdefgiklmnopqrstuvwxy",
	"adefilorstuy", "aceghilmnorstu", "aeilortu", "abcdefglmnoprstvxz", "eosu", "aeilnsw", "acdefilnopstuvy",
	"abdeilmopstuy", "acdefgiklmnoprstuvy", "abcdefgiklmnoprstuvwx", "acdefhiklnoprstuy", "u", "abcdefgiklmnoprstuvwy",
	"acdefghiklmnoprstuvwy", "abcdefhilmnoprstuwy", "abcdefgilmnoprst", "aeio", "adehinors", "aceipt", "eilmnpst", "aeio",
}

// isWord reports whether letters could be read aloud.
func isWord(letters string) bool {
	const shortest, lettersPerRarePair = 3, 6
	if len(letters) < shortest || !strings.ContainsAny(letters, "aeiouyAEIOUY") {
		return false
	}
	rarePairs := 0
	for i := 1; i < len(letters); i++ {
		if strings.IndexByte(followers[toLower(letters[i-1])-'a'], toLower(letters[i])) < 0 {
			rarePairs++
		}
	}
	return rarePairs <= len(letters)/lettersPerRarePair
}

// toLower is for ASCII letters.
func toLower(letter byte) byte { return letter | 0x20 }

// pieceLength measures the piece at the start of text. The pieces of HTTPToken2_id are HTTP, Token, 2, _ and id.
func pieceLength(text string) int {
	capitals := upper.span(text)
	small := lower.span(text[capitals:])
	switch {
	case capitals > 1 && small > 0:
		return capitals - 1
	case capitals+small > 0:
		return capitals + small
	}
	return max(digit.span(text), 1)
}

// A tally counts characters. Noise is those that are not in a word.
type tally struct{ noise, total int }

func (t *tally) add(piece string) {
	const weightOfNumber = 2 // years and versions are common in names
	switch {
	case digit.has(piece[0]):
		t.noise += min(len(piece), weightOfNumber)
		t.total += min(len(piece), weightOfNumber)
	case letter.has(piece[0]) && isWord(piece):
		t.total += len(piece)
	default:
		t.noise += len(piece)
		t.total += len(piece)
	}
}

// has reports whether the noise reaches a count, and a percentage of the total.
func (t tally) has(count, percent int) bool {
	return t.noise >= count && t.noise*100 >= t.total*percent
}

// measureNoise tallies the start of text, and its noisiest part. The parts are what lies between dashes, dots and slashes.
func measureNoise(text string) (whole, noisiest tally) {
	const examined = 96 // enough to tell, and it bounds the work for each name
	text = text[:min(len(text), examined)]
	var part tally
	for text != "" {
		piece := text[:pieceLength(text)]
		text = text[len(piece):]
		if strings.Contains("-_./: ", piece) {
			part = tally{}
			continue
		}
		whole.add(piece)
		part.add(piece)
		if part.noise >= noisiest.noise {
			noisiest = part
		}
	}
	return whole, noisiest
}

// isNoise tells generated text from words, names and identifiers, when nothing is known of its format.
func isNoise(text string) bool {
	whole, part := measureNoise(text)
	switch seen := classesIn(text); {
	case seen&letter == 0:
		return seen == digit && len(text) >= 24
	case hasHexPart(text):
		return true
	case seen&digit != 0 || hasSymbol(text):
		return part.has(8, 55) || part.has(16, 40) || whole.has(12, 75)
	case seen&lower != 0 && seen&upper != 0:
		return !isIdentifier(text) && (whole.has(10, 70) || part.has(16, 50))
	}
	return part.has(16, 90) // letters of one case may be another language
}

// hasHexPart reports whether text is or ends in eight or more hex digits. Their numbers are long, and so count for little in a tally.
func hasHexPart(text string) bool {
	part := text[len(text)-alnum.spanBack(text):]
	seen := classesIn(part)
	isMixed := seen&digit != 0 && seen&letter != 0
	return len(part) >= 8 && seen&^hex == 0 && isMixed
}

// hasSymbol reports whether text has punctuation that a password may have, and a token or a name may not.
func hasSymbol(text string) bool { return strings.ContainsAny(text, "!#$%&*@^?") }
