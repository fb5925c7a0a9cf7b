package runner

import (
	"encoding/json"
	"os"

	"airsl/internal/lib/disk"
)

// writers remembers which of pre-commit's hooks have written a file lately, since a trial with
// one of those would likely be in vain. It bears only on speed. The zero value remembers nothing.
type writers struct {
	file string
	// runsLeft gives, by title, the runs without a write until a hook is forgotten.
	runsLeft  map[string]int
	isChanged bool
}

// runsRemembered outlasts the run in which the user commits what a hook has just fixed.
const runsRemembered = 3

// loadWriters reads the record in a snapshot's folder, which the snapshot's lock covers.
func loadWriters(dir string) writers {
	w := writers{file: dir + "/writers"}
	text, _ := os.ReadFile(w.file) // A record that is missing or broken holds no hook.
	if json.Unmarshal(text, &w.runsLeft) != nil || w.runsLeft == nil {
		w.runsLeft = map[string]int{}
	}
	return w
}

func (w *writers) has(j *job) bool { return w.runsLeft[j.Title] > 0 }

func (w *writers) note(j *job) {
	switch {
	case j.wrote:
		w.runsLeft[j.Title] = runsRemembered
	case w.runsLeft[j.Title] > 1:
		w.runsLeft[j.Title]--
	case w.has(j):
		delete(w.runsLeft, j.Title)
	default:
		return
	}
	w.isChanged = true
}

func (w *writers) save() {
	if w.isChanged {
		text, _ := json.Marshal(w.runsLeft) // A map of numbers can be encoded.
		_ = disk.Replace(w.file, text, 0o600)
	}
}
