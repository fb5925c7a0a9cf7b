// Package secrets finds credentials in text: the tokens of services, private
// keys, passwords in URLs, and random values under the name of a secret.
//
// A word is a stretch of the characters that tokens are made of. Every token
// lies in a word of at least minWord bytes, and ordinary text has few of those,
// so the scan finds those in one pass, and tries the rules only there.
//
// A match must also stand alone, have the right length, and look random. That
// keeps identifiers, encoded data and placeholders from raising an alarm.
//
// A second pass finds the stems of names, such as "secret" and "pwd", and reads
// the values that those names are given. A value that fits no service's format
// must be mostly noise: characters that spell no word.
package secrets

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unsafe"
)

// Finding is one secret, which is text[Start:End].
type Finding struct {
	// What names the kind, as in "a GitHub token".
	What       string
	Start, End int
	// Line counts from 1.
	Line int
	// IsGuess says that it has no known format, and is only a random value under the name of a secret.
	IsGuess bool
}

// Find returns the secrets in text, in order and without overlaps. The text
// can be binary, or in UTF-16 or any encoding that extends ASCII.
func Find(text string) []Finding { return find(text, scanAll) }

// FindPrivateKeys is Find for private keys alone, and several times as fast.
func FindPrivateKeys(text string) []Finding { return find(text, scanPrivateKeys) }

// A scanner finds secrets in an encoding that extends ASCII, in any order.
type scanner func(text string) []Finding

func find(text string, scan scanner) []Finding {
	index.once.Do(buildIndex)
	found := scan(text)
	if MayBeWide(text) {
		found = append(found, scanWide(text, scan)...)
	}
	found = withoutOverlaps(found)
	line, counted := 1, 0
	for i, f := range found {
		line += lineEnds(text, counted, f.Start)
		found[i].Line, counted = line, f.Start
	}
	return found
}

// MayBeWide reports whether text could hold UTF-16, which Find must copy to read.
func MayBeWide(text string) bool { return strings.IndexByte(text, 0) >= 0 }

func scanAll(text string) []Finding {
	return slices.Concat(
		findTokens(text), findArmoredKeys(text), findPuTTYKeys(text), findURLPasswords(text),
		findNamed(text), findKubernetesSecrets(text),
	)
}

func scanPrivateKeys(text string) []Finding {
	found := slices.Concat(findArmoredKeys(text), findPuTTYKeys(text))
	if strings.Contains(text, "AGE-SECRET-KEY-") {
		found = append(found, slices.DeleteFunc(findTokens(text), func(f Finding) bool { return f.What != ageKey })...)
	}
	return found
}

// scanWide finds secrets that are written in UTF-16. A secret is ASCII, and in
// either byte order that is the same text with a zero beside each character.
func scanWide(text string, scan scanner) []Finding {
	found := withoutOverlaps(scan(withoutZeros(text)))
	at, kept := -1, -1
	widen := func(offset int) int {
		for kept < offset {
			at++
			if text[at] != 0 {
				kept++
			}
		}
		return at
	}
	var wide []Finding
	for _, f := range found {
		length := f.End - f.Start
		f.Start, f.End = widen(f.Start), widen(f.End-1)+1
		// Without its zeros, a program's table of strings runs together into noise.
		if isUTF16 := f.End-f.Start == 2*length-1; isUTF16 || !f.IsGuess {
			wide = append(wide, f)
		}
	}
	return wide
}

func withoutZeros(text string) string {
	narrow, n := make([]byte, len(text)), 0
	for i := range len(text) {
		narrow[n] = text[i]
		n += int(min(text[i], 1))
	}
	return unsafe.String(unsafe.SliceData(narrow), n) // nothing else refers to narrow
}

// withoutOverlaps sorts findings, and joins those that overlap. The first that is no guess names them.
func withoutOverlaps(found []Finding) []Finding {
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) })
	kept := found[:0]
	for _, f := range found {
		if len(kept) == 0 || f.Start >= kept[len(kept)-1].End {
			kept = append(kept, f)
			continue
		}
		last := &kept[len(kept)-1]
		last.End = max(last.End, f.End)
		if last.IsGuess && !f.IsGuess {
			last.What, last.IsGuess = f.What, false
		}
	}
	return kept
}

// lineEnds counts the line feeds in text[from:to]. In UTF-16 the same byte is
// also one half of many other characters.
func lineEnds(text string, from, to int) (count int) {
	var lineFeed string
	switch {
	case strings.HasPrefix(text, "\xff\xfe"):
		lineFeed = "\n\x00"
	case strings.HasPrefix(text, "\xfe\xff"):
		lineFeed = "\x00\n"
	default:
		return strings.Count(text[from:to], "\n")
	}
	for i := from &^ 1; i+2 <= to; i += 2 {
		if text[i:i+2] == lineFeed {
			count++
		}
	}
	return count
}

// occurrences yields each offset at which text holds part.
func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(part) {
			next := strings.Index(text[at:], part)
			at += next
			if next < 0 || !yield(at) {
				return
			}
		}
	}
}
