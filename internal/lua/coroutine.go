package lua

import (
	"errors"
	"iter"
	"slices"
	"weak"
)

const (
	// maxResumeDepth bounds coroutines that resume each other, as 5.4 does.
	maxResumeDepth = 195
	// coroutineSize is about what a started coroutine takes, its Go stack included.
	coroutineSize = 8 << 10
)

// errAbandoned unwinds the goroutine of a coroutine that will never go on.
var errAbandoned = errors.New("coroutine abandoned")

// Status is what coroutine.status returns.
type Status string

// The states of a coroutine.
const (
	Suspended Status = "suspended"
	Running   Status = "running"
	Normal    Status = "normal"
	Dead      Status = "dead"
)

// Coroutine is the handle that scripts hold on a thread. A suspended thread
// does not point back at it, so the collector can tell when it is abandoned.
type Coroutine struct {
	userdata Userdata
	thread   *Thread
}

// coroutineState is the part of a Thread that switches. Each coroutine runs on
// a goroutine of its own, so it can yield from below any Go function.
type coroutineState struct {
	status   Status
	handle   *Coroutine // unless suspended
	resumer  *Thread    // unless suspended
	depth    int
	body     Value
	transfer []Value // the values that cross a resume or a yield
	failure  *Error
	stopped  *halt

	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	stop   func()
}

func newHandle(t *Thread) *Coroutine {
	co := &Coroutine{thread: t}
	co.userdata.data = co
	return co
}

// NewCoroutine makes a suspended coroutine with t's scope and meter.
func (t *Thread) NewCoroutine(body Value) *Coroutine {
	thread := t.engine.newThread(t.Scope, t.meter)
	thread.status, thread.body = Suspended, body
	return newHandle(thread)
}

// Value returns co as a Lua value.
func (co *Coroutine) Value() Value { return box(userdataType, &co.userdata) }

// Status returns the state of co.
func (co *Coroutine) Status() Status { return co.thread.status }

// IsMain reports whether co is an engine's main thread, which can't yield.
func (co *Coroutine) IsMain() bool { return co.thread == co.thread.engine.main }

// AsCoroutine returns v if it is a coroutine.
func (v Value) AsCoroutine() (*Coroutine, bool) {
	if u, ok := v.AsUserdata(); ok {
		co, ok := u.data.(*Coroutine)
		return co, ok
	}
	return nil, false
}

// Coroutine returns the handle of the running thread t.
func (t *Thread) Coroutine() *Coroutine { return t.handle }

// Resume runs co until it yields, returns or fails. After an error, its
// <close> variables stay open until CloseCoroutine.
func (t *Thread) Resume(co *Coroutine, args ...Value) ([]Value, *Error) {
	target := co.thread
	switch {
	case target.status == Dead:
		return nil, &Error{Value: String("cannot resume dead coroutine")}
	case target.status != Suspended:
		return nil, &Error{Value: String("cannot resume non-suspended coroutine")}
	case t.depth >= maxResumeDepth:
		return nil, &Error{Value: String("stack overflow")}
	}
	if target.resume == nil {
		t.Reserve(coroutineSize)
		t.engine.track(co)
		target.resume, target.stop = iter.Pull(target.runBody)
	}
	target.transfer = args
	t.enter(co)
	_, yielded := target.resume()
	t.leave(target)

	results := target.transfer
	target.transfer = nil
	if yielded {
		target.status = Suspended
	} else if target.stopped != nil {
		target.toClose = nil
		target.failure = t.absorb(target.stopped)
	}
	t.Charge(len(results))
	return results, target.failure
}

func (t *Thread) runBody(yield func(struct{}) bool) {
	t.yield = yield
	start, args := t.checkpoint(), t.transfer
	t.transfer = nil
	t.failure, t.stopped = t.catch(func() { t.transfer = t.Call(t.body, args...) })
	t.unwind(start)
}

// enter and leave bracket the time that another thread runs in t's place.
func (t *Thread) enter(co *Coroutine) {
	target := co.thread
	t.status, t.engine.running = Normal, target
	target.status, target.handle, target.resumer, target.depth = Running, co, t, t.depth+1
}

func (t *Thread) leave(target *Thread) {
	target.flushCount()
	if target.meter.Charge(target.debt, t.meter) != nil {
		target.hookCount = 1 // it may always yield before its next look at the meter
	}
	t.debt, target.debt = t.debt+target.debt, 0
	t.status, t.engine.running = Running, t
	target.status, target.handle, target.resumer = Dead, nil, nil
}

// Yield suspends t and returns what the next resume passes. The caller must
// use those values before it runs any Lua code.
func (t *Thread) Yield(values ...Value) []Value {
	if t == t.engine.main {
		t.Raise(String("attempt to yield from outside a coroutine"))
	}
	if t.yield == nil {
		t.Raise(String("attempt to yield across a C-call boundary"))
	}
	t.transfer = values
	if !t.yield(struct{}{}) {
		panic(&halt{reason: errAbandoned})
	}
	args := t.transfer
	t.transfer = nil
	return args
}

// CloseCoroutine ends a suspended or dead coroutine and closes its variables.
// It returns the error that killed it, or one that closing raised.
func (t *Thread) CloseCoroutine(co *Coroutine) *Error {
	target := co.thread
	if target.status == Running || target.status == Normal {
		t.Errorf("cannot close a %s coroutine", target.status)
	}
	if t.depth >= maxResumeDepth {
		t.Errorf("stack overflow")
	}
	failure := target.failure
	target.abandon()
	target.failure, target.yield = nil, nil

	t.enter(co)
	_, stop := target.catch(func() { failure = target.closeDownTo(0, failure, nil) })
	t.leave(target)
	if stop != nil {
		target.toClose = nil
		return t.absorb(stop)
	}
	return failure
}

// abandon frees the goroutine of a suspended thread, and runs no Lua code.
func (t *Thread) abandon() {
	if t.stop != nil {
		t.stop()
	}
	t.status = Dead
}

// started is a coroutine that has a goroutine.
type started struct {
	handle weak.Pointer[Coroutine]
	thread *Thread
}

func (e *Engine) track(co *Coroutine) {
	if len(e.started) >= e.reapAt {
		e.reap()
		e.reapAt = 2*len(e.started) + 64
	}
	e.started = append(e.started, started{weak.Make(co), co.thread})
}

// reap frees the coroutines that no script can reach any more, and reports
// whether there were any.
func (e *Engine) reap() (freed bool) {
	e.started = slices.DeleteFunc(e.started, func(s started) bool {
		if s.thread.status == Suspended && s.handle.Value() == nil {
			s.thread.abandon()
			freed = true
		}
		return s.thread.status == Dead
	})
	return freed
}
