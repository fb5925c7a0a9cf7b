package regex

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SyntaxError says what is wrong with a pattern, and where.
type SyntaxError struct {
	Position int // in characters, from 1
	Problem  string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("invalid pattern at character %d: %s", e.Position, e.Problem)
}

const (
	maxNesting = 250 // of groups, and of bracketed classes
	maxGroups  = 1000
	maxRepeat  = 1000
)

type flags uint8

// The flags, in the order of flagLetters.
const (
	foldCase flags = 1 << iota
	multiLine
	dotAll
	swapGreed
	verbose
	crlf
	unicodeAware

	flagLetters = "imsUxRu"
)

// A marker is what one pair of capturing parentheses in the translation stands
// for: a group of the pattern, or an assertion or a count that regexp/syntax refuses.
type marker struct {
	group     int
	assertion assertion
	count     *count
}

// A translator rewrites a pattern in Rust's syntax into flag-free text for
// regexp/syntax, and finds mistakes while their position is still known.
type translator struct {
	pattern string
	pos     int
	flags   flags
	depth   int
	out     []byte

	names        []string // of each group; "" if it has none
	markers      []marker
	predicates   []predicate // see writeClass
	longestClass int         // in bytes of the pattern
}

func translate(pattern string) (*translator, error) {
	t := &translator{pattern: pattern, flags: unicodeAware, names: []string{""}, out: make([]byte, 0, 4*len(pattern))}
	if err := t.alternatives(); err != nil {
		return nil, err
	}
	if t.pos < len(pattern) {
		return nil, t.errorAt(t.pos, "this ) closes no group")
	}
	return t, nil
}

func (t *translator) errorAt(pos int, format string, args ...any) error {
	return &SyntaxError{utf8.RuneCountInString(t.pattern[:pos]) + 1, fmt.Sprintf(format, args...)}
}

func (t *translator) has(f flags) bool  { return t.flags&f != 0 }
func (t *translator) at(s string) bool  { return strings.HasPrefix(t.pattern[t.pos:], s) }
func (t *translator) write(text string) { t.out = append(t.out, text...) }

func (t *translator) accept(s string) bool {
	found := t.at(s)
	if found {
		t.pos += len(s)
	}
	return found
}

func (t *translator) next() rune {
	r, size := decode(t.pattern, t.pos)
	t.pos += size
	return r
}

// until consumes and returns the text before the next end, and consumes end.
func (t *translator) until(end string) (string, bool) {
	text, _, found := strings.Cut(t.pattern[t.pos:], end)
	if found {
		t.pos += len(text) + len(end)
	}
	return text, found
}

// more skips the space and comments of verbose mode, and reports whether any
// of the pattern is left.
func (t *translator) more() bool {
	for t.has(verbose) {
		if r, size := decode(t.pattern, t.pos); unicode.IsSpace(r) {
			t.pos += size
		} else if r != '#' {
			break
		} else if _, found := t.until("\n"); !found {
			t.pos = len(t.pattern)
		}
	}
	return t.pos < len(t.pattern)
}

// alternatives translates up to the end of the enclosing group.
func (t *translator) alternatives() error {
	for t.more() && !t.at(")") {
		if t.accept("|") {
			t.write("|")
			continue
		}
		start := place{len(t.out), len(t.markers)}
		if err := t.atom(); err != nil {
			return err
		}
		if len(t.out) == start.out { // setting flags leaves nothing to repeat
			continue
		}
		if err := t.repetitions(start); err != nil {
			return err
		}
	}
	return nil
}

func (t *translator) tooDeep(pos int) error {
	return t.errorAt(pos, "nested more than %d deep", maxNesting)
}

