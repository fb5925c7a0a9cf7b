package secrets

import (
	"iter"
	"strings"
)

// stems are found in every name of a credential, and of a program that takes a password as an option.
// No two start with the same three characters.
var stems = [...]string{
	"pass", "pwd", "_pw", "psk", "identified", "secret", "pepper", "salt", "hmac", "jwt", "token", "bearer", "_pat", "key",
	"auth", "cred", "api", "seed", "signing", "encrypt", "fernet", "bindpw", "rootpw",
	"login", "curl", "mysql", "mongo", "redis-cli",
}

// A trigram is the last three characters of a text, in five bits each. That leaves out their case.
type trigram uint32

const trigrams = 1 << 15

func (t trigram) with(next byte) trigram { return t<<5 | trigram(next&31) }

// stemTable gives the stem that may start with a trigram, as its index plus one.
type stemTable [trigrams]uint8

func (t *stemTable) fill() {
	for i, stem := range &stems {
		t[trigram(0).with(stem[0]).with(stem[1]).with(stem[2])] = uint8(i + 1)
	}
}

// nextStem returns the offset of the first stem in text[from:], or -1.
func nextStem(text string, from int) int {
	table := &index.stems
	var last trigram
	for i := from; i < len(text); i++ {
		last = last.with(text[i])
		if entry := table[last%trigrams]; entry != 0 && hasPrefixFold(text[i-2:], stems[entry-1]) {
			return i - 2
		}
	}
	return -1
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// A span is text[start:end].
type span struct{ start, end int }

func (s span) in(text string) string { return text[s.start:s.end] }

// namesWithStems yields each identifier that has a stem in it.
func namesWithStems(text string) iter.Seq[span] {
	const nameClass, longestName = alnum | dash | dot, 100
	return func(yield func(span) bool) {
		for at := nextStem(text, 0); at >= 0; {
			name := span{at - nameClass.spanBack(text[:at]), at + nameClass.span(text[at:])}
			if name.end-name.start <= longestName && !yield(name) {
				return
			}
			at = nextStem(text, name.end)
		}
	}
}
