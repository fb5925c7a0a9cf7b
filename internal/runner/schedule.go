package runner

import (
	"slices"

	"airsl/internal/runner/files"
)

// A step is jobs that run one after another: a single job, or catalogue scripts that share workers.
type step struct {
	jobs  []*job
	after []*step
	done  chan struct{}
}

// schedule puts jobs into steps. Fixers that share a file run in the config's order, and
// checks after the fixers of their files. All else is free to run at once.
func schedule(jobs []*job) []*step {
	steps := group(jobs)
	var lastEditor *step // of the commit message
	lastFixer := map[*files.File]*step{}
	for i, s := range steps {
		isLast := i == len(steps)-1
		for _, j := range s.jobs {
			if j.Message != "" {
				s.waitFor(lastEditor)
			}
			if j.Message != "" && j.Fixes {
				lastEditor = s
			}
			for _, f := range j.files {
				s.waitFor(lastFixer[f])
				if j.Fixes && !isLast {
					lastFixer[f] = s
				}
			}
		}
	}
	return steps
}

// group returns the steps, with the fixers first.
func group(jobs []*job) (steps []*step) {
	rank := func(j *job) int {
		switch {
		case j.Fixes:
			return 0
		case j.IsShareable(): // next to the fixers, whose step they may join
			return 1
		}
		return 2
	}
	jobs = slices.Clone(jobs)
	slices.SortStableFunc(jobs, func(a, b *job) int { return rank(a) - rank(b) })
	for i, j := range jobs {
		if i == 0 || !j.SharesWith(jobs[i-1].Hook) {
			steps = append(steps, &step{done: make(chan struct{})})
		}
		last := steps[len(steps)-1]
		last.jobs = append(last.jobs, j)
	}
	return steps
}

func (s *step) waitFor(earlier *step) {
	if earlier != nil && earlier != s && !slices.Contains(s.after, earlier) {
		s.after = append(s.after, earlier)
	}
}
