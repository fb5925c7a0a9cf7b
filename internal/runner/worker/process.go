package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"airsl/hostmods"
	"airsl/internal/audit"
	"airsl/internal/format/wire"
	"airsl/internal/hosts"
)

// A Process is a worker as the runner holds it. One goroutine at a time may use it.
type Process struct {
	cmd    *exec.Cmd
	socket *os.File
	conn   *wire.Conn
	stray  Output // what it wrote past the protocol, such as the runtime's last words
	gone   bool
	// contents is the buffer for reading ahead.
	contents []byte
}

// A Task is what a script may ask of the runner, and tell it.
type Task interface {
	hostmods.Task
	// Record adds a checked call to the audit log.
	Record(audit.Call)
}

// A Batch answers a worker's queries.
type Batch interface {
	Task
	AppendContent(to []byte, file int) ([]byte, error)
}

// Start starts a worker in dir, with more variables. It runs until it is closed.
func Start(dir string, env []string) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	syscall.ForkLock.RLock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	theirs := os.NewFile(uintptr(ends[1]), Name)
	defer theirs.Close()

	p := &Process{socket: os.NewFile(uintptr(ends[0]), Name)}
	p.conn = wire.NewConn(p.socket, p.socket)
	p.cmd = &exec.Cmd{
		Path: self, Args: []string{Name}, Dir: dir, Env: append(os.Environ(), env...),
		Stdout: &p.stray, Stderr: &p.stray, ExtraFiles: []*os.File{theirs},
		WaitDelay: 100 * time.Millisecond, // a trusted script may leave a process that holds the pipe
	}
	if err := p.cmd.Start(); err != nil {
		p.socket.Close()
		return nil, err
	}
	return p, nil
}

// Share makes p a shared worker. It does not wait: if p has gone, its first job will say so.
func (p *Process) Share(s Sharing) { _ = p.conn.Send(&order{Sharing: &s}) }

// Run has the worker run a job, and answers it from batch, whose files are those of the
// job's batch. An error means that the worker is gone.
func (p *Process) Run(ctx context.Context, job Job, batch Batch) (Result, error) {
	defer context.AfterFunc(ctx, func() { _ = p.cmd.Process.Signal(syscall.SIGTERM) })()
	if result, err := p.converse(ctx, job, batch); err == nil {
		return result, nil
	}
	output := p.Close()
	return Result{Output: output}, fmt.Errorf("the hook's process ended without a result (%s)", p.cmd.ProcessState)
}

var errBadMessage = errors.New("the worker sent a message that means nothing")

// converse sends the job, and answers queries until the result comes. It trusts no message,
// since the worker runs a user's script.
func (p *Process) converse(ctx context.Context, job Job, batch Batch) (Result, error) {
	if err := p.conn.Send(&order{Job: &job}); err != nil {
		return Result{}, err
	}
	for {
		var m message
		if err := p.conn.Receive(&m); err != nil {
			return Result{}, err
		}
		switch {
		case m.Result != nil && isWellFormed(m.Result.Verdict):
			return *m.Result, nil
		case m.Call != nil:
			batch.Record(*m.Call)
			continue
		case m.Query == nil:
			return Result{}, errBadMessage
		}
		a, failure := p.reply(ctx, job, batch, *m.Query)
		if failure != nil {
			a = answer{Err: failure.Error()}
		}
		if err := p.conn.Send(&a); err != nil {
			return Result{}, err
		}
	}
}

// isWellFormed reports whether v has only known decisions, and no more parts than there are of those.
func isWellFormed(v hosts.Verdict) bool {
	isUnknown := func(part hosts.Verdict) bool { return part.Decision > hosts.Exit }
	return !isUnknown(v) && len(v.Beside) < int(hosts.Exit) && !slices.ContainsFunc(v.Beside, isUnknown)
}

func (p *Process) reply(ctx context.Context, job Job, batch Batch, q query) (a answer, err error) {
	isAboutAFile := q.Question < askRoot
	if _, isOwn := slices.BinarySearch(job.Files, q.File); isAboutAFile && !isOwn {
		return a, errors.New("that is not one of the hook's files")
	}
	if q.Piece.Offset < 0 || q.Piece.Length < 0 {
		return a, errBadMessage
	}
	switch q.Question {
	case askContents:
		a, err = p.readAhead(batch, q.File, min(q.Piece.Length, int64(BatchSize)))
	case askPiece:
		a.Text, err = batch.Read(q.File, q.Piece)
	case askPreviousSize:
		a.Size, err = batch.PreviousSize(q.File)
	case askWrite:
		err = batch.Write(q.File, q.Text)
	case askIsBrokenLink:
		a.Yes, err = batch.IsBrokenLink(q.File)
	case askEditorConfigs:
		a.EditorConfigs, err = batch.EditorConfigs(q.File)
	case askRoot:
		a.Text, err = batch.Root(ctx)
	case askBranch:
		a.Text, err = batch.Branch(ctx)
	case askTracked:
		a.Texts, err = batch.Tracked(ctx)
	case askMerging:
		a.Yes, err = batch.Merging(ctx)
	case askPending:
		a.Pending, err = batch.Pending(ctx)
	case askUncommitted:
		a.Uncommitted, a.Yes, err = batch.Uncommitted(ctx, q.Globs)
	case askExisting:
		a.Text, a.Yes, err = batch.Existing(q.Text)
	case askStyle:
		a.Style, err = batch.Style(ctx)
	}
	return a, err
}

// readAhead answers with the content of one file, and of as many after it as fit in size bytes.
func (p *Process) readAhead(batch Batch, first int, size int64) (a answer, err error) {
	p.contents = p.contents[:0]
	for i, file := range batch.Files()[first:] {
		if i > 0 && int64(len(p.contents))+file.Size > size {
			break
		}
		longer, err := batch.AppendContent(p.contents, first+i)
		if err != nil && i == 0 {
			return a, err
		} else if err != nil {
			break // the script may never want that one
		}
		a.Sizes = append(a.Sizes, len(longer)-len(p.contents))
		p.contents = longer
	}
	a.Text = unsafe.String(unsafe.SliceData(p.contents), len(p.contents)) // it is sent before the next query
	return a, nil
}

// Gone reports whether the worker has ended.
func (p *Process) Gone() bool { return p.gone }

// Release lets an idle worker end in its own time.
func (p *Process) Release() { p.socket.Close() }

// Close ends the worker, waits for it, and returns what it wrote past the protocol.
func (p *Process) Close() string {
	if !p.gone {
		p.Release()
		_ = p.cmd.Wait() // ProcessState has all that the error says
		p.gone = true
	}
	return p.stray.String()
}
