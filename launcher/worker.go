package launcher

import (
	"cmp"
	"unsafe"

	"airsl/ceilings"
	"airsl/internal/child/refusal"
	"airsl/internal/hosts"
	"airsl/internal/runner/worker"
	"airsl/preset"
)

// NewWorker returns what runs scripts for "airsl hook". Describe words a failure.
func NewWorker(describe func(error) string) worker.ScriptRunner {
	return &scriptRunner{describe: describe}
}

// A scriptRunner runs one script under its own kernel layer, or after Share any number of the catalogue's.
type scriptRunner struct {
	describe func(error) string

	isShared   bool
	unconfined error // why a shared worker has no kernel layer
}

// sharedHeap is the heap at which a shared worker collects. All that it makes is soon garbage.
const sharedHeap = 12 * ceilings.MiB

// Share applies the kernel layer of a script with no grants.
func (w *scriptRunner) Share(s worker.Sharing) {
	w.isShared = true
	policy, err := preset.Spec{Sandbox: s.Sandbox, Memory: new(sharedHeap)}.Resolve("")
	if err == nil {
		_, err = confine(plan(policy), policy.Limits)
	}
	w.unconfined = err
}

func (w *scriptRunner) Run(job worker.Job, task worker.Task) (result worker.Result) {
	var output worker.Output
	stdin := unsafe.Slice(unsafe.StringData(job.Stdin), len(job.Stdin)) // it can be large, and is only read
	l := Launch{
		Args: job.Args, Exchange: hosts.ExchangeWith(job.Host, stdin, &output, &output), Wording: refusal.Keys, Explain: job.Explain,
		Policy: job.Policy.Policy(), Script: job.Script, facts: &job.Facts, task: task, protection: job.Protection,
	}
	if job.Audit {
		l.onCall = task.Record
	}
	var outcome Outcome
	switch err := cmp.Or(w.unconfined, l.loadBuiltin(job.Builtin)); {
	case err != nil:
		outcome = Fault(err)
	case w.isShared:
		outcome = l.supervise((*run).script)
	default:
		outcome = l.Run()
	}
	failure := outcome.Err
	if outcome.RanToItsEnd() {
		result.Verdict, failure = l.Exchange.Verdict(outcome.Verdict, []byte(output.String()))
	}
	if job.Builtin != "" && outcome.Problems != nil { // a check reports a file that is too large for it as a problem
		result.Verdict.Text = preset.WithCeilingKeys(result.Verdict.Text)
	}
	if failure != nil {
		result.Failure = preset.WithKeys(w.describe(failure), failure, job.Base)
	}
	result.FoundProblems, result.Output = outcome.Problems != nil, output.String()
	result.Ceiling = outcome.ceiling()
	return result
}

// loadBuiltin makes the catalogue's script of that name the one to run, unless the name is empty.
func (l *Launch) loadBuiltin(name string) (err error) {
	if name == "" {
		return nil
	}
	l.modules = builtins{}
	l.Script.File, err = l.modules.Read(name+".lua", nil)
	return err
}
