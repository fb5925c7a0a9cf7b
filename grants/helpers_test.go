package grants

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scratch makes a working folder that holds the entries, and returns its real
// path. An entry is "dir/", "link -> target", "file" or "file = content".
func scratch(t *testing.T, entries ...string) string {
	t.Helper()
	root := must(filepath.EvalSymlinks(t.TempDir()))
	t.Chdir(root)
	for _, entry := range entries {
		name, target, isLink := strings.Cut(strings.ReplaceAll(entry, "$ROOT", root), " -> ")
		name, content, _ := strings.Cut(name, " = ")
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		switch {
		case err != nil:
		case isLink:
			err = os.Symlink(target, name)
		case !strings.HasSuffix(name, "/"):
			err = os.WriteFile(name, []byte(content), 0o755)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

// wantError checks that err holds the text, or is nil if the text is empty.
func wantError(t *testing.T, what string, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("%s: got error %v, want %q", what, err, text)
	}
}
