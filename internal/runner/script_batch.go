package runner

import (
	"context"
	"errors"
	"time"

	"airsl/hostmods"
	"airsl/internal/audit"
	"airsl/internal/git"
	"airsl/internal/runner/files"
	"airsl/internal/runner/worker"
)

// A batch is files that one worker is told of together. It answers that worker's queries.
type batch struct {
	ctx   context.Context
	e     *executor
	files []*files.File
	infos []git.File
	// namesOnly says that fixers may be at work on the files meanwhile.
	namesOnly bool
	// knownTo is the worker that has been sent the infos.
	knownTo *worker.Process

	// The job that is running.
	job   *job
	fixes []files.Fix
	wrote bool // in a trial, which makes no fixes
}

func newBatch(ctx context.Context, e *executor, members []*files.File) *batch {
	b := &batch{ctx: ctx, e: e, files: members, infos: make([]git.File, len(members))}
	for i, f := range members {
		b.infos[i] = f.File
	}
	return b
}

// run runs j's script on own, which are some of the batch's files, in the batch's order.
func (b *batch) run(process *worker.Process, j *job, own []*files.File) part {
	began := time.Now()
	order := b.e.workerJob(j)
	for i, f := range b.files {
		if at := len(order.Files); at < len(own) && own[at] == f {
			order.Files = append(order.Files, i)
		}
	}
	if b.knownTo != process {
		order.Batch = b.infos
		b.knownTo = process
	}
	b.job, b.fixes, b.wrote = j, nil, false
	result, err := process.Run(b.ctx, order, b)
	if err != nil {
		result.Failure = err.Error()
	}
	return part{result, b.fixes, time.Since(began), b.wrote}
}

func (b *batch) Record(call audit.Call) { b.job.record.Call(call) }

func (b *batch) Files() []git.File { return b.infos }

func (b *batch) Read(file int, piece hostmods.Piece) (text string, err error) {
	if b.namesOnly {
		return "", errNamesOnly
	}
	if piece.Previous {
		_, text, err = b.e.files.Previous(b.files[file], piece.Offset, piece.Length)
		return text, err
	}
	return b.e.files.Read(b.files[file], piece.Offset, piece.Length)
}

func (b *batch) AppendContent(to []byte, file int) ([]byte, error) {
	if b.namesOnly {
		return nil, errNamesOnly
	}
	return b.e.files.AppendContent(to, b.files[file])
}

var errNamesOnly = errors.New("a catalogue check that sees all files at once gets only their names")

func (b *batch) PreviousSize(file int) (int64, error) {
	size, _, err := b.e.files.Previous(b.files[file], 0, 0)
	return size, err
}

func (b *batch) Write(file int, content string) error {
	f := b.files[file]
	if !b.job.Fixes || !f.Kind.IsFile() {
		return hostmods.ErrNotAFixer
	}
	if b.job.isTrial() {
		b.wrote = true
		return nil
	}
	handling := files.Stage
	if b.job.leavesUnstaged() {
		handling = files.LeaveUnstaged
	}
	fixes, err := b.e.files.Write(b.ctx, f, content, handling, b.e.protectedFrom(b.job))
	b.infos[file].Size = f.Size
	b.fixes = append(b.fixes, fixes...) // one that is withheld fails the hook, but the script goes on
	return err
}

func (b *batch) IsBrokenLink(file int) (bool, error) { return b.e.files.IsBrokenLink(b.files[file]) }

var errNoRepository = errors.New("the project is not in a git repository")

// ask puts a question to the repository, if there is one.
func ask[T any](b *batch, question func(*git.Checkout, context.Context) (T, error)) (none T, err error) {
	if b.e.checkout == nil {
		return none, errNoRepository
	}
	return question(b.e.checkout, b.ctx)
}

func (b *batch) Root(context.Context) (string, error)      { return ask(b, (*git.Checkout).Root) }
func (b *batch) Branch(context.Context) (string, error)    { return ask(b, (*git.Checkout).Branch) }
func (b *batch) Tracked(context.Context) ([]string, error) { return ask(b, (*git.Checkout).Tracked) }
func (b *batch) Merging(context.Context) (bool, error)     { return ask(b, (*git.Checkout).Merging) }
func (b *batch) Style(context.Context) (git.Style, error)  { return ask(b, (*git.Checkout).Style) }
