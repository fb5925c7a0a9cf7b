package runner

import (
	"context"
	"slices"
	"sync"

	"airsl/internal/paths"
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
func (q *sequence) runTrial(ctx context.Context, jobs []*job) (settled, suspects int) {
	t := &trial{end: len(jobs), callOff: map[int]context.CancelFunc{}}
	for _, j := range jobs {
		j.dropRemoved(q.Event)
		q.progress.started(j)
		t.jobs = append(t.jobs, &job{Hook: j.Hook, files: j.files, placement: j.placement, habit: j.habit, result: j.result, trial: t})
	}
	// A warden does not see every change: binding a socket makes a file, for one.
	isSound := q.shared.staysUnchanged(ctx, func() { t.run(ctx, q.round) })
	if !isSound || ctx.Err() != nil {
		q.auditor.discard(t.jobs)
		return 0, len(jobs)
	}
	q.auditor.end(t.jobs[:t.end], false)
	q.auditor.discard(t.jobs[t.end:])
	for i, j := range jobs[:t.end] {
		j.takeTrial(t.jobs[i])
		q.end(j)
		q.noteEnd(j)
	}
	if t.end == len(jobs) || q.stoppedBy != nil {
		return t.end, 0
	}
	jobs[t.end].wrote = true
	return t.end, 1
}

func (t *trial) run(ctx context.Context, r *round) {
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

// mayChangeInTrial answers its warden.
func (p placedProgram) mayChangeInTrial(path string) bool {
	isShared := paths.Within(path, p.snapshot.Root)
	if isShared {
		p.job.trial.endAt(p.job.trial.placeOf(p.job))
	}
	return !isShared
}

// takeTrial makes a trial's result the job's.
func (j *job) takeTrial(trial *job) {
	j.verdict, j.broken, j.foundProblems = trial.verdict, trial.broken, trial.foundProblems
	j.result.Output, j.result.Note, j.result.Elapsed = trial.result.Output, trial.result.Note, trial.result.Elapsed
	j.processorTime = trial.processorTime
}
