package launcher

import (
	"errors"
	"sync"

	"airsl/internal/hosts"
	"airsl/internal/lua"
)

// Case is the result of one test function.
type Case struct {
	Name    string
	Outcome Outcome
}

// Passed reports whether the case ran to its end, or exited with 0. A verdict
// fails it, since the checks after it never ran.
func (c Case) Passed() bool {
	return c.Outcome.Ending == Finished || c.Outcome.Verdict == hosts.Verdict{Decision: hosts.Exit}
}

// Test runs a test file, and then each selected function of the table that it
// returns, in byte order. The outcome is that of the file as a whole.
func (l Launch) Test(selected func(name string) bool, report func(Case)) Outcome {
	var reporting sync.Mutex
	defer reporting.Lock() // silences a run that was given up as stuck
	return l.supervise(func(r *run) Outcome {
		var cases *lua.Table
		loaded := r.step(func(t *lua.Thread) {
			var ok bool
			if cases, ok = r.main(t).AsTable(); !ok {
				t.Fail(errors.New("a test file must return a table of functions"))
			}
		})
		if loaded.Ending != Finished {
			return loaded
		}
		for key, body := range cases.All() {
			name, named := key.AsString()
			if !named || body.Type() != lua.TypeFunction || !selected(name) {
				continue
			}
			outcome := r.step(func(t *lua.Thread) {
				t.Settle() // an earlier case may have spent the file's budget
				t.Call1(body)
			})
			if !reporting.TryLock() {
				break
			}
			report(Case{name, outcome})
			reporting.Unlock()
		}
		return loaded
	})
}
