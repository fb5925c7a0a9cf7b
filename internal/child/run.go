package child

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"airsl/internal/child/refusal"
	"airsl/internal/kernel"
)

// linger is how often Run looks whether a child with open pipes has exited, and
// so how long a grandchild that holds them has to finish writing.
const linger = 100 * time.Millisecond

// Streams are the input and output of a child.
type Streams struct {
	Stdin string
	// These are called from the goroutine that called Run, and may panic: the
	// child is then killed. An unconfined child is handed an *os.File as it is.
	// With no Stderr, both streams go to Stdout in the order written.
	Stdout, Stderr io.Writer
	// Inherit gives the child airsl's own three streams in place of the above, and the terminal's signals.
	Inherit bool
}

// A Result is how a program ended.
type Result struct {
	Status int            // the exit status, or -1 after a signal
	Signal syscall.Signal // the signal that ended it, or 0
	// OutOfMemory says that it was killed for passing Command.Memory.
	OutOfMemory bool
	Refusals    []refusal.Refusal
	Missed      []string // real paths in Command.MissesIn
	// ProcessorTime is what the program took, with the children that it waited for.
	ProcessorTime time.Duration
}

// Run runs cmd to its end under the plan for its grants, from a process that is not confined itself. Any
// number may run at once. The end of ctx ends the program, so a caller that
// catches signals should cancel it and wait.
func Run(ctx context.Context, plan kernel.Plan, cmd Command, streams Streams) (Result, error) {
	if err := plan.Check(); err != nil {
		return Result{}, err
	}
	s := &Spawner{plan: plan}
	s.watching.Do(func() {}) // signals are the caller's
	if plan.Baseline() != nil {
		s.makeTemp(plan.Baseline())
	}
	defer s.Close()
	return s.Run(ctx, cmd, streams)
}

// Run runs cmd to its end. The end of ctx ends it. Nothing that it started is left afterwards.
func (s *Spawner) Run(ctx context.Context, cmd Command, streams Streams) (result Result, err error) {
	p := pump{input: streams.Stdin, outputs: [3]io.Writer{1: streams.Stdout, 2: streams.Stderr}, inherit: streams.Inherit}
	defer p.close()
	var fromTerminal chan os.Signal
	if streams.Inherit {
		fromTerminal = Catch(terminalSignals[:]...)
		defer close(fromTerminal)
		defer signal.Stop(fromTerminal)
	}
	c, err := p.start(s, cmd)
	if err != nil {
		return Result{}, err
	}
	if streams.Inherit {
		go c.relay(fromTerminal)
	}
	defer func() { result = c.finish() }()
	defer context.AfterFunc(ctx, c.tree.Stop)()

	for check, last := time.Now().Add(linger), false; p.open(); {
		if err := p.step(time.Until(check)); err != nil {
			return Result{}, err
		}
		if now := time.Now(); now.After(check) {
			if last {
				c.tree.Kill()
				return Result{}, p.drain()
			}
			check, last = now.Add(linger), c.wait(syscall.WNOHANG)
		}
	}
	c.wait(0)
	return Result{}, nil
}

// query runs one of airsl's own questions to git, and returns the exit status.
func (s *Spawner) query(ctx context.Context, cmd Command, streams Streams) (int, error) {
	cmd.isQuery, cmd.Memory = true, 0
	result, err := s.Run(ctx, cmd, streams)
	return result.Status, err
}
