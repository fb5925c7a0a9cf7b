// Package runner runs the hooks of one event, each under its own policy, and makes one
// verdict of their results:
//
//	config → resolve → approve → files → snapshot → run → collect → one verdict
//
// The runner is a parent that is not confined. A script runs in a worker process, and a
// program as a confined child.
//
//   - A fixer is a hook that may rewrite its files, and a check is any other.
//   - A job is one hook's run: its share of the event's files, and what came of it.
//   - An executor runs jobs, and knows nothing of who called. A round is one such run.
//   - A step is jobs that run one after another. Steps run at once, unless one waits for another.
//   - A batch is the files that a worker is told of together.
//
// Start at Git or at Agent, which each drive an executor. A file's name starts with its subject:
//
//	source       the event's hooks, resolved and approved
//	files        which files the event has, and each job's share of them
//	git, agent   the two kinds of event, from their input to their verdict
//	round        one run of the jobs, step by step
//	schedule     the order of airsl's own hooks
//	precommit    the order of pre-commit's hooks, and what else they expect
//	script       a job that runs Lua in a worker
//	program      a job that starts a program
//	snapshot     such a program in the snapshot, and what it changes there
package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/term"
)

// A Request says which event to run, and on what.
type Request struct {
	Event config.Event
	// Args are the host's arguments.
	Args []string
	// Configs name config files to run in place of the installed ones.
	Configs []string
	// Only, if not empty, names the hooks to run.
	Only []string
	Choice
	// Explain lists all that each program was refused.
	Explain bool
	// Auditor is nil unless there is to be an audit log.
	Auditor *Auditor
}

// Names returns the names of the hooks that a request would run.
func Names(ctx context.Context, req Request) ([]string, error) {
	src, err := openSource(ctx, req)
	if err != nil {
		return nil, err
	}
	hooks, err := src.all(ctx)
	if err != nil {
		return nil, err
	}
	return namesOf(req.wanted(hooks)), req.checkOnly(hooks)
}

func namesOf(hooks []*resolve.Hook) (names []string) {
	for _, h := range hooks {
		names = append(names, h.Name)
	}
	return names
}

// wanted returns the hooks that --only lets run.
func (req Request) wanted(hooks []*resolve.Hook) []*resolve.Hook {
	return slices.DeleteFunc(slices.Clone(hooks), func(h *resolve.Hook) bool { return !req.wants(h) })
}

func (req Request) wants(h *resolve.Hook) bool {
	return len(req.Only) == 0 || slices.ContainsFunc(req.Only, h.AnswersTo)
}

// isInSkip reports whether the variable SKIP names a hook. Only commas part the names, since a name may hold spaces.
func isInSkip(h *resolve.Hook) bool {
	return slices.ContainsFunc(strings.Split(os.Getenv("SKIP"), ","), func(item string) bool {
		name := strings.TrimSpace(item)
		return name == h.Title || h.AnswersTo(name)
	})
}

// checkOnly refuses a name in --only that is none of the event's hooks.
func (req Request) checkOnly(hooks []*resolve.Hook) (err error) {
	names := namesOf(hooks)
	for _, name := range req.Only {
		if !slices.ContainsFunc(hooks, func(h *resolve.Hook) bool { return h.AnswersTo(name) }) {
			err = errors.Join(err, fmt.Errorf("--only: %s has no hook %q%s", req.Event, name, term.DidYouMean(name, names)))
		}
	}
	return err
}
