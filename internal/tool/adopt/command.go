package adopt

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"airsl/internal/term"
)

// A command is a program and its arguments, as an old config gives them.
type command struct {
	words []string
	dir   string
	// takesFiles says that the file names follow the words.
	takesFiles bool
	// fixes says that the old manager staged its changes to those files, and mayFix that it would have, had there been any.
	fixes, mayFix bool
	set           map[string]string
}

// hookFor returns the hook that runs c. It is never one of the catalogue's, since those add options and leave out files.
func (p project) hookFor(c command) (hook, error) {
	set, words := assignments(c.words)
	if len(words) == 0 {
		return hook{}, errors.New("it has no command")
	}
	c.words = p.unwrap(c.dir, words)
	if err := p.checkSandboxable(c.dir, c.words); err != nil {
		return hook{}, err
	}
	c.words = withoutCache(c.words)
	h := hook{run: slices.Clone(c.words), dir: c.dir, set: merged(c.set, set), noFiles: !c.takesFiles}
	h.run[0], _ = p.locate(c.dir, c.words[0])
	said := p.spelledOut(c.dir, c.words)
	if isShellCall(c.words) {
		s, err := parseScript(c.words[2])
		if err == nil {
			said, err = p.grantScript(&h, s)
		}
		if err != nil {
			return hook{}, err
		}
	}
	isLikelyFixer := c.mayFix && !looksLikeCheck(said)
	h.fix = c.fixes || looksLikeFixer(said) || isLikelyFixer
	h.listen = looksLikeTests(said)
	return p.throughYarn(h), nil
}

// assignments splits off the variables that come before a program.
func assignments(words []string) (set map[string]string, rest []string) {
	isAssignment := func(word string) bool { return strings.Index(word, "=") > 0 && word[0] != '-' }
	if len(words) > 1 && isOneOf(words[0], "env cross-env") && isAssignment(words[1]) {
		words = words[1:]
	}
	for ; len(words) > 0; words = words[1:] {
		name, value, assigns := strings.Cut(words[0], "=")
		if !assigns || strings.Contains(name, "/") {
			break
		}
		if set == nil {
			set = map[string]string{}
		}
		set[name] = value
	}
	return set, words
}

// unwrap drops a launcher such as npx or "uv run" from in front of a program of the project's own.
// The launcher would look for it on the network, and write in the home folder.
func (p project) unwrap(dir string, words []string) []string {
	if !isOneOf(words[0], "npx bunx pnpx npm pnpm yarn bun uv poetry pdm") {
		return words
	}
	rest := words[1:]
	for len(rest) > 0 && isOneOf(rest[0], "run exec x -- -s --silent --no --no-install --frozen --locked --no-sync") {
		rest = rest[1:]
	}
	if len(rest) == 0 || strings.HasPrefix(rest[0], "-") || p.packageScript(dir, words) != "" {
		return words
	}
	// Right after yarn and its like, a word may be a command of their own.
	isExec := isOneOf(words[0], "yarn pnpm npm") && words[1] == "exec"
	isYarnRun := words[0] == "yarn" && words[1] == "run"
	namesProgram := isExec || isYarnRun || isOneOf(words[0], "npx bunx pnpx")
	if namesProgram || p.own(dir, rest[0]) != "" || isOneOf(rest[0], "prettier eslint ruff") {
		return rest
	}
	return words
}

// packageScript returns the text of the package.json script that words run, or "".
func (p project) packageScript(dir string, words []string) string {
	rest := without(words[1:], "run run-script -s --silent")
	if !isOneOf(words[0], "npm pnpm yarn bun") || len(rest) == 0 {
		return ""
	}
	return p.packageScripts(dir)[rest[0]]
}

// spelledOut returns words, and those of the package.json script that they run.
// A search's arguments are left out, since its pattern may be any word.
func (p project) spelledOut(dir string, words []string) []string {
	var spelled []string
	isInSearch := false
	for _, word := range slices.Concat(words, strings.Fields(p.packageScript(dir, words))) {
		if !isInSearch {
			spelled = append(spelled, word)
		}
		endsCommand := isOneOf(word, "| || &&") || strings.HasSuffix(word, ";")
		isInSearch = !endsCommand && (isInSearch || isOneOf(path.Base(word), "grep egrep fgrep rg"))
	}
	return spelled
}

func callsLintStaged(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return path.Base(word) == "lint-staged" })
}

var errCallsLintStaged = errors.New("it runs lint-staged, whose own entries are listed apart")

// checkSandboxable says why a command can't work with a hook's default grants, where that is plain.
func (p project) checkSandboxable(dir string, words []string) error {
	program, args := path.Base(words[0]), words[1:]
	action := strings.Join(args[:min(len(args), 1)], "")
	switch {
	case callsLintStaged(p.spelledOut(dir, words)):
		return errCallsLintStaged
	case program == "git" && isOneOf(action, "add update-index stash commit checkout reset restore push pull fetch submodule lfs"):
		return fmt.Errorf("it runs git %s, and a hook can't change the repository", action)
	case isOneOf(program, "npx bunx pnpx") && slices.Equal(p.unwrap(dir, words), words):
		return fmt.Errorf("%s may download its program, and a hook has no network", program)
	case isOneOf(program, "npm pnpm yarn bun bundle composer pip brew") && isOneOf(action, "install i ci add dlx audit"):
		return fmt.Errorf("%s %s needs the network and write grants", program, action)
	case isOneOf(program, "docker podman uv uvx poetry pdm hatch pipx pipenv tox nox gradle gradlew mvn mvnw dotnet nix curl wget lychee"):
		return fmt.Errorf("%s needs the network or write grants; give it those in a [[hook]] of your own", program)
	case isOneOf(program, "pre-commit prek lefthook"):
		return fmt.Errorf("it runs %s, another hook manager", term.Quote(program))
	}
	return nil
}

// withoutCache drops the option with which a known program writes a cache in the project. It only affects speed.
func withoutCache(words []string) []string {
	if isOneOf(path.Base(words[0]), "eslint prettier stylelint cspell") {
		return without(words, "--cache")
	}
	return words
}

func looksLikeCheck(words []string) bool {
	return hasAny(words, "--check --check-only --list-different --dry-run --noEmit flake8 mypy pylint pyright tsc yamllint pytest jest vitest")
}

// looksLikeTests recognizes a test suite, which may well start a server for itself.
func looksLikeTests(words []string) bool {
	runsTests := len(words) > 1 && words[1] == "test"
	return runsTests || hasAny(words, "pytest jest vitest")
}

func looksLikeFixer(words []string) bool {
	// To grep, diff, wc and npm, -w means something else.
	writesWithW := hasAny(mapped(words, path.Base), "gofmt gofumpt goimports golines shfmt prettier codespell misspell typos")
	asksForFix := hasAny(words, "--fix --write --write-changes --in-place --apply --autocorrect --auto-correct fmt format black isort")
	asksToWrite := writesWithW && slices.Contains(words, "-w")
	return !looksLikeCheck(words) && (asksForFix || asksToWrite)
}
