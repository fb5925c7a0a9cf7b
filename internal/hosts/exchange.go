package hosts

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"time"

	"airsl/internal/term"
)

const (
	// peekTimeout bounds a wait for input that the script itself never asked for.
	peekTimeout = 500 * time.Millisecond
	// newlineTimeout bounds the wait for what follows a whole payload.
	newlineTimeout = 10 * time.Millisecond
	// peekLimit bounds what is read only to learn which event is being answered.
	peekLimit = 32 << 20

	byteOrderMark = "\uFEFF"
)

// Exchange is one run's conversation with its host: the input, the script's output, and one reply.
// It is not safe for concurrent use.
//
// An agent reads stdout as a single answer, so under an agent nothing is written there until the
// run is over, and output that would spoil the answer is moved to stderr.
type Exchange struct {
	host           Host
	stdin          input
	stdout, stderr io.Writer
	held           heldOutput
	event          *Event
}

// NewExchange starts a conversation, and reads nothing yet. A nil stdin is an empty one.
func NewExchange(host Host, stdin io.Reader, stdout, stderr io.Writer) *Exchange {
	return &Exchange{host: host, stdin: input{source: stdin}, stdout: stdout, stderr: stderr}
}

// ExchangeWith starts a conversation about a payload that is already read. It keeps those bytes.
func ExchangeWith(host Host, payload []byte, stdout, stderr io.Writer) *Exchange {
	x := NewExchange(host, bytes.NewReader(payload), stdout, stderr)
	x.stdin.blocks, x.stdin.size, x.stdin.err = [][]byte{payload}, int64(len(payload)), io.EOF
	return x
}

// Host returns the host that was named.
func (x *Exchange) Host() Host { return x.host }

// Source returns stdin itself, to be examined and not read.
func (x *Exchange) Source() io.Reader { return x.stdin.source }

// Stderr returns the stream for diagnostics, which every host leaves free.
func (x *Exchange) Stderr() io.Writer { return x.stderr }

// Console returns where print and streaming child processes write: stdout, or under an agent stderr.
func (x *Exchange) Console() io.Writer {
	if x.host.IsAgent() {
		return x.stderr
	}
	return x.stdout
}

// Stdin returns all of stdin, the same bytes on every call. More than limit bytes is ErrTooLarge; 0 is no limit.
// An agent's input ends with its payload, even if the pipe stays open.
func (x *Exchange) Stdin(ctx context.Context, limit int64) ([]byte, error) {
	return x.stdin.readUntil(ctx, limit, func() bool { return x.host.IsAgent() && x.stdin.json.closed })
}

// Payload is Stdin for what a host sends. It ends with the JSON object, if it starts with one.
// It drops a byte order mark, and is empty if stdin is blank or a terminal.
func (x *Exchange) Payload(ctx context.Context, limit int64) ([]byte, error) {
	if !x.stdin.ended() && x.stdin.isDevice() {
		return nil, nil
	}
	data, err := x.stdin.readUntil(ctx, limit, func() bool { return x.stdin.json.closed })
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	return data, err
}

// Event returns what happened, or with an error as much as is known. Under git it reads nothing.
// Under an agent, a payload that says too little for a guard to judge is an error.
func (x *Exchange) Event(ctx context.Context, limit int64) (Event, error) {
	if x.host.Name == Git {
		return Event{Host: Git, Name: x.host.Event, Kind: GitHook, Project: x.host.project(Git, "")}, nil
	}
	if x.event != nil {
		return *x.event, nil
	}
	payload, readErr := x.Payload(ctx, limit)
	event, err := parseEvent(x.host, payload)
	if readErr != nil {
		return event, readErr
	}
	if err == nil {
		x.event = &event
	}
	return event, err
}

// peek learns what it can of the event, whether or not the script asked.
func (x *Exchange) peek() Event {
	if x.event != nil {
		return *x.event
	}
	ctx, cancel := context.WithTimeout(context.Background(), peekTimeout)
	defer cancel()
	event, _ := x.Event(ctx, peekLimit) // A broken payload still gets a reply, in the form that every agent shares.
	return event
}

func (x *Exchange) speaker() speaker {
	if !x.host.IsAgent() {
		return speaker{host: x.host.Name}
	}
	event := x.peek()
	return speaker{contract: event.contract(), host: event.Host, about: event}
}

// Answer returns the reply that carries v. The zero Verdict gives the host's "no opinion".
func (x *Exchange) Answer(v Verdict) Reply {
	s := x.speaker()
	if !v.leavesLastWord() {
		return x.settle(s, s.reply(v), x.held.all())
	}
	r, rest := x.held.answer(s)
	if !s.failureDenies || v.Code == exitRefusal {
		r.Code = v.Code
	}
	return x.settle(s, r, rest)
}

// FailClosed returns the reply for a hook that could not decide: a deny if the event gates an
// action or can't be told, and otherwise a plain failure, which keeps no agent from stopping.
// The message is on stderr either way.
func (x *Exchange) FailClosed(message string) Reply {
	s, reply := x.speaker(), Reply{Code: exitFailure}
	if x.host.Name == Git || x.peek().contract().gating() {
		reply = s.refuse(message)
	}
	reply.Stderr = line(message)
	return x.settle(s, reply, x.held.all())
}

// settle adds the output that did not become the answer to stderr, and fills a stdout that must not be empty.
func (x *Exchange) settle(s speaker, r Reply, rest string) Reply {
	r.Stderr += rest
	switch a := s.host.agent(); {
	case len(bytes.Trim(r.Stdout, " \t\r\n")) > 0:
	case r.Code == 0 && (a.needsAnswer || a.answersOnStderr):
		r.Stdout = s.fill(cmp.Or(s.pass, emptyObject), "").Stdout
	case a.answersOnStderr: // The added line keeps the agent from reading stderr as JSON.
		r.Stderr += line((&ExitError{r.Code}).Error())
	}
	return r
}

// Send writes a reply and returns its exit code. Under an agent it then drains stdin, since
// some agents take a broken pipe for a failed hook.
func (x *Exchange) Send(r Reply) int {
	_ = show(x.stderr, r.Stderr) // There is nowhere left to report this.
	if err := show(x.stdout, string(r.Stdout)); err != nil && r.Code == 0 {
		r.Code = x.unsent(r, err)
	}
	if x.host.IsAgent() && !x.stdin.ended() && !x.stdin.isDevice() {
		timeout := peekTimeout
		if x.stdin.json.closed {
			timeout = newlineTimeout
		}
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		x.stdin.discard(ctx)
	}
	return r.Code
}

// unsent returns the exit code for an answer that could not be written. One that would have guarded an action denies it.
func (x *Exchange) unsent(r Reply, cause error) int {
	top, _ := parseAnswer(r.Stdout)
	s := x.speaker()
	lost := Merge(readAnswer(s.about, top).verdicts...)
	if !s.gating() || lost.Decision == NoOpinion || lost.Decision > Rewrite {
		return exitFailure
	}
	_ = show(x.stderr, line(lost.Text)+line("airsl: "+cause.Error()))
	return exitRefusal
}

// show writes part of a reply. A reason often quotes a file or a command, which must not drive a terminal.
func show(w io.Writer, text string) error {
	if text == "" {
		return nil
	}
	_, err := io.WriteString(w, term.TextFor(w, text))
	return err
}
