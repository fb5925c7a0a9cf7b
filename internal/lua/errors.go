package lua

import (
	"errors"
	"fmt"

	"airsl/ceilings"
)

// Error is a Lua error: one that pcall can catch.
type Error struct {
	// Value is what the script raised, or our message.
	Value Value
	// Cause is the Go error behind the message, such as a denial, if any.
	// A script that catches the message and raises it again loses it.
	Cause error
	// Traceback lists the Lua calls that were open, if nothing caught the error.
	Traceback []string
}

// Error returns the message.
func (e *Error) Error() string {
	if text, ok := e.Value.ToText(); ok {
		return text
	}
	return "(error object is a " + e.Value.Type().String() + " value)"
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// halt ends a script. No pcall, message handler or __close sees it.
type halt struct {
	reason error
	where  string
}

// Error gives the reason, after the position where the script stood.
func (h *halt) Error() string { return h.where + h.reason.Error() }

// Unwrap returns the reason.
func (h *halt) Unwrap() error { return h.reason }

// Fault is a Go panic below Engine.Run: a bug of ours, not of the script.
type Fault struct {
	Panic any
	Stack []byte
}

// Error describes the panic.
func (f *Fault) Error() string { return fmt.Sprint("internal error: ", f.Panic) }

// Raise raises v as it is, like error(v, 0).
func (t *Thread) Raise(v Value) { panic(&Error{Value: v}) }

// Rethrow raises a caught error again, with its cause.
func (t *Thread) Rethrow(err *Error) { panic(err) }

// Errorf raises a message, after the position of the calling Lua code.
func (t *Thread) Errorf(format string, args ...any) {
	panic(t.newError(fmt.Sprintf(format, args...)))
}

// Fail raises the text of err, after the position of the nearest Lua code, and
// keeps err as the cause. A final breach halts the script instead.
func (t *Thread) Fail(err error) {
	if breach, ok := errors.AsType[*ceilings.Breach](err); ok && breach.Refused == 0 {
		t.Halt(breach)
	}
	panic(&Error{Value: t.message(t.Position() + err.Error()), Cause: err})
}

// Halt ends the script. Engine.Run returns an error that wraps reason.
func (t *Thread) Halt(reason error) { panic(&halt{reason: reason, where: t.Position()}) }

// newError blames the running Lua function, or the caller of a Go one.
func (t *Thread) newError(message string) *Error {
	level := 0
	if t.closureOf(t.callInfo) == nil {
		level = 1
	}
	return &Error{Value: t.message(t.Where(level) + message)}
}

// message counts the text of an error, which can quote megabytes that a script
// chose. Whatever catches the error looks at the meter.
func (t *Thread) message(text string) Value {
	t.debt += len(text) / bytesExaminedPerInstruction
	return String(text)
}

// Where returns "file:line: " for the function that many levels below the
// running Go function, as error does, or "" if that is not Lua code.
func (t *Thread) Where(level int) string {
	frame := t.callInfo
	for ; level > 0 && frame != nil; level-- {
		frame = frame.previous
		for frame != nil && t.isHelperFrame(frame) {
			frame = frame.previous
		}
	}
	if frame == nil {
		return ""
	}
	return t.positionOf(frame)
}

// Position returns "file:line: " for the innermost Lua function, or "".
func (t *Thread) Position() string {
	if frame := t.innermostLuaFrame(); frame != nil {
		return t.positionOf(frame)
	}
	return ""
}

func (t *Thread) innermostLuaFrame() *callInfo {
	frame := t.callInfo
	for frame != nil && t.closureOf(frame) == nil {
		frame = frame.previous
	}
	return frame
}

// closureOf returns the Lua function that frame runs, or nil for a Go one.
func (t *Thread) closureOf(frame *callInfo) *luaClosure {
	if frame.luaCallInfo == nil {
		return nil
	}
	closure, _ := unbox[luaClosure](luaClosureType, t.stack[frame.function])
	return closure
}

// pc is the instruction that a Lua frame is at.
func (frame *callInfo) pc() int { return max(frame.savedPC-1, 0) }

func (t *Thread) positionOf(frame *callInfo) string {
	closure := t.closureOf(frame)
	if closure == nil {
		return ""
	}
	p := closure.prototype
	return p.position(int(p.lineInfo[frame.pc()])) + ": "
}
