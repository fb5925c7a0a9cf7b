package lua

import "strings"

// Two of go-lua's faults lie in instructions that are too common to lower into
// helper calls. Its arithmetic reads a string with the source scanner, so "5--x"
// is 5, and its == calls __eq only if both sides have the same one. So those
// instructions get handlers of ours, which finish the common case themselves:
// passing that on to go-lua's would make a numeric loop a third slower.

// goLuaHandlers are go-lua's own handlers, by opcode.
var goLuaHandlers [opEqual + 1]opHandler

func init() {
	copy(goLuaHandlers[:], opHandlers)
	for _, op := range [...]int{opAdd, opSub, opMul, opDiv} {
		opHandlers[op] = runArithmetic
	}
	opHandlers[opPow], opHandlers[opUnaryMinus] = runAnyArithmetic, runAnyArithmetic
	opHandlers[opEqual] = runEqual
}

func runArithmetic(r *running, i instruction) (opHandler, instruction) {
	x, leftIsNumber := r.operand(i.b()).raw.(float64)
	y, rightIsNumber := r.operand(i.c()).raw.(float64)
	if !leftIsNumber || !rightIsNumber || r.hookIsDue() {
		return runAnyArithmetic(r, i)
	}
	switch i.op() {
	case opAdd:
		x += y
	case opSub:
		x -= y
	case opMul:
		x *= y
	default:
		x /= y
	}
	r.frame[i.a()] = Value{x}
	return r.next()
}

// runAnyArithmetic leaves a string operand to the metamethods, as Lua 5.4 does.
func runAnyArithmetic(r *running, i instruction) (opHandler, instruction) {
	event, left, right := "__unm", r.operand(i.b()), r.operand(i.b())
	if i.op() != opUnaryMinus {
		event, right = arithmeticEvents[i.op()-opAdd], r.operand(i.c())
	}
	_, leftIsString := left.AsString()
	if _, rightIsString := right.AsString(); leftIsString || rightIsString {
		if result, handled := r.event(event, left, right); handled {
			r.frame[i.a()] = result
			return goLuaHandlers[opMove](r, newInstruction(opMove, i.a(), i.a(), 0)) // only to step on
		}
	}
	return goLuaHandlers[i.op()](r, i)
}

// runEqual takes the jump that follows it if the comparison gives what i.a says.
func runEqual(r *running, i instruction) (opHandler, instruction) {
	left, right := r.operand(i.b()), r.operand(i.c())
	if left.mayHaveEq() && left.sameType(right) && left.address() != right.address() {
		jumpIfEqual := i.a()
		if result, _ := r.event("__eq", left, right); !result.Truthy() {
			jumpIfEqual ^= 1
		}
		// The left side equals itself, so go-lua does as that flag says.
		return goLuaHandlers[opEqual](r, newInstruction(opEqual, jumpIfEqual, i.b(), i.b()))
	}
	call := r.callInfo.luaCallInfo
	jump := call.code[call.savedPC]
	if closesUpvalues := jump.a() != 0; closesUpvalues || r.hookIsDue() {
		return goLuaHandlers[opEqual](r, i)
	}
	call.savedPC++
	if (left == right) == (i.a() != 0) {
		call.savedPC += jump.jump()
	}
	return r.next()
}

func (r *running) operand(index int) Value {
	if index&constantBit != 0 {
		return r.constants[index&^constantBit]
	}
	return r.frame[index]
}

// hookIsDue reports whether the meter's hook follows this instruction. Only go-lua can call it.
func (r *running) hookIsDue() bool { return r.l.hookCount <= 1 }

// next counts this instruction, and steps to the next.
func (r *running) next() (opHandler, instruction) {
	r.l.hookCount--
	call := r.callInfo.luaCallInfo
	i := call.code[call.savedPC]
	call.savedPC++
	return opHandlers[i.op()], i
}

// event calls the metamethod of left, or else of right, if either has one.
func (r *running) event(name string, left, right Value) (result Value, handled bool) {
	t := r.thread()
	handler := t.eventHandler(name, left, right)
	if handler.IsNil() {
		return Nil, false
	}
	if !t.isCallable(handler) {
		t.operandError("call", handler, " (metamethod '"+strings.TrimPrefix(name, "__")+"')")
	}
	result = t.Call1(handler, left, right)
	r.frame = r.callInfo.frame // the call may have moved the stack
	return result, true
}

func newInstruction(op, a, b, c int) instruction { return instruction(op | a<<6 | c<<14 | b<<23) }
