package tests

import (
	"os"
	"testing"
)

// These tests are about pulls that would let a write grant cover more.

func TestAPullMakesNoGrantNameTheProtectedFilesInIt(t *testing.T) {
	const settings = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ../shared"}]}]}}`
	for name, pull := range map[string]string{
		"a link with a protected name":     "ln -s ../shared .husky",
		"a link in a protected folder":     "mkdir .cursor; ln -s ../../shared .cursor/notes",
		"a script that an agent is to run": "mkdir .claude; echo '" + settings + "' > .claude/settings.json",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needKernel(t, withLandlock, withWarden)
			outer := t.TempDir()
			if err := os.Mkdir(outer+"/project", 0o755); err != nil {
				t.Fatal(err)
			}
			r := initRepo(t, outer+"/project")
			r.write("airsl.toml", peeker+"on = 'git:commit-msg'\nwrite = '../shared'\n")
			r.write("peek.sh", "cd ../shared; echo made > plain; echo planted > clone/.git/hooks/pre-commit; true")
			r.sh("git init -q ../shared/clone; mkdir -p ../shared/clone/.git/hooks; airsl install; " + pull + "; " + commitAll)
			r.sh("grep made ../shared/plain; test ! -e ../shared/clone/.git/hooks/pre-commit")
		})
	}
}
