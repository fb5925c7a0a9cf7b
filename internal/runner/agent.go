package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"airsl/ceilings"
	"airsl/internal/hosts"
	"airsl/internal/runner/approval"
)

// maxPayload is the most that is read from an agent. Each hook's own ceiling is lower.
const maxPayload = int64(256 * ceilings.MiB)

const (
	// slack is added to the hooks' own timeouts, so that those come first. The agent's settings allow more.
	slack = 2 * time.Second
	// lastWord is how long past the deadline the hooks have to end, before the reply goes without them.
	lastWord = time.Second
)

// Agent runs the hooks of an agent's event and returns the one reply. FailsClosed says that
// the agent's settings take any failure of airsl for a deny.
//
// The guards and redactors run first, before the config is so much as read. So nothing in
// a checkout can keep their verdict from the agent, which would go ahead at its own timeout.
func Agent(ctx context.Context, req Request, x *hosts.Exchange, failsClosed bool) hosts.Reply {
	a := answer{event: req.Event}
	src, err := openSource(ctx, req)
	if err != nil {
		a.fail("airsl: "+err.Error(), failsClosed)
		return a.reply(x, failsClosed)
	}
	wait := src.Wait() + slack
	ctx, cancel := context.WithTimeoutCause(ctx, wait, fmt.Errorf("the hooks took longer than %s in all", wait))
	defer cancel()

	call := newAgentCall(req, src)
	call.failsClosed = failsClosed
	defer call.close(ctx)
	return call.answer(ctx, x).reply(x, failsClosed)
}

// An agentCall is one of an agent's events on its way to an answer.
type agentCall struct {
	Request
	source      source
	space       workspace
	workers     *pool
	failsClosed bool
}

func newAgentCall(req Request, src source) *agentCall {
	return &agentCall{Request: req, source: src, space: openWorkspace(src.resolver), workers: &pool{dir: src.resolver.Root}}
}

func (c *agentCall) close(ctx context.Context) {
	c.workers.close(ctx)
	c.space.close()
}

// answer answers by the deadline. Looking at a checkout can't be interrupted, and a pull can
// make that take any time, so the hooks have a goroutine of their own.
func (c *agentCall) answer(ctx context.Context, x *hosts.Exchange) answer {
	in, unread := readPayload(ctx, x, c.space.Root)
	protected, finished := make(chan answer, 1), make(chan answer, 1)
	go func() { finished <- c.runHooks(ctx, in, unread, protected) }()
	select {
	case a := <-finished:
		return a
	case <-ctx.Done():
	}
	select {
	case a := <-finished:
		return a
	case <-time.After(lastWord):
	}
	select {
	case a := <-protected:
		return a.interrupted(context.Cause(ctx))
	default:
		return c.unprotected().interrupted(context.Cause(ctx))
	}
}

// runHooks runs the protectors, sends what they said to protected, and runs the others.
// Unread is why there is no input, or nil.
func (c *agentCall) runHooks(ctx context.Context, in input, unread error, protected chan<- answer) answer {
	protectors, err := c.source.Protectors(c.source.resolver)
	a := answer{event: c.Event}
	c.tellOfError(&a, err)
	if unread != nil {
		others, failure := c.source.Hooks(ctx, c.source.resolver)
		c.tellOfError(&a, failure)
		a.takeUnrun(c.wanted(slices.Concat(protectors, others)), unread)
		return a
	}

	c.workers.warm(newJobs(c.wanted(protectors)))
	p := &pipeline{agentCall: c, in: in, said: a}
	p.run(ctx, c.wanted(protectors))
	protected <- p.said.clone()
	isSettled := p.said.denies() && !c.source.MayRewrite()
	if isSettled || ctx.Err() != nil {
		return p.finish(ctx)
	}
	return p.runOthers(ctx, protectors)
}

// unprotected returns the answer for an event whose protectors have not ended.
func (c *agentCall) unprotected() answer {
	a := answer{event: c.Event}
	if c.Event.Kind() == hosts.AfterTool { // There they are redactors.
		withheld := hosts.Verdict{Decision: hosts.Redact, Text: "The output is withheld, because the hooks that redact it did not end."}
		a.say(withheld)
	}
	return a
}

// tellOfError takes in why some hooks may not run.
func (c *agentCall) tellOfError(a *answer, err error) {
	if err != nil {
		a.fail("airsl: "+err.Error(), approval.Denies(err, c.failsClosed))
	}
}

func readPayload(ctx context.Context, x *hosts.Exchange, project string) (input, error) {
	payload, err := x.Payload(ctx, maxPayload)
	if err != nil {
		return input{}, err
	}
	event, err := x.Event(ctx, maxPayload)
	host := hosts.Host{Name: event.Host, Event: event.Name, Project: project}
	return input{host: host, stdin: string(payload), event: event}, err
}
