package cache

import (
	"testing"

	"airsl/internal/paths"
	"airsl/internal/runner/snapshot"
)

func TestCleanSparesASnapshotThatIsInUse(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	idle, used := WritableWorktree("/idle"), WritableWorktree("/used")
	open, err := snapshot.Open(t.Context(), snapshot.Options{Dir: Snapshot(used), WorkTree: "/used"})
	if err != nil {
		t.Fatal(err)
	}
	defer open.Close()
	if busy, err := Clean(Parents()[0]); busy != 1 || err != nil || paths.Exists(idle) || !paths.Exists(used) {
		t.Errorf("got %d busy and %v", busy, err)
	}
}
