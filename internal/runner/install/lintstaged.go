package install

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// lint-staged has no hook file of its own, and can't skip a command. So when airsl takes
// its place, its call in the user's script is switched off, in a way that can be undone.

const switchedOff = ": now in airsl.toml, was "

// SwitchOff returns a shell command that does nothing, and holds the given one as text.
func SwitchOff(command string) string { return switchedOff + term.InSingleQuotes(command) }

func switchOn(script string) string {
	pattern := regexp.MustCompile(regexp.QuoteMeta(switchedOff) + `'((?:[^']|'\\'')*)'`)
	return pattern.ReplaceAllStringFunc(script, func(found string) string {
		return strings.ReplaceAll(pattern.FindStringSubmatch(found)[1], `'\''`, "'")
	})
}

// switchOffPlainCalls changes each line that only runs lint-staged, with no config of its own.
func switchOffPlainCalls(script string) string {
	call := regexp.MustCompile(`(?m)^(?:\S*(?:npx|npm|pnpm|yarn|bunx?)(?: exec| run| -\S*)* )?\S*lint-staged(?: -\S+| false| \d+)* *$`)
	return call.ReplaceAllStringFunc(script, func(line string) string {
		if holdsAny(line, " -c", " --config") {
			return line
		}
		return SwitchOff(line)
	})
}

// settleLintStaged keeps a call of lint-staged from failing every commit once a teammate has
// deleted its config. When airsl leaves and the config is still there, it brings the call back.
func (pl *plan) settleLintStaged(isWired bool) error {
	hook := filepath.Join(pl.HooksDir, "pre-commit")
	scripts := []string{hook, hook + KeptSuffix}
	if pl.isHuskys(hook) {
		scripts = []string{filepath.Join(filepath.Dir(pl.HooksDir), "pre-commit")}
	}
	rewrite := switchOn
	if isWired {
		rewrite = switchOffPlainCalls
	}
	for _, script := range scripts {
		before := paths.ReadText(script)
		if !holdsAny(before, "lint-staged", switchedOff) || rewrite(before) == before {
			continue
		}
		isConfigured, err := pl.configuresLintStaged()
		if err != nil {
			return err
		}
		if isConfigured != isWired {
			pl.add(change{path: script, before: []byte(before), after: []byte(rewrite(before))})
		}
	}
	return nil
}

func (d Destination) configuresLintStaged() (bool, error) {
	if d.Repo.WorkTree == "" {
		return true, nil
	}
	checkout := git.OpenCheckout(d.Repo)
	defer checkout.Close()
	files, err := checkout.Unignored(context.Background())
	key := regexp.MustCompile(`(?m)"lint-staged"\s*:\s*\{|^lint-staged:`)
	return slices.ContainsFunc(files, func(file string) bool {
		name := path.Base(file)
		if strings.HasPrefix(name, "package.") {
			return key.MatchString(paths.ReadText(d.Absolute(file)))
		}
		return strings.HasPrefix(name, ".lintstagedrc") || strings.HasPrefix(name, "lint-staged.config.")
	}), err
}
