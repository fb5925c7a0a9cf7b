package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/runner/config"
	"airsl/internal/runner/files"
	"airsl/internal/runner/report"
	"airsl/internal/runner/resolve"
	"airsl/internal/term"
)

// Git runs the hooks of one of git's events, reports on out, and tells whether all passed.
// If ctx ends first, it changes nothing and returns the cause.
func Git(ctx context.Context, req Request, stdin *os.File, out io.Writer) (passed bool, err error) {
	src, err := openSource(ctx, req)
	if err != nil {
		return false, err
	}
	for _, notice := range src.Notices() {
		fmt.Fprintln(out, term.Fold(out, "airsl: "+notice, "  "))
	}
	hooks, err := src.ready(ctx, func(h *resolve.Hook) bool { return req.wants(h) && !isInSkip(h) })
	if err != nil {
		return false, err
	}
	if err := req.checkOnly(hooks); err != nil {
		return false, err
	}
	if len(hooks) == 0 && req.isMade() { // A run by hand must not pass only because there was nothing to run.
		return false, fmt.Errorf("no hook is installed for %s here\n  run airsl install, or name the config file with --config", req.Event)
	}
	if len(hooks) == 0 && req.Event == config.Manual() {
		fmt.Fprintln(out, "No hook runs on manual.")
	}
	if len(hooks) == 0 {
		return true, nil
	}
	jobs := newJobs(req.wanted(hooks))
	obeySkip(jobs)

	space := openWorkspace(src.resolver)
	defer space.close()
	if err := obeySkipDuring(ctx, space.checkout, jobs); err != nil {
		return false, err
	}
	space.servesPreCommit = slices.ContainsFunc(jobs, func(j *job) bool { return j.FollowsPreCommit() })
	workers := &pool{dir: space.Root}
	defer workers.close(ctx)
	workers.warm(pending(jobs))
	mayNeedSnapshot := func(j *job) bool { return j.IsProgram() && j.GetsFiles(req.Event) }
	if space.checkout != nil && slices.ContainsFunc(pending(jobs), mayNeedSnapshot) {
		space.checkout.PrepareReplica()
	}
	in := input{host: hosts.Host{Name: hosts.Git, Event: req.Event.Name, Project: space.Root}, choice: req.Choice}
	if in.stdin, err = readGitInput(req, stdin); err != nil {
		return false, err
	}
	set, err := space.listFiles(ctx, req.Choice, in.stdin)
	if err != nil {
		return false, err
	}
	defer set.Close() // all that can be left is a private folder in TMPDIR
	if err := space.skipOnIdlePush(ctx, in, jobs); err != nil {
		return false, err
	}
	if err := shareOut(ctx, set, space.Occasion, jobs); err != nil {
		return false, err
	}
	req.Auditor.noteSkipped(jobs)
	return runForGit(ctx, newExecutor(space, set, workers, in, req), jobs, out)
}

// obeySkip skips the jobs that the variable SKIP names.
func obeySkip(jobs []*job) {
	for _, j := range jobs {
		if isInSkip(j.Hook) {
			j.skip("named in SKIP")
		}
	}
}

// readGitInput returns stdin for the events on which git sends something. On others it may be a pipe that never ends.
func readGitInput(req Request, stdin *os.File) (string, error) {
	if !hosts.GitSendsInput(req.Event.Name) || req.isMade() || term.IsTerminal(stdin) {
		return "", nil
	}
	text, err := io.ReadAll(stdin)
	return string(text), err
}

func runForGit(ctx context.Context, e *executor, jobs []*job, out io.Writer) (passed bool, err error) {
	results := make([]*report.Result, len(jobs))
	for i, j := range jobs {
		results[i] = &j.result
	}
	page := report.New(out, results)
	defer page.Close()
	defer context.AfterFunc(ctx, page.Abandon)()

	e.runOnTips(ctx, pending(jobs), reporter{ctx, page, e.files})
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	anyFailed := slices.ContainsFunc(jobs, func(j *job) bool { return j.result.Status == report.Failed })
	// From here on a signal waits: half of the fixes would be worse than all or none.
	mayGoOn, err := applyFixes(context.WithoutCancel(ctx), e.workspace, e.files, anyFailed, page.Remark)
	return mayGoOn && !anyFailed, err
}

// A reporter gives each job that ends its status, and shows it.
type reporter struct {
	ctx   context.Context
	page  *report.Report
	files *files.Set
}

func (r reporter) started(j *job) { r.page.Start(&j.result) }

func (r reporter) announce(sentence string) { r.page.Announce(sentence) }

func (r reporter) ended(j *job) {
	j.say(j.verdict.Text)
	for _, fix := range r.files.Summarize(r.ctx, j.fixes, report.MaxListed) {
		j.result.Changes = append(j.result.Changes, report.Change(fix))
	}
	switch result := &j.result; {
	case result.Status == report.Skipped:
	case j.failsByChanging() && !j.objects():
		result.Status = report.Failed
		result.Note = "it changed files"
	case j.failed():
		result.Status = report.Failed
		if result.Output == "" {
			result.Note = strings.TrimSuffix(fmt.Sprint("exit code ", max(j.verdict.Code, 1), "; ", result.Note), "; ")
		}
	case j.broken:
		result.Status = report.Ignored
		result.Note = `on_error = "open"`
	case len(j.fixes) > 0:
		result.Status = report.Fixed
	default:
		result.Status = report.Passed
	}
	r.page.Finish(&j.result)
}
