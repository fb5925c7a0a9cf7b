package stdlib

import (
	"strings"

	"airsl/internal/lua"
	"airsl/internal/lua/pattern"
)

// search is one pattern applied to one subject.
type search struct {
	*library
	pattern *pattern.Pattern
	subject string
	from    int
	lastEnd int // where the previous match ended, or -1
	match   pattern.Span
}

func (l *library) newSearch(t *lua.Thread, subject, source string, from int) search {
	if l.matcher == nil {
		l.matcher = pattern.NewMatcher(func(work int) { l.matching.ChargeBytes(work) })
	}
	l.matching = t
	t.Reserve(len(source))
	return search{library: l, pattern: l.matcher.Compile(source), subject: subject, from: from, lastEnd: -1}
}

// next finds the next match. Its captures last until Lua code runs.
func (s *search) next(t *lua.Thread) bool {
	s.matching = t
	for s.from <= len(s.subject) {
		match, found, err := s.matcher.Find(s.pattern, s.subject, s.from)
		if err != nil {
			t.Errorf("%s", err)
		}
		if !found {
			break
		}
		if match.End != s.lastEnd {
			s.match, s.from, s.lastEnd = match, match.End, match.End
			return true
		}
		s.from++ // an empty match may not touch the one before it
	}
	s.from = len(s.subject) + 1
	return false
}

// span returns capture i. A pattern with no captures gives its whole match as the first.
func (s *search) span(t *lua.Thread, i int) (span pattern.Span, isPosition bool) {
	if i >= s.pattern.Captures() {
		if i > 0 {
			t.Errorf("invalid capture index %%%d", i+1)
		}
		return s.match, false
	}
	span, isPosition, err := s.matcher.Capture(i)
	if err != nil {
		t.Errorf("%s", err)
	}
	return span, isPosition
}

func (s *search) capture(t *lua.Thread, i int) lua.Value {
	span, isPosition := s.span(t, i)
	if isPosition {
		return lua.Int(span.Start + 1)
	}
	return substring(t, s.subject, span.Start, span.End)
}

// pushCaptures pushes every capture, and at least that many, and returns their number.
func (s *search) pushCaptures(t *lua.Thread, least int) int {
	count := max(s.pattern.Captures(), least)
	for i := range count {
		t.Push(s.capture(t, i))
	}
	return count
}

// searchArgs reads the arguments that find, match and gmatch share.
func searchArgs(c lua.Call) (subject, source string, from int) {
	subject, source = c.CheckString(1), c.CheckString(2)
	return subject, source, startOffset(c.OptInt(3, 1), len(subject))
}

func (l *library) find(c lua.Call) int {
	subject, source, from := searchArgs(c)
	if from > len(subject) {
		return c.Return(lua.Nil)
	}
	if c.Arg(4).Truthy() || pattern.IsPlain(source) {
		return findText(c, subject, source, from)
	}
	s := l.newSearch(c.Thread, subject, source, from)
	if !s.next(c.Thread) {
		return c.Return(lua.Nil)
	}
	c.Push(lua.Int(s.match.Start+1), lua.Int(s.match.End))
	return 2 + s.pushCaptures(c.Thread, 0)
}

func findText(c lua.Call, subject, text string, from int) int {
	n := strings.Index(subject[from:], text)
	if n < 0 {
		c.ChargeBytes(len(text) + (len(subject)-from)/pattern.VectorSpeedup)
		return c.Return(lua.Nil)
	}
	c.ChargeBytes(len(text) + n/pattern.VectorSpeedup)
	return c.Return(lua.Int(from+n+1), lua.Int(from+n+len(text)))
}

func (l *library) match(c lua.Call) int {
	subject, source, from := searchArgs(c)
	s := l.newSearch(c.Thread, subject, source, from)
	if !s.next(c.Thread) {
		return c.Return(lua.Nil)
	}
	return s.pushCaptures(c.Thread, 1)
}

func (l *library) gmatch(c lua.Call) int {
	subject, source, from := searchArgs(c)
	s := l.newSearch(c.Thread, subject, pattern.Unanchored(source), from)
	return c.Return(lua.NewFunction("?", func(c lua.Call) int {
		if !s.next(c.Thread) {
			return 0
		}
		return s.pushCaptures(c.Thread, 1)
	}))
}

func (l *library) gsub(c lua.Call) int {
	subject, source := c.CheckString(1), c.CheckString(2)
	limit, replacement := c.OptInt(4, len(subject)+1), c.Arg(3)
	template, isTemplate := replacement.ToText()
	kind := replacement.Type()
	if !isTemplate && kind != lua.TypeTable && kind != lua.TypeFunction {
		c.TypeError(3, "string/function/table")
	}
	s := l.newSearch(c.Thread, subject, source, 0)
	if s.pattern.Anchored() {
		limit = min(limit, 1)
	}

	c.ChargeBytes(len(template))
	isText := isTemplate && !strings.Contains(template, "%")
	out := c.NewBuffer()
	count, copied := 0, 0
	for ; count < limit && s.next(c.Thread); count++ {
		if count == 0 {
			out.Grow(len(subject) + len(subject)/8 + len(template))
		}
		if copied < s.match.Start {
			out.Add(subject[copied:s.match.Start])
		}
		copied = s.match.End
		switch {
		case isText:
			out.Add(template)
		case isTemplate:
			s.expand(c.Thread, &out, template)
		case kind == lua.TypeTable:
			s.substitute(c.Thread, &out, c.Index(replacement, s.capture(c.Thread, 0)))
		default:
			s.substitute(c.Thread, &out, s.call(c.Thread, replacement))
		}
	}
	if count == 0 {
		return c.Return(lua.String(subject), lua.Int(0))
	}
	c.Charge(count / 2)
	out.Add(subject[copied:])
	result := out.String()
	if len(result) < len(subject)/2 { // give back the room that it did not need
		c.Reserve(len(result))
		result = strings.Clone(result)
	}
	return c.Return(lua.String(result), lua.Int(count))
}

// expand adds template, with the captures that it names filled in.
func (s *search) expand(t *lua.Thread, out *lua.Buffer, template string) {
	t.Charge(1 + len(template)/8)
	for {
		i := strings.IndexByte(template, '%')
		if i < 0 {
			out.Add(template)
			return
		}
		if i > 0 {
			out.Add(template[:i])
		}
		switch name := byteAt(template, i+1); {
		case name == '%':
			out.AddByte('%')
		case name == '0':
			out.Add(s.subject[s.match.Start:s.match.End])
		case !isDigit(name):
			t.Errorf("invalid use of '%%' in replacement string")
		default:
			if span, isPosition := s.span(t, int(name-'1')); isPosition {
				addNumber(out, float64(span.Start+1))
			} else {
				out.Add(s.subject[span.Start:span.End])
			}
		}
		template = template[i+2:]
	}
}

func (s *search) call(t *lua.Thread, fn lua.Value) lua.Value {
	args := make([]lua.Value, 0, 4)
	for i := range max(s.pattern.Captures(), 1) {
		args = append(args, s.capture(t, i))
	}
	return t.Call1(fn, args...)
}

// substitute adds what a table or a function gave for the match.
func (s *search) substitute(t *lua.Thread, out *lua.Buffer, v lua.Value) {
	t.Charge(2)
	text, ok := v.ToText()
	switch {
	case !v.Truthy():
		text = s.subject[s.match.Start:s.match.End]
	case !ok:
		t.Errorf("invalid replacement value (a %s)", v.Type())
	}
	out.Add(text)
}
