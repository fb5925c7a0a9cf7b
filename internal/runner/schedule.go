package runner

import (
	"slices"

	"airsl/internal/runner/files"
)

// A step is jobs that run one after another: a single job, or catalogue scripts that share workers.
type step struct {
	jobs     []*job
	after    []*step
	hasEnded bool
	// stoppedBy is the job, of this step or one before it, whose failure skips the later ones.
	stoppedBy *job
}

// schedule puts jobs into steps, so that the results are those of running the fixers in the
// config's order, and then the checks. A script sees only its own files, and so waits only for
// their fixers. A program sees the whole snapshot.
func schedule(jobs []*job) []*step {
	steps := group(jobs)
	var (
		fixers        []*step
		lastEditor    *step // of the commit message
		lastProgram   *step // of the fixers
		lastGenerator *step
		lastFailFast  *step
	)
	lastFixer := map[*files.File]*step{}
	stepOf := map[*job]*step{}
	for i, s := range steps {
		isLast := i == len(steps)-1
		s.waitFor(lastFailFast)
		if s.jobs[len(s.jobs)-1].FailFast {
			lastFailFast = s
		}
		for _, j := range s.jobs {
			stepOf[j] = s
			for _, earlier := range j.prerequisites {
				s.waitFor(stepOf[earlier])
			}
			s.waitFor(lastGenerator)
			if j.placement != nil {
				s.waitFor(fixers...)
			}
			if j.Message != "" {
				s.waitFor(lastEditor)
			}
			for _, f := range j.files {
				s.waitFor(lastFixer[f])
				if (j.Fixes || j.precedesFixer) && !isLast {
					lastFixer[f] = s
				}
			}
			if !j.isAmongFixers() {
				continue
			}
			s.waitFor(lastProgram)
			fixers = append(fixers, s)
			switch {
			case j.Message != "":
				lastEditor = s
			case j.generates():
				lastProgram, lastGenerator = s, s
			case j.placement != nil:
				lastProgram = s
			}
		}
	}
	keepWritersFromPinned(steps)
	return steps
}

// isFixer reports whether the job may change what is judged.
func (j *job) isFixer() bool { return j.Fixes || j.generates() }

// isAmongFixers reports whether the job runs in the config's order, before the checks.
func (j *job) isAmongFixers() bool { return j.isFixer() || j.precedesFixer }

// group returns the steps, with the fixers first.
func group(jobs []*job) (steps []*step) {
	hasFailFast := slices.ContainsFunc(jobs, func(j *job) bool { return j.FailFast })
	rank := func(j *job) int {
		switch {
		case j.isAmongFixers():
			return 0
		case j.IsShareable() && !hasFailFast && j.prerequisites == nil: // next to the fixers, whose step they may join
			return 1
		}
		return 2
	}
	jobs = slices.Clone(jobs)
	slices.SortStableFunc(jobs, func(a, b *job) int { return rank(a) - rank(b) })
	for i, j := range jobs {
		mayJoin := i > 0 && j.SharesWith(jobs[i-1].Hook)
		followsFailFast := mayJoin && jobs[i-1].FailFast && !j.isTrial()
		awaitsVerdict := followsFailFast || j.prerequisites != nil
		if !mayJoin || awaitsVerdict {
			steps = append(steps, &step{})
		}
		last := steps[len(steps)-1]
		last.jobs = append(last.jobs, j)
	}
	return steps
}

func (s *step) waitFor(steps ...*step) {
	for _, earlier := range steps {
		if earlier != nil && earlier != s && !slices.Contains(s.after, earlier) {
			s.after = append(s.after, earlier)
		}
	}
}
