package runner

import (
	"cmp"
	"runtime"
	"slices"
	"time"
)

// maxSteps returns how many steps run at once. Many hooks mostly wait for the disk
// or for each other's locks, so that is more than there are processors.
func maxSteps() int { return max(2*runtime.NumCPU(), 16) }

// dispatch calls run for each step, once those that it waits for have ended. Steps that are known to
// keep a processor busy get one each, longest first: if all shared them, the longest would end alone.
func dispatch(steps []*step, run func(*step)) {
	waiting := slices.Clone(steps)
	slices.SortStableFunc(waiting, func(a, b *step) int { return cmp.Compare(b.work(), a.work()) })
	ended := make(chan *step)
	running, busy, processors := 0, 0, runtime.GOMAXPROCS(0)
	start := func(s *step) (started bool) {
		hasRoom := running < maxSteps() && busy+s.processors() <= processors
		if !hasRoom || !s.isReady() {
			return false
		}
		running++
		busy += s.processors()
		go func() {
			run(s)
			ended <- s
		}()
		return true
	}
	for range steps {
		waiting = slices.DeleteFunc(waiting, start)
		s := <-ended
		s.hasEnded = true
		running--
		busy -= s.processors()
	}
}

// work returns the processor time that s is expected to take. Only a program has any, and it is a step of its own.
func (s *step) work() time.Duration { return s.jobs[0].habit.Work }

// processors returns how many s is expected to keep busy.
func (s *step) processors() int {
	if s.work() == 0 {
		return 0
	}
	return 1
}

func (s *step) isReady() bool {
	return !slices.ContainsFunc(s.after, func(earlier *step) bool { return !earlier.hasEnded })
}
