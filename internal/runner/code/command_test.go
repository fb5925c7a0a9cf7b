package code

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// checkout is a project with code in several languages, and files that are only worked on.
var checkout = map[string]string{
	"setup.sh":         `. "$(dirname "$0")/lib/common.sh"; grep x README.md; wc -l notes.txt`,
	"lib/common.sh":    "jq .",
	"my tools/a b.sh":  "",
	"hooks.d/one.sh":   "",
	"bin/jq":           "",
	"README.md":        "",
	"notes.txt":        "",
	"Makefile":         "all:\n\t@./hooks.d/one.sh notes.txt\n",
	"package.json":     `{"scripts": {"lint": "node js/lint", "prelint": "npm run lint", "other": "./setup.sh"}}`,
	"js/lint.js":       `const rules = require("./rules"); const name = "unused"`,
	"js/rules.json":    "",
	"js/unused.js":     "",
	"py/guard.py":      "import sys, rules\nfrom lib import (\n  words,\n)\ndef main(): pass",
	"py/rules.py":      "if True: import more",
	"py/more.py":       "",
	"py/main.py":       "",
	"py/re.pyc":        "",
	"py/lib/words.py":  "",
	"py/lib/other.py":  "",
	"tools/gen/gen.go": "",
}

func TestTheCodeOfACommand(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for name, text := range checkout {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	const (
		setup = "bin/jq,lib/common.sh,setup.sh"
		guard = "py/guard.py,py/lib/words.py,py/more.py,py/re.pyc,py/rules.py"
	)
	inShell := func(text string) []string { return []string{"sh", "-c", text} }
	for _, c := range []struct {
		argv []string
		want string
	}{
		{[]string{"sh", "setup.sh"}, setup},
		{inShell("./setup.sh --quiet"), setup},
		{[]string{"env", "A=1", "bash", "-ec", `true && "$PWD"/setup.sh`}, setup},
		{inShell(`"$(git rev-parse --show-toplevel)/setup.sh"`), setup},
		{inShell("sh < setup.sh"), setup},
		{inShell("./setup.sh; )"), setup},
		{inShell(`cd "my tools" && sh 'a b.sh' > notes.txt`), "my tools/a b.sh"},
		{inShell(`for f in hooks.d/*; do "$f"; done`), "hooks.d/one.sh"},
		{inShell("touch notes.txt; cat *.md"), ""},
		{[]string{"tool", "--config=notes.txt", "lib"}, "notes.txt"},
		{[]string{"make"}, "Makefile,hooks.d/one.sh"},
		{[]string{"npm", "run", "lint"}, "js/lint.js,js/rules.json,package.json"},
		{[]string{"go", "run", "./tools/gen"}, "tools/gen/gen.go"},
		{[]string{"python3", "py/guard.py"}, guard},
		{inShell("cd py; python3.12 -Bm guard"), "*.py," + guard}, // if the cd fails,
		{inShell("cd py; python -c 'import more'"), "*.py,py/more.py,py/re.pyc"},
	} {
		command := Command{Root: root, Base: root, Dir: root, Argv: c.argv, Path: []string{"/usr/bin", root + "/bin"}}
		found, err := command.Code()
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(slices.Sorted(maps.Keys(found.Digests)), ",")
		if got != c.want {
			t.Errorf("%q has the code %q, want %q", c.argv, got, c.want)
		}
	}
}
