package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"airsl/internal/hosts"
	"airsl/internal/runner/files"
	"airsl/internal/runner/worker"
)

// runScript runs a script in a worker of its own.
func (e *executor) runScript(ctx context.Context, j *job) error {
	process, err := worker.Start(j.Start, slices.Concat([]string{"PATH=" + j.PathVariable()}, j.Variables))
	if err != nil {
		return err
	}
	j.add(newBatch(ctx, e, j.files).run(process, j, j.files))
	if !process.Gone() {
		j.say(process.Close())
	}
	return nil
}

// workerJob describes a run of j's script to a worker.
func (e *executor) workerJob(j *job) worker.Job {
	order := worker.Job{
		Policy: j.Policy.Plain(), Facts: j.Facts, Base: j.Base, Builtin: j.Use, Script: j.Source, Args: j.Arguments,
		Host: e.input.host, Stdin: e.input.stdin, Explain: e.explain, Prefix: j.Prefix, Audit: j.record != nil,
	}
	if j.ForAgents && e.Event.Kind() != hosts.AfterTool {
		order.Protection = e.protection()
	}
	return order
}

// A part is what came of one run of a script, on one batch.
type part struct {
	worker.Result
	fixes   []files.Fix
	elapsed time.Duration
	wrote   bool
}

// add takes a part into the job's result.
func (j *job) add(p part) {
	j.say(p.Output)
	if p.Failure != "" && p.Failure != j.lastFailure { // a bad option fails alike on every batch
		j.fail(p.Failure)
	}
	switch {
	case j.verdict.Decision == hosts.Deny && p.Verdict.Decision == hosts.Deny:
		j.verdict.Text += "\n" + p.Verdict.Text
	case !j.objects() && p.Verdict.Decision != hosts.NoOpinion:
		j.verdict = p.Verdict
	}
	j.foundProblems = j.foundProblems || p.FoundProblems
	j.ceiling = cmp.Or(j.ceiling, p.Ceiling)
	j.noteFixes(p.fixes)
	j.wrote = j.wrote || p.wrote
	j.result.Elapsed += p.elapsed
}
