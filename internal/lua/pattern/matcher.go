package pattern

import "strings"

// Work is counted in bytes examined one at a time.
const (
	// VectorSpeedup is how many bytes a vectorised search or comparison examines for one unit of work.
	VectorSpeedup = 8

	itemWork    = 4       // trying one item
	reportEvery = 1 << 14 // work between two reports
)

const (
	cacheEntries = 256
	cachedLength = 256 // longer patterns are seldom used twice, and would hold on to memory
)

// Matcher compiles and matches patterns for one engine. It keeps the captures of its last
// match, and allocates nothing to match.
type Matcher struct {
	report func(work int)
	work   int
	cache  map[string]*Pattern

	pattern *Pattern
	subject string
	spans   [maxCaptures]Span
	fault   Error
}

// Span is the part of a subject from Start up to, and without, End.
type Span struct{ Start, End int }

// NewMatcher returns a Matcher that tells report about its work, in bytes examined, every
// few microseconds. To stop a match that takes too long, report may panic.
func NewMatcher(report func(work int)) *Matcher { return &Matcher{report: report} }

// Compile returns the pattern that source spells, from the cache if it is there.
func (m *Matcher) Compile(source string) *Pattern {
	if p := m.cache[source]; p != nil {
		return p
	}
	m.spend(len(source) * 8 * itemWork)
	if len(source) > cachedLength {
		return compile(source)
	}
	if m.cache == nil || len(m.cache) == cacheEntries {
		m.cache = map[string]*Pattern{}
	}
	source = strings.Clone(source) // it may be a slice of something large
	p := compile(source)
	m.cache[source] = p
	return p
}

// Find returns the first match of p in subject that starts at from or later.
func (m *Matcher) Find(p *Pattern, subject string, from int) (match Span, found bool, err error) {
	m.pattern, m.subject = p, subject
	match = m.search(from)
	m.subject = "" // it may be large, and garbage by the next call
	if match.End == faulted {
		return Span{}, false, m.fault
	}
	return match, match.End != failed, nil
}

// Capture returns capture i, counted from 0, of the match that Find has just returned.
// A position capture is an empty span.
func (m *Matcher) Capture(i int) (span Span, isPosition bool, err error) {
	kind := m.pattern.captures[i]
	if kind == unfinished {
		return Span{}, false, Error("unfinished capture")
	}
	return m.spans[i], kind == position, nil
}

func (m *Matcher) search(start int) Span {
	p, s := m.pattern, m.subject
	for start <= len(s) {
		if !p.anchored && (p.prefix != "" || m.at(&p.skip.set, start)) {
			start = m.candidate(start)
		}
		if end := m.match(p.items, start, 1); end != failed || p.anchored {
			return Span{start, end}
		}
		if p.lead != nil {
			start = m.stretch(p.lead, start)
		}
		start++
	}
	return Span{End: failed}
}

// candidate returns the first place from i on where a match could start.
func (m *Matcher) candidate(i int) int {
	p, s := m.pattern, m.subject
	if len(p.prefix) < 2 {
		return m.stretch(&p.skip, i)
	}
	n := strings.Index(s[i:], p.prefix)
	if n < 0 {
		n = len(s) - i
	}
	m.work += n / VectorSpeedup
	return i + n
}

func (m *Matcher) stretch(r *run, i int) int {
	end, work := r.end(m.subject, i)
	m.work += work
	return end
}

func (m *Matcher) spend(work int) {
	m.work += work
	if m.work >= reportEvery {
		work, m.work = m.work, 0
		m.report(work)
	}
}
