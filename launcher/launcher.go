// Package launcher runs a script under a Policy and returns a typed Outcome.
// It prints no message and picks no exit code.
package launcher

import (
	"context"
	"io"
	"runtime/debug"
	"time"

	"airsl/ceilings"
	"airsl/hostmods"
	"airsl/internal/audit"
	"airsl/internal/child"
	"airsl/internal/child/refusal"
	"airsl/internal/hosts"
	"airsl/internal/kernel"
	"airsl/internal/lua"
	"airsl/internal/lua/luadata"
	"airsl/internal/lua/source"
	"airsl/internal/protected"
	"airsl/internal/term"
	"airsl/preset"
)

// grace is how long past its timeout a script may take to notice it.
const grace = 500 * time.Millisecond

// Launch is a script and all that it runs with.
type Launch struct {
	Policy   preset.Policy
	Script   source.Script
	Args     []string
	Exchange *hosts.Exchange
	// Audit, if not nil, asks for an audit log.
	Audit *Audit
	// Wording and Explain go to the hostmods.Session.
	Wording refusal.Wording
	Explain bool

	facts    *kernel.Facts // if not nil, the disk has been surveyed already
	children *child.Spawner
	onCall   func(audit.Call) // if not nil, it is told of each checked call
	task     hostmods.Task
	modules  source.Modules // in place of the script's folder

	protection *protected.Files
}

// Run confines this process, and runs the script to its end.
func (l Launch) Run() Outcome { return l.confined((*run).script) }

// script runs the script. Under the pure preset, a value that it returns is written out as JSON.
func (r *run) script() Outcome {
	return r.step(func(t *lua.Thread) {
		if result := r.main(t); r.Policy.Name == preset.Pure && !result.IsNil() {
			r.writeJSON(t, result)
		}
	})
}

// run is one script's engine and what belongs to it.
type run struct {
	Launch
	engine  *lua.Engine
	session *hostmods.Session
}

// supervise gives body a fresh run. The script checks the time itself, and so do
// host functions that wait; the timer here is for a system call that never returns.
func (l Launch) supervise(body func(*run) Outcome) Outcome {
	meter := ceilings.NewMeter(context.Background(), l.Policy.Limits)
	done := make(chan Outcome, 1)
	go func() { done <- l.within(meter, body) }()

	var stuck <-chan time.Time
	if timeout := time.Duration(l.Policy.Limits.Timeout); timeout != 0 {
		stuck = time.After(timeout + grace)
	}
	select {
	case outcome := <-done:
		return outcome
	case <-stuck:
		return outcomeOf(&ceilings.Breach{Ceiling: ceilings.Time, Meter: meter})
	}
}

func (l Launch) within(meter *ceilings.Meter, body func(*run) Outcome) (outcome Outcome) {
	defer func() {
		if thrown := recover(); thrown != nil {
			outcome = outcomeOf(&lua.Fault{Panic: thrown, Stack: debug.Stack()})
		}
	}()
	defer meter.Close()
	r := &run{Launch: l, engine: lua.New(meter, l.Policy.Grants)}
	if r.modules == nil {
		r.modules = l.Script.Folder
	}
	defer r.engine.Close()
	r.session = &hostmods.Session{
		ScriptDir: l.Script.Folder.Dir, Loader: r, Exchange: l.Exchange, Spawner: l.children,
		Policy: l.Policy.Grants, Task: l.task, Protection: l.protection, StatePlace: l.statePlace(),
		Wording: l.Wording, Explain: l.Explain, Audit: l.onCall,
	}
	defer r.session.Close()

	outcome = body(r)
	if l.onCall != nil { // reading the heap costs a short run too much otherwise
		outcome.Usage = meter.Usage()
	}
	return outcome
}

// step runs Lua code and classifies how it ended.
func (r *run) step(body func(t *lua.Thread)) Outcome {
	outcome := outcomeOf(r.engine.Run(body)).with(r.session.Problems)
	r.session.Problems = nil
	if outcome.RanToItsEnd() {
		if err := r.Exchange.CheckOutput(outcome.Verdict); err != nil {
			return outcomeOf(hostmods.Blame("the answer of "+r.Script.Path, err))
		}
	}
	return outcome
}

// main runs the script's main chunk and returns its first result.
func (r *run) main(t *lua.Thread) lua.Value {
	script := r.unpack(t)
	realm := r.newRealm(r.Policy.Grants, r.Policy.Surface)
	arg := lua.NewStringList(r.Args)
	args := append([]lua.Value(nil), arg.Items()...)
	arg.SetItem(0, lua.String(r.Script.Path))
	realm.Globals.SetField("arg", arg.Value())
	return t.Call1(realm.compile(t, script), args...)
}

func (r *run) writeJSON(t *lua.Thread, v lua.Value) {
	text, err := luadata.EncodeJSON(t, v)
	if err == nil {
		stdout := r.Exchange.Stdout(r.Policy.Grants.CheckVerdict)
		_, err = io.WriteString(stdout, term.TextFor(stdout, string(text)+"\n"))
	}
	if err != nil {
		t.Fail(hostmods.Blame("the result of "+r.Script.Path, err))
	}
}
