package regex

import (
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// A count is a repetition in braces. The parser of regexp/syntax refuses nested
// ones whose product is over 1,000, so it is shown only a marker for each.
type count struct {
	least, most int // most is -1 for no limit
	lazy        bool
}

// A place is how much text and how many markers the translation had at some point.
type place struct{ out, markers int }

// repetitions translates the operators after the atom that starts at operand.
func (t *translator) repetitions(operand place) error {
	for stacked := 0; t.more() && strings.IndexByte("*+?{", t.pattern[t.pos]) >= 0; stacked++ {
		if stacked == maxNesting {
			return t.tooDeep(t.pos)
		}
		if t.at("{") {
			c, err := t.count()
			if err != nil {
				return err
			}
			t.markers = slices.Insert(t.markers, operand.markers, marker{count: c})
			t.enclose(operand, "(")
			continue
		}
		if stacked > 0 {
			t.enclose(operand, "(?:")
		}
		t.out = append(t.out, byte(t.next()))
		if t.lazy() {
			t.write("?")
		}
	}
	return nil
}

func (t *translator) enclose(from place, opening string) {
	t.out = append(slices.Insert(t.out, from.out, []byte(opening)...), ')')
}

// lazy reads the ? that may follow an operator.
func (t *translator) lazy() bool { return (t.more() && t.accept("?")) != t.has(swapGreed) }

// count reads {n}, {n,} or {n,m}.
func (t *translator) count() (*count, error) {
	start := t.pos
	t.accept("{")
	text, closed := t.until("}")
	first, second, ranged := strings.Cut(text, ",")
	second = strings.TrimSpace(second)
	least, err := strconv.ParseUint(strings.TrimSpace(first), 10, 64)
	most := least
	if err == nil && second != "" {
		most, err = strconv.ParseUint(second, 10, 64)
	}
	switch {
	case !closed || err != nil:
		return nil, t.errorAt(start, `a repetition is {n}, {n,} or {n,m}; write \{ to match a brace`)
	case most < least:
		return nil, t.errorAt(start, "the repetition {%s} runs backwards", text)
	case most > maxRepeat:
		return nil, t.errorAt(start, "a repetition counts to %d at most", maxRepeat)
	case ranged && second == "":
		return &count{int(least), -1, t.lazy()}, nil
	}
	return &count{int(least), int(most), t.lazy()}, nil
}

// restoreCounts turns the markers of counts in a parsed translation into repetitions.
func (t *translator) restoreCounts(node *syntax.Regexp) {
	for _, sub := range node.Sub {
		t.restoreCounts(sub)
	}
	if node.Op != syntax.OpCapture {
		return
	}
	if c := t.markers[node.Cap-1].count; c != nil {
		node.Op, node.Min, node.Max = syntax.OpRepeat, c.least, c.most
		if c.lazy {
			node.Flags |= syntax.NonGreedy
		}
	}
}
