package runner

import "context"

// A sequence runs pre-commit's hooks. Nothing says which of them write, and each must see what those
// before it wrote. Mostly none does, so they go into a trial where they can.
type sequence struct {
	*round
	precedent
}

// A precedent is what earlier jobs mean for later ones.
type precedent struct {
	// changedBy is the first of pre-commit's hooks that changed a file.
	changedBy *job
	// stoppedBy is the job whose failure skips the rest.
	stoppedBy *job
}

// runInSequence gives the results of running jobs one after another.
func (r *round) runInSequence(ctx context.Context, jobs []*job) precedent {
	q := &sequence{round: r}
	for len(jobs) > 0 && ctx.Err() == nil {
		next := jobs[:q.countNext(jobs)]
		if len(next) == 1 || next[0].IsShareable() {
			q.runInTurn(ctx, next)
			jobs = jobs[len(next):]
			continue
		}
		settled, suspects := q.runTrial(ctx, next)
		for _, j := range next[settled:][:suspects] {
			q.runInTurn(ctx, []*job{j})
		}
		jobs = jobs[settled+suspects:]
	}
	return q.precedent
}

// countNext returns how many of the first jobs can run together: scripts that take
// each file in turn in one worker, or else all that can be part of a trial.
func (q *sequence) countNext(jobs []*job) int {
	first := jobs[0]
	if q.stoppedBy != nil || !first.IsShareable() && !q.canTry(first) {
		return 1
	}
	for i := 1; i < len(jobs); i++ {
		joinsScripts := first.SharesWith(jobs[i].Hook) && !jobs[i-1].FailFast
		if !joinsScripts && (first.IsShareable() || !q.canTry(jobs[i])) {
			return i
		}
	}
	return len(jobs)
}

// canTry reports whether j can be stopped before it does what another job could see, and is unlikely to be.
func (q *sequence) canTry(j *job) bool {
	if j.IsShareable() || j.Fault != nil {
		return true
	}
	if j.placement == nil || j.HasExtraGrants() || q.shared.ready() != nil {
		return false
	}
	return j.placement.loan.IsEmpty() && j.habit.RunsInTurn == 0 && j.Plan().HasWarden()
}

// runInTurn runs one step while nothing else runs, and notes what that means for the later ones.
func (q *sequence) runInTurn(ctx context.Context, jobs []*job) {
	q.runStep(ctx, jobs, q.precedent)
	for _, j := range jobs {
		q.noteEnd(j)
	}
}

func (q *sequence) noteEnd(j *job) {
	if q.changedBy == nil && len(j.fixes) > 0 {
		q.changedBy = j
	}
	if q.stoppedBy == nil && j.stopsTheRest() {
		q.stoppedBy = j
	}
}

// holdBackAfter keeps a program with more than the default grants from running what one of pre-commit's hooks wrote.
func (j *job) holdBackAfter(writer *job) {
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
