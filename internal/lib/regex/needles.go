package regex

import (
	"math"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	maxNeedles   = 24
	maxNeedleLen = 24
	maxStarts    = 32 // places in one sequence that are tried for a needle
	maxEffort    = 4000
	goodEnough   = 0.5     // a cost that ends the search for better needles
	unbounded    = 1 << 30 // a length in bytes
)

// A needleFinder works out what the matches of a translated pattern must hold.
type needleFinder struct {
	*translator
	effort int // nodes visited; past maxEffort it settles for what it has
}

// An extent bounds the text that part of a pattern can match.
type extent struct {
	bytes  byteSet
	length int
}

func (e extent) then(next extent) extent {
	e.bytes.merge(next.bytes)
	e.length = min(e.length+next.length, unbounded)
	return e
}

// A needle is a run of bytes, each from a set, that a match may have to hold.
type needle struct {
	sets   []byteSet
	before extent // what the match holds ahead of it
	ended  bool   // what follows it is unknown, so it can't grow
	folds  bool   // the Kelvin sign or a long s may stand for one of its bytes
}

// bytes returns every byte that a member of c can be spelt with.
func (c *class) bytes() byteSet {
	set := c.ascii
	set.merge(c.raw)
	if len(c.listed)+len(c.tests) > 0 {
		set.merge(nonASCII)
	}
	return set
}

// spelling returns what the members of c have in common as bytes.
func (c *class) spelling() needle {
	listed := slices.DeleteFunc(slices.Clone(c.listed), func(r rune) bool {
		if r == kelvin {
			return c.contains('k')
		}
		return r == longS && c.contains('s')
	})
	vague := needle{sets: []byteSet{c.bytes()}, ended: true}
	switch {
	case len(c.tests) > 0, c.hasRaw(), len(listed) > 0 && c.ascii != (byteSet{}):
		return vague
	case len(listed) == 0:
		return needle{sets: []byteSet{c.ascii}, folds: len(c.listed) > 0}
	}
	sets := make([]byteSet, utf8.RuneLen(listed[0]))
	for _, r := range listed {
		if r == utf8.RuneError || utf8.RuneLen(r) != len(sets) {
			return vague
		}
		for i, b := range []byte(string(r)) {
			sets[i].add(b)
		}
	}
	return needle{sets: sets}
}

// leafClass returns the class of a node that matches exactly one character.
func (t *needleFinder) leafClass(node *syntax.Regexp) (class, bool) {
	switch {
	case node.Op == syntax.OpLiteral && len(node.Rune) == 1:
		return t.literalClass(node.Rune[0], node.Flags), true
	case node.Op == syntax.OpCharClass:
		return t.classOf(node.Rune), true
	case node.Op == syntax.OpAnyChar:
		return classOfRange(0, unicode.MaxRune), true
	case node.Op == syntax.OpAnyCharNotNL:
		return t.classOf([]rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}), true
	}
	return class{}, false
}

// sequence appends the nodes that node matches one after another, with
// literals taken apart and assertions left out.
func sequence(nodes []*syntax.Regexp, node *syntax.Regexp) []*syntax.Regexp {
	switch node.Op {
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range node.Sub {
			nodes = sequence(nodes, sub)
		}
	case syntax.OpLiteral:
		if len(node.Rune) == 1 {
			return append(nodes, node)
		}
		letters := make([]syntax.Regexp, len(node.Rune))
		for i := range letters {
			letters[i] = syntax.Regexp{Op: syntax.OpLiteral, Flags: node.Flags, Rune: node.Rune[i : i+1]}
			nodes = append(nodes, &letters[i])
		}
	case syntax.OpEmptyMatch, syntax.OpBeginText, syntax.OpEndText:
	default:
		nodes = append(nodes, node)
	}
	return nodes
}

// repeats returns how often node matches its operands.
func repeats(node *syntax.Regexp) (least, most int) {
	switch {
	case node.Op == syntax.OpStar:
		return 0, unbounded
	case node.Op == syntax.OpPlus:
		return 1, unbounded
	case node.Op == syntax.OpQuest:
		return 0, 1
	case node.Op != syntax.OpRepeat:
		return 1, 1
	case node.Max < 0:
		return node.Min, unbounded
	}
	return node.Min, node.Max
}

