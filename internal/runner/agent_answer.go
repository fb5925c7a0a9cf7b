package runner

import (
	"fmt"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/lib/secrets"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/preset"
)

// An answer is what an agent's hooks have said so far.
type answer struct {
	event      config.Event
	statements []statement
	// notices are for the user, and not for the model.
	notices []string
}

// A statement is one hook's part of an answer, or the runner's own.
type statement struct {
	by      *resolve.Hook // nil for the runner
	verdict hosts.Verdict
	// failure is one that lets the agent go on.
	failure string
	// complaint is that of a check that failed at the end of a turn.
	complaint string
	printed   string
}

func (a answer) clone() answer {
	a.statements = slices.Clone(a.statements)
	return a
}

// take takes in a job that has ended, and returns the verdict that it comes to.
func (a *answer) take(j *job) hosts.Verdict {
	s := statement{by: j.Hook}
	told := strings.TrimSpace(j.result.Output + j.verdict.Text)
	if told == "" && j.verdict.Code != 0 {
		told = fmt.Sprint("it printed nothing, and ended with exit code ", j.verdict.Code)
	}
	failedOnFiles := j.foundProblems || j.broken && len(j.files) > 0
	switch {
	case j.broken && j.Redacts(a.event): // What it was there to hide must not get through.
		s.verdict = hosts.Verdict{Decision: hosts.Redact, Text: "The output is withheld, because the hook " + j.Title + " failed: " + withoutSecrets(told)}
	case a.event.EndsTurn() && j.complains():
		s.complaint = j.Title + " failed:\n" + shorten(withoutSecrets(told))
	case a.event.HasFiles() && failedOnFiles: // After a tool, a deny would hide its result from some models.
		s.verdict = hosts.Verdict{Decision: hosts.Inform, Text: j.Title + " failed:\n" + withoutSecrets(told)}
	case j.broken && j.OnError == preset.FailClosed && a.event.MayGate():
		s.verdict = hosts.Verdict{Decision: hosts.Deny, Text: "airsl: " + j.Title + ": " + told}
	case j.broken:
		s.failure = "airsl: " + j.Title + ": " + told
	default:
		s.verdict = j.verdict
		s.printed = j.result.Output
	}
	a.statements = append(a.statements, s)
	return s.verdict
}

// takeUnrun takes in hooks that err kept from starting.
func (a *answer) takeUnrun(hooks []*resolve.Hook, err error) {
	for _, j := range newJobs(hooks) {
		j.fail(err.Error())
		a.take(j)
	}
}

// withoutSecrets hides the secrets in a hook's complaint. Tools quote the lines around a fault,
// which the model may never have seen, and no hook redacts what another one says.
func withoutSecrets(text string) string {
	var hidden strings.Builder
	secrets.Redact(text, secrets.Find(text), func(piece string) { hidden.WriteString(piece) })
	return hidden.String()
}

// forget takes out what a hook said.
func (a *answer) forget(h *resolve.Hook) {
	a.statements = slices.DeleteFunc(a.statements, func(s statement) bool { return s.by == h })
}

// say adds a verdict of the runner's own.
func (a *answer) say(v hosts.Verdict) { a.statements = append(a.statements, statement{verdict: v}) }

func (a *answer) inform(text string) { a.say(hosts.Verdict{Decision: hosts.Inform, Text: text}) }

func (a *answer) tellUser(notice string) { a.notices = append(a.notices, notice) }

// complaints returns all complaints as one text.
func (a answer) complaints() string {
	var all []string
	for _, s := range a.statements {
		if s.complaint != "" {
			all = append(all, s.complaint)
		}
	}
	return strings.Join(all, "\n")
}

func (a *answer) fail(message string, denies bool) {
	s := statement{failure: message}
	if denies {
		s = statement{verdict: hosts.Verdict{Decision: hosts.Deny, Text: message}}
	}
	a.statements = append(a.statements, s)
}

// interrupted returns a as the answer of an event that was cut short, which denies the action.
func (a answer) interrupted(cause error) answer {
	a.fail("airsl: the hooks were interrupted: "+cause.Error(), a.event.MayGate())
	return a
}

// denies reports whether the answer stops an action.
func (a answer) denies() bool {
	isDeny := func(s statement) bool { return s.verdict.Decision == hosts.Deny }
	return a.event.MayGate() && slices.ContainsFunc(a.statements, isDeny)
}

// dropEarlierAllows forgets each allow but that of the last hook: they were given for another input.
func (a *answer) dropEarlierAllows() {
	for i, s := range a.statements[:len(a.statements)-1] {
		a.statements[i].verdict = s.verdict.Without(hosts.Allow)
	}
}

func (a answer) reply(x *hosts.Exchange, failsClosed bool) hosts.Reply {
	var verdicts []hosts.Verdict
	var failures []string
	var printed string
	for _, s := range a.statements {
		verdicts = append(verdicts, s.verdict)
		printed += s.printed
		if s.failure != "" {
			failures = append(failures, s.failure)
		}
	}
	merged := hosts.Merge(verdicts...)
	if failures != nil && merged.Decision == hosts.NoOpinion && !failsClosed {
		// With this exit code an agent shows the user the first line, and goes on.
		reply := x.Answer(hosts.Verdict{Decision: hosts.Exit, Code: 1})
		reply.Stderr = strings.Join(slices.Concat(failures, a.notices), "\n") + "\n" + printed + reply.Stderr
		return reply
	}
	if failures != nil {
		merged = hosts.Merge(merged, hosts.Verdict{Decision: hosts.Inform, Text: strings.Join(failures, "\n")})
	}
	reply := x.AnswerWithNotice(merged, strings.Join(a.notices, "\n"))
	reply.Stderr += printed
	return reply
}
