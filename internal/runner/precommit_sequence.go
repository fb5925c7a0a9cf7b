package runner

import (
	"context"
	"slices"
	"sync"

	"airsl/internal/runner/report"
	"airsl/internal/runner/snapshot"
)

// This file runs pre-commit's hooks. Nothing says which of them write, and each must see what those
// before it wrote. Mostly none does. So a trial runs several at once, and counts only if no file was written.

// runInSequence gives the results of running jobs one after another.
func (r *round) runInSequence(ctx context.Context, jobs []*job, progress observer) {
	for len(jobs) > 0 && ctx.Err() == nil {
		next := jobs[:r.countNext(jobs)]
		jobs = jobs[len(next):]
		switch {
		case len(next) == 1 || next[0].IsShareable():
			r.runInTurn(ctx, next, progress)
		case !r.runTrial(ctx, next, progress):
			for _, j := range next {
				r.runInTurn(ctx, []*job{j}, progress)
			}
		}
	}
}

// countNext returns how many of the first jobs can run together: scripts that take
// each file in turn in one worker, or else all that can be part of a trial.
func (r *round) countNext(jobs []*job) int {
	first := jobs[0]
	if r.stoppedBy != nil || !first.IsShareable() && !r.canTry(first) {
		return 1
	}
	for i := 1; i < len(jobs); i++ {
		joinsScripts := first.SharesWith(jobs[i].Hook) && !jobs[i-1].FailFast
		if !joinsScripts && (first.IsShareable() || !r.canTry(jobs[i])) {
			return i
		}
	}
	return len(jobs)
}

// canTry reports whether all that j might do can be undone, and is likely to need no undoing.
func (r *round) canTry(j *job) bool {
	if j.IsShareable() || j.Fault != nil {
		return true
	}
	if j.placement == nil || j.HasExtraGrants() || r.ready() != nil {
		return false
	}
	return j.placement.loan.IsEmpty() && !r.writers.has(j)
}

// runInTurn runs one step while nothing else runs, and notes what that means for the later ones.
func (r *round) runInTurn(ctx context.Context, jobs []*job, progress observer) {
	r.runStep(ctx, jobs, r.stoppedBy, progress)
	for _, j := range jobs {
		r.noteEnd(j)
	}
}

func (r *round) noteEnd(j *job) {
	if r.changedBy == nil && len(j.fixes) > 0 {
		r.changedBy = j
	}
	if r.stoppedBy == nil && j.stopsTheRest() {
		r.stoppedBy = j
	}
	if j.placement != nil && j.result.Status != report.Skipped && r.ready() == nil {
		r.writers.note(j)
	}
}

// runTrial runs jobs at once. If a file was written, it undoes that, and leaves the jobs as they were.
func (r *round) runTrial(ctx context.Context, jobs []*job, progress observer) (counts bool) {
	trials := make([]*job, len(jobs))
	for i, j := range jobs {
		j.dropRemoved(r.Event)
		progress.started(j)
		trials[i] = &job{Hook: j.Hook, files: j.files, placement: j.placement, result: j.result, isTrial: true}
	}
	if !r.runUnchanging(ctx, trials) || ctx.Err() != nil {
		return false
	}
	for i, j := range jobs {
		if r.stoppedBy == nil {
			j.takeTrial(trials[i])
		} else {
			j.skipAfter(r.stoppedBy)
		}
		r.end(j, progress)
		r.noteEnd(j)
	}
	return true
}

// runUnchanging runs trials at once, and reports whether they left every file alone.
func (r *round) runUnchanging(ctx context.Context, trials []*job) bool {
	if r.ready() != nil {
		return false
	}
	usesSnapshot := r.snapshot != nil
	if usesSnapshot {
		if r.catchUp(ctx, r.snapshot.Apply) != nil {
			return false
		}
		defer func() { _ = r.catchUp(ctx, r.snapshot.Restore) }() // the next job is told of a failure
	}

	slots := make(chan struct{}, maxSteps())
	var running sync.WaitGroup
	for _, s := range group(trials) {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			r.runJobs(ctx, s.jobs)
		})
	}
	running.Wait()

	if slices.ContainsFunc(trials, func(j *job) bool { return j.wrote }) {
		return false
	}
	if !usesSnapshot {
		return true
	}
	changes, err := r.snapshot.Changes(ctx)
	return err == nil && !wasWritten(changes)
}

// wasWritten also counts a file that has its old content: another hook may have read half of it.
func wasWritten(changes snapshot.Changes) bool { return changes.Touched+len(changes.New) > 0 }

// takeTrial makes a trial's result the job's.
func (j *job) takeTrial(trial *job) {
	j.verdict, j.broken, j.foundProblems = trial.verdict, trial.broken, trial.foundProblems
	j.result.Output, j.result.Note, j.result.Elapsed = trial.result.Output, trial.result.Note, trial.result.Elapsed
}

// holdBack keeps a program with more than the default grants from running what one of pre-commit's hooks wrote.
func (r *round) holdBack(j *job) {
	writer := r.changedBy
	if writer == nil || j.placement == nil || !j.HasExtraGrants() {
		return
	}
	why := "it has grants of its own, and " + writer.Title + " changed files"
	if writer.failed() {
		j.skip(why)
	} else {
		j.heldBack = why + ", so it did not run; look the changes over, and try again"
	}
}
