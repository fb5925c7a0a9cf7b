// Package glob matches paths against patterns at a cost that is known beforehand.
//
// doublestar does the matching. It tries brace alternatives one by one and can't
// be interrupted, so a pattern is measured first.
package glob

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// The limits on a pattern.
const (
	MaxLength       = 16 << 10
	MaxAlternatives = 4096
)

// stepsPerInstruction converts the worst case of a match, which is rare, to a charge.
const stepsPerInstruction = 64

// A Pattern is a valid glob.
type Pattern struct {
	text string
	size expansion
}

// Parse checks a pattern. An error gives the position, counted from 1.
func Parse(text string) (Pattern, error) {
	if len(text) > MaxLength {
		return Pattern{}, fmt.Errorf("the pattern is longer than %d bytes", MaxLength)
	}
	if !doublestar.ValidatePattern(text) {
		valid := len(text) - 1
		for !strings.ContainsRune(`[{\`, rune(text[valid])) || !doublestar.ValidatePattern(text[:valid]) {
			valid--
		}
		return Pattern{}, fmt.Errorf("bad pattern %.200q: unfinished '%c' at position %d", text, text[valid], valid+1)
	}
	if strings.HasSuffix(text, "/**") {
		text += "/*" // what is below the folder, as in .gitignore, and not the folder too
	}
	size := measure(text)
	if size.count > MaxAlternatives {
		return Pattern{}, fmt.Errorf("the pattern's braces give more than %d alternatives", MaxAlternatives)
	}
	return Pattern{text, size}, nil
}

// Match reports whether the whole path fits. It first charges the instructions
// that the match could be worth.
func (p Pattern) Match(path string, charge func(instructions int)) bool {
	charge(1 + p.size.count*(len(p.text)+p.size.longest*len(path))/stepsPerInstruction)
	return doublestar.MatchUnvalidated(p.text, path)
}

// MayMatchBelow reports false for a folder that a walk can skip.
func (p Pattern) MayMatchBelow(dir string) bool {
	if !strings.Contains(p.text, "**") && strings.Count(dir, "/") >= strings.Count(p.text, "/") {
		return false
	}
	literal := p.text
	if special := strings.IndexAny(literal, `*?[{\`); special >= 0 {
		literal = literal[:special]
	}
	dir += "/"
	return strings.HasPrefix(dir, literal) || strings.HasPrefix(literal, dir)
}

// An expansion describes the brace-free patterns that a pattern stands for.
type expansion struct{ count, longest int }

func (e expansion) then(next expansion) expansion {
	return expansion{min(e.count*next.count, MaxAlternatives+1), e.longest + next.longest}
}

func (e expansion) or(other expansion) expansion {
	return expansion{e.count + other.count, max(e.longest, other.longest)}
}

// measure takes a valid pattern.
func measure(text string) expansion {
	type group struct{ before, choices expansion }
	var open []group
	current := expansion{count: 1}
	for i := 0; i < len(text); i++ {
		last := len(open) - 1
		switch b := text[i]; {
		case b == '{':
			open = append(open, group{before: current})
			current = expansion{count: 1}
		case b == ',' && last >= 0:
			open[last].choices, current = open[last].choices.or(current), expansion{count: 1}
		case b == '}' && last >= 0:
			open, current = open[:last], open[last].before.then(open[last].choices.or(current))
		default:
			length := atomLength(text[i:])
			current.longest += length
			i += length - 1
		}
	}
	return current
}

// atomLength returns the length of the escape, class or byte that text starts with.
func atomLength(text string) int {
	switch text[0] {
	case '\\':
		return 2
	case '[':
		for end := range len(text) {
			if text[end] == ']' && doublestar.ValidatePattern(text[:end+1]) {
				return end + 1
			}
		}
	}
	return 1
}
