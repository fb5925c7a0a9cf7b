package pattern

import "strings"

// What match returns in place of an end position.
const (
	failed  = -1
	faulted = -2
)

// match returns where items end when they start at subject[i]. Depth counts what C Lua's
// matcher would have on its stack, so that the same patterns are too complex for both.
func (m *Matcher) match(items []item, i, depth int) int {
	s := m.subject
	for n := range items {
		if depth > maxDepth {
			break
		}
		m.spend(itemWork)
		switch it := &items[n]; it.op {
		case opText:
			i = m.text(it.text, i)
			if i == failed {
				return failed
			}
		case opOne:
			if !m.at(&it.set, i) {
				return failed
			}
			i++
		case opOptional:
			if !m.at(&it.set, i) {
				continue
			}
			if it.settled {
				i, depth = i+1, depth+1
			} else if end := m.match(items[n+1:], i+1, depth+1); end != failed {
				return end
			}
		case opStar, opPlus, opLazy:
			if !m.at(&it.set, i) {
				if it.op == opPlus {
					return failed
				}
				continue
			}
			depth++
			switch {
			case it.settled:
				i = m.stretch(&it.run, i+1)
			case it.op == opLazy:
				return m.shortest(it, items[n+1:], i, depth)
			case it.op == opPlus:
				return m.longest(it, items[n+1:], i+1, depth)
			default:
				return m.longest(it, items[n+1:], i, depth)
			}
		case opOpen, opPosition:
			m.spans[it.capture] = Span{i, i}
			depth++
		case opClose:
			m.spans[it.capture].End = i
			depth++
		case opBalance:
			i = m.balance(it.text[0], it.text[1], i)
			if i == failed {
				return failed
			}
		case opFrontier:
			if it.set.has(byteOrZero(s, i-1)) || !it.set.has(byteOrZero(s, i)) {
				return failed
			}
		case opBackref:
			if m.pattern.captures[it.capture] == position {
				return failed
			}
			span := m.spans[it.capture]
			i = m.text(s[span.Start:span.End], i)
			if i == failed {
				return failed
			}
		case opEnd:
			if i != len(s) {
				return failed
			}
		case opFault:
			m.fault = Error(it.text)
			return faulted
		}
	}
	if depth > maxDepth {
		m.fault = ErrTooComplex
		return faulted
	}
	return i
}

// at reports whether the subject has a byte of set at i.
func (m *Matcher) at(set *byteSet, i int) bool {
	return uint(i) < uint(len(m.subject)) && set.has(m.subject[i])
}

func byteOrZero(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

func (m *Matcher) text(text string, i int) int {
	m.work += len(text) / VectorSpeedup
	if strings.HasPrefix(m.subject[i:], text) {
		return i + len(text)
	}
	return failed
}

// longest repeats it as often as it can, then gives bytes back, down to least, until rest matches.
func (m *Matcher) longest(it *item, rest []item, least, depth int) int {
	for i := m.stretch(&it.run, least); i >= least; i-- {
		m.work++
		if i == len(m.subject) || it.follow.has(m.subject[i]) {
			if end := m.match(rest, i, depth); end != failed {
				return end
			}
		}
	}
	m.spend(0)
	return failed
}

// shortest repeats it until rest matches.
func (m *Matcher) shortest(it *item, rest []item, i, depth int) int {
	for ; ; i++ {
		i = m.stretch(&it.run, i)
		if end := m.match(rest, i, depth); end != failed || !m.at(&it.set, i) {
			return end
		}
	}
}

func (m *Matcher) balance(opener, closer byte, start int) int {
	s := m.subject
	if start == len(s) || s[start] != opener {
		return failed
	}
	pending := 1
	for i := start + 1; i < len(s); i++ {
		switch s[i] {
		case closer:
			pending--
			if pending == 0 {
				m.work += i - start
				return i + 1
			}
		case opener:
			pending++
		}
	}
	m.work += len(s) - start
	return failed
}
