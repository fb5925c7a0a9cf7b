package worker

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"airsl/ceilings"
	"airsl/hostmods"
	"airsl/internal/audit"
	"airsl/internal/format/wire"
	"airsl/internal/git"
	"airsl/internal/lib/editorconfig"
)

// socketFD is where a worker finds its runner.
const socketFD = 3

// A ScriptRunner runs Lua for a worker.
type ScriptRunner interface {
	Share(Sharing)
	Run(Job, Task) Result
}

// Serve is a worker's life: it gives scripts each order, until the runner has no more.
func Serve(scripts ScriptRunner) error {
	syscall.CloseOnExec(socketFD)
	go endWithRunner()
	socket := os.NewFile(socketFD, "the runner")
	b := &batch{conn: wire.NewConn(socket, socket)}
	for {
		var next order
		if err := b.conn.Receive(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if next.Sharing != nil {
			scripts.Share(*next.Sharing)
			continue
		}
		result := scripts.Run(*next.Job, b.taskFor(*next.Job))
		if err := b.conn.Send(&message{Result: &result}); err != nil {
			return err
		}
	}
}

// endWithRunner stops a script whose runner was killed. The signal lets the worker tidy up.
func endWithRunner() {
	watched := []unix.PollFd{{Fd: socketFD, Events: unix.POLLHUP}}
	for watched[0].Revents == 0 {
		if _, err := unix.Poll(watched, -1); err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
	}
	_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
}

// BatchSize is the content that a worker keeps for the jobs on one batch.
const BatchSize = 8 * ceilings.MiB

// A batch is the files that a worker knows, and what it has of their content.
type batch struct {
	conn     *wire.Conn
	files    []git.File
	contents map[int]string
	held     int64
}

func (b *batch) ask(q query) (a answer, err error) {
	if err := b.conn.Send(&message{Query: &q}); err != nil {
		return a, err
	}
	if err := b.conn.Receive(&a); err != nil {
		return a, err
	}
	if a.Err != "" {
		return a, errors.New(a.Err)
	}
	return a, nil
}

// A task is a job's view of the batch.
type task struct {
	*batch
	positions []int
	own       []git.File
	// room is the content that may be kept. It counts against the script's memory ceiling.
	room int64
}

func (b *batch) taskFor(job Job) *task {
	if len(job.Batch) > 0 {
		b.files, b.contents, b.held = job.Batch, map[int]string{}, 0
	}
	t := &task{batch: b, positions: job.Files, own: make([]git.File, len(job.Files)), room: int64(BatchSize)}
	if limit := job.Policy.Limits.Memory; limit != 0 {
		t.room = min(t.room, int64(limit/8))
	}
	for i, position := range job.Files {
		t.own[i] = b.files[position]
		t.own[i].Path = strings.TrimPrefix(t.own[i].Path, job.Prefix)
	}
	return t
}

// Record leaves it to the next message to find that the runner has gone.
func (t *task) Record(call audit.Call) { _ = t.conn.Send(&message{Call: &call}) }

func (t *task) Files() []git.File { return t.own }

func (t *task) Read(file int, piece hostmods.Piece) (string, error) {
	position := t.positions[file]
	content, isHeld := t.contents[position]
	switch {
	case piece.Previous || !isHeld && t.own[file].Size > t.room/4:
		a, err := t.ask(query{Question: askPiece, File: position, Piece: piece})
		return a.Text, err
	case !isHeld:
		a, err := t.ask(query{Question: askContents, File: position, Piece: hostmods.Piece{Length: t.room / 32}})
		if err != nil {
			return "", err
		}
		content = a.Text[:a.Sizes[0]]
		for i, size := range a.Sizes {
			t.hold(position+i, a.Text[:size])
			a.Text = a.Text[size:]
		}
	}
	return piece.Of(content), nil
}

func (t *task) hold(position int, content string) {
	t.held += int64(len(content))
	if t.held > t.room {
		clear(t.contents)
		t.held = int64(len(content))
	}
	t.contents[position] = content
}

func (t *task) Write(file int, content string) error {
	position := t.positions[file]
	if _, err := t.ask(query{Question: askWrite, File: position, Text: content}); err != nil {
		return err
	}
	delete(t.contents, position)
	t.files[position].Size = int64(len(content))
	return nil
}

func (t *task) PreviousSize(file int) (int64, error) {
	a, err := t.ask(query{Question: askPreviousSize, File: t.positions[file]})
	return a.Size, err
}

func (t *task) IsBrokenLink(file int) (bool, error) {
	a, err := t.ask(query{Question: askIsBrokenLink, File: t.positions[file]})
	return a.Yes, err
}

func (t *task) EditorConfigs(file int) ([]editorconfig.Source, error) {
	a, err := t.ask(query{Question: askEditorConfigs, File: t.positions[file]})
	return a.EditorConfigs, err
}

func (t *task) Root(context.Context) (string, error) {
	a, err := t.ask(query{Question: askRoot})
	return a.Text, err
}

func (t *task) Branch(context.Context) (string, error) {
	a, err := t.ask(query{Question: askBranch})
	return a.Text, err
}

func (t *task) Tracked(context.Context) ([]string, error) {
	a, err := t.ask(query{Question: askTracked})
	return a.Texts, err
}

func (t *task) Merging(context.Context) (bool, error) {
	a, err := t.ask(query{Question: askMerging})
	return a.Yes, err
}

func (t *task) Pending(context.Context) (git.Pending, error) {
	a, err := t.ask(query{Question: askPending})
	return a.Pending, err
}

func (t *task) Style(context.Context) (git.Style, error) {
	a, err := t.ask(query{Question: askStyle})
	return a.Style, err
}

func (t *task) Uncommitted(_ context.Context, globs []string) ([]git.Uncommitted, bool, error) {
	a, err := t.ask(query{Question: askUncommitted, Globs: globs})
	return a.Uncommitted, a.Yes, err
}

func (t *task) Existing(path string) (string, bool, error) {
	a, err := t.ask(query{Question: askExisting, Text: path})
	return a.Text, a.Yes, err
}
