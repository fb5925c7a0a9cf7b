package secrets

import (
	"strings"
	"sync"
)

const (
	// minWord is the length of the shortest token, an AWS access key.
	minWord   = 20
	blockSize = minWord / 2
)

// format is one way in which a rule's token can start, ready to be matched.
type format struct {
	what   string
	prefix string
	names  []string
	shape  shape
}

// index holds the rules, arranged for the scan.
var index struct {
	once sync.Once
	// A format is known by its prefix, by a telling shape, or by the name that it is given.
	prefixed      [128][]format // by first byte
	shaped, named []format
	inWord        [256]uint8 // 1 for the bytes of wordClass
	stems         stemTable
}

func buildIndex() {
	classes.fill()
	index.stems.fill()
	for b, class := range &classes {
		index.inWord[b] = uint8(min(class&wordClass, 1))
	}
	for _, r := range &rules {
		f := format{what: r.what, names: strings.Fields(r.names), shape: parseShape(r.shape)}
		for f.prefix = range strings.SplitSeq(r.prefixes, " ") {
			switch {
			case r.names != "":
				index.named = append(index.named, f)
			case f.prefix == "":
				index.shaped = append(index.shaped, f)
			default:
				index.prefixed[f.prefix[0]] = append(index.prefixed[f.prefix[0]], f)
			}
		}
	}
}

// findTokens walks the text in blocks of half of minWord, so that every long word covers one whole.
func findTokens(text string) (found []Finding) {
	for at := nextWordBlock(text, 0); at >= 0; {
		start, end := at-wordClass.spanBack(text[:at]), at+blockSize+wordClass.span(text[at+blockSize:])
		if end-start >= minWord {
			found = appendTokens(found, text, start, end)
		}
		at = nextWordBlock(text, end)
	}
	return found
}

// nextWordBlock returns the offset of the next block that lies inside a word, or -1. The scan
// spends most of its time here. Written out, the test has no branch for the processor to misjudge.
func nextWordBlock(text string, at int) int {
	w := &index.inWord
	for ; at+blockSize <= len(text); at += blockSize {
		b := text[at : at+blockSize]
		if w[b[0]]&w[b[1]]&w[b[2]]&w[b[3]]&w[b[4]]&w[b[5]]&w[b[6]]&w[b[7]]&w[b[8]]&w[b[9]] != 0 {
			return at
		}
	}
	return -1
}

// appendTokens adds the tokens in the word text[start:end].
func appendTokens(found []Finding, text string, start, end int) []Finding {
	for at := start; at+minWord <= end; {
		if f, ok := tokenAt(text[:end], at); ok {
			isPublished := f.prefix == "AIza" && isBrowserConfig(text, span{at, f.end})
			if f.isLive(text[at:f.end]) && !isPublished && !insideBase64(text, at, f.end) {
				found = append(found, Finding{What: f.what, Start: at, End: f.end})
			}
			at = f.end
		} else if n := escapeLength(text, at); n > 0 {
			at += n
		} else {
			at += alnum.span(text[at:end]) + 1
		}
	}
	return found
}

// escapeLength returns the length of the rest of an escape that began before
// text[at], such as \n, %20 or a terminal's colour. A token can follow one directly.
func escapeLength(text string, at int) int {
	if at == 0 {
		return 0
	}
	switch before := text[at-1]; {
	case before == '\\' && strings.IndexByte("nrt", text[at]) >= 0:
		return 1
	case before == '%' && hex.span(text[at:at+2]) == 2:
		return 2
	case before == '[' || before == ';':
		if n := digit.span(text[at : at+3]); text[at+n] == 'm' {
			return n + 1
		}
	}
	return 0
}

// token is a place where a format fits.
type token struct {
	*format
	end int
}

// tokenAt returns the first format that fits at text[at].
func tokenAt(text string, at int) (token, bool) {
	rest := text[at:]
	formats := index.prefixed[rest[0]]
	for i := range formats {
		f := &formats[i]
		if f.prefix[1] == rest[1] && strings.HasPrefix(rest, f.prefix) {
			if n, ok := f.shape.match(rest[len(f.prefix):]); ok {
				return token{f, at + len(f.prefix) + n}, true
			}
		}
	}
	// A token with no prefix must be a whole value.
	if !startsValue(text[:at]) || !startsLikeData(rest) {
		return token{}, false
	}
	for i := range index.shaped {
		if n, ok := index.shaped[i].shape.match(rest); ok {
			return token{&index.shaped[i], at + n}, true
		}
	}
	return token{}, false
}

// startsValue reports whether a value can follow, as after KEY= and ${KEY:-.
func startsValue(before string) bool {
	return before == "" || !(wordClass &^ (equals | colon)).has(before[len(before)-1]) || strings.HasSuffix(before, ":-")
}

// startsLikeData is false for names such as os.ErrDeadlineExceeded, the commonest long words in code.
func startsLikeData(word string) bool {
	const examined = 24 // it reaches the digit in Terraform's .atlasv1.
	start := word[:min(len(word), examined)]
	seen := classesIn(start)
	return seen&digit != 0 || seen&dot == 0 && !isIdentifier(word[:min(len(word), 2*examined)])
}

// isLive tells a token that may open something from a placeholder or a published sample.
func (f *format) isLive(token string) bool {
	if !looksRandom(token[len(f.prefix):]) || isEmulatorKey(token) {
		return false
	}
	return f.what != jwt || !isHarmlessJWT(token)
}

// insideBase64 reports whether text[start:end] is only a part of encoded data,
// such as a font, in which any letters turn up sooner or later.
func insideBase64(text string, start, end int) bool {
	const reach, shortestLine = 100, 60
	data := alnum | plusOrSlash
	if data.span(text[start:end]) < end-start {
		return false
	}
	from := start - data.spanBack(text[max(0, start-reach):start])
	to := end + data.span(text[end:min(len(text), end+reach)])
	isURLsPath := from > 0 && dot.has(text[from-1])
	return to-from > end-start && to-from >= shortestLine && !isURLsPath
}
