package runner

import (
	"context"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/runner/config"
	"airsl/internal/runner/files"
)

// shareOut gives each job its share of an event's files, and skips those that are left with nothing to do.
func shareOut(ctx context.Context, set *files.Set, event config.Event, jobs []*job) error {
	if !event.HasFiles() {
		return nil
	}
	var taken []*files.File
	for _, j := range pending(jobs) {
		candidates := set.Files
		if j.History {
			var err error
			if candidates, err = set.History(ctx); err != nil {
				return err
			}
		}
		if err := j.takeFiles(candidates, set.Deleted); err != nil {
			return err
		}
		j.skipIfIdle(event)
		if !j.IsProgram() { // which reads the snapshot
			taken = append(taken, j.files...)
		}
	}
	return set.Load(ctx, taken)
}

// takeFiles gives j the files that it works on. A program that finds its files itself also
// learns of those that are deleted, since the others may need them.
func (j *job) takeFiles(candidates []*files.File, deleted []string) error {
	matches, err := j.Filter.Compile()
	if err != nil {
		return err
	}
	wants := func(path string) bool {
		name, belowConfig := strings.CutPrefix(path, j.BasePrefix)
		return belowConfig && strings.HasPrefix(path, j.Prefix) && matches(name)
	}
	for _, f := range candidates {
		if j.canTake(f) && wants(f.Path) {
			j.files = append(j.files, f)
		}
	}
	if j.IsProgram() && !j.PassFiles {
		j.deleted = slices.DeleteFunc(slices.Clone(deleted), func(path string) bool { return !wants(path) })
	}
	return nil
}

// skipIfIdle skips a job that has nothing to do.
func (j *job) skipIfIdle(event config.Event) {
	if len(j.files)+len(j.deleted) == 0 && j.needsFiles(event) {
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
	case f.Kind == "", j.IsProgram() && !f.Kind.IsFile():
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

// needsFiles reports whether the hook has nothing to do without any.
func (j *job) needsFiles(event config.Event) bool {
	switch {
	case j.Whole:
		return false
	case j.Filter.Selects(), j.Fixes:
		return true
	}
	getsNames := !j.IsProgram() || j.PassFiles
	if j.Kind.FromCatalogue() && !event.FromAgent() {
		return getsNames
	}
	// Given no names, many programs take the whole folder, and so what was left out.
	leavesSomeOut := j.Dir != "" || len(j.Filter.Exclude) > 0 || j.Filter.ExcludeRegex != ""
	return j.IsProgram() && getsNames && leavesSomeOut
}
