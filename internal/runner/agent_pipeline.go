package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/runner/config"
	"airsl/internal/runner/files"
	"airsl/internal/runner/resolve"
	"airsl/internal/term"
)

// A pipeline takes an event through its hooks, while rewriters change it.
type pipeline struct {
	*agentCall
	in   input // as the rewrites so far have left it
	said answer
	// edited holds the files that the tool or the session may have changed, once a hook has wanted them.
	edited *files.Set
	// consulted lists the hooks that have had their chance to run, and ran the jobs that did.
	consulted []*resolve.Hook
	ran       []*job
}

// runOthers runs the hooks that are no protectors, and returns the whole answer.
func (p *pipeline) runOthers(ctx context.Context, protectors []*resolve.Hook) answer {
	p.noteStart(ctx)
	p.redactFailures(ctx)
	others, err := p.source.Hooks(ctx, p.source.resolver)
	if ctx.Err() == nil {
		p.tellOfError(&p.said, errors.Join(err, p.checkOnly(slices.Concat(protectors, others))))
		p.said.notices = p.session().unheard(ctx, p.source.Notices())
		p.run(ctx, p.wanted(others))
	}
	return p.finish(ctx)
}

// finish applies the fixes, and returns the whole answer.
func (p *pipeline) finish(ctx context.Context) answer {
	if p.edited != nil {
		defer p.edited.Close() // all that can be left is a private folder in TMPDIR
	}
	if ctx.Err() != nil {
		return p.said.interrupted(context.Cause(ctx))
	}
	fixes := p.applyFixes(ctx)
	for _, fix := range fixes { // The model's idea of those files is now out of date.
		p.said.inform(fix)
	}
	if p.Event.EndsTurn() {
		p.settleComplaints(ctx, fixes)
	}
	p.restoreGitHooks(ctx)
	return p.said
}

// run runs hooks. The rewriters go first, each on the one before's result, so that all others see what will run.
func (p *pipeline) run(ctx context.Context, hooks []*resolve.Hook) {
	var others, outdated []*resolve.Hook
	for _, h := range hooks {
		if !h.Rewrites() {
			others = append(others, h)
			continue
		}
		if p.runRewriter(ctx, h) {
			outdated = slices.Clone(p.consulted)
		}
		p.consulted = append(p.consulted, h)
	}
	if p.Event.MayGate() {
		p.judgeAgain(ctx, outdated)
	} else {
		p.redactAgain(ctx, outdated, hooks)
	}
	for _, j := range p.execute(ctx, others) {
		p.said.take(j)
	}
	p.consulted = append(p.consulted, others...)
}

// runRewriter runs one hook, and reports whether it changed the input.
func (p *pipeline) runRewriter(ctx context.Context, h *resolve.Hook) bool {
	jobs := p.execute(ctx, []*resolve.Hook{h})
	if len(jobs) == 0 {
		return false
	}
	rewritten := p.in.event.Apply(p.said.take(jobs[0]))
	if rewritten == nil {
		return false
	}
	p.said.dropEarlierAllows()
	in, err := readPayload(ctx, hosts.ExchangeWith(p.in.host, rewritten, nil, nil), p.space.Root)
	if err != nil {
		p.said.fail("airsl: "+h.Title+": "+err.Error(), p.Event.MayGate())
		return false
	}
	p.in = in
	return true
}

// judgeAgain runs the hooks that saw an input which has since been rewritten. A guard's new
// verdict takes the place of its old one. A rewriter may guard too, but rewrites only once.
func (p *pipeline) judgeAgain(ctx context.Context, outdated []*resolve.Hook) {
	for _, h := range outdated {
		if !h.Rewrites() {
			p.said.forget(h)
		}
	}
	for _, j := range p.execute(ctx, outdated) {
		if j.Rewrites() && !j.broken {
			j.verdict = j.verdict.Without(hosts.Rewrite, hosts.Inform, hosts.Custom)
			j.result.Output = ""
		}
		p.said.take(j)
	}
}

