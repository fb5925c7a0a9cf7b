package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/runner/config"
	"airsl/internal/runner/credentials"
	"airsl/internal/runner/files"
)

// This file checks the end of an agent's turn. A complaint is what a check says when it fails.
// Complaints send the turn back to the model, and once that has not helped, they go to the user.

// maxSendingsBack bounds how often in a row a turn is sent back. A model may be unable to mend a fault.
const maxSendingsBack = 3

func (p *pipeline) session() session { return session(p.in.event.Session) }

// noteStart prepares for the checks, at the start of a session.
func (p *pipeline) noteStart(ctx context.Context) {
	if p.Event.Kind() == hosts.SessionStart && p.session() != "" && p.space.Repo.WorkTree != "" {
		_ = p.session().noteStart(ctx, p.space.checkout) // With no note, all that is not committed counts as the session's.
	}
}

// listSessionsWork returns the files that have changed in the session.
func (p *pipeline) listSessionsWork(ctx context.Context) (*files.Set, error) {
	if p.space.Repo.WorkTree == "" {
		return files.None(p.space.Root), nil
	}
	checkout := p.space.checkout
	start := p.session().start(ctx, checkout)
	return files.FromDisk(ctx, p.space.Root, checkout, func(ctx context.Context) ([]git.Change, error) {
		work, err := checkout.WorkSince(ctx, start)
		if start.Time.IsZero() {
			work = withoutUntrackedCredentials(p.space.Root, work)
			work = withoutOwnCredentials(p.space.Root, work)
		}
		return work, err
	})
}

// withoutUntrackedCredentials is for when nothing shows that the session wrote those. A pull may have stopped ignoring them.
func withoutUntrackedCredentials(root string, work []git.Change) []git.Change {
	var suspects []string
	for _, change := range work {
		if change.Status == git.Added && credentials.AreAt(change.Path) {
			suspects = append(suspects, change.Path)
		}
	}
	if suspects == nil {
		return work
	}
	untracked := git.UntrackedAmong(root, suspects)
	return slices.DeleteFunc(work, func(change git.Change) bool { return slices.Contains(untracked, change.Path) })
}

var errChangesUnknown = errors.New("outside a git repository, nothing tells which files have changed")

// failBlindChecks fails the jobs that were skipped only because the session's files can't be known.
func (p *pipeline) failBlindChecks(jobs []*job) {
	if !p.Event.EndsTurn() || p.isMade() || p.space.Repo.WorkTree != "" {
		return
	}
	for _, j := range jobs {
		if j.NeedsFiles(p.Event) {
			p.said.fail("airsl: "+j.Title+": "+errChangesUnknown.Error(), false)
		}
	}
}

// complains reports whether j ran to its end and failed, which a deliberate deny is not.
// But a script that was written for a commit denies without a thought of being asked again.
func (j *job) complains() bool {
	isForCommits := j.OnStop == config.AlsoOnStop || j.Kind == config.Builtin
	deniesCommit := isForCommits && j.objects()
	hasFailed := j.foundProblems || j.verdict.Code != 0 || deniesCommit
	return hasFailed && !j.broken
}

// settleComplaints decides who hears of the checks that failed. A model that goes on is also told of the fixes.
func (p *pipeline) settleComplaints(ctx context.Context, fixes []string) {
	complaints := p.said.complaints()
	if complaints == "" || p.in.event.WasCutShort() {
		p.session().endTurn(ctx, p.Event)
		return
	}
	count, err := p.session().countSendingBack(ctx, p.Event)
	switch {
	case err != nil: // Nothing would end the loop.
		p.said.tellUser(fmt.Sprintf("airsl: checks fail, and the turn is not sent back, since its tries can't be counted: %v\n%s", err, complaints))
	case count > maxSendingsBack:
		p.session().endTurn(ctx, p.Event)
		p.said.tellUser(fmt.Sprintf("airsl: checks still fail after the turn was sent back %d times\n%s", maxSendingsBack, complaints))
	default:
		request := fmt.Sprintf("The project's checks fail. Mend this before you stop (try %d of %d).", count, maxSendingsBack)
		reason := strings.Join(slices.Concat([]string{request, complaints}, fixes), "\n")
		p.said.say(hosts.Verdict{Decision: hosts.Deny, Text: reason})
	}
}

// maxComplaint bounds the bytes of one complaint, which a test suite could make larger than a model's context.
const maxComplaint = 8 << 10

// shorten keeps the start and the end of a long complaint: a linter's first faults, and a test run's summary.
func shorten(complaint string) string {
	if len(complaint) <= maxComplaint {
		return complaint
	}
	start, end := complaint[:maxComplaint/2], complaint[len(complaint)-maxComplaint/2:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes are left out]\n%s", start, len(complaint)-maxComplaint, end), "")
}
