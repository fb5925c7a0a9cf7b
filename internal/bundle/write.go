package bundle

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"airsl/internal/term"
)

// A script's own first line is not reused, since it may hold grants.
const header = `#!/usr/bin/env airsl
%s(%d)
-- Written by "airsl bundle": a script, its modules and its embedded files.
-- It holds no grants. "airsl caps" on this file lists those that it needs.
`

// String returns the text of the bundle, which depends on nothing but its contents.
func (b *Bundle) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, header, opening, version)
	declare := func(word, name, content string) {
		fmt.Fprintf(&out, "\n%s %s %s\n", word, quoted(name), literal(content))
	}
	declare(asScript, b.Script.Path, plainSource(b.Script.Text))
	for _, name := range slices.Sorted(maps.Keys(b.Modules)) {
		declare(asModule, name, plainSource(b.Modules[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(b.Folders)) {
		fmt.Fprintf(&out, "\n%s %s\n", asFolder, quoted(name))
	}
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		declare(asFile, name, b.Files[name])
	}
	fmt.Fprintf(&out, "\n%s()\n", closing)
	return out.String()
}

// plainSource drops what Lua itself ignores: a byte order mark, and the kind of line end.
func plainSource(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, byteOrderMark))
}

// literal writes text as it is, unless a long string would alter it or a
// terminal would hide some of it from a reviewer.
func literal(text string) string {
	if term.Text(text) != text {
		return quoted(text)
	}
	longest := 0 // run of = after a ]
	for part := range strings.SplitSeq(text[strings.IndexByte(text+"]", ']'):], "]") {
		longest = max(longest, len(part)-len(strings.TrimLeft(part, "=")))
	}
	level := strings.Repeat("=", longest+1)
	return "[" + level + "[\n" + text + "]" + level + "]"
}

// quoted writes any bytes with escapes, and starts a new line wherever they do.
func quoted(text string) string {
	const width = 100
	out, lineStart := []byte{'"'}, 0
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n' || r == '\r' || r == '\t':
			out = append(out, term.Line(text[:size])...)
		case r == ' ' && len(out) > lineStart: // at the start, \z would skip it
			out = append(out, ' ')
		case r != ' ' && unicode.IsPrint(r) && r != utf8.RuneError:
			out = append(out, text[:size]...)
		default:
			for _, c := range []byte(text[:size]) {
				out = fmt.Appendf(out, `\x%02x`, c)
			}
		}
		text = text[size:]
		if text != "" && (r == '\n' || len(out)-lineStart >= width) {
			out = append(out, "\\z\n"...)
			lineStart = len(out)
		}
	}
	return string(append(out, '"'))
}
