package adopt

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each section starts with an old config, and then shows what init makes of it.
func TestTheDocsShowWhatIsWritten(t *testing.T) {
	page, err := os.ReadFile("../../../docs/from-lefthook.md")
	if err != nil {
		t.Fatal(err)
	}
	for manager, file := range map[manager]string{lefthook: "lefthook.yml", lintStaged: "package.json"} {
		_, section, _ := strings.Cut(string(page), "\n## "+string(manager)+"\n")
		block := func(n int) string {
			_, text, _ := strings.Cut(strings.Split(section, "```")[2*n+1], "\n")
			return text
		}
		old := block(0)
		if manager == lintStaged {
			old = "{" + old + "}"
		}
		p := project{Root: t.TempDir(), HooksDir: t.TempDir(), Files: []string{file}}
		err := errors.Join(os.WriteFile(p.path(file), []byte(old), 0o644), os.MkdirAll(p.path("node_modules/.bin"), 0o755))
		for _, tool := range []string{"ruff", "gofmt", "eslint", "prettier", "stylelint"} { // init only looks for them
			err = errors.Join(err, os.WriteFile(filepath.Join(p.path("node_modules/.bin"), tool), nil, 0o755))
		}
		d, draftErr := newDraft(p)
		if err := errors.Join(err, draftErr); err != nil {
			t.Fatal(err)
		}
		if _, got, _ := strings.Cut(d.hooksText(), "\n\n"); got != block(1) {
			t.Errorf("from %s, init writes:\n%s", manager, got)
		}
	}
}
