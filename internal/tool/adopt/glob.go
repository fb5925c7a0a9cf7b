package adopt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// A globStyle is one manager's way to read a glob.
type globStyle int

const (
	// micromatch is lint-staged's: airsl's own, with groups such as ?(x) and @(a|b).
	micromatch globStyle = iota
	// gobwas is lefthook's: from the root, and a * crosses folders.
	gobwas
	// doublestar is lefthook's other: from the root, and only ** crosses folders.
	doublestar
)

// translate returns globs as airsl's own where they all mean the same there, and else as one regex.
func (style globStyle) translate(globs []string) (own []string, pattern string, err error) {
	own = mapped(globs, style.asOwn)
	if !slices.Contains(own, "") {
		return own, "", nil
	}
	if at := slices.IndexFunc(globs, func(glob string) bool { return strings.Contains(glob, "!(") }); at >= 0 {
		return nil, "", fmt.Errorf("airsl has no glob like %s", term.Quote(globs[at]))
	}
	return nil, anyOf(mapped(globs, style.asRegex)...), nil
}

// translateFor is translate for a manager that has flags, such as (?i), and takes no glob for a folder.
// Globs read better than a regex, so they stay unless that matters to one of the project's files.
func (style globStyle) translateFor(files, globs []string, flags string) (own []string, pattern string, err error) {
	own, pattern, err = style.translate(globs)
	if err != nil || len(globs) == 0 {
		return nil, "", err
	}
	exact := config.Filter{FilesRegex: flags + anyOf(mapped(globs, style.asRegex)...)}
	theirs, theirErr := exact.Compile()
	ours, ourErr := config.Filter{Files: own}.Compile()
	if pattern != "" || theirErr != nil || ourErr != nil { // The config refuses an invalid one, with the reason.
		return nil, exact.FilesRegex, nil
	}
	if slices.ContainsFunc(files, func(file string) bool {
		inOurs, _ := ours(file) // Neither looks around, so neither can run too long.
		inTheirs, _ := theirs(file)
		return inOurs != inTheirs
	}) {
		return nil, exact.FilesRegex, nil
	}
	return own, "", nil
}

// asOwn returns the glob of airsl's that matches the same, or "".
func (style globStyle) asOwn(glob string) string {
	rest, anyDepth := strings.CutPrefix(glob, "*")
	switch {
	case style == micromatch && !strings.ContainsAny(glob, "()"):
		return glob
	case style == micromatch:
		return ""
	case style == gobwas && anyDepth && !strings.ContainsAny(rest, "*?/"):
		return glob
	case style == gobwas && strings.ContainsAny(glob, "*?"):
		return ""
	case strings.Contains(glob, "/"):
		return glob
	}
	return "/" + glob
}

func (style globStyle) asRegex(glob string) string {
	var out strings.Builder
	var closers []string // of the open braces and groups
	inName := "[^/]"
	switch {
	case style == gobwas:
		inName = "."
		out.WriteString("^")
	case style == micromatch && !strings.Contains(glob, "/"):
		out.WriteString("(?:^|/)")
	default:
		out.WriteString("^")
	}
	for _, token := range regexp.MustCompile(`(?s)\\.|\[[^\]]+\]|[?*+@]?\(|\*\*/?|.`).FindAllString(strings.TrimPrefix(glob, "./"), -1) {
		last := len(closers) - 1
		isCloser := token == "}" || token == ")" && style == micromatch
		switch {
		case token == "**/" && style != gobwas:
			token = "(?:.*/)?"
		case strings.HasPrefix(token, "**"):
			token = ".*" + token[2:]
		case token == "*":
			token = inName + "*"
		case token == "?":
			token = inName
		case token == "{":
			token = "(?:"
			closers = append(closers, ")")
		case strings.HasSuffix(token, "(") && token[0] != '\\' && style == micromatch:
			token, closers = "(?:", append(closers, ")"+strings.Trim(token, "@("))
		case last >= 0 && (token == "," || token == "|"):
			token = "|"
		case last >= 0 && isCloser:
			token, closers = closers[last], closers[:last]
		case len(token) > 2 && token[0] == '[':
			token = strings.Replace(token, "[!", "[^", 1)
		default:
			token = regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
		}
		out.WriteString(token)
	}
	return out.String() + "$"
}

// literalGlob returns the glob that matches just this path.
func literalGlob(path string) string {
	return strings.ReplaceAll(regexp.MustCompile(`[][?{}()\\,;|!^$ ]`).ReplaceAllString(path, `\$0`), "*", "[*]")
}

// anyOf returns the regex that matches where one of patterns does. Empty ones don't count.
func anyOf(patterns ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return pattern == "" }), "|")
}
