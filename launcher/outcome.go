package launcher

import (
	"errors"

	"airsl/ceilings"
	"airsl/hostmods"
	"airsl/internal/hosts"
	"airsl/internal/lua"
	"airsl/internal/lua/stdlib"
)

// Ending is the way in which a run ended.
type Ending string

// The endings.
const (
	// Finished is a script that reached its end.
	Finished Ending = "finished"
	// Decided is a script that gave a verdict or an exit code.
	Decided Ending = "decided"
	// Failed is a script that is missing, raised an error or was denied.
	Failed Ending = "failed"
	// Breached is a script that reached a ceiling.
	Breached Ending = "breached"
	// Faulted is a bad command line, or a fault in airsl.
	Faulted Ending = "faulted"
)

// Outcome is the result of a run.
type Outcome struct {
	Ending Ending
	// Verdict is zero unless the script decided.
	Verdict hosts.Verdict
	// Err is nil only if the script finished.
	Err error
	// Problems are those that the script reported.
	Problems hostmods.Problems
	// Usage is measured only for an audited run.
	Usage ceilings.Usage
}

// Fault returns the outcome of a run that could not start.
func Fault(err error) Outcome { return Outcome{Ending: Faulted, Err: err} }

// RanToItsEnd reports whether the script finished or decided, so that its Verdict counts.
func (o Outcome) RanToItsEnd() bool { return o.Ending == Finished || o.Ending == Decided }

// with returns o as it is once the script's problems count: any of them makes a deny.
func (o Outcome) with(problems hostmods.Problems) Outcome {
	o.Problems = problems
	if problems == nil {
		return o
	}
	if !o.RanToItsEnd() {
		o.Err = errors.Join(problems, o.Err)
		return o
	}
	o.Ending, o.Err = Decided, problems
	o.Verdict = hosts.Merge(hosts.Verdict{Decision: hosts.Deny, Text: problems.Error()}, o.Verdict)
	return o
}

// outcomeOf goes by the types in err, never by its text, which a script can forge.
func outcomeOf(err error) Outcome {
	if err == nil {
		return Outcome{Ending: Finished}
	}
	if verdict, ok := errors.AsType[*hostmods.Verdict](err); ok {
		return Outcome{Ending: Decided, Verdict: verdict.Verdict, Err: err}
	}
	if code, ok := errors.AsType[stdlib.Exit](err); ok {
		return Outcome{Ending: Decided, Verdict: hosts.Verdict{Decision: hosts.Exit, Code: int(code)}, Err: err}
	}
	if _, ok := errors.AsType[*ceilings.Breach](err); ok {
		return Outcome{Ending: Breached, Err: err}
	}
	if _, ok := errors.AsType[*lua.Fault](err); ok {
		return Outcome{Ending: Faulted, Err: err}
	}
	return Outcome{Ending: Failed, Err: err}
}
