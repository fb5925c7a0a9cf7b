package warden

import (
	"maps"
	"slices"
	"sync"

	"airsl/internal/paths"
)

// maxMisses bounds the memory that a program can make airsl spend.
const maxMisses = 4096

// misses are the paths that a program tried to open for reading, and that led to nothing.
type misses struct {
	mu    sync.Mutex // a warden may outlast Stop
	paths map[string]bool
}

func (w *Warden) noteMiss(path string) {
	if w.MissesIn == "" || !paths.Within(path, w.MissesIn) {
		return
	}
	w.misses.mu.Lock()
	defer w.misses.mu.Unlock()
	if len(w.misses.paths) < maxMisses {
		w.misses.paths[path] = true
	}
}

// Missed returns, sorted, the first few thousand paths below MissesIn that the program found nothing to read at.
func (w *Warden) Missed() []string {
	w.misses.mu.Lock()
	defer w.misses.mu.Unlock()
	return slices.Sorted(maps.Keys(w.misses.paths))
}
