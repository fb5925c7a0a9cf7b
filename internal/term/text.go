// Package term is how airsl talks to a terminal: one set of styles, one layout,
// text that stays text, and suggestions for mistyped names.
package term

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line escapes everything in text that could drive a terminal or start a new
// line. Use it on paths and names.
func Line(text string) string { return escape(text, "") }

// Text is Line for a message: it keeps newlines and tabs.
func Text(text string) string { return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t") }

// TextFor is Text if stream is a terminal. Any other reader gets the exact bytes.
func TextFor(stream any, text string) string {
	if IsTerminal(stream) {
		return Text(text)
	}
	return text
}

func escape(text, keep string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		invalid := r == utf8.RuneError && size == 1
		isControl := unicode.IsControl(r) && !strings.ContainsRune(keep, r)
		if invalid || isControl || unicode.Is(unicode.Bidi_Control, r) {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Output is TextFor for what a program printed: a terminal keeps its colours, and a reset follows.
func Output(stream any, text string) string {
	if !IsTerminal(stream) {
		return text
	}
	const start, reset = "\x1b[", "\x1b[m"
	parts := strings.Split(text, start)
	if len(parts) == 1 {
		return Text(text)
	}
	var out strings.Builder
	out.WriteString(Text(parts[0]))
	for _, part := range parts[1:] {
		if rest := strings.TrimLeft(part, "0123456789;"); strings.HasPrefix(rest, "m") {
			out.WriteString(start + Text(part))
		} else {
			out.WriteString(Text(start + part))
		}
	}
	return out.String() + reset
}
