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
// A script, or a program with a warden, is stopped as it is about to change a judged file. The jobs
// before it have seen what they would have in turn, so their results count. Those after it are called off.
// Any other write shows afterwards, in the snapshot, and then no result counts.
type trial struct {
	jobs []*job

	mu sync.Mutex
	// firstWriter is the place of the first job that was about to write, or len(jobs).
	firstWriter int
	// callOff ends a step, by the place of its earliest job.
	callOff map[int]context.CancelFunc
}

// runTrial settles as many of the first jobs as a trial can. The suspects, which come next, must run in turn.
func (r *round) runTrial(ctx context.Context, jobs []*job, progress observer) (settled, suspects int) {
	t := &trial{firstWriter: len(jobs), callOff: map[int]context.CancelFunc{}}
	for _, j := range jobs {
		j.dropRemoved(r.Event)
		progress.started(j)
		t.jobs = append(t.jobs, &job{Hook: j.Hook, files: j.files, placement: j.placement, habit: j.habit, result: j.result, trial: t})
	}
	if !r.runUnchanging(ctx, t) || ctx.Err() != nil {
		return 0, len(jobs)
	}
	for i, j := range jobs[:t.firstWriter] {
		if r.stoppedBy == nil {
			j.takeTrial(t.jobs[i])
		} else {
			j.skipAfter(r.stoppedBy)
		}
		r.end(j, progress)
		r.noteEnd(j)
	}
	if t.firstWriter == len(jobs) {
		return len(jobs), 0
	}
	jobs[t.firstWriter].wrote = true
	return t.firstWriter, 1
}

// runUnchanging runs a trial's jobs, and reports whether the snapshot is as it was.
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
		if t.admit(s, callOff) {
			r.runJobs(ctx, s.jobs)
		}
		for _, j := range s.jobs {
			if j.wrote {
				t.stopAt(j)
			}
		}
	})
	if !usesSnapshot {
		return true
	}
	changes, err := r.snapshot.Changes(ctx)
	return err == nil && !wasWritten(changes)
}

// admit reports whether a step's results may still count, and keeps the means to end it once they can't.
func (t *trial) admit(s *step, callOff context.CancelFunc) bool {
	earliest := slices.IndexFunc(t.jobs, func(j *job) bool { return slices.Contains(s.jobs, j) })
	t.mu.Lock()
	defer t.mu.Unlock()
	t.callOff[earliest] = callOff
	return earliest < t.firstWriter
}

// stopAt calls off a job that was about to write, and all after it.
func (t *trial) stopAt(writer *job) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.firstWriter = min(t.firstWriter, slices.Index(t.jobs, writer))
	for earliest, callOff := range t.callOff {
		if earliest >= t.firstWriter {
			callOff()
		}
	}
}

// mayChangeInTrial answers j's warden. A new file may be one that git ignores, and those spoil no trial.
func (r *round) mayChangeInTrial(j *job, path string) bool {
	isJudged := paths.Within(path, r.snapshot.Root) && r.snapshot.HasFile(paths.Relative(r.snapshot.Root, path))
	if isJudged {
		j.trial.stopAt(j)
	}
	return !isJudged
}

// wasWritten also counts a file that has its old content: another hook may have read half of it.
func wasWritten(changes snapshot.Changes) bool { return changes.Touched+len(changes.New) > 0 }

// takeTrial makes a trial's result the job's.
func (j *job) takeTrial(trial *job) {
	j.verdict, j.broken, j.foundProblems = trial.verdict, trial.broken, trial.foundProblems
	j.result.Output, j.result.Note, j.result.Elapsed = trial.result.Output, trial.result.Note, trial.result.Elapsed
	j.processorTime = trial.processorTime
}
