package applet

import (
	"fmt"
	"io"
	"os"
	"strings"

	"airsl/internal/lib/backtrack"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/term"
)

// The options of pygrep, as the letters that stand before a colon and the pattern in its one argument.
const (
	ignoreCase = "i"
	multiline  = "m"
	negate     = "n"
)

// Pygrep returns the command that fails if a file holds a pattern. The options are a hook's "args".
func Pygrep(pattern string, options []string) ([]string, error) {
	var letters string
	for _, option := range options {
		abbreviates := func(long string) bool { return len(option) > len("--") && strings.HasPrefix(long, option) }
		switch {
		case option == "-i", abbreviates("--ignore-case"):
			letters += ignoreCase
		case abbreviates("--multiline"):
			letters += multiline
		case abbreviates("--negate"):
			letters += negate
		default:
			return nil, fmt.Errorf("args: %w", term.Unknown("option of pygrep", option, []string{"--ignore-case", "--multiline", "--negate"}))
		}
	}
	setting := letters + ":" + pattern
	if _, err := newSearch(setting); err != nil {
		return nil, fmt.Errorf("entry: %w", err)
	}
	return command(precommit.Pygrep, setting), nil
}

type search struct {
	pattern              *backtrack.Regex
	wholeFile, mustMatch bool
}

func newSearch(setting string) (s search, err error) {
	letters, pattern, _ := strings.Cut(setting, ":")
	s.wholeFile, s.mustMatch = strings.Contains(letters, multiline), strings.Contains(letters, negate)
	flags := backtrack.Bytes
	if strings.Contains(letters, ignoreCase) {
		flags |= backtrack.IgnoreCase
	}
	if s.wholeFile {
		flags |= backtrack.Multiline | backtrack.DotAll
	}
	s.pattern, err = backtrack.Python(pattern, flags)
	return s, err
}

func grep(out io.Writer, setting string, files []string) (passes bool, err error) {
	s, err := newSearch(setting)
	if err != nil {
		return false, err
	}
	passes = true
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return false, err
		}
		matches, err := s.find(string(text))
		if err != nil {
			return false, fmt.Errorf("%s: %w", term.Quote(file), err)
		}
		switch {
		case s.mustMatch && matches == nil:
			fmt.Fprintln(out, file)
			passes = false
		case !s.mustMatch:
			for _, m := range matches {
				fmt.Fprintf(out, "%s:%d:%s\n", file, m.line, m.text)
				passes = false
			}
		}
	}
	return passes, nil
}

type match struct {
	line int
	text string
}

// find returns each line that matches, or else the first match in the whole text.
func (s search) find(text string) (matches []match, err error) {
	if s.wholeFile {
		return s.findAcrossLines(text)
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		found, err := s.pattern.Matches(line)
		if err != nil {
			return nil, err
		}
		if found {
			matches = append(matches, match{number, strings.TrimRight(line, "\r\n")})
		}
	}
	return matches, nil
}

// findAcrossLines returns the first match, with all of the line that it starts on.
func (s search) findAcrossLines(text string) ([]match, error) {
	span, err := s.pattern.Find(text)
	if span == nil {
		return nil, err
	}
	before := text[:span[0]]
	fromLineStart := text[strings.LastIndexByte(before, '\n')+1:]
	shown, _, _ := strings.Cut(fromLineStart, "\n")
	if _, laterLines, spansLines := strings.Cut(text[span[0]:span[1]], "\n"); spansLines {
		shown += "\n" + laterLines
	}
	return []match{{strings.Count(before, "\n") + 1, shown}}, nil
}