func (t *translator) atom() error {
	start := t.pos
	switch r := t.next(); r {
	case '(':
		return t.group(start)
	case '*', '+', '?', '{':
		return t.errorAt(start, `%c has nothing to repeat; write \%c to match it`, r, r)
	case '^':
		t.writeAnchor(`\A`, lineStart, crlfLineStart)
	case '$':
		t.writeAnchor(`\z`, lineEnd, crlfLineEnd)
	case '.':
		return t.dot(start)
	case '[':
		c, err := t.bracketed(start)
		if err != nil {
			return err
		}
		return t.writeSet(start, c)
	case '\\':
		if t.escapedAssertion() {
			return nil
		}
		c, single, err := t.escape(start)
		if err != nil {
			return err
		}
		if t.isCharacter(start, single) {
			return t.writeClass(start, c)
		}
		return t.writeSet(start, c)
	default:
		if !t.has(foldCase) && isASCIIWord(r) {
			t.out = append(t.out, byte(r))
			return nil
		}
		return t.writeClass(start, t.span(r, r))
	}
	return nil
}

func (t *translator) dot(start int) error {
	all, skipsCR := t.has(dotAll), t.has(crlf)
	switch {
	case t.has(unicodeAware) && all:
		t.write("(?s:.)")
	case t.has(unicodeAware) && !skipsCR:
		t.write(".")
	default:
		endsLine := func(r rune) bool { return r == '\n' || r == '\r' && skipsCR }
		return t.writeSet(start, classWhere(func(r rune) bool { return all || !endsLine(r) }))
	}
	return nil
}

func (t *translator) writeAnchor(ofText string, ofLine, ofCRLFLine assertion) {
	switch {
	case !t.has(multiLine):
		t.write(ofText)
	case t.has(crlf):
		t.writeAssertion(ofCRLFLine)
	default:
		t.writeAssertion(ofLine)
	}
}

func (t *translator) writeAssertion(a assertion) {
	t.markers = append(t.markers, marker{assertion: a})
	t.write("()")
}

func (t *translator) group(start int) error {
	outer := t.flags
	switch {
	case t.at("?="), t.at("?!"), t.at("?<="), t.at("?<!"):
		return t.errorAt(start, "look-ahead and look-behind are not supported")
	case t.accept("?P<") || t.accept("?<"):
		name, closed := t.until(">")
		if !closed || !isGroupName(name) {
			return t.errorAt(start, "a group's name starts with a letter or _ and ends at >")
		}
		if slices.Contains(t.names, name) {
			return t.errorAt(start, "two groups are named %q", name)
		}
		t.openCapture(name)
	case t.accept("?"):
		if err := t.setFlags(start); err != nil {
			return err
		}
		if t.next() == ')' {
			return nil
		}
		t.write("(?:")
	default:
		t.openCapture("")
	}
	if len(t.names) > 1+maxGroups {
		return t.errorAt(start, "more than %d groups", maxGroups)
	}
	t.depth++
	if t.depth > maxNesting {
		return t.tooDeep(start)
	}
	if err := t.alternatives(); err != nil {
		return err
	}
	if !t.accept(")") {
		return t.errorAt(start, "this ( is never closed")
	}
	t.write(")")
	t.depth--
	t.flags = outer
	return nil
}

func (t *translator) openCapture(name string) {
	t.markers = append(t.markers, marker{group: len(t.names)})
	t.names = append(t.names, name)
	t.write("(")
}

func isGroupName(name string) bool {
	for i, r := range name {
		mayStart := r == '_' || unicode.IsLetter(r)
		mayFollow := unicode.IsDigit(r) || strings.ContainsRune(".[]", r)
		if !mayStart && (i == 0 || !mayFollow) {
			return false
		}
	}
	return name != ""
}

// setFlags reads flags such as i-s, and stops before the : or ) that ends them.
func (t *translator) setFlags(start int) error {
	for on := true; !t.at(":") && !t.at(")"); {
		pos := t.pos
		r := t.next()
		switch i := strings.IndexRune(flagLetters, r); {
		case r == endOfText:
			return t.errorAt(start, "this ( is never closed")
		case r == '-' && on:
			on = false
		case i < 0:
			return t.errorAt(pos, "unknown flag %q; the flags are %s", r, flagLetters)
		case on:
			t.flags |= 1 << i
		default:
			t.flags &^= 1 << i
		}
	}
	return nil
}
