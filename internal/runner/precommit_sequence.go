package runner

import "context"

// This file runs pre-commit's hooks. Nothing says which of them write, and each must see what those
// before it wrote. Mostly none does, so they go into a trial where they can.

// runInSequence gives the results of running jobs one after another.
func (r *round) runInSequence(ctx context.Context, jobs []*job, progress observer) {
	for len(jobs) > 0 && ctx.Err() == nil {
		next := jobs[:r.countNext(jobs)]
		if len(next) == 1 || next[0].IsShareable() {
			r.runInTurn(ctx, next, progress)
			jobs = jobs[len(next):]
			continue
		}
		settled, suspects := r.runTrial(ctx, next, progress)
		for _, j := range next[settled:][:suspects] {
			r.runInTurn(ctx, []*job{j}, progress)
		}
		jobs = jobs[settled+suspects:]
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

// canTry reports whether j can be stopped before it does what another job could see, and is unlikely to be.
func (r *round) canTry(j *job) bool {
	if j.IsShareable() || j.Fault != nil {
		return true
	}
	if j.placement == nil || j.HasExtraGrants() || r.ready() != nil {
		return false
	}
	return j.placement.loan.IsEmpty() && j.habit.RunsInTurn == 0 && j.Plan().HasWarden()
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
