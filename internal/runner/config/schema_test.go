package config

import (
	"os"
	"strings"
	"testing"

	"airsl/preset"
)

// run, exec and doctor read the same file through package preset, which knows nothing of hooks.
func TestAPolicyIsReadBesideEveryTopLevelKey(t *testing.T) {
	file := t.TempDir() + "/" + DefaultName
	for key := range Schema().(object)["properties"].(object) {
		if err := os.WriteFile(file, []byte(key+" = true\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := preset.LoadConfig(file); err != nil && strings.Contains(err.Error(), "unknown key") {
			t.Error(err)
		}
	}
}
