package runner

import (
	"context"

	"airsl/internal/runner/files"
	"airsl/internal/runner/report"
	"airsl/internal/runner/worker"
	"airsl/internal/term"
)

// runOnTips runs the jobs. A checkout holds one commit at a time, so where a push has several
// tips, each program runs once for each. A script runs once, with every version of its files.
func (e *executor) runOnTips(ctx context.Context, jobs []*job, progress observer) {
	if len(e.files.Tips) <= 1 {
		e.run(ctx, jobs, progress)
		return
	}
	for _, j := range jobs {
		progress.started(j)
	}
	for i, tip := range e.files.Tips {
		e.runOnTip(ctx, jobs, tip, i == 0, announcer{progress})
	}
	if ctx.Err() != nil {
		return
	}
	for _, j := range jobs {
		progress.ended(j)
	}
}

// An announcer passes on to an observer only what is announced.
type announcer struct{ observer }

func (announcer) started(*job) {}
func (announcer) ended(*job)   {}

func (e *executor) runOnTip(ctx context.Context, jobs []*job, tip files.Tip, withScripts bool, progress observer) {
	var round []*job
	runs := map[*job]*job{} // each program's job for this tip
	for _, j := range jobs {
		switch {
		case j.IsProgram():
			run := newJob(j.Hook)
			if err := run.takeFiles(ctx, e.files, tip.Files, tip.Deleted); err != nil {
				j.fail(err.Error())
				continue
			}
			run.skipIfIdle(e.Event)
			runs[j] = run
			round = append(round, run)
		case withScripts:
			round = append(round, j)
		}
	}
	round = pending(round)
	if len(round) == 0 {
		return
	}
	e.files.Turn(tip)
	e.run(ctx, round, progress)
	for j, run := range runs {
		if run.result.Status != report.Skipped {
			j.addRun(run, tip.Ref)
		}
	}
}

// enoughOutput is how much a hook may print on the refs of a push before the rest is left out.
const enoughOutput = 64 << 10

// addRun takes into j what came of its hook on one ref. The first failure is always shown in full.
func (j *job) addRun(run *job, ref string) {
	isFirstFailure := run.failed() && !j.failed()
	switch {
	case len(j.result.Output) > enoughOutput && !isFirstFailure:
		run.result.Output = ""
		if run.failed() {
			j.say("it also fails on " + term.Quote(ref))
		}
	case run.result.Output != "" || run.objects():
		j.say("on " + term.Quote(ref) + ":")
	}
	result := worker.Result{Verdict: run.verdict, FoundProblems: run.foundProblems, Output: run.result.Output}
	j.add(part{result, run.fixes, run.result.Elapsed, run.wrote})
	j.broken = j.broken || run.broken
}
