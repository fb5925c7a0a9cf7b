package lua

import (
	"context"

	golua "github.com/Shopify/go-lua"

	"airsl/ceilings"
)

const (
	// hookInterval is how many instructions run between two looks at the meter.
	hookInterval = 1000
	// Bulk work is priced at about what fits in the time of one instruction.
	bytesExaminedPerInstruction = 32
	bytesCopiedPerInstruction   = 256
	upValuesPerInstruction      = 4
)

// countHook only ever panics, because go-lua runs hooks with hooks off.
func countHook(l *golua.State, _ golua.Debug) {
	t := threadOf(l)
	t.debt += hookInterval
	t.Settle()
	if t.top > t.stackLimit {
		t.allowHook = true
		panic(t.newError("stack overflow"))
	}
}

// Charge counts n instructions' worth of work done in Go. It is cheap, and
// halts the script at a ceiling.
func (t *Thread) Charge(n int) {
	t.debt += n
	if t.debt >= hookInterval {
		t.Settle()
	}
}

// ChargeBytes counts the work of examining n bytes.
func (t *Thread) ChargeBytes(n int) { t.Charge(n / bytesExaminedPerInstruction) }

// Settle brings the meter up to date and halts the script if it is past a
// ceiling. Call it after a wait that the context cut short.
func (t *Thread) Settle() {
	n := t.debt
	t.debt = 0
	// A coroutine also answers to the blocks that are waiting for it.
	var counted *ceilings.Meter
	for waiting := t; waiting != nil; waiting = waiting.resumer {
		if waiting.meter == counted {
			continue
		}
		if breach := waiting.meter.Charge(n, counted); breach != nil {
			t.Halt(breach)
		}
		counted = waiting.meter
	}
}

// flushCount turns the instructions since the last hook into debt. Without it,
// a short coroutine or block would run for free.
func (t *Thread) flushCount() {
	t.debt += hookInterval - t.hookCount
	t.hookCount = hookInterval
}

// Reserve must precede an allocation of n bytes that a script controls. It
// charges for writing them too. A refusal raises a catchable error.
func (t *Thread) Reserve(n int) {
	for waiting := t; waiting != nil; waiting = waiting.resumer {
		if waiting != t && t.meter.Within(waiting.meter) {
			continue
		}
		if breach := waiting.meter.Reserve(n); breach != nil {
			t.Fail(breach)
		}
	}
	t.Charge(n / bytesCopiedPerInstruction)
}

// Meter returns the meter of the innermost block that t is in.
func (t *Thread) Meter() *ceilings.Meter { return t.meter }

// Context ends when time is up for the script, for t's block, or for a block
// that is waiting for t.
func (t *Thread) Context() context.Context {
	first := t.meter.Context()
	for waiting := t.resumer; waiting != nil; waiting = waiting.resumer {
		other := waiting.meter.Context()
		otherEnd, otherEnds := other.Deadline()
		if end, ends := first.Deadline(); otherEnds && (!ends || otherEnd.Before(end)) {
			first = other
		}
	}
	return first
}
