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

// Agent runs the hooks of an agent's event and returns the one reply. Guarded says that
// the agent's settings take any failure of airsl for a deny.
//
// The guards and redactors run first, before the config is so much as read. So nothing in
// a checkout can keep their verdict from the agent, which would go ahead at its own timeout.
func Agent(ctx context.Context, req Request, x *hosts.Exchange, guarded bool) hosts.Reply {
	a := answer{event: req.Event}
	src, err := openSource(ctx, req)
	if err != nil {
		a.fail("airsl: "+err.Error(), guarded)
		return a.reply(x, guarded)
	}
	wait := src.Wait() + slack
	ctx, cancel := context.WithTimeoutCause(ctx, wait, fmt.Errorf("the hooks took longer than %s in all", wait))
	defer cancel()

	call := &agentCall{Request: req, source: src, space: openWorkspace(src.resolver), workers: &pool{dir: src.resolver.Root}, guarded: guarded}
	defer call.space.close()
	defer call.workers.close(ctx)
	return call.answer(ctx, x).reply(x, guarded)
}

// An agentCall is one of an agent's events on its way to an answer.
type agentCall struct {
	Request
	source  source
	space   workspace
	workers *pool
	guarded bool
}

func (c *agentCall) answer(ctx context.Context, x *hosts.Exchange) answer {
	protectors, err := c.source.Protectors(c.source.resolver)
	a := answer{event: c.Event}
	c.tellOfError(&a, err)
	c.workers.warm(newJobs(c.wanted(protectors)))

	in, err := readPayload(ctx, x, c.space.Root)
	if err != nil {
		others, failure := c.source.Hooks(ctx, c.source.resolver)
		c.tellOfError(&a, failure)
		a.takeUnrun(c.wanted(slices.Concat(protectors, others)), err)
		return a
	}

	t := &turn{agentCall: c, in: in, said: a}
	t.run(ctx, c.wanted(protectors))
	isSettled := t.said.denies() && !c.source.MayRewrite()
	if isSettled || ctx.Err() != nil {
		return t.finish(ctx)
	}

	// Reading a config can't be interrupted, so the rest has a goroutine of its own.
	protected := t.said.clone()
	finished := make(chan answer, 1)
	go func() { finished <- t.runOthers(ctx, protectors) }()
	select {
	case a = <-finished:
		return a
	case <-ctx.Done():
	}
	select {
	case a = <-finished:
		return a
	case <-time.After(lastWord):
		return protected.interrupted(context.Cause(ctx))
	}
}

// tellOfError takes in why some hooks may not run.
func (c *agentCall) tellOfError(a *answer, err error) {
	if err != nil {
		a.fail("airsl: "+err.Error(), approval.Denies(err, c.guarded))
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
