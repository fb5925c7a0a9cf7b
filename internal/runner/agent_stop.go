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
	"airsl/internal/runner/files"
)

// This file checks the end of an agent's turn. A complaint is what a check says when it fails.
// Complaints send the turn back to the model, and once that has not helped, they go to the user.

// maxSendingsBack bounds how often in a row a turn is sent back. A model may be unable to mend a fault.
const maxSendingsBack = 3

func (t *turn) session() session { return session(t.in.event.Session) }

// noteStart prepares for the checks, at the start of a session.
func (t *turn) noteStart(ctx context.Context) {
	if t.Event.Kind() == hosts.SessionStart && t.session() != "" && t.space.Repo.WorkTree != "" {
		_ = t.session().noteStart(ctx, t.space.checkout) // With no note, all that is not committed counts as the session's.
	}
}

// listSessionsWork returns the files that have changed in the session.
func (t *turn) listSessionsWork(ctx context.Context) (*files.Set, error) {
	if t.space.Repo.WorkTree == "" {
		return files.None(t.space.Root), nil
	}
	checkout := t.space.checkout
	start := t.session().start(ctx, checkout)
	return files.FromDisk(ctx, t.space.Root, checkout, func(ctx context.Context) ([]git.Change, error) {
		return checkout.WorkSince(ctx, start)
	})
}

var errChangesUnknown = errors.New("outside a git repository, nothing tells which files have changed")

// failBlindChecks fails the jobs that were skipped only because the session's files can't be known.
func (t *turn) failBlindChecks(jobs []*job) {
	if !t.Event.EndsTurn() || t.isMade() || t.space.Repo.WorkTree != "" {
		return
	}
	for _, j := range jobs {
		if j.needsFiles(t.Event) {
			t.said.fail("airsl: "+j.Title+": "+errChangesUnknown.Error(), false)
		}
	}
}

// complains reports whether j ran to its end and failed, which a deliberate deny is not.
// But a script that was written for a commit denies without a thought of being asked again.
func (j *job) complains() bool {
	isForCommits := j.OnStop == config.AlsoOnStop || j.Kind == config.Builtin
	hasFailed := j.foundProblems || j.verdict.Code != 0 || isForCommits && j.objects()
	return hasFailed && !j.broken
}

// settleComplaints decides who hears of the checks that failed. A model that goes on is also told of the fixes.
func (t *turn) settleComplaints(ctx context.Context, fixes []string) {
	complaints := t.said.complaints()
	if complaints == "" || t.in.event.WasCutShort() {
		t.session().endTurn(ctx, t.Event)
		return
	}
	count, err := t.session().countSendingBack(ctx, t.Event)
	switch {
	case err != nil: // Nothing would end the loop.
		t.said.tellUser(fmt.Sprintf("airsl: checks fail, and the turn is not sent back, since its tries can't be counted: %v\n%s", err, complaints))
	case count > maxSendingsBack:
		t.session().endTurn(ctx, t.Event)
		t.said.tellUser(fmt.Sprintf("airsl: checks still fail after the turn was sent back %d times\n%s", maxSendingsBack, complaints))
	default:
		request := fmt.Sprintf("The project's checks fail. Mend this before you stop (try %d of %d).", count, maxSendingsBack)
		reason := strings.Join(slices.Concat([]string{request, complaints}, fixes), "\n")
		t.said.say(hosts.Verdict{Decision: hosts.Deny, Text: reason})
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
