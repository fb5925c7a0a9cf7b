package regex

import (
	"regexp/syntax"
	"strings"
)

// bracketed reads the rest of a class in brackets, with its && -- ~~ operators.
func (t *translator) bracketed(start int) (class, error) {
	t.depth++
	if t.depth > maxNesting {
		return class{}, t.tooDeep(start)
	}
	outerDepth := t.depth - 1
	negate := t.more() && t.accept("^")
	c, err := t.members(start, true)
	for err == nil && !t.accept("]") {
		t.depth++
		if t.depth > maxNesting {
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
		isAtOperator := t.at("&&") || t.at("--") || t.at("~~")
		if !first && (t.at("]") || isAtOperator) {
			return c, nil
		}
		pos := t.pos
		member, lo, err := t.member()
		if err != nil {
			return c, err
		}
		isAtOtherDash := t.at("-]") || t.at("--")
		mayStartRange := lo != notSingle && t.more() && !isAtOtherDash
		if mayStartRange && t.accept("-") && t.more() {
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
		c, single, err = t.escape(start)
	case '[':
		if c, ok := t.posixClass(); ok {
			return c, notSingle, nil
		}
		c, err = t.bracketed(start)
		return c, notSingle, err
	default:
		c, single = t.span(r, r), r
	}
	if err == nil && !t.has(unicodeAware) && t.isCharacter(start, single) {
		err = t.errorAt(start, `under (?-u) a class holds bytes; write one outside ASCII as \xFF`)
	}
	return c, single, err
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
