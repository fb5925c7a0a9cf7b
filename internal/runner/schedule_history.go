package runner

import (
	"encoding/json"
	"maps"
	"os"
	"time"

	"airsl/internal/runner/report"
)

// A history remembers, by title, how hooks behaved in a worktree's last runs. It bears only on speed.
type history map[string]habit

// A habit is what to expect of a hook. The zero value expects a quick one that writes nothing.
type habit struct {
	// Work is the processor time of its last run, if it kept a processor busy for long enough to plan for.
	Work time.Duration `json:",omitempty"`
	// RunsInTurn is how many more runs it stays out of trials, since it has written.
	RunsInTurn int `json:",omitempty"`
}

// loadHistory takes a file that is missing or broken as empty.
func loadHistory(file string) history {
	var h history
	text, _ := os.ReadFile(file)
	if json.Unmarshal(text, &h) != nil {
		return nil
	}
	return h
}

// update writes the file anew with what jobs have shown, if that is news.
func (h history) update(file string, jobs []*job) {
	updated := history{}
	maps.Copy(updated, h)
	for _, j := range jobs {
		if !j.ended || j.placement == nil || j.result.Status == report.Skipped {
			continue
		}
		delete(updated, j.Title)
		if shown := (habit{j.work(), j.runsInTurn()}); shown != (habit{}) {
			updated[j.Title] = shown
		}
	}
	if !maps.Equal(updated, h) {
		text, _ := json.Marshal(updated) // Numbers can be encoded.
		_ = os.Remove(file)              // ext4 would flush a file that takes another's place
		_ = os.WriteFile(file, text, 0o600)
	}
}

// work returns j's processor time, or 0 if it is brief or mostly waits.
func (j *job) work() time.Duration {
	const least, leastShare = 50 * time.Millisecond, 4
	if j.processorTime < least || j.processorTime < j.result.Elapsed/leastShare {
		return 0
	}
	return j.processorTime
}

func (j *job) runsInTurn() int {
	switch {
	case !j.FollowsPreCommit():
		return 0
	case len(j.fixes) > 0: // This outlasts the run in which the user commits the fix.
		return 3
	case j.wrote: // It writes scratch files, or files that it has nothing to change in, and will do so each time.
		return 20
	}
	return max(j.habit.RunsInTurn-1, 0)
}
