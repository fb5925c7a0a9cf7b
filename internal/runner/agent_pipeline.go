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

// A turn takes an event through its hooks, while rewriters change it.
type turn struct {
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
func (t *turn) runOthers(ctx context.Context, protectors []*resolve.Hook) answer {
	t.noteStart(ctx)
	others, err := t.source.Hooks(ctx, t.source.resolver)
	if ctx.Err() == nil {
		t.tellOfError(&t.said, errors.Join(err, t.checkOnly(slices.Concat(protectors, others))))
		t.said.notices = t.session().unheard(ctx, t.source.Notices())
		t.run(ctx, t.wanted(others))
	}
	return t.finish(ctx)
}

// finish ends the turn, and returns its answer.
func (t *turn) finish(ctx context.Context) answer {
	if t.edited != nil {
		defer t.edited.Close() // all that can be left is a private folder in TMPDIR
	}
	if ctx.Err() != nil {
		return t.said.interrupted(context.Cause(ctx))
	}
	fixes := t.applyFixes(ctx)
	for _, fix := range fixes { // The model's idea of those files is now out of date.
		t.said.inform(fix)
	}
	if t.Event.EndsTurn() {
		t.settleComplaints(ctx, fixes)
	}
	t.restoreGitHooks(ctx)
	return t.said
}

// run runs hooks. The rewriters go first, each on the one before's result, so that all others see what will run.
func (t *turn) run(ctx context.Context, hooks []*resolve.Hook) {
	var others, outdated []*resolve.Hook
	for _, h := range hooks {
		if !h.Rewrites() {
			others = append(others, h)
			continue
		}
		if t.runRewriter(ctx, h) {
			outdated = slices.Clone(t.consulted)
		}
		t.consulted = append(t.consulted, h)
	}
	if t.Event.MayGate() {
		t.judgeAgain(ctx, outdated)
	} else {
		t.redactAgain(ctx, outdated, hooks)
	}
	for _, j := range t.execute(ctx, others) {
		t.said.take(j)
	}
	t.consulted = append(t.consulted, others...)
}

// runRewriter runs one hook, and reports whether it changed the input.
func (t *turn) runRewriter(ctx context.Context, h *resolve.Hook) bool {
	jobs := t.execute(ctx, []*resolve.Hook{h})
	if len(jobs) == 0 {
		return false
	}
	rewritten := t.in.event.Apply(t.said.take(jobs[0]))
	if rewritten == nil {
		return false
	}
	t.said.dropEarlierAllows()
	in, err := readPayload(ctx, hosts.ExchangeWith(t.in.host, rewritten, nil, nil), t.space.Root)
	if err != nil {
		t.said.fail("airsl: "+h.Title+": "+err.Error(), t.Event.MayGate())
		return false
	}
	t.in = in
	return true
}

// judgeAgain runs the hooks that saw an input which has since been rewritten. A guard's new
// verdict takes the place of its old one. A rewriter may guard too, but rewrites only once.
func (t *turn) judgeAgain(ctx context.Context, outdated []*resolve.Hook) {
	for _, h := range outdated {
		if !h.Rewrites() {
			t.said.forget(h)
		}
	}
	for _, j := range t.execute(ctx, outdated) {
		if j.Rewrites() && !j.broken {
			j.verdict = j.verdict.Without(hosts.Rewrite, hosts.Inform, hosts.Custom)
			j.result.Output = ""
		}
		t.said.take(j)
	}
}

// redactAgain gives the redactors the last word on an output that one of the later hooks has replaced.
func (t *turn) redactAgain(ctx context.Context, outdated, later []*resolve.Hook) {
	for _, h := range outdated {
		if h.Redacts(t.Event) && !slices.Contains(later, h) {
			t.runRewriter(ctx, h)
		}
	}
}

// execute runs those of the hooks that the input concerns, and returns their jobs.
func (t *turn) execute(ctx context.Context, hooks []*resolve.Hook) []*job {
	isUnconcerned := func(h *resolve.Hook) bool { return !t.concerns(h) }
	jobs := newJobs(slices.DeleteFunc(slices.Clone(hooks), isUnconcerned))
	set, err := t.filesFor(ctx, jobs)
	if err == nil {
		err = shareOut(ctx, set, t.space.Occasion, jobs)
	}
	t.failBlindChecks(jobs)
	t.Auditor.noteSkipped(jobs)
	jobs = pending(jobs)
	if err == nil {
		newExecutor(t.space, set, t.workers, t.in, t.Request).run(ctx, jobs, unobserved{})
		err = context.Cause(ctx)
	}
	for _, j := range jobs {
		if !j.ended {
			j.fail(err.Error())
		}
	}
	t.ran = append(t.ran, jobs...)
	return jobs
}

// filesFor returns the files for some jobs. Looking at them takes git, which the catalogue's guards need not wait for.
func (t *turn) filesFor(ctx context.Context, jobs []*job) (*files.Set, error) {
	wantsFiles := func(j *job) bool {
		return j.IsAboutFiles() || !j.ForAgents && j.GetsFiles(t.Event)
	}
	if !t.isMade() && !slices.ContainsFunc(jobs, wantsFiles) {
		return files.None(t.space.Root), nil
	}
	if t.edited == nil {
		set, err := t.listEdited(ctx)
		if err != nil {
			return nil, err
		}
		t.edited = set
	}
	return t.edited, nil
}

// listEdited returns the files in the project that the tool, or the session, may have changed.
func (t *turn) listEdited(ctx context.Context) (*files.Set, error) {
	if t.isMade() {
		return t.space.listFiles(ctx, t.Choice, "")
	}
	if t.Event.EndsTurn() {
		return t.listSessionsWork(ctx)
	}
	onlyLooked := t.in.event.Action == hosts.Read || t.in.event.Action == hosts.Search
	if !t.Event.HasFiles() || onlyLooked {
		return files.None(t.space.Root), nil
	}
	var edited []git.Change
	for _, path := range t.in.event.Paths {
		if name, inside := t.space.nameOf(path); inside {
			edited = append(edited, unchanged(name))
		}
	}
	return t.space.filesOnDisk(ctx, edited)
}

// concerns reports whether h is for this call. Some agents also read Claude Code's
// settings, and a hook that they run from their own must not run twice.
func (t *turn) concerns(h *resolve.Hook) bool {
	sent := config.Event{Host: t.in.event.Host, Name: t.in.event.Name}
	runsTwice := sent.Host != t.Event.Host && h.RunsOn(sent)
	return t.in.event.Matches(h.Match) && !runsTwice
}

// applyFixes applies the fixes, and returns a sentence on each.
func (t *turn) applyFixes(ctx context.Context) (sentences []string) {
	if t.edited == nil {
		return nil
	}
	outcome, err := t.edited.Apply(context.WithoutCancel(ctx))
	if err != nil {
		t.said.fail("airsl: "+err.Error(), false)
		return nil
	}
	for _, j := range t.ran {
		for _, fix := range t.edited.Summarize(ctx, j.fixes, 0) {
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
