package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/runner/config"
	"airsl/internal/runner/files"
	"airsl/internal/runner/resolve"
	"airsl/internal/term"
)

// shareOut gives each job its share of an event's files, and skips those that are left with nothing to do.
func shareOut(ctx context.Context, set *files.Set, occasion resolve.Occasion, jobs []*job) error {
	event := occasion.Event
	if !event.MayHaveFiles() {
		return shareOutMessage(occasion, jobs)
	}
	var taken []*files.File
	for _, j := range pending(jobs) {
		if !j.GetsFiles(event) {
			continue
		}
		candidates := set.Files
		if j.History {
			var err error
			if candidates, err = set.History(ctx); err != nil {
				return err
			}
		}
		if err := j.takeFiles(ctx, set, candidates, set.Deleted); err != nil {
			return j.blame(err)
		}
		j.skipIfIdle(event)
		if !j.IsProgram() { // which reads the snapshot
			taken = append(taken, j.files...)
		}
	}
	return set.Load(ctx, taken)
}

// shareOutMessage is shareOut for an event without files. There pre-commit's hooks
// run only if they take the commit's message for a file, or always run.
func shareOutMessage(occasion resolve.Occasion, jobs []*job) error {
	for _, j := range pending(jobs) {
		if !j.FollowsPreCommit() || occasion.Event.FromAgent() {
			continue
		}
		if err := j.takeMessage(occasion.Args); err != nil {
			return j.blame(err)
		}
		if !j.getsMessage {
			j.skipIfIdle(occasion.Event)
		}
	}
	return nil
}

// blame returns err with the place of j's entry.
func (j *job) blame(err error) error {
	if j.File == "" {
		return fmt.Errorf("%s: %w", term.Line(j.Title), err)
	}
	return fmt.Errorf("%s:%d: %s: %w", term.Quote(j.File), j.Line, term.Line(j.Name), err)
}

// takeFiles gives j the files that it works on. A program that finds its files itself also
// learns of those that are deleted, since the others may need them.
func (j *job) takeFiles(ctx context.Context, set *files.Set, candidates []*files.File, deleted []string) error {
	matches, err := j.Filter.Compile()
	if err != nil {
		return err
	}
	wants := func(path string) (isWanted bool) {
		name, belowConfig := strings.CutPrefix(path, j.BasePrefix)
		inFolder := belowConfig && strings.HasPrefix(path, j.Prefix)
		if inFolder && err == nil {
			isWanted, err = matches(name)
		}
		return isWanted
	}
	for _, f := range candidates {
		if j.canTake(f) && wants(f.Path) {
			j.files = append(j.files, f)
		}
	}
	if j.IsProgram() && !j.PassFiles && !j.FollowsPreCommit() {
		j.deleted = slices.DeleteFunc(slices.Clone(deleted), func(path string) bool { return !wants(path) || !j.mayHaveAdmitted(path) })
	}
	choosesByType := j.FollowsPreCommit() || !j.Filter.Types.IsZero()
	if err == nil && choosesByType {
		j.files, err = j.admitted(ctx, set, j.files)
	}
	return err
}

// skipIfIdle skips a job that has nothing to do.
func (j *job) skipIfIdle(event config.Event) {
	if len(j.files)+len(j.deleted) == 0 && j.NeedsFiles(event) {
		j.skip("no files")
	}
}

// dropRemoved takes from j the files that an earlier fixer has removed, or made into something else.
func (j *job) dropRemoved(event config.Event) {
	count := len(j.files)
	j.files = slices.DeleteFunc(j.files, func(f *files.File) bool { return !j.canTake(f) })
	if len(j.files) < count && j.PassFiles {
		j.skipIfIdle(event)
	}
}

// canTake reports whether the hook can work on a file of that sort.
func (j *job) canTake(f *files.File) bool {
	switch {
	case f.Kind == "", f.IsMergedIn && !j.FollowsPreCommit():
		return false
	case j.IsProgram() && j.FollowsPreCommit(): // Its types say what it takes.
		return true
	case j.IsProgram() && !f.Kind.IsFile():
		return false
	case j.Fixes && f.IsRecoded(): // git would recode the fix a second time
		return false
	case !f.IsFiltered():
		return true
	case j.Whole && !j.Fixes:
		return true
	}
	// An unchanged file is read from the work tree, which may hold what the filter keeps out of git.
	return j.Filtered && f.Status != git.Unchanged
}
