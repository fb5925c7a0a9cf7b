package runner

import (
	"context"
	"slices"
	"sync"

	"airsl/internal/paths"
	"airsl/internal/runner/snapshot"
)

// A trial runs copies of pre-commit's jobs at once, in the hope that none writes.
//
// A job is stopped as it is about to change anything in the snapshot, since a scratch file or git's
// index can sway another's verdict too. The jobs before it have seen what they would have in turn, so
// their results count. Those after it are called off, as are those after a failure that stops the rest.
type trial struct {
	jobs []*job

	mu sync.Mutex
	// end is the place of the first job whose result does not count, or len(jobs).
	end int
	// callOff ends a step, by the place of its earliest job.
	callOff map[int]context.CancelFunc
}

// runTrial settles as many of the first jobs as a trial can. The suspects, which come next, must run in turn.
func (r *round) runTrial(ctx context.Context, jobs []*job, progress observer) (settled, suspects int) {
	t := &trial{end: len(jobs), callOff: map[int]context.CancelFunc{}}
	for _, j := range jobs {
		j.dropRemoved(r.Event)
		progress.started(j)
		t.jobs = append(t.jobs, &job{Hook: j.Hook, files: j.files, placement: j.placement, habit: j.habit, result: j.result, trial: t})
	}
	if !r.runUnchanging(ctx, t) || ctx.Err() != nil {
		r.auditor.discard(t.jobs)
		return 0, len(jobs)
	}
	r.auditor.end(t.jobs[:t.end], false)
	r.auditor.discard(t.jobs[t.end:])
	for i, j := range jobs[:t.end] {
		j.takeTrial(t.jobs[i])
		r.end(j, progress)
		r.noteEnd(j)
	}
	if t.end == len(jobs) || r.stoppedBy != nil {
		return t.end, 0
	}
	jobs[t.end].wrote = true
	return t.end, 1
}

// runUnchanging runs a trial's jobs, and reports whether the snapshot is as it was.
// A warden does not see every change: binding a socket makes a file, for one.
func (r *round) runUnchanging(ctx context.Context, t *trial) bool {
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
	dispatch(group(t.jobs), func(s *step) {
		ctx, callOff := context.WithCancel(ctx)
		defer callOff()
		if !t.admit(s, callOff) {
			return
		}
		r.runJobs(ctx, s.jobs)
		for _, j := range s.jobs {
			switch {
			case j.wrote:
				t.endAt(t.placeOf(j))
			case j.stopsTheRest():
				t.endAt(t.placeOf(j) + 1)
			}
		}
	})
	if !usesSnapshot {
		return true
	}
	changes, err := r.snapshot.Changes(ctx)
	return err == nil && !wasWritten(changes)
}

func (t *trial) placeOf(j *job) int { return slices.Index(t.jobs, j) }

// admit reports whether a step's results may still count, and keeps the means to end it once they can't.
func (t *trial) admit(s *step, callOff context.CancelFunc) bool {
	earliest := slices.IndexFunc(t.jobs, func(j *job) bool { return slices.Contains(s.jobs, j) })
	t.mu.Lock()
	defer t.mu.Unlock()
	t.callOff[earliest] = callOff
	return earliest < t.end
}

// endAt calls off the job at a place, and all after it.
func (t *trial) endAt(place int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.end = min(t.end, place)
	for earliest, callOff := range t.callOff {
		if earliest >= t.end {
			callOff()
		}
	}
}

// mayChangeInTrial answers j's warden.
func (r *round) mayChangeInTrial(j *job, path string) bool {
	isShared := paths.Within(path, r.snapshot.Root)
	if isShared {
		j.trial.endAt(j.trial.placeOf(j))
	}
	return !isShared
}

// wasWritten also counts a file that has its old content: another hook may have read half of it.
func wasWritten(changes snapshot.Changes) bool { return changes.Touched+len(changes.New) > 0 }

// takeTrial makes a trial's result the job's.
func (j *job) takeTrial(trial *job) {
	j.verdict, j.broken, j.foundProblems = trial.verdict, trial.broken, trial.foundProblems
	j.result.Output, j.result.Note, j.result.Elapsed = trial.result.Output, trial.result.Note, trial.result.Elapsed
	j.processorTime = trial.processorTime
}
