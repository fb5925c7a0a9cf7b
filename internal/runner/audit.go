package runner

import (
	"cmp"
	"slices"

	"airsl/ceilings"
	"airsl/internal/audit"
	"airsl/internal/child"
	"airsl/internal/hosts"
	"airsl/internal/runner/config"
	"airsl/internal/runner/report"
	"airsl/preset"
)

// An Auditor writes an event's hooks to an audit log. A nil Auditor writes nothing.
type Auditor struct {
	log *audit.Log
	// unopened says why there is no log. It fails each hook, so that a guard which fails closed still denies.
	unopened error
	event    config.Event
	describe func(policy preset.Policy, script string) any
}

// NewAuditor opens the log at path. Describe returns a policy as the log is to show it.
func NewAuditor(path string, event config.Event, describe func(policy preset.Policy, script string) any) *Auditor {
	a := &Auditor{event: event, describe: describe}
	a.log, a.unopened = audit.Open(path)
	return a
}

// Close closes the log, and reports any line that was lost.
func (a *Auditor) Close() error {
	if a == nil {
		return nil
	}
	return a.log.Close()
}

// A trace is what only the audit log wants to know of a job.
type trace struct {
	// record is nil unless the job is audited.
	record *audit.Run
	// exitCode is that of the last program that failed, or else 0. It is nil if none has exited.
	exitCode *int
	ceiling  ceilings.Ceiling
	refused  []audit.Need
}

// noteProgram takes in how one of the job's commands ended.
func (t *trace) noteProgram(ended child.Result, cause error) {
	if t.record == nil {
		return
	}
	end := audit.EndOfProgram(ended, cause, 0)
	if t.exitCode == nil || ended.Status > 0 {
		t.exitCode = end.ExitCode
	}
	t.ceiling = cmp.Or(t.ceiling, end.Ceiling)
	t.refused = append(t.refused, end.ProgramRefused...)
}

// start records the start of some jobs, and returns those that may run. The others are skipped, or have failed.
func (a *Auditor) start(jobs []*job) []*job {
	if a == nil {
		return pending(jobs)
	}
	a.noteSkipped(jobs)
	return slices.DeleteFunc(pending(jobs), func(j *job) bool {
		err := a.startOne(j)
		if err != nil {
			j.fail(err.Error())
		}
		return err != nil
	})
}

func (a *Auditor) startOne(j *job) (err error) {
	if a.unopened != nil {
		return a.unopened
	}
	start := audit.Start{Hook: j.Title, On: a.event.String(), Use: j.Use}
	if j.Fault == nil { // else it has no policy
		start.Kernel = string(j.Plan().Probed().Level())
		start.Policy = a.describe(j.Policy, j.Source.Path)
	}
	switch {
	case j.IsProgram():
		start.Program, start.SHA256 = j.Executable, audit.DigestFile(j.Executable)
	case j.Kind == config.Script:
		start.Script, start.SHA256 = j.Source.Path, audit.Digest(j.Source.Text)
	}
	if j.record, err = a.log.Start(start); err != nil {
		return err
	}
	return a.log.CheckOutOfReach(j.Policy.Grants)
}

// end records how some jobs ended.
func (a *Auditor) end(jobs []*job, isCutShort bool) {
	for _, j := range jobs {
		if j.record != nil {
			j.record.End(j.auditEnd(isCutShort))
		}
	}
}

// discard records the end of runs in a trial whose results do not count.
func (a *Auditor) discard(jobs []*job) {
	for _, j := range jobs {
		if j.record != nil {
			j.record.End(audit.End{Outcome: "discarded", ProgramRefused: j.refused, Seconds: j.result.Elapsed.Seconds()})
		}
	}
}

func (j *job) auditEnd(isCutShort bool) audit.End {
	end := audit.End{Ceiling: j.ceiling, ExitCode: j.exitCode, ProgramRefused: j.refused, Seconds: j.result.Elapsed.Seconds()}
	for _, fix := range j.fixes {
		end.Fixed = append(end.Fixed, fix.Path)
	}
	switch {
	case j.ceiling != "":
		end.Outcome, end.Verdict = "breached", "error"
	case j.broken || isCutShort:
		end.Outcome, end.Verdict = "failed", "error"
	case j.verdict.Code != 0 || j.failsByChanging():
		end.Outcome, end.Verdict = "decided", hosts.Deny.String()
	case j.verdict.Decision == hosts.NoOpinion || j.verdict.Decision == hosts.Exit:
		end.Outcome, end.Verdict = "finished", "pass"
	default:
		end.Outcome, end.Verdict = "decided", j.verdict.Decision.String()
	}
	return end
}

// noteSkipped records those of the jobs that were skipped.
func (a *Auditor) noteSkipped(jobs []*job) {
	for _, j := range jobs {
		if a != nil && j.result.Status == report.Skipped {
			a.log.Skip(j.Title, a.event.String(), j.result.Note)
		}
	}
}
