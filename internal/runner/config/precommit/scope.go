package precommit

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"airsl/internal/lib/backtrack"
	"airsl/internal/lib/filetype"
)

// A Scope chooses files by their paths. Its patterns are Python's, and may match anywhere in a path.
type Scope struct{ Files, Exclude string }

// NoPath is the pattern that "exclude" has by default.
const NoPath = "^$"

func everything() Scope { return Scope{Exclude: NoPath} }

// Takes reports whether a file is in each scope, and has the types. It fails if a pattern runs too long.
func Takes(f filetype.File, types filetype.Selector, scopes ...Scope) (bool, error) {
	for _, s := range scopes {
		if holds, err := s.holds(f.Path); !holds {
			return false, err
		}
	}
	return types.Takes(f)
}

func (s Scope) holds(path string) (bool, error) {
	if isIncluded, err := matches(s.Files, path); !isIncluded {
		return false, err
	}
	isExcluded, err := matches(s.Exclude, path)
	return !isExcluded && err == nil, err
}

func matches(pattern, path string) (bool, error) {
	if pattern == "" || pattern == NoPath {
		return pattern == "", nil
	}
	re, err := compile(pattern)
	if err != nil {
		return false, err
	}
	return re.Matches(path)
}

// compiled holds each pattern that has been seen, since a config's own patterns serve all of its hooks.
var compiled sync.Map

func compile(pattern string) (*backtrack.Regex, error) {
	if re, isKnown := compiled.Load(pattern); isKnown {
		return re.(*backtrack.Regex), nil
	}
	re, err := backtrack.Python(pattern, 0)
	if err == nil {
		compiled.Store(pattern, re)
	}
	return re, err
}

// asPattern takes a pattern, or prek's mapping with one or more globs.
func (v value) asPattern() (pattern string, err error) {
	if v.shape == mapping {
		pattern, err = v.asGlobs()
	} else {
		pattern, err = v.asString()
	}
	if err != nil {
		return "", err
	}
	_, err = compile(pattern)
	return pattern, v.blame(err)
}

func (v value) asGlobs() (pattern string, err error) {
	if err := v.require("glob"); err != nil {
		return "", err
	}
	globs, _ := v.get("glob")
	if globs.shape != list {
		globs.items, globs.shape = []value{globs}, list
	}
	choices, err := listOf(globs, func(glob value) (string, error) {
		text, err := glob.asString()
		if err != nil {
			return "", err
		}
		pattern, err := globPattern(text)
		return pattern, glob.blame(err)
	})
	return `(?s)\A(?:` + strings.Join(choices, "|") + `)\Z`, err
}

// globPattern spells one of prek's globs as a pattern. In those, * and ? also match a slash.
func globPattern(glob string) (string, error) {
	var pattern strings.Builder
	braces := 0
	for i := 0; i < len(glob); i++ {
		startsPart := i == 0 || strings.IndexByte("/{,", glob[i-1]) >= 0
		switch c := glob[i]; {
		case startsPart && strings.HasPrefix(glob[i:], "**/"):
			pattern.WriteString("(?:.*/)?")
			i += len("*/")
		case c == '*':
			pattern.WriteString(".*")
			i += len(glob[i+1:]) - len(strings.TrimLeft(glob[i+1:], "*"))
		case c == '?':
			pattern.WriteByte('.')
		case c == '[':
			class, length, err := globClass(glob[i:])
			if err != nil {
				return "", err
			}
			pattern.WriteString(class)
			i += length - 1
		case c == '{':
			pattern.WriteString("(?:")
			braces++
		case c == ',' && braces > 0:
			pattern.WriteByte('|')
		case c == '}' && braces > 0:
			pattern.WriteByte(')')
			braces--
		case c == '\\' && i+1 < len(glob):
			i++
			fallthrough
		default:
			pattern.WriteString(regexp.QuoteMeta(glob[i : i+1]))
		}
	}
	if braces > 0 {
		return "", errors.New("a { is never closed")
	}
	return pattern.String(), nil
}

// globClass returns the pattern for the class that text starts with, and the class's length.
func globClass(text string) (pattern string, length int, err error) {
	opening, start := "[", 1
	if strings.HasPrefix(text, "[!") || strings.HasPrefix(text, "[^") {
		opening, start = "[^", 2
	}
	afterFirst := min(start+1, len(text)) // The first member may be "]".
	more := strings.IndexByte(text[afterFirst:], ']')
	if more < 0 {
		return "", 0, errors.New("a [ is never closed")
	}
	end := afterFirst + more
	return opening + regexp.QuoteMeta(text[start:end]) + "]", end + 1, nil
}
