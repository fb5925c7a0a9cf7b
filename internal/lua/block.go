package lua

import (
	"errors"

	"airsl/ceilings"
)

// Block runs body under its own scope and meter, and puts back t's own
// afterwards. A breach of that meter becomes an error that the caller can catch.
func (t *Thread) Block(scope any, meter *ceilings.Meter, body func()) {
	t.flushCount()
	t.Settle()
	saved, outerScope, outerMeter := t.checkpoint(), t.Scope, t.meter
	t.Scope, t.meter = scope, meter
	var failed *Error
	_, stop := t.catch(func() {
		failed = t.protect(body, t.recordTraceback) // closes variables inside the block
		t.flushCount()
		t.Settle()
	})
	t.Scope, t.meter = outerScope, outerMeter
	if stop != nil {
		t.unwind(saved)
		failed = t.absorb(stop)
		t.toClose = t.toClose[:saved.toClose]
	}
	if failed != nil {
		panic(failed)
	}
}

// absorb turns the breach of a block that t is outside of into an error.
// Any other halt goes on.
func (t *Thread) absorb(stop *halt) *Error {
	breach, ok := errors.AsType[*ceilings.Breach](stop.reason)
	if !ok {
		panic(stop)
	}
	for waiting := t; waiting != nil; waiting = waiting.resumer {
		if waiting.meter.Within(breach.Meter) {
			panic(stop)
		}
	}
	return &Error{Value: String(stop.where + breach.Error()), Cause: breach}
}
