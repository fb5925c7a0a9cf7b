package hosts

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"airsl/internal/term"
)

const (
	// patience bounds a wait for input that the script itself never asked for.
	patience = 500 * time.Millisecond
	// peekLimit bounds what is read only to learn which event is being answered.
	peekLimit = 32 << 20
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
	written        bytes.Buffer // by the script, held back
	emitted        []byte       // the script's own JSON answer, held back
	event          *Event
}

// NewExchange starts a conversation, and reads nothing yet. A nil stdin is an empty one.
func NewExchange(host Host, stdin io.Reader, stdout, stderr io.Writer) *Exchange {
	return &Exchange{host: host, stdin: input{source: stdin}, stdout: stdout, stderr: stderr}
}

// Host returns the host that was named.
func (x *Exchange) Host() Host { return x.host }

// Source returns stdin itself, to be examined and not read.
func (x *Exchange) Source() io.Reader { return x.stdin.source }

// Stderr returns the stream for diagnostics, which every host leaves free.
func (x *Exchange) Stderr() io.Writer { return x.stderr }

// Stdin returns all of stdin, the same bytes on every call. More than limit bytes is ErrTooLarge; 0 is no limit.
func (x *Exchange) Stdin(ctx context.Context, limit int64) ([]byte, error) {
	return x.stdin.readAll(ctx, limit)
}

// Payload is Stdin for what a host sends: it drops a byte order mark, and is empty if stdin is blank or a terminal.
func (x *Exchange) Payload(ctx context.Context, limit int64) ([]byte, error) {
	if !x.stdin.ended() && x.stdin.isDevice() {
		return nil, nil
	}
	data, err := x.stdin.readAll(ctx, limit)
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	return data, err
}

// Event returns what happened, or with an error as much as is known. Under git it reads nothing.
func (x *Exchange) Event(ctx context.Context, limit int64) (Event, error) {
	if x.host.Name == Git {
		return Event{Host: Git, Name: x.host.GitEvent, Kind: GitHook}, nil
	}
	if x.event != nil {
		return *x.event, nil
	}
	payload, readErr := x.Payload(ctx, limit)
	event, err := parseEvent(x.host.Name, payload)
	if readErr != nil {
		return event, readErr
	}
	if err == nil {
		x.event = &event
	}
	return event, err
}

// Console returns where print and streaming child processes write: stdout, or under an agent stderr.
func (x *Exchange) Console() io.Writer {
	if x.host.IsAgent() {
		return x.stderr
	}
	return x.stdout
}

// Stdout returns where a script's deliberate output goes. An agent gets it only if there is no other answer.
func (x *Exchange) Stdout() io.Writer {
	if x.host.IsAgent() {
		return &x.written
	}
	return x.stdout
}

// Emit sends a JSON answer that the script composed itself.
func (x *Exchange) Emit(answer []byte) error {
	switch {
	case !x.host.IsAgent():
		return show(x.stdout, string(answer))
	case x.emitted != nil:
		return errors.New("an agent reads one JSON answer, and this is the second")
	}
	x.emitted = answer
	return nil
}

// Answer returns the reply that carries v. The zero Verdict gives the host's "no opinion".
func (x *Exchange) Answer(v Verdict) Reply {
	if v.Decision == NoOpinion || v.Decision == Exit {
		return x.settle(Reply{Code: v.Code}, true)
	}
	var c contract
	if x.host.IsAgent() {
		c = x.host.Name.contract(x.peek().Name)
	}
	return x.settle(x.host.reply(c, v), false)
}

// FailClosed returns the reply for a hook that could not decide: a deny if the event gates an
// action or can't be told, and otherwise a plain failure, which keeps no agent from stopping.
// The message is on stderr either way.
func (x *Exchange) FailClosed(message string) Reply {
	reply := Reply{Code: exitFailure}
	if event := x.peek(); event.Name == "" || event.Kind.gates() {
		reply = x.host.deny(x.host.Name.contract(event.Name), message)
	}
	reply.Stderr = line(message)
	return x.settle(reply, false)
}

// Send writes a reply and returns its exit code. Under an agent it then drains stdin, since
// some agents take a broken pipe for a failed hook.
func (x *Exchange) Send(r Reply) int {
	_ = show(x.stderr, r.Stderr) // There is nowhere left to report this.
	if err := show(x.stdout, string(r.Stdout)); err != nil && r.Code == 0 {
		r.Code = exitFailure
	}
	if x.host.IsAgent() && !x.stdin.ended() && !x.stdin.isDevice() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		x.stdin.discard(ctx)
	}
	return r.Code
}

// show writes part of a reply. A reason often quotes a file or a command, which must not drive a terminal.
func show(w io.Writer, text string) error {
	if text == "" {
		return nil
	}
	_, err := io.WriteString(w, term.TextFor(w, text))
	return err
}

// peek learns what it can of the event, whether or not the script asked.
func (x *Exchange) peek() Event {
	if x.event != nil {
		return *x.event
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	event, _ := x.Event(ctx, peekLimit) // A broken payload still gets a reply, in the form that every agent shares.
	return event
}

// settle places the output that was held back. If the script has the last word, what it emitted,
// or else what it wrote, is the answer. The rest follows the reply's own text on stderr.
func (x *Exchange) settle(r Reply, scriptAnswers bool) Reply {
	for _, held := range [...][]byte{x.emitted, x.written.Bytes()} {
		if scriptAnswers && len(r.Stdout) == 0 {
			r.Stdout = held
		} else {
			r.Stderr += line(string(held))
		}
	}
	if x.host.Name == Cursor && r.Code == 0 && len(r.Stdout) == 0 {
		r.Stdout = []byte("{}\n") // Under failClosed, Cursor takes empty output for a failure.
	}
	return r
}
