package regex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// escapedAssertion translates the assertion after a backslash, if there is one.
func (t *translator) escapedAssertion() bool {
	var a assertion
	switch {
	case t.accept("A"):
		t.write(`\A`)
		return true
	case t.accept("z"):
		t.write(`\z`)
		return true
	case t.accept("<") || t.accept("b{start}"):
		a = wordStart
	case t.accept(">") || t.accept("b{end}"):
		a = wordEnd
	case t.accept("b{start-half}"):
		a = noWordBefore
	case t.accept("b{end-half}"):
		a = noWordAfter
	case t.accept("b"):
		a = wordBoundary
	case t.accept("B"):
		a = noWordBoundary
	default:
		return false
	}
	if !t.has(unicodeAware) {
		a |= asciiWords
	}
	t.writeAssertion(a)
	return true
}

// notSingle is the character of an escape that stands for a class.
const notSingle = -1

// escape reads what follows a backslash.
func (t *translator) escape(start int) (c class, single rune, err error) {
	r := t.next()
	switch r {
	case endOfText:
		err = t.errorAt(start, "the pattern ends in a backslash")
	case 'd', 's', 'w', 'D', 'S', 'W':
		c = perlClass(r | 0x20)
		if !t.has(unicodeAware) {
			c.tests = nil
		}
		if r < 'a' {
			c = c.negated()
		}
		return c, notSingle, nil
	case 'p', 'P':
		c, err = t.property(start, r == 'P')
		return c, notSingle, err
	case 'x':
		r, err = t.codePoint(start, 2)
	case 'u':
		r, err = t.codePoint(start, 4)
	case 'U':
		r, err = t.codePoint(start, 8)
	case 'a', 'f', 'n', 'r', 't', 'v':
		r = rune("\a\f\n\r\t\v"[strings.IndexRune("afnrtv", r)])
	default:
		if unicode.IsDigit(r) {
			err = t.errorAt(start, "back-references are not supported")
		} else if unicode.IsLetter(r) {
			err = t.errorAt(start, `unknown escape \%c`, r)
		}
	}
	if err != nil {
		return c, notSingle, err
	}
	return t.span(r, r), r, nil
}

func perlClass(letter rune) class {
	switch letter {
	case 'd':
		return classWhere(unicode.IsDigit)
	case 's':
		return classWhere(unicode.IsSpace)
	}
	return classWhere(isWord)
}

// argument reads {text}, or else the next size bytes.
func (t *translator) argument(size int) (string, bool) {
	if t.accept("{") {
		return t.until("}")
	}
	if t.pos+size > len(t.pattern) {
		return "", false
	}
	t.pos += size
	return t.pattern[t.pos-size : t.pos], true
}

func (t *translator) codePoint(start, digits int) (rune, error) {
	text, ok := t.argument(digits)
	n, err := strconv.ParseUint(text, 16, 31)
	if !ok || err != nil || !utf8.ValidRune(rune(n)) {
		return 0, t.errorAt(start, "this escape needs a code point in hex: %d digits, or any number in braces", digits)
	}
	return rune(n), nil
}

func (t *translator) property(start int, negate bool) (class, error) {
	name, closed := t.argument(1)
	test := propertyTest(name)
	if i := strings.IndexAny(name, "=:"); i >= 0 { // as in Script=Greek or gc!=Lu
		key, differs := strings.CutSuffix(name[:i], "!")
		negate, test = negate != differs, keyedPropertyTest(key, name[i+1:])
	}
	switch {
	case !closed || test == nil:
		return class{}, t.errorAt(start, "unknown Unicode class %q", name)
	case !t.has(unicodeAware):
		return class{}, t.errorAt(start, "a Unicode class can't stand under (?-u)")
	}
	return t.adjusted(classWhere(test), negate), nil
}
