package runner

import (
	"context"
	"path"
	"slices"
	"sync"

	"airsl/internal/git"
	"airsl/internal/runner/cache"
	"airsl/internal/runner/credentials"
	"airsl/internal/runner/files"
	"airsl/internal/runner/snapshot"
)

// A round is one use of the snapshot: some jobs, on one content.
type round struct {
	*executor
	snapshot *snapshot.Snapshot // nil until it is ready
	// home is the worktree's folder in the cache, or "" if nothing lasts.
	home string
	// ready makes the snapshot, once.
	ready func() error
	// unseen compares the work tree with what is judged, once.
	unseen func() git.Unseen

	// access is shared among jobs that only read what all may read. Any other has it alone.
	access sync.RWMutex
	// fixed guards revision, which is that of the last fix in the snapshot.
	fixed    sync.Mutex
	revision files.Revision
	// broken is why the snapshot could not be put back after a job.
	broken error

	// variables returns those that pre-commit's hooks get, once.
	variables func() ([]string, error)
	history   history
	// changedBy is the first of pre-commit's hooks that changed a file, and stoppedBy the one whose failure skips the rest.
	changedBy, stoppedBy *job
}

// startRound places those of the jobs that judge files in the snapshot. The caller must close the round.
func (e *executor) startRound(ctx context.Context, jobs []*job, progress observer) *round {
	r := &round{executor: e}
	var placed []*job
	for _, j := range jobs {
		j.placement = nil
		if e.judgesFiles(j) && !j.InWorkTree && j.Fault == nil {
			j.placement = r.place(j)
			placed = append(placed, j)
		}
	}
	noteWriters(jobs)
	if len(placed) > 0 {
		r.home = cache.WritableWorktree(r.Root)
		r.recall(placed)
	}
	err := e.askWhatIsIgnored(ctx, placed)
	r.ready = sync.OnceValue(func() error {
		if err != nil || len(placed) == 0 {
			return err
		}
		return r.open(ctx, placed, progress)
	})
	r.variables = sync.OnceValues(func() ([]string, error) { return e.preCommitVariables(ctx) })
	r.unseen = sync.OnceValue(func() git.Unseen { return r.compareWorkTree(ctx) })
	if len(placed) > 0 { // Scripts need no snapshot, so they can run meanwhile.
		go r.ready()                 //nolint:errcheck // each job that waits for it gets the error
		go placed[0].Plan().Probed() // trying the warden takes a process, and the answer is kept
	}
	return r
}

// judgesFiles reports whether j is a program whose exit code is about the event's files.
// Any other that an agent calls answers as the agent's own hooks do.
func (e *executor) judgesFiles(j *job) bool {
	if !j.IsProgram() || !j.GetsFiles(e.Event) {
		return false
	}
	hasFiles := len(j.files) > 0 && (j.PassFiles || j.Filter.Selects())
	return hasFiles || !e.Event.FromAgent() || e.Event.EndsTurn()
}

func (r *round) open(ctx context.Context, jobs []*job, progress observer) (err error) {
	dir := cache.Snapshot(r.home)
	if r.home == "" {
		if dir, err = r.files.NewFolder(); err != nil {
			return err
		}
	}
	r.snapshot, err = snapshot.Open(ctx, snapshot.Options{
		Dir: dir, Cache: cache.Root(), WorkTree: r.Root, Checkout: r.checkout, Progress: progress.announce,
	})
	if err != nil {
		return err
	}
	content := snapshot.Content{OnDisk: r.files.Origin == files.WorkTree, IsPrivate: r.isPrivate}
	if r.files.Origin == files.Commits {
		content.Commit = r.files.Commit
	}
	for _, j := range jobs {
		content.Given = append(content.Given, j.placement.given...)
		content.Lent = slices.Concat(content.Lent, j.placement.reads, j.placement.writes)
		content.Folders = append(content.Folders, path.Clean(j.Prefix))
	}
	if err := r.snapshot.Update(ctx, content); err != nil {
		return err
	}
	for _, j := range jobs {
		j.placement.loan = r.loanFor(j)
	}
	return nil
}

// isPrivate reports whether an untracked file holds credentials, and is none of the event's files.
// That git does not ignore it says little, since a pull can change .gitignore.
func (r *round) isPrivate(name string) bool {
	return credentials.AreAt(name) && !slices.ContainsFunc(r.files.Files, func(f *files.File) bool { return f.Path == name })
}

// recall tells jobs what earlier runs have shown of them.
func (r *round) recall(jobs []*job) {
	if r.home != "" {
		r.history = loadHistory(r.historyFile())
	}
	for _, j := range jobs {
		j.habit = r.history[j.Title]
	}
}

func (r *round) historyFile() string { return r.home + "/history" }

func (r *round) close(jobs []*job) {
	_ = r.ready() // the jobs have told of any failure
	if r.home != "" {
		r.history.update(r.historyFile(), jobs)
	}
	if r.snapshot != nil {
		_ = r.snapshot.Close() // without its ledger, the next run only has more to write
	}
}

// runInSnapshot runs a job's program there, and takes what it changed.
func (r *round) runInSnapshot(ctx context.Context, j *job) error {
	if err := r.ready(); err != nil {
		return err
	}
	if j.isTrial() { // The trial has the snapshot to itself.
		return r.runPlaced(ctx, j, snapshot.Links{})
	}
	if j.placement.mayWrite || !j.placement.loan.IsEmpty() {
		return r.runExclusively(ctx, j)
	}
	r.access.RLock()
	defer r.access.RUnlock()
	if err := r.catchUp(ctx, r.snapshot.Apply); err != nil {
		return err
	}
	return r.runPlaced(ctx, j, snapshot.Links{})
}

// runExclusively runs a job that may change the snapshot, or has inputs of its own.
func (r *round) runExclusively(ctx context.Context, j *job) error {
	r.access.Lock()
	defer r.access.Unlock()
	if err := r.catchUp(ctx, r.snapshot.Apply); err != nil {
		return err
	}
	// Whatever becomes of the job, the next one finds the judged files and no more.
	defer func() { _ = r.catchUp(ctx, r.snapshot.Restore) }() // the next one is told of a failure
	links, err := r.snapshot.Lend(ctx, j.placement.loan)
	if err != nil {
		return err
	}
	return r.runPlaced(ctx, j, links)
}

// catchUp has write bring in the fixes that the snapshot lacks.
func (r *round) catchUp(ctx context.Context, write func(context.Context, ...snapshot.Fix) error) error {
	r.fixed.Lock()
	defer r.fixed.Unlock()
	if r.broken != nil {
		return r.broken
	}
	var fixes []snapshot.Fix
	if fixes, r.broken = r.newFixes(ctx); r.broken == nil {
		r.broken = write(ctx, fixes...)
	}
	return r.broken
}

func (r *round) newFixes(ctx context.Context) (fixes []snapshot.Fix, err error) {
	var changed []*files.File
	changed, r.revision = r.files.ChangedSince(r.revision)
	if len(changed) == 0 {
		return nil, nil
	}
	dir, err := r.files.NewFolder()
	if err != nil {
		return nil, err
	}
	for _, f := range changed {
		isStaged := r.files.Origin == files.Index && f.IsStaged()
		fixes = append(fixes, snapshot.Fix{Path: f.Path, File: dir + "/" + f.Path, IsStaged: isStaged})
	}
	return fixes, r.files.Export(ctx, dir, changed)
}
