package runner

import (
	"slices"
	"strings"
	"time"

	"airsl/internal/hosts"
	"airsl/internal/runner/files"
	"airsl/internal/runner/report"
	"airsl/internal/runner/resolve"
	"airsl/preset"
)

// A job is one run of a hook: its share of the event's files, and what came of it.
type job struct {
	*resolve.Hook
	files []*files.File
	// deleted are the paths of deleted files that concern it.
	deleted []string
	fixes   []files.Fix
	// placement is nil unless it runs in the snapshot.
	placement *placement
	// getsMessage says that the commit's message is its file, as it is for pre-commit's hooks.
	getsMessage bool
	// trial is nil unless it runs beside others that may write, so that its result may not count.
	trial *trial
	// wrote says that it wrote a file, or in a trial would have, even if with the same content.
	wrote bool
	// unshown is the output of its runs that passed, which is shown if a change then fails it.
	unshown string
	// wasRefused says that its output tells what the sandbox refused.
	wasRefused bool
	// heldBack, if not empty, says why it must fail without running.
	heldBack string

	// habit is what earlier runs have shown of it, and processorTime what its programs took in this one.
	habit         habit
	processorTime time.Duration

	// prerequisites are the jobs that must have passed before it runs.
	prerequisites []*job
	// precedesFixer says that it is a fixer's prerequisite.
	precedesFixer bool
	// followsWriter says that it is pinned, and that an earlier job may have changed its code.
	followsWriter bool

	// ended says that it ran to its end, before the event was cut short.
	ended   bool
	result  report.Result
	verdict hosts.Verdict
	// broken says that it could not decide: it crashed, breached a ceiling or never started.
	broken      bool
	lastFailure string
	// foundProblems says that its verdict is about its files, and not about the action.
	foundProblems bool
	trace
}

func newJob(h *resolve.Hook) *job { return &job{Hook: h, result: report.Result{Title: h.Title}} }

func newJobs(hooks []*resolve.Hook) []*job {
	jobs := make([]*job, len(hooks))
	for i, h := range hooks {
		jobs[i] = newJob(h)
	}
	return jobs
}

// pending returns the jobs that are not skipped.
func pending(jobs []*job) []*job {
	return slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.result.Status == report.Skipped })
}

func (j *job) isTrial() bool { return j.trial != nil }

func (j *job) skip(why string) {
	j.result.Status = report.Skipped
	j.result.Note = why
}

// say adds to what is shown of the hook.
func (j *job) say(text string) {
	if text != "" {
		j.result.Output += strings.TrimSuffix(text, "\n") + "\n"
	}
}

// fail notes that the hook could not decide.
func (j *job) fail(why string) {
	j.broken = true
	j.lastFailure = why
	j.say(why)
}

// noteFixes takes in the changes that the hook made. It fails for one that is withheld.
func (j *job) noteFixes(fixes []files.Fix) {
	for _, fix := range fixes {
		if fix.Withheld != "" {
			j.fail(fix.Withheld)
		} else {
			j.fixes = append(j.fixes, fix)
		}
	}
}

// objects reports whether the hook's verdict is against the action.
func (j *job) objects() bool {
	switch j.verdict.Decision {
	case hosts.Deny, hosts.Ask, hosts.Rewrite:
		return true
	}
	return j.verdict.Code != 0
}

// failed reports whether the job stops git's action.
func (j *job) failed() bool {
	failsClosed := j.broken && j.OnError != preset.FailOpen
	return j.objects() || failsClosed || j.failsByChanging()
}

// leavesUnstaged reports whether j's changes are treated as pre-commit treats them.
func (j *job) leavesUnstaged() bool { return j.FollowsPreCommit() && !j.PreCommit.StagesFixes }

func (j *job) failsByChanging() bool { return j.leavesUnstaged() && len(j.fixes) > 0 }

func (j *job) stopsTheRest() bool { return j.FailFast && j.failed() }

func (j *job) skipAfter(failed *job) { j.skip(failed.Title + " failed") }
