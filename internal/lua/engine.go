// Package lua runs Lua 5.4 source on go-lua, and is the only package that
// imports it. It parses a script itself, lowers it to the Lua 5.2 that go-lua
// compiles, and repairs that engine's closures, metamethods, tables and errors.
// Libraries and host functions are written against Value, Table and Call.
package lua

import (
	"runtime"

	golua "github.com/Shopify/go-lua"

	"airsl/ceilings"
)

// stackShare is the bytes of memory ceiling per stack slot. A slot and its
// share of a call take under 100, so endless recursion overflows the stack,
// which a script can catch, before it reaches the ceiling.
const stackShare = 256

// Engine is one Lua universe. One goroutine at a time may use it.
type Engine struct {
	global     *globalState
	main       *Thread
	running    *Thread
	stackLimit int

	hasRealm bool
	shown    shownObjects

	started []started
	reapAt  int
}

// New makes an engine that runs under meter, with scope on its main thread.
// It has no globals until NewRealm makes some.
func New(meter *ceilings.Meter, scope any) *Engine {
	e := &Engine{global: mirror(golua.NewState()).global}
	for _, m := range mirroredKeys {
		e.global.tagMethodNames[m.event] = m.key
	}
	e.global.metaTables[golua.TypeString] = NewTable(0, 12)

	e.stackLimit = goLuaMaxStack - 2*handlerRoom
	if limit := int(meter.Limits().Memory); limit != 0 {
		e.stackLimit = min(e.stackLimit, max(limit/stackShare, handlerRoom))
	}
	e.main = e.newThread(scope, meter)
	e.main.status, e.main.handle, e.running = Running, newHandle(e.main), e.main
	meter.OnCollect(e.release)
	return e
}

func (e *Engine) newThread(scope any, meter *ceilings.Meter) *Thread {
	const slots = 2 * golua.MinStack
	t := &Thread{Scope: scope, engine: e, meter: meter, stackLimit: e.stackLimit}
	t.global, t.allowHook = e.global, true
	t.stack, t.stackLast, t.top = make([]Value, slots), slots-goLuaExtraStack, 1
	t.baseCallInfo.top, t.callInfo = t.top+golua.MinStack, &t.baseCallInfo
	t.protectFunction = func() {} // go-lua panics with its errors only if this is set
	golua.SetDebugHook(t.vm(), countHook, golua.MaskCount, hookInterval)
	return t
}

// Run calls body on the main thread. It returns an *Error that nothing caught,
// or an error that wraps the reason for a halt or a *Fault. The engine can run
// again afterwards.
func (e *Engine) Run(body func(t *Thread)) error {
	t := e.main
	start := t.checkpoint()
	var failed *Error
	_, stop := t.catch(func() {
		failed = t.protect(func() { body(t) }, t.recordTraceback)
		if failed != nil {
			t.describe(failed)
		}
		t.flushCount()
		t.Settle()
	})
	if stop != nil {
		t.unwind(start)
		t.toClose = nil
		return stop
	}
	if failed != nil {
		return failed
	}
	return nil
}

// describe replaces an error object with its text, if it has __tostring.
func (t *Thread) describe(err *Error) {
	if !t.Metamethod(err.Value, "__tostring").IsNil() {
		_ = t.Try(func() { err.Value = String(t.ToString(err.Value)) }) // else the object stands
	}
}

// Close frees the goroutines of suspended coroutines.
func (e *Engine) Close() {
	for _, s := range e.started {
		s.thread.abandon()
	}
	e.started = nil
}

// Collect is collectgarbage("collect").
func (e *Engine) Collect() {
	e.release()
	runtime.GC()
	e.reap()
}

// release drops what only looks alive: dead stack slots, spare call frames and
// abandoned coroutines.
func (e *Engine) release() bool {
	for t := e.running; t != nil; t = t.resumer {
		clear(t.stack[min(max(t.top, t.callInfo.top), len(t.stack)):])
		t.callInfo.next = nil
	}
	return e.reap()
}
