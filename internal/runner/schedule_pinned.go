package runner

import (
	"errors"
	"maps"
	"slices"
)

// A pinned program finds its code in the work tree only when it starts. This file keeps the
// event's other hooks from putting code there after the approval has looked.

var errCodeChanged = errors.New("an earlier hook has changed its code; if you agree, run airsl install")

func (j *job) isPinnedInWorkTree() bool { return j.IsPinned() && j.IsProgram() && j.placement == nil }

func (j *job) isConfinedWriter() bool { return !j.IsPinned() && len(j.Spec.Write) > 0 }

// noteWriters has the pinned programs look at their code again, if any of the jobs may change it.
func noteWriters(jobs []*job) {
	hasWriter := slices.ContainsFunc(jobs, (*job).isConfinedWriter)
	for _, j := range jobs {
		j.followsWriter = hasWriter && j.isPinnedInWorkTree()
	}
}

// keepWritersFromPinned orders steps so that no pinned program runs in the work tree while
// another hook may write there.
func keepWritersFromPinned(steps []*step) {
	var pinned, writing []*step
	for _, s := range steps {
		for _, j := range s.jobs {
			switch {
			case j.isPinnedInWorkTree():
				s.waitFor(writing...)
				pinned = append(pinned, s)
			case j.isConfinedWriter():
				s.waitFor(pinned...)
				writing = append(writing, s)
			}
		}
	}
}

// hasApprovedCode reports whether its code in the work tree is still what was resolved.
func (p program) hasApprovedCode() bool {
	now, err := p.commandIn(p.Root).Code()
	return err == nil && maps.Equal(now.Digests, p.job.Code.Digests)
}
