package disk

import (
	"errors"
	"os"
	"testing"

	"airsl/internal/paths"
)

func TestRemoveScratch(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(
		os.MkdirAll("outside/kept", 0o755), os.MkdirAll("scratch/closed/read-only/x", 0o755),
		os.Symlink("../outside", "scratch/link"), os.Symlink("outside", "replaced"),
		os.Chmod("scratch/closed/read-only", 0o500), os.Chmod("scratch/closed", 0), os.Chmod("scratch", 0),
	); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"scratch", "replaced", "missing"} {
		if err := RemoveScratch(dir); err != nil || paths.Exists(dir) {
			t.Errorf("%s is left: %v", dir, err)
		}
	}
	if !paths.Exists("outside/kept") {
		t.Error("a link was followed")
	}
}
