package runner

import (
	"context"
	"path"
	"slices"
	"sync"

	"airsl/internal/runner/cache"
	"airsl/internal/runner/credentials"
	"airsl/internal/runner/files"
	"airsl/internal/runner/snapshot"
)

// A sharedSnapshot lets a round's programs take turns in the snapshot, and keeps it up with the fixes.
type sharedSnapshot struct {
	*executor
	// placed are the jobs that run there.
	placed   []*job
	snapshot *snapshot.Snapshot // nil until it is ready
	// home is the worktree's folder in the cache, or "" if nothing lasts.
	home    string
	history history
	// ready makes the snapshot, once.
	ready func() error

	// access is shared among jobs that only read what all may read. Any other has it alone.
	access sync.RWMutex
	// fixed guards revision, which is that of the last fix in the snapshot.
	fixed    sync.Mutex
	revision files.Revision
	// broken is why the snapshot could not be put back after a job.
	broken error
}

// shareSnapshot places those of the jobs that judge files in the snapshot. The caller must close it.
func (e *executor) shareSnapshot(ctx context.Context, jobs []*job, progress observer) *sharedSnapshot {
	s := &sharedSnapshot{executor: e, ready: func() error { return nil }}
	for _, j := range jobs {
		j.placement = nil
		if e.judgesFiles(j) && !j.InWorkTree && j.Fault == nil {
			j.placement = s.place(j)
			s.placed = append(s.placed, j)
		}
	}
	if len(s.placed) == 0 {
		return s
	}
	s.home = cache.WritableWorktree(s.Root)
	s.recall()
	if err := s.askWhatIsIgnored(ctx); err != nil {
		s.ready = func() error { return err }
		return s
	}
	s.ready = sync.OnceValue(func() error { return s.open(ctx, progress) })
	// Scripts need no snapshot, so they can run meanwhile.
	go s.ready()                   //nolint:errcheck // each job that waits for it gets the error
	go s.placed[0].Plan().Probed() // trying the warden takes a process, and the answer is kept
	return s
}

func (s *sharedSnapshot) open(ctx context.Context, progress observer) (err error) {
	dir := cache.Snapshot(s.home)
	if s.home == "" {
		if dir, err = s.files.NewFolder(); err != nil {
			return err
		}
	}
	s.snapshot, err = snapshot.Open(ctx, snapshot.Options{
		Dir: dir, Cache: cache.Root(), WorkTree: s.Root, Checkout: s.checkout, Progress: progress.announce,
	})
	if err != nil {
		return err
	}
	content := snapshot.Content{OnDisk: s.files.Origin == files.WorkTree, IsPrivate: s.isPrivate}
	if s.files.Origin == files.Commits {
		content.Commit = s.files.Commit
	}
	for _, j := range s.placed {
		content.Given = append(content.Given, j.placement.given...)
		content.Lent = slices.Concat(content.Lent, j.placement.reads, j.placement.writes)
		content.Folders = append(content.Folders, path.Clean(j.Prefix))
	}
	if err := s.snapshot.Update(ctx, content); err != nil {
		return err
	}
	for _, j := range s.placed {
		j.placement.loan = s.loanFor(j)
	}
	return nil
}

// isPrivate reports whether an untracked file holds credentials, and is none of the event's files.
// That git does not ignore it says little, since a pull can change .gitignore.
func (s *sharedSnapshot) isPrivate(name string) bool {
	return credentials.AreAt(name) && !slices.ContainsFunc(s.files.Files, func(f *files.File) bool { return f.Path == name })
}

// recall tells the jobs what earlier runs have shown of them.
func (s *sharedSnapshot) recall() {
	if s.home != "" {
		s.history = loadHistory(s.historyFile())
	}
	for _, j := range s.placed {
		j.habit = s.history[j.Title]
	}
}

func (s *sharedSnapshot) historyFile() string { return s.home + "/history" }

func (s *sharedSnapshot) close() {
	_ = s.ready() // the jobs have told of any failure
	if s.home != "" {
		s.history.update(s.historyFile(), s.placed)
	}
	if s.snapshot != nil {
		_ = s.snapshot.Close() // without its ledger, the next run only has more to write
	}
}

// admit calls run when it is j's turn, with the snapshot as j is to find it.
func (s *sharedSnapshot) admit(ctx context.Context, j *job, run func(snapshot.Links) error) error {
	if err := s.ready(); err != nil {
		return err
	}
	if j.isTrial() { // The trial has the snapshot to itself.
		return run(snapshot.Links{})
	}
	if j.placement.mayWrite || !j.placement.loan.IsEmpty() {
		return s.admitAlone(ctx, j.placement.loan, run)
	}
	s.access.RLock()
	defer s.access.RUnlock()
	if err := s.catchUp(ctx, s.snapshot.Apply); err != nil {
		return err
	}
	return run(snapshot.Links{})
}

// admitAlone is for a job that may change the snapshot, or has inputs of its own.
func (s *sharedSnapshot) admitAlone(ctx context.Context, loan snapshot.Loan, run func(snapshot.Links) error) error {
	s.access.Lock()
	defer s.access.Unlock()
	if err := s.catchUp(ctx, s.snapshot.Apply); err != nil {
		return err
	}
	defer s.restore(ctx)
	links, err := s.snapshot.Lend(ctx, loan)
	if err != nil {
		return err
	}
	return run(links)
}

// staysUnchanged calls run, and reports whether the snapshot is then as it was.
func (s *sharedSnapshot) staysUnchanged(ctx context.Context, run func()) bool {
	if len(s.placed) == 0 {
		run()
		return true
	}
	if s.ready() != nil || s.catchUp(ctx, s.snapshot.Apply) != nil {
		return false
	}
	defer s.restore(ctx)
	run()
	changes, err := s.snapshot.Changes(ctx)
	return err == nil && !wasWritten(changes)
}

// wasWritten also counts a file that has its old content: another hook may have read half of it.
func wasWritten(changes snapshot.Changes) bool { return changes.Touched+len(changes.New) > 0 }

// restore has the next job find the judged files and no more, or be told why it can't.
func (s *sharedSnapshot) restore(ctx context.Context) { _ = s.catchUp(ctx, s.snapshot.Restore) }

// catchUp has write bring in the fixes that the snapshot lacks.
func (s *sharedSnapshot) catchUp(ctx context.Context, write func(context.Context, ...snapshot.Fix) error) error {
	s.fixed.Lock()
	defer s.fixed.Unlock()
	if s.broken != nil {
		return s.broken
	}
	var fixes []snapshot.Fix
	if fixes, s.broken = s.newFixes(ctx); s.broken == nil {
		s.broken = write(ctx, fixes...)
	}
	return s.broken
}

func (s *sharedSnapshot) newFixes(ctx context.Context) (fixes []snapshot.Fix, err error) {
	var changed []*files.File
	changed, s.revision = s.files.ChangedSince(s.revision)
	if len(changed) == 0 {
		return nil, nil
	}
	dir, err := s.files.NewFolder()
	if err != nil {
		return nil, err
	}
	for _, f := range changed {
		isStaged := s.files.Origin == files.Index && f.IsStaged()
		fixes = append(fixes, snapshot.Fix{Path: f.Path, File: dir + "/" + f.Path, IsStaged: isStaged})
	}
	return fixes, s.files.Export(ctx, dir, changed)
}
