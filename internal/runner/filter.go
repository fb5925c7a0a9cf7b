package runner

import (
	"strings"

	"airsl/internal/git"
	"airsl/internal/runner/config"
	"airsl/internal/runner/files"
	"airsl/internal/runner/report"
)

// shareOut gives each job its share of an event's files, and skips those that are left with nothing to do.
func shareOut(set *files.Set, event config.Event, jobs []*job) error {
	if !event.HasFiles() {
		return nil
	}
	for _, j := range pending(jobs) {
		if err := j.takeFiles(set); err != nil {
			return err
		}
		if j.files == nil && j.needsFiles(event) {
			j.skip("no files")
		}
	}
	return nil
}

func (j *job) takeFiles(set *files.Set) error {
	matches, err := j.Filter.Compile()
	if err != nil {
		return err
	}
	candidates := set.Files
	if j.IsProgram() && !j.Fixes {
		candidates = set.OnDisk
	}
	for _, f := range candidates {
		name, belowConfig := strings.CutPrefix(f.Path, j.BasePrefix)
		inFolder := belowConfig && strings.HasPrefix(f.Path, j.Prefix)
		if inFolder && j.canTake(f) && matches(name) {
			j.files = append(j.files, f)
		}
	}
	if j.IsProgram() || j.Fixes {
		j.files = files.OnePerPath(j.files)
	}
	if stale := files.CountStandIns(j.files); stale > 0 {
		j.result.Note = "judged your working copy of " + report.Count(stale, "file") + ", not the committed one"
	}
	return nil
}

// canTake reports whether the hook can work on a file of that sort.
func (j *job) canTake(f *files.File) bool {
	switch {
	case j.IsProgram() && !f.Kind.IsFile():
		return false
	case j.Fixes && f.Has("working-tree-encoding"): // git would recode the fix a second time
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
