package tests

import "testing"

// These tests are about pulls that would have airsl read a private file as a config.

func TestAnErrorQuotesNoPrivateFileThatAPullMakesAConfig(t *testing.T) {
	const (
		setUp = `echo 'canary = 1' | tee ~/key.toml > private/key.toml; echo 'repos: [*canary]' > ~/key.yaml
			include() { sed -i "1i include = '$1'" airsl.toml; }; `
		invalid = "is no valid config"
	)
	for name, c := range map[string]struct{ pull, want string }{
		"a link":                    {"ln -sf ~/key.toml airsl.toml", invalid},
		"an include":                {"include private/key.toml", invalid},
		"one that is not ignored":   {"include private/key.toml; : > .gitignore", invalid},
		"one through a folder":      {"ln -s ~ home; git add home; include home/key.toml", invalid},
		"a link for pre-commit's":   {"ln -s ~/key.yaml " + preCommitConfig + "; git add .; include " + preCommitConfig, invalid},
		"but a tracked file":        {"echo 'typo = 1' > more.toml; git add .; include more.toml", `"typo"`},
		"but a link to one":         {"echo 'typo = 1' > more.toml; git add .; ln -sf more.toml airsl.toml", `"typo"`},
		"but a file of that name":   {"echo 'typo = 1' > private/airsl.toml; include private/airsl.toml", `"typo"`},
		"but a fault of the config": {": > private/more.toml; include private/more.toml; echo 'typo = 1' >> airsl.toml", `"typo"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newPrivateRepo(t, map[string]string{"airsl.toml": peeker + onCommit})
			wantNotIn(t, r.refuses(setUp+c.pull+"; git commit --allow-empty -m x", c.want), "canary")
		})
	}
}