// redactAgain gives the redactors the last word on an output that one of the later hooks has replaced.
func (p *pipeline) redactAgain(ctx context.Context, outdated, later []*resolve.Hook) {
	for _, h := range outdated {
		if h.Redacts(p.Event) && !slices.Contains(later, h) {
			p.runRewriter(ctx, h)
		}
	}
}

// execute runs those of the hooks that the input concerns, and returns their jobs.
func (p *pipeline) execute(ctx context.Context, hooks []*resolve.Hook) []*job {
	isUnconcerned := func(h *resolve.Hook) bool { return !p.concerns(h) }
	jobs := newJobs(slices.DeleteFunc(slices.Clone(hooks), isUnconcerned))
	set, err := p.filesFor(ctx, jobs)
	if err == nil {
		err = shareOut(ctx, set, p.space.Occasion, jobs)
	}
	p.failBlindChecks(jobs)
	p.Auditor.noteSkipped(jobs)
	jobs = pending(jobs)
	if err == nil {
		newExecutor(p.space, set, p.workers, p.in, p.Request).run(ctx, jobs, unobserved{})
		err = context.Cause(ctx)
	}
	for _, j := range jobs {
		if !j.ended {
			j.fail(err.Error())
		}
	}
	p.ran = append(p.ran, jobs...)
	return jobs
}

// filesFor returns the files for some jobs. Looking at them takes git, which the catalogue's guards need not wait for.
func (p *pipeline) filesFor(ctx context.Context, jobs []*job) (*files.Set, error) {
	wantsFiles := func(j *job) bool {
		return j.IsAboutFiles() || !j.ForAgents && j.GetsFiles(p.Event)
	}
	if !p.isMade() && !slices.ContainsFunc(jobs, wantsFiles) {
		return files.None(p.space.Root), nil
	}
	if p.edited == nil {
		set, err := p.listEdited(ctx)
		if err != nil {
			return nil, err
		}
		p.edited = set
	}
	return p.edited, nil
}

// listEdited returns the files in the project that the tool, or the session, may have changed.
func (p *pipeline) listEdited(ctx context.Context) (*files.Set, error) {
	if p.isMade() {
		return p.space.listFiles(ctx, p.Choice, "")
	}
	if p.Event.EndsTurn() {
		return p.listSessionsWork(ctx)
	}
	onlyLooked := p.in.event.Action == hosts.Read || p.in.event.Action == hosts.Search
	if !p.Event.HasFiles() || onlyLooked {
		return files.None(p.space.Root), nil
	}
	var edited []git.Change
	for _, path := range p.in.event.Paths {
		if name, inside := p.space.nameOf(path); inside {
			edited = append(edited, unchanged(name))
		}
	}
	return p.space.filesOnDisk(ctx, edited)
}

// concerns reports whether h is for this call. Some agents also read Claude Code's
// settings, and a hook that they run from their own must not run twice.
func (p *pipeline) concerns(h *resolve.Hook) bool {
	sent := config.Event{Host: p.in.event.Host, Name: p.in.event.Name}
	runsTwice := sent.Host != p.Event.Host && h.RunsOn(sent)
	return p.in.event.Matches(h.Match) && !runsTwice
}

// applyFixes applies the fixes, and returns a sentence on each.
func (p *pipeline) applyFixes(ctx context.Context) (sentences []string) {
	if p.edited == nil {
		return nil
	}
	outcome, err := p.edited.Apply(context.WithoutCancel(ctx))
	if err != nil {
		p.said.fail("airsl: "+err.Error(), false)
		return nil
	}
	for _, j := range p.ran {
		for _, fix := range p.edited.Summarize(ctx, j.fixes, 0) {
			isLeft := func(file files.Unapplied) bool { return file.Path == fix.Path }
			if !slices.ContainsFunc(outcome.Left, isLeft) {
				sentences = append(sentences, fmt.Sprintf("%s changed %s.", j.Title, term.Quote(fix.Path)))
			}
		}
	}
	if outcome.IsDoubtful {
		sentences = append(sentences, doubtfulFixes)
	}
	return sentences
}

// unobserved is the observer for an agent, which sees only the reply.
type unobserved struct{}

func (unobserved) started(*job)    {}
func (unobserved) ended(*job)      {}
func (unobserved) announce(string) {}
