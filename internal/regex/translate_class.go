package regex

import (
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// No text holds a surrogate, so the translation uses each as the name of one
// class's predicates. regexp/syntax then only handles classes of a few ranges.
const (
	firstPredicate = 0xd800
	lastPredicate  = 0xdfff
)

func (t *translator) writeClass(start int, c class) error {
	if c.ascii == (byteSet{}) && len(c.listed)+len(c.tests) == 0 {
		c.tests = append(c.tests, func(rune) bool { return false }) // [] is not a class
	}
	t.longestClass = max(t.longestClass, t.pos-start)
	t.write("[")
	for lo := byte(0); lo < utf8.RuneSelf; lo++ {
		if c.ascii.has(lo) {
			t.writeRune(rune(lo))
			if c.ascii.has(lo + 1) {
				for c.ascii.has(lo + 1) {
					lo++
				}
				t.write("-")
				t.writeRune(rune(lo))
			}
		}
	}
	for _, r := range c.listed {
		if utf8.ValidRune(r) {
			t.writeRune(r)
		}
	}
	if len(c.tests) > 0 {
		name := rune(firstPredicate + len(t.predicates))
		if name > lastPredicate {
			return t.errorAt(start, "more than %d Unicode classes", len(t.predicates))
		}
		t.predicates = append(t.predicates, (&class{tests: c.tests}).contains)
		t.writeRune(name)
	}
	t.write("]")
	return nil
}

func (t *translator) writeRune(r rune) {
	if isASCIIWord(r) {
		t.out = append(t.out, byte(r))
		return
	}
	t.out = append(strconv.AppendInt(append(t.out, `\x{`...), int64(r), 16), '}')
}

// classOf reads back a class from the ranges that regexp/syntax made of it.
func (t *translator) classOf(ranges []rune) (c class) {
	for i := 0; i < len(ranges); i += 2 {
		lo, hi := ranges[i], ranges[i+1]
		if lo < firstPredicate {
			c.addRange(lo, min(hi, firstPredicate-1))
		}
		for r := max(lo, firstPredicate); r <= hi && int(r-firstPredicate) < len(t.predicates); r++ {
			c.tests = append(c.tests, t.predicates[r-firstPredicate])
		}
		if hi > lastPredicate {
			c.addRange(max(lo, lastPredicate+1), hi)
		}
	}
	return c
}

// literalClass is classOf for one character of a literal.
func (t *translator) literalClass(r rune, f syntax.Flags) class {
	c := t.classOf([]rune{r, r})
	if f&syntax.FoldCase != 0 {
		c.addOtherCases(r)
	}
	return c
}

// span returns the characters from lo to hi under the current flags.
func (t *translator) span(lo, hi rune) class { return t.adjusted(classOfRange(lo, hi), false) }

// adjusted folds before it negates, so that (?i)[^a] excludes A.
func (t *translator) adjusted(c class, negate bool) class {
	if t.has(foldCase) {
		if folded := c.folded(); t.has(unicodeAware) {
			c = folded
		} else {
			c.ascii = folded.ascii
		}
	}
	if negate {
		return c.negated()
	}
	return c
}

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
		if c = perlClass(r | 0x20); !t.has(unicodeAware) {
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
	if i := strings.IndexAny(name, "=:"); i >= 0 { // as in Script=Greek or gc!=Lu
		negate = negate != strings.HasSuffix(name[:i], "!")
		name = name[i+1:]
	}
	test := propertyTest(name)
	if !closed || test == nil {
		return class{}, t.errorAt(start, "unknown Unicode class %q", name)
	}
	return t.adjusted(classWhere(test), negate), nil
}

// bracketed reads the rest of a class in brackets, with its && -- ~~ operators.
func (t *translator) bracketed(start int) (class, error) {
	if t.depth++; t.depth > maxNesting {
		return class{}, t.tooDeep(start)
	}
	outerDepth := t.depth - 1
	negate := t.more() && t.accept("^")
	c, err := t.members(start, true)
	for err == nil && !t.accept("]") {
		if t.depth++; t.depth > maxNesting {
			return c, t.tooDeep(t.pos)
		}
		operator := t.pattern[t.pos]
		t.pos += 2
		var right class
		right, err = t.members(start, false)
		c = combine(c, operator, right)
	}
	t.depth = outerDepth
	if negate {
		c = c.negated()
	}
	return c, err
}

func combine(left class, operator byte, right class) class {
	return classWhere(func(r rune) bool {
		switch operator {
		case '&':
			return left.contains(r) && right.contains(r)
		case '-':
			return left.contains(r) && !right.contains(r)
		}
		return left.contains(r) != right.contains(r)
	})
}

// members reads characters, ranges and classes up to a ] or an operator.
func (t *translator) members(start int, first bool) (c class, err error) {
	for first && t.more() && t.accept("-") {
		c.addRange('-', '-')
	}
	for first = first && !c.contains('-'); t.more(); first = false {
		if !first && (t.at("]") || t.at("&&") || t.at("--") || t.at("~~")) {
			return c, nil
		}
		pos := t.pos
		member, lo, err := t.member()
		if err != nil {
			return c, err
		}
		if lo != notSingle && t.more() && !t.at("-]") && !t.at("--") && t.accept("-") && t.more() {
			_, hi, err := t.member()
			if err != nil {
				return c, err
			}
			if hi < lo {
				return c, t.errorAt(pos, "%s is not a range from one character up to another", t.pattern[pos:t.pos])
			}
			member = t.span(lo, hi)
		}
		c.merge(member)
	}
	return c, t.errorAt(start, "this [ is never closed")
}

func (t *translator) member() (c class, single rune, err error) {
	start := t.pos
	switch r := t.next(); r {
	case '\\':
		return t.escape(start)
	case '[':
		if c, ok := t.posixClass(); ok {
			return c, notSingle, nil
		}
		c, err = t.bracketed(start)
		return c, notSingle, err
	default:
		return t.span(r, r), r, nil
	}
}

// posixClass reads the rest of [:name:] or [:^name:], if that is what follows.
func (t *translator) posixClass() (class, bool) {
	const longest = len(":^xdigit:]")
	text, _, closed := strings.Cut(t.pattern[t.pos:min(t.pos+longest, len(t.pattern))], ":]")
	if !closed || !t.at(":") || text == "" {
		return class{}, false
	}
	name, negate := strings.CutPrefix(text[1:], "^")
	tree, err := syntax.Parse("[[:"+name+":]]", syntax.Perl)
	if err != nil || tree.Op != syntax.OpCharClass {
		return class{}, false
	}
	t.pos += len(text) + len(":]")
	return t.adjusted(t.classOf(tree.Rune), negate), true
}
