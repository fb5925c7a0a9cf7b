package regex

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

type opcode uint8

const (
	opFail opcode = iota
	opConsume
	opSplit // try out, then arg
	opSave  // store the position in slot arg
	opAssert
	opJump
	opMatch
)

type instruction struct {
	op        opcode
	assertion assertion
	out, arg  uint32
	visited   int // the machine's step when it last came here
	class     class
}

// load turns prog into the machine's own instructions.
func (m *machine) load(t *translator, prog *syntax.Prog) {
	m.program = make([]instruction, len(prog.Inst))
	m.start, m.wideCost = uint32(prog.Start), 1+t.longestClass/8
	m.anchored = prog.StartCond()&syntax.EmptyBeginText != 0
	var latest struct { // a count repeats one class many times
		ranges []rune
		class  class
	}
	for pc, from := range prog.Inst {
		in := &m.program[pc]
		in.out, in.arg = from.Out, from.Arg
		switch from.Op {
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			in.op = opConsume
			if len(from.Rune) == 1 {
				in.class = t.literalClass(from.Rune[0], syntax.Flags(from.Arg))
				break
			}
			if !slices.Equal(from.Rune, latest.ranges) {
				latest.ranges, latest.class = from.Rune, t.classOf(from.Rune)
			}
			in.class = latest.class
		case syntax.InstAlt, syntax.InstAltMatch:
			in.op = opSplit
		case syntax.InstCapture:
			switch mark := t.markers[from.Arg/2-1]; {
			case mark.assertion == 0:
				in.op, in.arg = opSave, uint32(2*mark.group)+from.Arg%2
			case from.Arg%2 == 0:
				in.op, in.assertion = opAssert, mark.assertion
			default:
				in.op = opJump
			}
		case syntax.InstEmptyWidth:
			in.op, in.assertion = opAssert, textEnd
			if syntax.EmptyOp(from.Arg) == syntax.EmptyBeginText {
				in.assertion = textStart
			}
		case syntax.InstNop:
			in.op = opJump
		case syntax.InstMatch:
			in.op = opMatch
		}
	}
	m.bytewise = slices.ContainsFunc(t.predicates, func(p predicate) bool { return p.test == nil })
	if m.bytewise {
		m.addDelays()
	}
	m.step++
	m.collectFirst(m.start)
}

// addDelays serves a machine that steps by bytes. An instruction that accepts a
// longer character there must let its other bytes pass, so its arg becomes the
// first of three instructions that wait for one, two and three bytes.
func (m *machine) addDelays() {
	anything := class{ascii: byteSet{anyByte[0], anyByte[1]}, raw: nonASCII}
	for pc, in := range m.program {
		if in.op != opConsume || len(in.class.listed)+len(in.class.tests) == 0 {
			continue
		}
		m.program[pc].arg = uint32(len(m.program))
		for out := in.out; len(m.program) < int(m.program[pc].arg)+utf8.UTFMax-1; out = uint32(len(m.program) - 1) {
			m.program = append(m.program, instruction{op: opConsume, out: out, class: anything})
		}
	}
}

func (m *machine) collectFirst(pc uint32) {
	for in := &m.program[pc]; in.visited != m.step && in.op != opFail; in = &m.program[in.out] {
		in.visited = m.step
		switch in.op {
		case opConsume:
			m.first.merge(in.class.bytes())
			return
		case opMatch:
			m.first = anyByte
			return
		case opSplit:
			m.collectFirst(in.arg)
		}
	}
}
