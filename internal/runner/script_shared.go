package runner

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"airsl/internal/runner/files"
	"airsl/internal/runner/worker"
)

// A share is one batch's files, and which of them each job gets.
type share struct {
	files     []*files.File
	size      int64
	own       [][]*files.File // by job; nil for one that does not run on this batch
	namesOnly bool

	batch *batch
	parts []part // by job
}

const (
	// maxSharedWorkers bounds an event's memory on a machine with many processors.
	maxSharedWorkers = 4
	// maxBatchFiles keeps a script on many small files far below its ceilings.
	maxBatchFiles = 1000
)

// runShared takes each batch of files through all the jobs in turn, so that a file is
// read once. Batches go to as many workers as there are processors.
func (e *executor) runShared(ctx context.Context, jobs []*job) {
	shares := divide(e.files.All(), jobs)
	for _, s := range shares {
		s.batch = newBatch(ctx, e, s.files)
		s.batch.namesOnly = s.namesOnly
	}
	var taken atomic.Int64
	work := func() {
		for i := taken.Add(1) - 1; i < int64(len(shares)); i = taken.Add(1) - 1 {
			shares[i].run(ctx, e.workers, jobs)
		}
	}
	contentBatches := len(shares)
	if shares[0].namesOnly { // too little work for a launch of its own
		contentBatches--
	}
	var others sync.WaitGroup
	for range min(contentBatches, runtime.GOMAXPROCS(0), maxSharedWorkers) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	for _, s := range shares {
		for i, j := range jobs {
			j.add(s.parts[i])
		}
	}
}

// divide cuts the jobs' files into batches. The hooks that must see all their files at
// once judge only names, so they have a batch of their own, beside the others.
func divide(all []*files.File, jobs []*job) (shares []*share) {
	isWhole := func(j *job) bool { return j.Whole || len(j.files) == 0 }
	if slices.ContainsFunc(jobs, isWhole) {
		shares = cut(all, jobs, isWhole, false)
		shares[0].namesOnly = true
		for i, j := range jobs {
			if len(j.files) == 0 {
				shares[0].own[i] = []*files.File{}
			}
		}
	}
	hasContent := func(j *job) bool { return !isWhole(j) }
	if slices.ContainsFunc(jobs, hasContent) {
		shares = append(shares, cut(all, jobs, hasContent, true)...)
	}
	return shares
}

// cut goes through all, in order, for the files of the jobs that are wanted.
func cut(all []*files.File, jobs []*job, wanted func(*job) bool, bounded bool) []*share {
	newShare := func() *share {
		return &share{own: make([][]*files.File, len(jobs)), parts: make([]part, len(jobs))}
	}
	shares := []*share{newShare()}
	placed := make([]int, len(jobs)) // how many of its files each job has in the shares
	var takers []int
	for _, f := range all {
		takers = takers[:0]
		for i, j := range jobs {
			isNext := placed[i] < len(j.files) && j.files[placed[i]] == f
			if isNext && wanted(j) {
				takers = append(takers, i)
			}
		}
		if len(takers) == 0 {
			continue
		}
		if bounded && !shares[len(shares)-1].hasRoomFor(f) {
			shares = append(shares, newShare())
		}
		s := shares[len(shares)-1]
		s.files = append(s.files, f)
		s.size += f.Size
		for _, i := range takers {
			s.own[i] = append(s.own[i], f)
			placed[i]++
		}
	}
	return shares
}

func (s *share) hasRoomFor(f *files.File) bool {
	if len(s.files) == 0 {
		return true
	}
	return len(s.files) < maxBatchFiles && s.size+f.Size <= int64(worker.BatchSize/2)
}

func (s *share) run(ctx context.Context, workers *pool, jobs []*job) {
	sandbox := jobs[0].Policy.Sandbox
	var process *worker.Process
	for i, j := range jobs {
		if s.own[i] == nil || ctx.Err() != nil {
			continue
		}
		if process == nil || process.Gone() { // a hook that crashes its worker fails alone
			var err error
			if process, err = workers.take(sandbox); err != nil {
				s.parts[i].Failure = err.Error()
				continue
			}
		}
		s.parts[i] = s.batch.run(process, j, s.own[i])
	}
	if process != nil {
		workers.put(sandbox, process)
	}
}
