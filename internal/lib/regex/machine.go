package regex

import (
	"unicode/utf8"
)

// A machine runs all the ways through a program in lockstep, one character at
// a time (Pike's algorithm), so a search is linear in the text. It stands in
// for package regexp's matcher, whose \b knows only ASCII, which cannot resume
// where a prefilter points, and which cannot be stopped by a meter.
type machine struct {
	program  []instruction
	start    uint32
	anchored bool    // a match can only start at the start of the text
	bytewise bool    // the pattern can match part of a character, so a step is one byte
	first    byteSet // the bytes that a match can start at

	wideCost int // the most work that testing a character outside ASCII takes

	text string
	pos  int
	char rune // at pos
	step int
	work int

	// A thread is a program counter followed by its slots. Each list is in
	// order of preference, and holds only threads that consumed a character.
	current, next []int
	blank, match  []int // slots: a start and an end for each group wanted
}

// chargeEvery is how much work the machine does between reports to the meter.
const chargeEvery = 1 << 16

// find leaves in m.match the leftmost match that starts at or after pos.
func (m *machine) find(pos int, filter *prefilter, meter Meter) (found bool) {
	text, stride := m.text, 1+len(m.match)
	m.current = m.current[:0]
	from, until := pos, -1 // no match starts before from; ask again after until
	for {
		if pos > until && !found {
			if m.anchored {
				from, until = 0, len(text)
			} else {
				from, until = filter.next(text, pos)
			}
		}
		if len(m.current) == 0 {
			isPastAnchor := m.anchored && pos > 0
			if found || from > len(text) || isPastAnchor {
				return found
			}
			for pos = max(pos, from); pos < until && text[pos] < utf8.RuneSelf && !m.first.has(text[pos]) && !m.anchored; {
				pos++
			}
		}
		size := 1
		if pos < len(text) && text[pos] < utf8.RuneSelf {
			m.char = rune(text[pos])
		} else {
			m.char, size = m.decode(text, pos)
		}
		m.pos, m.next = pos, m.next[:0]
		m.step++
		for i := 0; i < len(m.current); i += stride {
			if m.follow(uint32(m.current[i]), m.current[i+1:i+stride]) {
				found = true
				break // the threads after this one are less preferred
			}
		}
		if !found && pos >= from && (size == 0 || m.first.has(text[pos])) {
			m.blank[0] = pos
			found = m.follow(m.start, m.blank)
		}
		if size == 0 {
			return found
		}
		m.current, m.next = m.next, m.current
		pos += size
		if m.work > chargeEvery {
			meter(m.work)
			m.work = 0
		}
	}
}

// decode returns the character at pos, and the length of the step from there.
func (m *machine) decode(text string, pos int) (rune, int) {
	r, size := decode(text, pos)
	if m.bytewise {
		size = min(size, 1)
	}
	return r, size
}

// consumeByte is opConsume at a byte outside ASCII, in a machine that steps by bytes.
func (m *machine) consumeByte(in *instruction, slots []int) {
	if in.class.raw.has(m.text[m.pos]) {
		m.next = append(append(m.next, int(in.out)), slots...)
	}
	if !in.class.contains(m.char) || insideCharacter(m.text, m.pos) {
		return
	}
	pc := int(in.out)
	if _, size := decode(m.text, m.pos); size > 1 {
		pc = int(in.arg) + size - 2 // see addDelays
	}
	m.next = append(append(m.next, pc), slots...)
}

func insideCharacter(text string, pos int) bool {
	start := alignBack(text, pos, max(pos-utf8.UTFMax+1, 0))
	_, size := decode(text, start)
	return start < pos && pos < start+size
}

// follow takes one thread as far as it goes at this position, and reports
// whether it matched.
func (m *machine) follow(pc uint32, slots []int) bool {
	for {
		in := &m.program[pc]
		if in.visited == m.step {
			return false
		}
		in.visited = m.step
		m.work++
		switch in.op {
		case opConsume:
			accepted := uint32(m.char) < utf8.RuneSelf && in.class.ascii.has(byte(m.char))
			if m.char >= utf8.RuneSelf {
				m.work += m.wideCost
				if m.bytewise {
					m.consumeByte(in, slots)
					return false
				}
				accepted = in.class.contains(m.char)
			}
			if accepted {
				if len(slots) == 2 { // most searches: spare them the call that copies
					m.next = append(m.next, int(in.out), slots[0], 0)
				} else {
					m.next = append(append(m.next, int(in.out)), slots...)
					m.work += len(slots) / 8
				}
			}
			return false
		case opSplit:
			if m.follow(in.out, slots) {
				return true
			}
			pc = in.arg
			continue
		case opSave:
			if int(in.arg) < len(slots) {
				old := slots[in.arg]
				slots[in.arg] = m.pos
				matched := m.follow(in.out, slots)
				slots[in.arg] = old
				return matched
			}
		case opAssert:
			if !in.assertion.holds(m.text, m.pos) {
				return false
			}
		case opMatch:
			m.match[0], m.match[1] = slots[0], m.pos
			if len(slots) > 2 {
				copy(m.match[2:], slots[2:])
			}
			return true
		case opFail:
			return false
		}
		pc = in.out
	}
}
