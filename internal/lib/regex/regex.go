// Package regex searches text with regular expressions in the syntax of Rust's
// regex crate. Package regexp/syntax parses and compiles them.
//
// A search is linear in the text and works on code points. \w, \d, \s and \b
// know Unicode. A byte that is not UTF-8 matches as U+FFFD and is never altered.
// Under (?-u), classes, the dot and \xFF match single bytes.
package regex

import (
	"iter"
	"regexp/syntax"
)

// A Meter is told of work as a search does it, in steps of a few nanoseconds.
// It stops a search by panicking.
type Meter func(steps int)

// Regex is a compiled pattern. It runs one search at a time.
type Regex struct {
	source  *translator
	tree    *syntax.Regexp
	size    int
	machine machine

	filter   *prefilter // nil until it is worth building
	searched int        // bytes, over all searches
}

const (
	// maxSize bounds a program's instructions, and maxSlots those times its
	// groups, which is the most that the machine's threads can hold.
	maxSize  = 100_000
	maxSlots = 1 << 20

	// prefilterAfter is how many bytes the machine searches in about the time
	// that building a prefilter takes.
	prefilterAfter = 4096
)

// Compile checks pattern. Its error is a *SyntaxError.
func Compile(pattern string) (*Regex, error) {
	tooLarge := &SyntaxError{1, "the pattern is too large, with its repetitions written out"}
	if len(pattern) > 4*maxSize {
		return nil, tooLarge
	}
	source, err := translate(pattern)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(string(source.out), syntax.Perl)
	if err != nil { // only limits of size are left for it to find
		return nil, tooLarge
	}
	source.restoreCounts(tree)
	re := &Regex{source: source, tree: tree, size: programSize(tree)}
	if re.size > maxSize || re.size*len(source.names) > maxSlots {
		return nil, tooLarge
	}
	prog, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, &SyntaxError{1, err.Error()}
	}
	re.machine.load(source, prog)
	return re, nil
}

// programSize is about how many instructions tree compiles to.
func programSize(tree *syntax.Regexp) int {
	size := 1
	switch tree.Op {
	case syntax.OpLiteral:
		size = len(tree.Rune)
	case syntax.OpCharClass:
		size += len(tree.Rune) / 8 // each instruction lists the class's members
	}
	for _, sub := range tree.Sub {
		size += programSize(sub)
	}
	if tree.Op == syntax.OpRepeat {
		size *= max(tree.Min, tree.Max, 1)
	}
	return min(size, maxSize+1) // nested counts would overflow
}

// Bytes is about how much memory re holds.
func (re *Regex) Bytes() int { return 2048 + 192*max(re.size, len(re.machine.program)) }

// Names holds the name of each group by its number, "" where it has none.
// Group 0 is the whole match.
func (re *Regex) Names() []string { return re.source.names }

// A Match holds a start and an end offset for each group, or -1 for a group
// that took no part. It is valid until its Regex looks for another.
type Match []int

// Group returns the part of text that group n matched, if it took part.
func (m Match) Group(text string, n int) (string, bool) {
	if n < 0 || n >= len(m)/2 || m[2*n] < 0 {
		return "", false
	}
	return text[m[2*n]:m[2*n+1]], true
}

// Matches yields the successive matches in text, with every group if groups is
// set and otherwise with group 0. An empty match that touches the previous
// match is left out.
func (re *Regex) Matches(text string, groups bool, meter Meter) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		m := re.begin(text, groups)
		for pos, lastEnd := 0, -1; pos <= len(text) && m.find(pos, re.filter, meter); {
			start, end := m.match[0], m.match[1]
			pos = end
			if start == end {
				_, size := m.decode(text, pos)
				pos += max(size, 1)
			}
			if end != lastEnd && !yield(m.match) {
				break
			}
			lastEnd = end
		}
		meter(m.work + len(text)/skippedPerStep)
		m.text = ""
	}
}

// skippedPerStep is how many bytes a prefilter passes over in a step's time.
const skippedPerStep = 8

func (re *Regex) begin(text string, groups bool) *machine {
	m := &re.machine
	re.searched += len(text)
	if re.filter == nil && re.searched >= prefilterAfter && !m.anchored {
		re.filter = newPrefilter(re.source, re.tree)
	}
	re.filter.reset()
	slots := 2
	if groups {
		slots *= len(re.Names())
	}
	m.text, m.work, m.blank = text, 0, m.blank[:0]
	for range slots {
		m.blank = append(m.blank, -1)
	}
	m.match = append(m.match[:0], m.blank...)
	return m
}
