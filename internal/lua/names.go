package lua

import "airsl/internal/lua/lower"

// This file reads go-lua's bytecode to find what a register was called in the
// source, so that an error can name the right variable, or none.

// instruction is one Lua 5.2 instruction.
type instruction uint32

// The opcodes that we need to tell apart, in Lua 5.2's numbering.
const (
	opMove = iota
	opLoadK
	_
	_
	opLoadNil
	opGetUpValue
	opGetTableUp
	opGetTable
	opSetTableUp
	opSetUpValue
	opSetTable
	_
	opSelf
	opAdd
	opSub
	opMul
	opDiv
	opMod
	opPow
	opUnaryMinus
	_
	opLength
	_
	opJump
	opEqual
	opLess
	opLessOrEqual
	opTest
	_
	opCall
	opTailCall
	opReturn
	_
	_
	opTForCall
	_
	opSetList
	_
	opVarArg
	opExtraArg
)

const (
	// constantBit marks an operand as an index of a constant, not a register.
	constantBit = 1 << 8
	// tailCalled is the bit of callStatus that says a frame replaced its caller's.
	tailCalled = 1 << 6
)

func (i instruction) op() int   { return int(i & 0x3f) }
func (i instruction) a() int    { return int(i >> 6 & 0xff) }
func (i instruction) b() int    { return int(i >> 23) }
func (i instruction) c() int    { return int(i >> 14 & 0x1ff) }
func (i instruction) bx() int   { return int(i >> 14) }
func (i instruction) jump() int { return i.bx() - (1<<17 - 1) }

// writes reports whether i may change the register.
func (i instruction) writes(register int) bool {
	switch i.op() {
	case opSetTableUp, opSetUpValue, opSetTable, opJump, opEqual, opLess, opLessOrEqual,
		opTest, opReturn, opSetList, opExtraArg:
		return false
	case opLoadNil:
		return i.a() <= register && register <= i.a()+i.b()
	case opCall, opTailCall, opVarArg:
		return register >= i.a()
	case opSelf:
		return register == i.a() || register == i.a()+1
	case opTForCall:
		return register >= i.a()+2
	}
	return register == i.a()
}

// variable is where a value came from, such as {"local", "x"}. It is zero if unknown.
type variable struct {
	kind, name string
	table      string // what a field's table was called
}

func named(kind, name string) variable {
	if lower.IsHidden(name) {
		return variable{}
	}
	return variable{kind: kind, name: name}
}

// String is the suffix of an error message: " (local 'x')", or nothing.
func (v variable) String() string {
	if v.kind == "" {
		return ""
	}
	return " (" + v.kind + " '" + v.name + "')"
}

// operandName names a register or a constant, as the instruction at pc sees it.
func (p *prototype) operandName(pc, operand int) variable {
	if operand&constantBit != 0 {
		return p.constantName(operand &^ constantBit)
	}
	if name := p.localName(pc, operand); name != "" {
		return named("local", name)
	}
	pc = p.lastWrite(pc, operand)
	if pc < 0 {
		return variable{}
	}
	switch i := p.code[pc]; i.op() {
	case opMove:
		if i.b() < i.a() {
			return p.operandName(pc, i.b())
		}
	case opLoadK:
		return p.constantName(i.bx())
	case opGetUpValue:
		return named("upvalue", p.upValues[i.b()].name)
	case opGetTableUp:
		return p.fieldName(pc, p.upValues[i.b()].name, i.c())
	case opGetTable:
		return p.fieldName(pc, p.operandName(pc, i.b()).name, i.c())
	case opSelf:
		if key := p.operandName(pc, i.c()); key.kind == "constant" && operand == i.a() {
			return variable{kind: "method", name: key.name}
		}
	}
	return variable{}
}

func (p *prototype) constantName(index int) variable {
	if text, ok := p.constants[index].AsString(); ok {
		return variable{kind: "constant", name: text}
	}
	return variable{}
}

func (p *prototype) fieldName(pc int, table string, keyOperand int) variable {
	key := p.operandName(pc, keyOperand)
	if key.kind != "constant" {
		key.name = "?"
	}
	if table == "_ENV" {
		return variable{kind: "global", name: key.name, table: table}
	}
	return variable{kind: "field", name: key.name, table: table}
}

func (p *prototype) localName(pc, register int) string {
	for _, local := range p.localVariables {
		if local.startPC <= pc && pc < local.endPC {
			if register == 0 {
				return local.name
			}
			register--
		}
	}
	return ""
}

// lastWrite finds the instruction that gave a register its value at pc. It
// returns -1 if that depends on a branch.
func (p *prototype) lastWrite(pc, register int) int {
	found, joinAt := -1, 0
	for at, i := range p.code[:pc] {
		if target := at + 1 + i.jump(); i.op() == opJump && target <= pc {
			joinAt = max(joinAt, target)
		}
		if i.writes(register) {
			found = at
			if at < joinAt {
				found = -1
			}
		}
	}
	return found
}

// callSite returns what the caller of frame called the function.
func (t *Thread) callSite(frame *callInfo) variable {
	caller := frame.previous
	if caller == nil || frame.callStatus&tailCalled != 0 || t.closureOf(caller) == nil {
		return variable{}
	}
	p := t.closureOf(caller).prototype
	switch i := p.code[caller.pc()]; i.op() {
	case opCall, opTailCall:
		return p.operandName(caller.pc(), i.a())
	case opTForCall:
		return forIterator
	}
	return variable{}
}

var forIterator = variable{kind: "for iterator", name: "for iterator"}

// argumentName returns what the caller of a helper called its argument n.
func (c Call) argumentName(n int) string {
	caller := c.callInfo.previous
	p := c.closureOf(caller).prototype
	return p.operandName(caller.pc(), p.code[caller.pc()].a()+n).String()
}
