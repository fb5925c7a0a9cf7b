package runner

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"airsl/internal/git"
	"airsl/preset"
)

// A round is one run of an executor: some jobs, on one content.
type round struct {
	*executor
	progress observer
	shared   *sharedSnapshot
	// unseen compares the work tree with what is judged, once.
	unseen func() git.Unseen
	// variables returns those that pre-commit's hooks get, once.
	variables func() ([]string, error)
}

// run runs the jobs, those that follow pre-commit first. Once ctx has ended it starts none, and tells of none.
func (e *executor) run(ctx context.Context, jobs []*job, progress observer) {
	r := &round{
		executor:  e,
		progress:  progress,
		shared:    e.shareSnapshot(ctx, jobs, progress),
		unseen:    sync.OnceValue(func() git.Unseen { return e.compareWorkTree(ctx) }),
		variables: sync.OnceValues(func() ([]string, error) { return e.preCommitVariables(ctx) }),
	}
	defer r.shared.close()
	noteWriters(jobs)
	linkJobs(jobs)
	preCommits, others := partition(jobs, func(j *job) bool { return j.FollowsPreCommit() })
	first := r.runInSequence(ctx, preCommits)

	dispatch(schedule(others), func(s *step) {
		s.stoppedBy = first.stoppedBy
		for _, earlier := range s.after {
			s.stoppedBy = cmp.Or(s.stoppedBy, earlier.stoppedBy)
		}
		r.runStep(ctx, s.jobs, precedent{changedBy: first.changedBy, stoppedBy: s.stoppedBy})
		if last := s.jobs[len(s.jobs)-1]; last.stopsTheRest() {
			s.stoppedBy = last
		}
	})
}

// runStep runs a step's jobs, or skips them if an earlier job has stopped the rest.
func (r *round) runStep(ctx context.Context, jobs []*job, earlier precedent) {
	if ctx.Err() != nil {
		return
	}
	for _, j := range jobs {
		j.dropRemoved(r.Event)
		j.holdBackAfter(earlier.changedBy)
		if failed := cmp.Or(earlier.stoppedBy, j.failedPrerequisite()); failed != nil {
			j.skipAfter(failed)
		}
		r.progress.started(j)
	}
	r.runJobs(ctx, jobs)
	r.auditor.end(jobs, ctx.Err() != nil)
	if ctx.Err() != nil {
		return
	}
	for _, j := range jobs {
		r.end(j)
	}
}

// runJobs runs one job, or scripts that share workers.
func (r *round) runJobs(ctx context.Context, jobs []*job) {
	switch left := r.auditor.start(jobs); {
	case len(left) == 0:
	case left[0].IsShareable():
		r.runShared(ctx, left)
	default:
		r.runAlone(ctx, left[0])
	}
}

func (r *round) end(j *job) {
	if err := r.writeLog(j); err != nil {
		j.fail(err.Error())
	}
	j.ended = true
	r.progress.ended(j)
}

func (r *round) runAlone(ctx context.Context, j *job) {
	began := time.Now()
	var err error
	switch {
	case j.Fault != nil:
		err = j.Fault
	case j.heldBack != "":
		err = errors.New(j.heldBack)
	case j.IsProgram():
		err = program{round: r, job: j}.run(ctx)
	case j.getsMessage:
		err = r.runScriptOnMessage(ctx, j)
	default:
		err = r.runScript(ctx, j)
	}
	if err != nil {
		j.fail(preset.WithKeys(err.Error(), err, j.Base))
	}
	if j.wasRefused {
		j.adviseOverride()
	}
	j.result.Elapsed = time.Since(began)
}
