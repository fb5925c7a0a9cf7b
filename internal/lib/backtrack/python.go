package backtrack

import (
	"regexp"
	"strings"
	"sync"

	"github.com/dlclark/regexp2/v2"
)

// Flags are options for a Python pattern.
type Flags uint8

// The first three are the flags of Python's re module.
const (
	IgnoreCase Flags = 1 << iota
	Multiline
	DotAll
	// Bytes makes it a bytes pattern: a character is one byte, and \w, \d, \s and \b know only ASCII.
	Bytes
)

// Python compiles a pattern in the syntax of Python's re module.
func Python(pattern string, flags Flags) (*Regex, error) {
	letters, body := cutInlineFlags(pattern)
	if flags&Bytes != 0 {
		body = runePerByte(body)
	}
	var options regexp2.RegexOptions
	for _, flag := range [...]struct {
		given  Flags
		letter string
		option regexp2.RegexOptions
	}{
		{IgnoreCase, "i", regexp2.IgnoreCase},
		{Multiline, "m", regexp2.Multiline},
		{DotAll, "s", regexp2.Singleline},
		{Bytes, "a", regexp2.RE2}, // for its ASCII classes
		{0, "x", regexp2.IgnorePatternWhitespace},
	} {
		if flags&flag.given != 0 || strings.Contains(letters, flag.letter) {
			options |= flag.option
		}
	}
	tokens := pythonTokens()
	if options&regexp2.IgnorePatternWhitespace != 0 {
		tokens = verboseTokens()
	}
	re, err := compile(pattern, tokens.ReplaceAllStringFunc(body, respell), options)
	if err != nil {
		return nil, err
	}
	re.onBytes = flags&Bytes != 0
	return re, nil
}

// cutInlineFlags splits a pattern such as "(?ix)a" into "ix" and "a".
func cutInlineFlags(pattern string) (letters, body string) {
	rest, opens := strings.CutPrefix(strings.TrimLeft(pattern, " \t\r\n"), "(?")
	letters, body, closes := strings.Cut(rest, ")")
	if !opens || !closes || strings.Trim(letters, "aimsux") != "" {
		return "", pattern
	}
	return letters, body
}

// The tokens that the engine may read otherwise than Python does, and those that hide them.
const (
	escapeToken  = `\\.`
	classToken   = `\[\^?\]?(?:\\.|[^\]\\])*\]`
	otherTokens  = `\(\?#[^)]*\)|\(\?P<|\(\?P=\w+\)|\{,\d*\}|\$`
	commentToken = `#[^\n]*`
	tokens       = `(?s)` + escapeToken + `|` + classToken + `|` + otherTokens
)

var (
	pythonTokens  = lazily(tokens)
	verboseTokens = lazily(tokens + `|` + commentToken)
	inClassTokens = lazily(`(?s)` + escapeToken + `|\[`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// respell returns what the engine calls one of Python's tokens.
func respell(token string) string {
	switch {
	case token == `\Z`:
		return `\z`
	case token == `\_`, token == `\<`, token == `\'`: // plain in Python; an error and backreferences here
		return token[1:]
	case token == "$": // also before a last newline, which the ASCII mode would lose
		return `(?:$|(?=\n\z))`
	case token == "(?P<":
		return "(?<"
	case token == "[": // inside a class
		return `\[`
	case strings.HasPrefix(token, "["):
		return "[" + inClassTokens().ReplaceAllStringFunc(token[1:], respell)
	case strings.HasPrefix(token, "(?P="):
		return `\k<` + token[len("(?P="):len(token)-1] + ">"
	case strings.HasPrefix(token, "{,"):
		return "{0" + token[1:]
	}
	return token
}
