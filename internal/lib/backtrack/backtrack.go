// Package backtrack matches the regular expressions that users bring from other tools. They may look
// around and refer back, which takes an engine that backtracks, so each search has a time limit.
package backtrack

import (
	"errors"
	"fmt"
	"time"

	"github.com/dlclark/regexp2/v2"

	"airsl/internal/term"
)

// The limits on one search.
const (
	timeLimit  = 2 * time.Second
	stackLimit = 4 << 20 // slots
)

// ErrTooCostly reports a search that reached a limit, and so has no answer.
var ErrTooCostly = errors.New("takes too long to match; look for a repeat inside a repeat")

// A Regex is a compiled pattern. It is safe for concurrent use.
type Regex struct {
	source  string
	engine  *regexp2.Regexp
	onBytes bool
}

// RE2 compiles a pattern in the syntax of Go's regexp, with look-around and backreferences added.
func RE2(pattern string) (*Regex, error) { return compile(pattern, pattern, regexp2.RE2) }

func compile(source, spelled string, options regexp2.RegexOptions) (*Regex, error) {
	engine, err := regexp2.Compile(spelled, options, regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(stackLimit))
	if err != nil {
		return nil, errors.New(term.Line(err.Error()))
	}
	engine.MatchTimeout = timeLimit
	return &Regex{source: source, engine: engine}, nil
}

// String returns the pattern as it was written.
func (re *Regex) String() string { return re.source }

// Matches reports whether re matches anywhere in text. Its error wraps ErrTooCostly.
func (re *Regex) Matches(text string) (bool, error) {
	if re.onBytes {
		text = runePerByte(text)
	}
	matches, err := re.engine.MatchString(text)
	return matches, re.blame(err)
}

// Find returns the byte offsets of the start and the end of the first match in text, or nil.
// Its error wraps ErrTooCostly.
func (re *Regex) Find(text string) ([]int, error) {
	if re.onBytes {
		text = runePerByte(text)
	}
	match, err := re.engine.FindStringMatch(text)
	if match == nil {
		return nil, re.blame(err)
	}
	start, length := match.RuneIndex, match.RuneLength
	if !re.onBytes {
		start, length = match.ByteRange()
	}
	return []int{start, start + length}, nil
}

func (re *Regex) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the regex %s %w", term.Show(re.source), ErrTooCostly)
}

// runePerByte returns text with each byte as a character of its own.
func runePerByte(text string) string {
	runes := make([]rune, len(text))
	for i := range len(text) {
		runes[i] = rune(text[i])
	}
	return string(runes)
}