func (t *needleFinder) extentOf(node *syntax.Regexp) (e extent) {
	t.effort++
	if t.effort > maxEffort {
		return extent{anyByte, unbounded}
	}
	if c, ok := t.leafClass(node); ok {
		e = extent{c.bytes(), 1}
		if e.bytes != c.ascii {
			e.length = utf8.UTFMax
		}
		return e
	}
	for _, sub := range node.Sub {
		for _, part := range sequence(nil, sub) {
			e = e.then(t.extentOf(part))
		}
	}
	_, most := repeats(node)
	e.length = min(e.length*most, unbounded)
	return e
}

// required returns the cheapest needles of which every match of node holds
// one, and their cost, which is infinite if there are none.
func (t *needleFinder) required(node *syntax.Regexp, before extent) (best []needle, bestCost float64) {
	bestCost = math.Inf(1)
	consider := func(needles []needle) {
		if cost := searchCost(needles); cost < bestCost {
			best, bestCost = needles, cost
		}
	}
	nodes := sequence(nil, node)
	nodes = nodes[:min(len(nodes), maxStarts+maxNeedleLen)]
	for i, part := range nodes[:min(len(nodes), maxStarts)] {
		t.effort++
		if t.effort > maxEffort {
			break
		}
		// Starting inside a run of exact characters only makes a needle shorter.
		followsExact := i > 0 && nodes[i-1].Op == syntax.OpLiteral && nodes[i-1].Rune[0] < utf8.RuneSelf
		if !followsExact || part.Op != syntax.OpLiteral {
			consider(t.grow([]needle{{before: before}}, nodes[i:]))
		}
		if least, _ := repeats(part); least > 0 && len(part.Sub) > 0 && len(part.Sub) <= maxNeedles {
			consider(t.requiredOfEach(part.Sub, before))
		}
		if bestCost < goodEnough || i == len(nodes)-1 {
			break
		}
		before = before.then(t.extentOf(part))
	}
	return best, bestCost
}

func (t *needleFinder) requiredOfEach(branches []*syntax.Regexp, before extent) (all []needle) {
	for _, branch := range branches {
		needles, _ := t.required(branch, before)
		all = append(all, needles...)
		if needles == nil || len(all) > maxNeedles {
			return nil
		}
	}
	return all
}

// grow extends needles with the text that nodes match next.
func (t *needleFinder) grow(needles []needle, nodes []*syntax.Regexp) []needle {
	var grown []needle
	for _, node := range nodes {
		if !slices.ContainsFunc(needles, func(n needle) bool { return !n.ended }) {
			break
		}
		for _, n := range needles {
			if n.ended {
				grown = append(grown, n)
			} else {
				grown = t.growOne(grown, n, node)
			}
		}
		if len(grown) > maxNeedles {
			return ended(needles)
		}
		needles, grown = grown, needles[:0]
	}
	return needles
}

// growOne appends to grown the needles that n becomes when node follows it.
func (t *needleFinder) growOne(grown []needle, n needle, node *syntax.Regexp) []needle {
	t.effort++
	if t.effort > maxEffort {
		return append(grown, ended([]needle{n})...)
	}
	least, most := repeats(node)
	operand := node
	if len(node.Sub) == 1 {
		operand = node.Sub[0]
	}
	if c, ok := t.leafClass(operand); ok && least > 0 {
		// A vague character is at least one byte, so a run of them still counts.
		next := c.spelling()
		for i := 0; i < least && len(n.sets) < maxNeedleLen; i++ {
			n.sets = append(n.sets, next.sets...)
		}
		n.ended = next.ended || most > least || len(n.sets) >= maxNeedleLen
		n.sets = n.sets[:min(len(n.sets), maxNeedleLen)]
		n.folds = n.folds || next.folds
		return append(grown, n)
	}
	n.sets = slices.Clip(n.sets) // each branch must append to a copy of its own
	switch {
	case node.Op == syntax.OpAlternate && len(node.Sub) <= maxNeedles:
		for _, branch := range node.Sub {
			grown = append(grown, t.grow([]needle{n}, sequence(nil, branch))...)
		}
		return grown
	case node.Op == syntax.OpQuest:
		return append(append(grown, n), t.grow([]needle{n}, sequence(nil, operand))...)
	case least > 0 && operand != node:
		return append(grown, ended(t.grow([]needle{n}, sequence(nil, operand)))...)
	}
	return append(grown, ended([]needle{n})...)
}

func ended(needles []needle) []needle {
	for i := range needles {
		needles[i].ended = true
	}
	return needles
}
