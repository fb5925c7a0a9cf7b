package runner

import (
	"errors"
	"maps"
)

// A pinned program finds its code in the work tree only when it starts. This file keeps the
// event's other hooks from putting code there after the approval has looked.

var errCodeChanged = errors.New("an earlier hook has changed its code; if you agree, run airsl install")

// keepWritersFromPinned orders steps so that no pinned program runs in the work tree while
// another hook may write there.
func keepWritersFromPinned(steps []*step) {
	var pinned, writing []*step
	for _, s := range steps {
		for _, j := range s.jobs {
			switch {
			case j.IsPinned() && j.IsProgram() && j.placement == nil:
				s.waitFor(writing...)
				j.followsWriter = writing != nil
				pinned = append(pinned, s)
			case !j.IsPinned() && len(j.Spec.Write) > 0:
				s.waitFor(pinned...)
				writing = append(writing, s)
			}
		}
	}
}

// hasApprovedCode reports whether j's code in the work tree is still what was resolved.
func (r *round) hasApprovedCode(j *job) bool {
	return maps.Equal(r.commandIn(r.Root, j).Code().Digests, j.Code.Digests)
}
