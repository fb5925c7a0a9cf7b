package config

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// checkSpelling refuses a glob that is valid but can't be what its author meant, such as one in
// another tool's syntax. It would match no file, and its hook would pass without having run.
func checkSpelling(glob string) error {
	bare := maskEscapes(glob)
	holds := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(bare, text) })
	}
	inner := strings.Trim(strings.TrimPrefix(glob, "./"), "/")
	switch {
	case strings.TrimSpace(glob) == "":
		return errors.New("a glob is empty")
	case glob[0] == '!' || holds("!("):
		return errors.New(`a glob can't be negated with "!"; list what to leave out under "exclude"`)
	case glob[0] == '^' || strings.HasSuffix(bare, "$") || holds(`\.`, "(?"):
		return fmt.Errorf(`%q looks like a regex; use "files_regex" or "exclude_regex"`, glob)
	case holds(`\`):
		return respell(glob, "folders are parted by /", strings.ReplaceAll(glob, `\`, "/"))
	case holds("@(", "+(", "?(", "*(") || holds("(") && holds("|"):
		braces := strings.NewReplacer("@(", "{", "+(", "{", "*(", "{,", "?(", "{,", "(", "{", ")", "}", "|", ",")
		return respell(glob, "choices go in braces", braces.Replace(glob))
	case holds("{ ", " }") || holds("{") && holds(", ", " ,", "|"):
		tight := strings.NewReplacer("{ ", "{", " }", "}", ", ", ",", " ,", ",", "|", ",")
		return respell(glob, "in braces, a comma alone parts the choices", tight.Replace(glob))
	case slices.Contains(strings.Split(inner, "/"), "..") || strings.HasPrefix(glob, "~/"):
		return fmt.Errorf("%q leads out of the config's folder, and a hook gets only the files below it; move the config up, or write %q",
			glob, strings.TrimPrefix(path.Clean("/"+strings.TrimPrefix(glob, "~")), "/"))
	case holds("//", "/./"):
		return respell(glob, "no path is spelled that way", path.Clean(glob))
	case holds("{") && holds("..") && !holds(","):
		return fmt.Errorf("%q: braces take no range; list each choice, or write a class such as [1-3]", glob)
	case strings.Contains(glob, "[[:"):
		return fmt.Errorf("%q: a class has no names; list its characters, as in [a-z0-9]", glob)
	case strings.TrimSpace(bare) != bare:
		return respell(glob, "a space at either end counts", strings.TrimSpace(glob))
	}
	if parts := splitList(glob, bare); parts != nil {
		return fmt.Errorf(`%q is read as one glob; for several, write [%s]`+"\n"+`  for a comma or space in a name, write [,] or [ ]`, glob, quoteList(parts))
	}
	return nil
}

func respell(glob, reason, right string) error {
	return fmt.Errorf("%q would not match: %s; write %q", glob, reason, right)
}

// maskEscapes overwrites each class, and each escape that has a use, so that the rest is syntax.
func maskEscapes(glob string) string {
	bare := []byte(glob)
	for i := range bare {
		length := 0
		if bare[i] == '[' {
			length = strings.IndexByte(glob[i:], ']') + 1
		} else if bare[i] == '\\' && i+1 < len(bare) && strings.IndexByte(`?[]{}()\,;|!^$ `, bare[i+1]) >= 0 {
			length = 2
		}
		copy(bare[i:], strings.Repeat("_", length))
	}
	return string(bare)
}

// splitList returns the globs of a list that was written as one string, or nil. A space is
// common in names, as in "My Notes/*.md", so it counts only where a glob seems to end or begin.
func splitList(glob, bare string) (parts []string) {
	start, depth := 0, 0
	for i, c := range bare {
		left, right := bare[start:i], bare[i+1:]
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case depth > 0:
		case strings.ContainsRune(",;|\n", c), unicode.IsSpace(c) && (endsGlob(left) || startsGlob(right)):
			parts = append(parts, strings.TrimSpace(glob[start:i]))
			start = i + 1
		}
	}
	if parts == nil {
		return nil
	}
	return slices.DeleteFunc(append(parts, strings.TrimSpace(glob[start:])), func(part string) bool { return part == "" })
}

func endsGlob(text string) bool {
	return strings.Contains(baseName(text), "*.") || strings.HasSuffix(text, "/")
}

func startsGlob(text string) bool {
	return strings.HasPrefix(text, "*.") || strings.HasPrefix(text, "**")
}

// quoteList writes the items of a TOML list.
func quoteList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return strings.Join(quoted, ", ")
}
