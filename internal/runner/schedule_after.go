package runner

import (
	"context"
	"slices"

	"airsl/internal/git"
)

// linkJobs gives each job those that its "after" names, and marks those that a fixer waits for.
func linkJobs(jobs []*job) {
	for i, j := range jobs {
		for _, earlier := range jobs[:i] {
			if earlier.Base == j.Base && j.Follows(earlier.Hook.Hook) {
				j.prerequisites = append(j.prerequisites, earlier)
				earlier.precedesFixer = earlier.precedesFixer || j.isFixer()
			}
		}
	}
}

// failedPrerequisite returns one that has failed, or nil. They must all have ended.
func (j *job) failedPrerequisite() *job {
	if at := slices.IndexFunc(j.prerequisites, (*job).failed); at >= 0 {
		return j.prerequisites[at]
	}
	return nil
}

// obeySkipDuring skips the jobs that sit out the operation that git has under way.
func obeySkipDuring(ctx context.Context, checkout *git.Checkout, jobs []*job) error {
	if checkout == nil || !slices.ContainsFunc(jobs, func(j *job) bool { return j.SkipDuring != nil }) {
		return nil
	}
	operation, err := checkout.Operation(ctx)
	for _, j := range pending(jobs) {
		if slices.Contains(j.SkipDuring, string(operation)) {
			j.skip("during a " + string(operation))
		}
	}
	return err
}
