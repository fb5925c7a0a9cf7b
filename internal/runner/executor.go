package runner

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"airsl/internal/hosts"
	"airsl/internal/protected"
	"airsl/internal/protected/survey"
	"airsl/internal/runner/files"
	"airsl/preset"
)

// An input is what the host sent.
type input struct {
	host  hosts.Host
	stdin string
	// choice is what the user asked for in place of the event's files.
	choice Choice
	// event is an agent's stdin, parsed.
	event hosts.Event
}

// An executor runs jobs on one input. It never changes, so its jobs can run at once.
type executor struct {
	workspace
	input   input
	files   *files.Set
	workers *pool
	// explain lists all that each program was refused.
	explain bool
	auditor *Auditor
	// protection knows the protected files. Only a fix needs it.
	protection func() *protected.Files
}

func newExecutor(space workspace, set *files.Set, workers *pool, in input, req Request) *executor {
	return &executor{
		workspace: space, input: in, files: set, workers: workers, explain: req.Explain, auditor: req.Auditor,
		protection: sync.OnceValue(func() *protected.Files { return survey.Run(space.Root) }),
	}
}

// An observer is told when jobs start and end.
type observer interface {
	started(*job)
	ended(*job)
	// announce tells of work that takes long enough to notice.
	announce(sentence string)
}

// run runs the jobs, those that follow pre-commit first. Once ctx has ended it starts none, and tells of none.
func (e *executor) run(ctx context.Context, jobs []*job, progress observer) {
	r := e.startRound(ctx, jobs, progress)
	defer r.close(jobs)
	linkJobs(jobs)
	preCommits, others := partition(jobs, func(j *job) bool { return j.FollowsPreCommit() })
	r.runInSequence(ctx, preCommits, progress)

	dispatch(schedule(others), func(s *step) {
		s.stoppedBy = r.stoppedBy
		for _, earlier := range s.after {
			s.stoppedBy = cmp.Or(s.stoppedBy, earlier.stoppedBy)
		}
		r.runStep(ctx, s.jobs, s.stoppedBy, progress)
		if last := s.jobs[len(s.jobs)-1]; last.stopsTheRest() {
			s.stoppedBy = last
		}
	})
}

// runStep runs a step's jobs, or skips them if an earlier job has stopped the rest.
func (r *round) runStep(ctx context.Context, jobs []*job, stoppedBy *job, progress observer) {
	if ctx.Err() != nil {
		return
	}
	for _, j := range jobs {
		j.dropRemoved(r.Event)
		r.holdBack(j)
		if failed := cmp.Or(stoppedBy, j.failedPrerequisite()); failed != nil {
			j.skipAfter(failed)
		}
		progress.started(j)
	}
	r.runJobs(ctx, jobs)
	r.auditor.end(jobs, ctx.Err() != nil)
	if ctx.Err() != nil {
		return
	}
	for _, j := range jobs {
		r.end(j, progress)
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

func (r *round) end(j *job, progress observer) {
	if err := r.writeLog(j); err != nil {
		j.fail(err.Error())
	}
	j.ended = true
	progress.ended(j)
}

func (r *round) runAlone(ctx context.Context, j *job) {
	began := time.Now()
	var err error
	switch {
	case j.Fault != nil:
		err = j.Fault
	case j.heldBack != "":
		err = errors.New(j.heldBack)
	case j.followsWriter && !r.hasApprovedCode(j):
		err = errCodeChanged
	case j.IsProgram():
		err = r.runProgram(ctx, j)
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

// searchPath returns the PATH entry for a hook's environment.
func (e *executor) searchPath() string { return "PATH=" + e.PathVariable() }
