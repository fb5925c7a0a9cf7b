package runner

import (
	"context"
	"runtime"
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

// run runs the jobs. Once ctx has ended it starts none, and tells of none.
func (e *executor) run(ctx context.Context, jobs []*job, progress observer) {
	// Hooks mostly wait for the disk or for each other's locks, so more run than there are processors.
	slots := make(chan struct{}, max(2*runtime.NumCPU(), 16))
	r := e.startRound(ctx, jobs, progress)
	defer r.close()
	var running sync.WaitGroup
	for _, s := range schedule(jobs) {
		running.Go(func() {
			defer close(s.done)
			for _, earlier := range s.after {
				<-earlier.done
			}
			slots <- struct{}{}
			defer func() { <-slots }()
			r.runStep(ctx, s.jobs, progress)
		})
	}
	running.Wait()
}

func (r *round) runStep(ctx context.Context, jobs []*job, progress observer) {
	if ctx.Err() != nil {
		return
	}
	for _, j := range jobs {
		j.dropRemoved(r.Event)
		progress.started(j)
	}
	switch left := r.auditor.start(jobs); {
	case len(left) == 0:
	case left[0].IsShareable():
		r.runShared(ctx, left)
	default:
		r.runAlone(ctx, left[0])
	}
	r.auditor.end(jobs, ctx.Err() != nil)
	if ctx.Err() != nil {
		return
	}
	for _, j := range jobs {
		j.ended = true
		progress.ended(j)
	}
}

func (r *round) runAlone(ctx context.Context, j *job) {
	began := time.Now()
	var err error
	switch {
	case j.Fault != nil:
		err = j.Fault
	case j.IsProgram():
		err = r.runProgram(ctx, j)
	default:
		err = r.runScript(ctx, j)
	}
	if err != nil {
		j.fail(preset.WithKeys(err.Error(), err, j.Base))
	}
	j.result.Elapsed = time.Since(began)
}

// searchPath returns the PATH entry for a hook's environment.
func (e *executor) searchPath() string { return "PATH=" + e.PathVariable() }
