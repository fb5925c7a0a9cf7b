package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error is a syntax error.
type Error struct {
	File    string
	Line    int
	Column  int // in characters, from 1
	Message string
	// before and after are the source line on either side of the error.
	before, after string
}

// Error is one line: "file:line:column: message".
func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Excerpt returns the source line, and a line with a caret under the error.
// A long line is cut around the error to fit a terminal.
func (e *Error) Excerpt() (source, caret string) {
	const beforeWidth, lineWidth = 48, 68
	before := []rune(strings.ReplaceAll(strings.TrimLeft(e.before, " \t"), "\t", " "))
	after := []rune(strings.ReplaceAll(e.after, "\t", " "))
	if len(before) > beforeWidth {
		before = append([]rune("..."), before[len(before)-beforeWidth:]...)
	}
	if room := lineWidth - len(before); len(after) > room {
		after = append(after[:room], []rune("...")...)
	}
	return string(before) + string(after), strings.Repeat(" ", len(before)) + "^"
}

// place is a position in the source.
type place struct{ offset, line int }

// failAt ends the parse; Parse recovers the error.
func (l *lexer) failAt(at place, format string, args ...any) {
	before := l.source[strings.LastIndexAny(l.source[:at.offset], "\r\n")+1 : at.offset]
	after := l.source[at.offset:]
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	panic(&Error{
		File: l.file, Line: at.line, Column: utf8.RuneCountInString(before) + 1,
		Message: fmt.Sprintf(format, args...), before: before, after: after,
	})
}

// failNear blames the text from the start of the current token to where the lexer stands.
func (l *lexer) failNear(message string) {
	const longest = 40
	near := l.source[l.start.offset:min(l.offset, len(l.source))]
	if end := strings.IndexAny(near, "\r\n"); end >= 0 {
		near = near[:end]
	}
	switch {
	case near == "":
		l.failAt(l.start, "%s near <eof>", message)
	case len(near) > longest:
		near = strings.ToValidUTF8(near[:longest], "") + "..."
	}
	l.failAt(l.start, "%s near '%s'", message, near)
}
