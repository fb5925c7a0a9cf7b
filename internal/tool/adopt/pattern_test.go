package adopt

import (
	"slices"
	"strings"
	"testing"

	"airsl/internal/runner/config"
)

func samplePaths() []string {
	return strings.Split("a.js,A.JS,a.test.js,a.ts,a.tsx,src/a.js,src/b/c.js,src/a.ts,docs/a.md,docs/a b.md,docs/#.md,x/docs/a.md,{{t}}/a.py,a&b,[x].js", ",")
}

func chosen(t *testing.T, f config.Filter) string {
	t.Helper()
	matches, err := f.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(slices.DeleteFunc(samplePaths(), func(path string) bool {
		isChosen, _ := matches(path)
		return !isChosen
	}), ",")
}

func TestLefthooksGlobs(t *testing.T) {
	for glob, want := range map[string]string{
		"*.{ts,tsx}": "a.ts,a.tsx,src/a.ts", "src/*.js": "src/a.js,src/b/c.js", "src/**/*.js": "src/b/c.js",
		"**/*.ts": "src/a.ts", "a.ts": "a.ts", "{docs,x}/*a.md": "docs/a.md,x/docs/a.md",
	} {
		var f config.Filter
		f.Files, f.FilesRegex, _ = gobwas.translate([]string{glob})
		if got := chosen(t, f); got != want {
			t.Errorf("%s as %+v chooses %s, want %s", glob, f, got, want)
		}
	}
}

func TestLintStagedsGlobs(t *testing.T) {
	for glob, want := range map[string]string{
		"*.ts?(x)": "a.ts,a.tsx,src/a.ts", "./*.ts": "a.ts", "src/**/*.@(js|ts)": "src/a.js,src/b/c.js,src/a.ts", "src/*.js": "src/a.js",
		"!(*test).js": "a.js,src/a.js,src/b/c.js,[x].js", "**/*.(ts|tsx)": "a.ts,a.tsx,src/a.ts", "!*.*": "a&b",
	} {
		f, err := project{}.lintStagedFilter("", glob)
		if got := chosen(t, f); err != nil || got != want {
			t.Errorf("%s as %+v chooses %s, want %s (%v)", glob, f, got, want, err)
		}
	}
}

func TestAnyTextStaysTextInTheConfig(t *testing.T) {
	words := []string{"x", `a"b`, `'\`, "a\n[[hook]]\r\x1b\x7f\u202e\té", `\d'''`}
	c, err := config.Parse("airsl.toml", []byte(hook{on: []string{"pre-commit"}, run: words, set: map[string]string{"a b": words[3]}}.String()))
	if err != nil || len(c.Hooks) != 1 || !slices.Equal(c.Hooks[0].Run, words) || c.Hooks[0].Set["a b"] != words[3] {
		t.Errorf("got %+v, %v", c.Hooks, err)
	}
}
