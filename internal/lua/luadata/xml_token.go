package luadata

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// skip passes over literal if it comes next.
func (x *xmlChecker) skip(literal string) (found bool) {
	if x.rest, found = strings.CutPrefix(x.rest, literal); found {
		x.skipped = literal
	}
	return found
}

func (x *xmlChecker) skipSpace() (found bool) {
	for x.rest != "" && isXMLSpace(rune(x.rest[0])) {
		x.rest, found = x.rest[1:], true
	}
	return found
}

// through passes over the next closer, and all before it.
func (x *xmlChecker) through(closer string) error {
	_, rest, found := strings.Cut(x.rest, closer)
	if !found {
		return errCutShort
	}
	x.rest = rest
	return nil
}

func (x *xmlChecker) expected(what string) error {
	if x.rest == "" || len(x.rest) < utf8.UTFMax && !x.isLast {
		return errCutShort
	}
	return fmt.Errorf("expected %s, but found %.1q", what, x.rest)
}

func (x *xmlChecker) name() (string, error) {
	n := x.nameLength(x.rest)
	if n == 0 || n == len(x.rest) {
		x.rest = x.rest[n:]
		return "", x.expected("a name")
	}
	name := x.rest[:n]
	x.rest = x.rest[n:]
	return name, nil
}

func (x *xmlChecker) nameLength(text string) int {
	for i, r := range text {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z', r == '_', r == ':':
		case i > 0 && strings.ContainsRune("0123456789-.·", r):
		case r >= 0xc0 && isNameLetter(r), r >= 0x80 && !x.isUTF8:
		default:
			return i
		}
	}
	return len(text)
}

// references passes over length bytes of text, and checks each & in them.
func (x *xmlChecker) references(length int) error {
	text, after := x.rest[:length], x.rest[length:]
	for {
		at := strings.IndexByte(text, '&')
		if at < 0 {
			x.rest = after
			return nil
		}
		x.rest = x.rest[len(x.rest)-len(after)-len(text)+at:]
		name, rest, closed := strings.Cut(text[at+1:], ";")
		switch number, isNumber := strings.CutPrefix(name, "#"); {
		case !closed, name == "", !isNumber && x.nameLength(name) < len(name):
			return errors.New("& must be written &amp;")
		case isNumber && !isCharacterNumber(number):
			return fmt.Errorf("&%.20s; is not a character that XML allows", name)
		case !isNumber && !x.isEntity(name):
			return fmt.Errorf("the entity &%.40s; is not declared", name)
		}
		text = rest
	}
}

func (x *xmlChecker) isEntity(name string) bool {
	switch name {
	case "lt", "gt", "amp", "apos", "quot":
		return true
	}
	return x.anyEntity || x.entities[name]
}

func isCharacterNumber(digits string) bool {
	base := 10
	if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 31)
	return err == nil && isXMLCharacter(rune(n))
}

func isNameLetter(r rune) bool {
	return r != '×' && r != '÷' && !unicode.In(r, unicode.Space, unicode.Punct)
}

func isXMLSpace(r rune) bool {
	switch r {
	case ' ', '\t', '\n', '\r':
		return true
	}
	return false
}

func isXMLCharacter(r rune) bool {
	if r <= ' ' {
		return isXMLSpace(r)
	}
	return r != 0xfffe && r != 0xffff && utf8.ValidRune(r)
}

// forbiddenCharacter returns the offset of the first one in text, or -1. In an
// encoding other than UTF-8, any byte past ASCII is taken on trust.
func (x *xmlChecker) forbiddenCharacter(text string) int {
	for i, r := range text {
		if r >= ' ' && (r < utf8.RuneSelf || !x.isUTF8) {
			continue
		}
		if !isXMLCharacter(r) || r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return -1
}
