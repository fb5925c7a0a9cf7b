package pattern

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// describe gives the first match and its captures, or the error, as text.
func describe(m *Matcher, p *Pattern, subject string) string {
	match, found, err := m.Find(p, subject, 0)
	if err != nil {
		return err.Error()
	}
	if !found {
		return "none"
	}
	text := fmt.Sprintf("%d:%s", match.Start, subject[match.Start:match.End])
	for i := range p.Captures() {
		switch span, isPosition, err := m.Capture(i); {
		case err != nil:
			return err.Error()
		case isPosition:
			text += fmt.Sprintf("|@%d", span.Start)
		default:
			text += "|" + subject[span.Start:span.End]
		}
	}
	return text
}

func TestFind(t *testing.T) {
	m := NewMatcher(func(int) {})
	for _, c := range []struct{ pattern, subject, want string }{
		{"", "abc", "0:"},
		{"%d+", "abc123d", "3:123"},
		{"^b", "ab", "none"},
		{"b$", "bab", "2:b"},
		{"a$b^", "a$b^", "0:a$b^"},
		{"^%s*(.-)%s*$", "  a b ", "0:  a b |a b"},
		{"(a*(.)%w(%s*))", "aaab  c", "0:aaab  |aaab  |a|  "},
		{"()b()", "abc", "1:b|@1|@2"},
		{"%b()", "f(a(b))c)", "1:(a(b))"},
		{"%f[%w]%w+%f[%W]", "..ab", "2:ab"},
		{`(["'])(.-)%1`, `x"a'b"`, `1:"a'b"|"|a'b`},
		{"(a+)b%1", "aaba", "1:aba|a"},
		{"[]]", "a]", "1:]"},
		{"[^]]+", "]a]", "1:a"},
		{"[a-]+", "b-a", "1:-a"},
		{"[%a-z]+", "1-q", "1:-q"},
		{"%p+", "a!/:@[`{~\x7f", "1:!/:@[`{~"},
		{"%A+", "a\xe9\x00", "1:\xe9\x00"},
		{"a?ab", "ab", "0:ab"},
		{"b[", "a", "none"},
		{"a[", "a", "malformed pattern (missing ']')"},
		{"%", "a", "malformed pattern (ends with '%')"},
		{"%b(", "a", "malformed pattern (missing arguments to '%b')"},
		{"%fa", "a", "missing '[' after '%f' in pattern"},
		{"(a%1)", "a", "invalid capture index %1"},
		{"a)", "a", "invalid pattern capture"},
		{"(a", "a", "unfinished capture"},
		{strings.Repeat("()", 33), "", "too many captures"},
		{strings.Repeat("a?", 199), strings.Repeat("a", 199), "0:" + strings.Repeat("a", 199)},
		{strings.Repeat("a?", 200), strings.Repeat("a", 200), "pattern too complex"},
		{strings.Repeat("a?", maxItems+1), "", "pattern too complex"},
	} {
		if got := describe(m, m.Compile(c.pattern), c.subject); got != c.want {
			t.Errorf("%.40q on %.40q: got %.40q, want %.40q", c.pattern, c.subject, got, c.want)
		}
	}
}

func TestScanningIsLinear(t *testing.T) {
	subject := strings.Repeat("a", 1<<20)
	for _, source := range []string{"%w+@", "(.-)\n", "a*b", ".*%d", "needle", "%s+$"} {
		work := 0
		m := NewMatcher(func(n int) { work += n })
		if got := describe(m, m.Compile(source), subject); got != "none" || work > 3*len(subject) {
			t.Errorf("%q: got %.20q for %d work", source, got, work)
		}
	}
}

var errSpent = errors.New("budget spent")

// withinBudget reports whether use ended before its matcher had done that much work.
func withinBudget(budget int, use func(*Matcher)) (ended bool) {
	defer func() {
		if r := recover(); r != nil && r != any(errSpent) {
			panic(r)
		}
	}()
	use(NewMatcher(func(work int) {
		if budget -= work; budget < 0 {
			panic(errSpent)
		}
	}))
	return true
}

func TestReportStopsABlowUp(t *testing.T) {
	for source, subject := range map[string]string{
		strings.Repeat("a*", 30) + "b":       strings.Repeat("a", 60),
		strings.Repeat(".-", 30) + "b":       strings.Repeat("a", 60),
		strings.Repeat("a?", 60) + "a%d":     strings.Repeat("a", 60),
		"%b()":                               strings.Repeat("(", 1<<16),
		"(.*)%1b":                            strings.Repeat("a", 1<<16),
		"." + strings.Repeat("a", 1e4) + "b": strings.Repeat("a", 1<<16),
	} {
		if withinBudget(1e6, func(m *Matcher) { describe(m, m.Compile(source), subject) }) {
			t.Errorf("%.40q was not stopped", source)
		}
	}
}

func TestMatchingAllocatesNothing(t *testing.T) {
	m := NewMatcher(func(int) {})
	allocations := testing.AllocsPerRun(10, func() {
		if _, found, _ := m.Find(m.Compile("(%w+)=(.-);"), "  key=value;", 0); !found {
			t.Error("no match")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// unplanned compiles source with every shortcut turned off.
func unplanned(source string) *Pattern {
	p := compile(source)
	p.prefix, p.skip, p.lead = "", run{}, nil
	for i := range p.items {
		it := &p.items[i]
		it.settled, it.follow, it.run = false, everyByte(), run{set: it.set}
		if it.op == opLazy {
			it.run = run{}
		}
	}
	return p
}

func checkShortcuts(t rapid.TB, source, subject string) {
	withinBudget(1e6, func(m *Matcher) {
		want := describe(m, unplanned(source), subject)
		// A shortcut may skip a doomed attempt that would have nested too deeply.
		if got := describe(m, compile(source), subject); got != want && want != string(ErrTooComplex) {
			t.Fatalf("%q on %q: got %q, want %q", source, subject, got, want)
		}
	})
}

func TestShortcutsChangeNoResult(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Fields("a b a* a+ b- b? . .- .* [^a]+ %d* ( ) () %1 %bab %f[a] ^ $ ab ["))
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "pattern"), "")
		for _, subject := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("ab1")), 0, 8, -1), 20, 20).Draw(t, "subjects") {
			checkShortcuts(t, source, subject)
		}
	})
}

func FuzzFind(f *testing.F) {
	f.Add("^%s*(.-)%s*$", "  a b ")
	f.Add("(%w+)=%b{}%f[^%]a-c]%1?", "k={{}}k")
	f.Add("()a*[^b]+b-c?", "aaxbbc")
	f.Fuzz(func(t *testing.T, source, subject string) { checkShortcuts(t, source, subject) })
}
