package secrets

import (
	"math"
	"strconv"
	"strings"
)

// class is a set of characters.
type class uint16

const (
	digit class = 1 << iota
	lowerHexLetter
	lowerOtherLetter
	upperHexLetter
	upperOtherLetter
	dash // and the underscore
	plusOrSlash
	equals
	dot // and the tilde
	colon

	lower     = lowerHexLetter | lowerOtherLetter
	upper     = upperHexLetter | upperOtherLetter
	letter    = lower | upper
	alnum     = letter | digit
	hex       = digit | lowerHexLetter | upperHexLetter
	base64    = alnum | plusOrSlash | equals
	wordClass = base64 | dash | dot | colon
)

// classTable gives the class of each byte.
type classTable [256]class

// classes is filled in on first use, so that a launch pays nothing for it.
var classes classTable

func (t *classTable) fill() {
	for _, set := range []struct {
		members string
		class   class
	}{
		{"0123456789", digit},
		{"abcdef", lowerHexLetter}, {"ghijklmnopqrstuvwxyz", lowerOtherLetter},
		{"ABCDEF", upperHexLetter}, {"GHIJKLMNOPQRSTUVWXYZ", upperOtherLetter},
		{"-_", dash}, {"+/", plusOrSlash}, {"=", equals}, {".~", dot}, {":", colon},
	} {
		for _, c := range []byte(set.members) {
			t[c] = set.class
		}
	}
}

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// span returns how many bytes at the start of text are in c.
func (c class) span(text string) int {
	for i := range len(text) {
		if !c.has(text[i]) {
			return i
		}
	}
	return len(text)
}

// spanBack returns how many bytes at the end of text are in c.
func (c class) spanBack(text string) int {
	n := 0
	for n < len(text) && c.has(text[len(text)-1-n]) {
		n++
	}
	return n
}

// classesIn returns the classes of all the bytes in text.
func classesIn(text string) (all class) {
	for i := range len(text) {
		all |= classes[text[i]]
	}
	return all
}

// A shape describes the part of a token after its prefix. It is literal text
// with fields in it: <hex 32> is just 32 hex digits, <digit 8-13> is 8 to 13
// digits, and <url 40+> is 40 or more characters of URL-safe base64.
type shape []field

// field is literal text, and then from min to max characters of a class.
type field struct {
	literal  string
	class    class
	min, max int
}

// longestInnerField bounds the work that one false start can cause. The last field
// needs no bound, since the scan goes on from the end of whatever it takes.
const longestInnerField = 512

func parseShape(text string) (s shape) {
	for text != "" {
		var f field
		var spec string
		f.literal, text, _ = strings.Cut(text, "<")
		spec, text, _ = strings.Cut(text, ">")
		if spec != "" {
			name, count, _ := strings.Cut(spec, " ")
			least, most, isRange := strings.Cut(strings.TrimSuffix(count, "+"), "-")
			f.class = classNamed(name)
			f.min, _ = strconv.Atoi(least)
			switch f.max = f.min; {
			case isRange:
				f.max, _ = strconv.Atoi(most)
			case strings.HasSuffix(count, "+") && text == "":
				f.max = math.MaxInt32
			case strings.HasSuffix(count, "+"):
				f.max = longestInnerField
			}
		}
		s = append(s, f)
	}
	return s
}

func classNamed(name string) class {
	switch name {
	case "digit":
		return digit
	case "hex":
		return hex
	case "letter":
		return letter
	case "lower":
		return lower | digit
	case "upper":
		return upper | digit
	case "alnum":
		return alnum
	case "url":
		return alnum | dash
	case "dotted":
		return alnum | dash | dot
	case "base64":
		return base64
	case "any":
		return base64 | dash | dot
	}
	panic("secrets: a rule names the unknown class " + name)
}

// match returns the length of the token of this shape at the start of text. A
// field takes all that it can, and the token must not run on into more of itself.
func (s shape) match(text string) (length int, ok bool) {
	for _, f := range s {
		if !strings.HasPrefix(text[length:], f.literal) {
			return 0, false
		}
		length += len(f.literal)
		n := f.class.span(text[length:min(len(text), length+f.max)])
		length += n
		if n < f.min {
			return 0, false
		}
	}
	more := alnum | s[len(s)-1].class&^dot // a dot may end a sentence
	return length, length == len(text) || !more.has(text[length])
}
