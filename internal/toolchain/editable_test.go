package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"airsl/internal/paths"
)

func TestEditableFoldersAreThoseInTheProject(t *testing.T) {
	root, _ := paths.Real(t.TempDir())
	packages := root + "/.venv/lib/python3.12/site-packages"
	for name, text := range map[string]string{
		"a.pth":          "# a comment\r\n" + root + "/src\r\n/elsewhere\nzipped.egg\n",
		"b.pth":          "import b_finder; b_finder.install()",
		"b_finder.py":    "MAPPING: dict[str, str] = {'flat': '" + root + "/flat', 'ns.sub': '" + root + "/libs/ns/sub'}\n",
		"c.pth":          "import _editable_c",
		"_editable_c.py": "F.map_module('c', '" + root + "/hatch/c/__init__.py')\n",
	} {
		if err := os.MkdirAll(packages, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(packages, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{root + "/src", root, root + "/libs", root + "/hatch"}
	if got := EditableFolders(root, []string{root + "/.venv"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
