package runner

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"airsl/internal/runner/resolve"
)

func TestBusyStepsGetAProcessorEachLongestFirst(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		var steps []*step
		for _, seconds := range []time.Duration{1, 2, 0, 3, 6} {
			steps = append(steps, &step{jobs: []*job{{habit: habit{Work: seconds * time.Second}}}})
		}
		var mu sync.Mutex
		began, starts := time.Now(), make([]float64, len(steps))
		dispatch(steps, func(s *step) {
			mu.Lock()
			starts[slices.Index(steps, s)] = time.Since(began).Seconds()
			mu.Unlock()
			time.Sleep(s.work())
		})
		if want := []float64{5, 3, 0, 0, 0}; !slices.Equal(starts, want) {
			t.Errorf("the steps started after %v seconds, want %v", starts, want)
		}
	})
}

func TestOnlyHooksThatKeepAProcessorBusyAreRemembered(t *testing.T) {
	ran := func(title string, processorTime, elapsed time.Duration) *job {
		j := newJob(&resolve.Hook{Title: title})
		j.placement, j.ended = &placement{}, true
		j.processorTime, j.result.Elapsed = processorTime, elapsed
		return j
	}
	file := t.TempDir() + "/history"
	earlier := history{"brief": {Work: time.Second}, "not run": {Work: time.Minute}}
	earlier.update(file, []*job{
		ran("busy", time.Second, time.Second), ran("brief", time.Millisecond, time.Millisecond), ran("waits", time.Second, time.Minute),
	})
	got := loadHistory(file)
	if len(got) != 2 || got["busy"].Work != time.Second || got["not run"].Work != time.Minute {
		t.Errorf("got %v", got)
	}
}
