package runner

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/lib/shell"
	"airsl/internal/paths"
	"airsl/internal/runner/approval"
	"airsl/internal/runner/code"
	"airsl/internal/term"
)

// This file gives the project's git hooks back to an agent whose shell turns them off. It puts a
// variable before a command. The agent then no longer finds that command among those that the user
// has allowed, and asks. So a command that shows no sign of reaching a hook is left alone.

// restoreGitHooks rewrites the command, after every hook has judged it as it was.
func (p *pipeline) restoreGitHooks(ctx context.Context) {
	event := p.in.event
	startsCommand := event.Kind == hosts.BeforeTool && event.Action == hosts.Shell
	losesHooks := startsCommand && event.Host.SkipsGitHooks() && p.source.ServesGit()
	if !losesHooks || p.said.denies() {
		return
	}
	dir := approval.InRepository(p.space.Repo).RecordDir
	isInherited := git.InsistsOnHooks(dir) // Then every command has the variable, and needs only the files that it names.
	if !isInherited && !mayFireGitHooks(event.Command, event.Cwd, p.space.Root) {
		return
	}
	parameters, err := p.space.checkout.InsistOnHooks(ctx, dir)
	switch {
	case err != nil:
		p.said.fail("airsl: git's hooks would not run: "+err.Error(), true)
	case !isInherited:
		p.said.say(event.WithCommand(fmt.Sprintf("export %s=%s\n%s", git.ParametersVariable, term.QuoteForSh(parameters), event.Command)))
	}
}

// mayFireGitHooks reports whether a shell's text, or a script of the project that it starts, may reach a git hook.
func mayFireGitHooks(text, dir, root string) bool {
	commands, err := shell.Commands(text, shell.Start{Dir: dir})
	if err != nil || slices.ContainsFunc(commands, firesGitHooks) {
		return true
	}
	mention := regexp.MustCompile(`(?i)\bgit\b.*\b(` + strings.Join(hookedSubcommands(), "|") + `)\b`)
	if mention.MatchString(text) { // as in python -c
		return true
	}
	dir, _ = paths.Real(dir) // A folder that is not there holds no script.
	scripts := code.Command{Root: root, Base: root, Dir: dir, Argv: []string{"sh", "-c", text}}.Scripts()
	return slices.ContainsFunc(scripts, func(script string) bool { return mention.MatchString(paths.ReadText(script)) })
}

// hookedSubcommands are those of git's that run a hook of a commit, a merge, a checkout or a push.
func hookedSubcommands() []string {
	return strings.Fields("am checkout cherry-pick commit merge pull push rebase revert switch worktree")
}

// firesGitHooks reports whether a command is git, or a tool that commits or pushes through it.
func firesGitHooks(command shell.Command) bool {
	if len(command.Argv) == 0 {
		return false
	}
	args := command.Argv[1:]
	hasWord := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(args, word) })
	}
	switch filepath.Base(command.Argv[0]) {
	case "git": // Any word that is not known may be an alias.
		const hookless = "add blame branch cat-file check-ignore config describe diff fetch grep init log ls-files ls-tree " +
			"merge-base mv reflog remote reset restore rev-list rev-parse rm shortlog show stash status tag --version"
		return !slices.Contains(strings.Fields(hookless), gitSubcommand(args))
	case "gh", "glab":
		return hasWord("create checkout merge sync")
	case "npm", "npx", "pnpm", "yarn", "bun", "deno", "lerna", "cargo", "go", "uv", "uvx", "poetry", "pipx", "pdm", "hatch", "python", "python3",
		"bundle", "rake", "mix", "sbt", "mvn", "mvnw", "gradle", "gradlew", "dotnet", "make", "just", "task", "mise":
		isAboutItself := slices.Equal(command.Argv, []string{"go", "version"})
		return !isAboutItself && !hasWord("test pytest build install add get") && slices.ContainsFunc(args, announcesCommit)
	}
	return announcesCommit(filepath.Base(command.Argv[0]))
}

// announcesCommit reports whether a program or a task is named as those are that commit, such as bump-my-version and release:prepare.
func announcesCommit(name string) bool {
	const signs = "release version bump bumpversion tbump commit commitizen cz changeset git gt hub np"
	isSign := func(word string) bool { return slices.Contains(strings.Fields(signs), word) }
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return !strings.HasPrefix(name, "-") && slices.ContainsFunc(words, isSign)
}

func gitSubcommand(args []string) string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-C", arg == "-c":
			i++
		case arg == "--version", !strings.HasPrefix(arg, "-"):
			return arg
		}
	}
	return ""
}
