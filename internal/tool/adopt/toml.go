package adopt

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

func (h hook) String() string {
	var out strings.Builder
	out.WriteString("[[hook]]\n")
	line := func(key, value string, given bool) {
		if given {
			fmt.Fprintf(&out, "%s = %s\n", key, value)
		}
	}
	text := func(key, value string) { line(key, quote(value), value != "") }
	list := func(key string, values []string) { line(key, quoteList(values), len(values) > 0) }
	oneOrMore := func(key string, values []string) {
		if len(values) == 1 {
			text(key, values[0])
		} else {
			list(key, values)
		}
	}
	if !slices.Contains(h.use, h.name) {
		text("name", h.name)
	}
	oneOrMore("use", h.use)
	oneOrMore("on", mapped(h.on, func(event string) string { return "git:" + event }))
	list("run", h.run)
	list("args", h.args)
	text("dir", h.dir)
	oneOrMore("files", h.filter.Files)
	text("files_regex", h.filter.FilesRegex)
	oneOrMore("exclude", h.filter.Exclude)
	text("exclude_regex", h.filter.ExcludeRegex)
	oneOrMore("types", h.filter.Types.All)
	line("pass_files", "false", h.noFiles)
	line("fix", "true", h.fix)
	oneOrMore("after", h.after)
	oneOrMore("skip_during", h.skipDuring)
	text("timeout", h.timeout)
	line("verbose", "true", h.verbose)
	variables := mapped(slices.Sorted(maps.Keys(h.set)), func(name string) string { return quote(name) + " = " + quote(h.set[name]) })
	line("set", "{ "+strings.Join(variables, ", ")+" }", len(variables) > 0)
	list("exec", h.exec)
	list("env", h.env)
	list("read", h.read)
	line("listen", "true", h.listen)
	return out.String()
}

// quote returns text as a TOML string: in single quotes where that spares escapes.
func quote(text string) string {
	if strings.ContainsAny(text, `\"`) && !strings.ContainsFunc(text, func(r rune) bool { return r == '\'' || !unicode.IsPrint(r) }) {
		return "'" + text + "'"
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\U%08X`, r)
		}
	}
	return `"` + out.String() + `"`
}

func quoteList(values []string) string {
	const width = 100
	quoted := mapped(values, quote)
	if line := strings.Join(quoted, ", "); len(line) <= width {
		return "[" + line + "]"
	}
	return "[\n  " + strings.Join(quoted, ",\n  ") + ",\n]"
}
