package tests

import (
	"fmt"
	"strings"
	"testing"
)

// blockUnder returns the first code block under a heading of docs/install.md.
func blockUnder(t *testing.T, heading string) string {
	t.Helper()
	_, section, _ := strings.Cut(readFile(t, projectRoot, "docs/install.md"), "# "+heading+"\n")
	blocks := strings.Split(section, "```")
	if len(blocks) < 3 {
		t.Fatalf("no code under %s", heading)
	}
	_, code, _ := strings.Cut(blocks[1], "\n")
	return code
}

// newRecipeRepo holds the script and the config that the recipes name.
func newRecipeRepo(t *testing.T) repo {
	r := newExamplesRepo(t, "repo")
	r.stage("ticket.lua", blockUnder(t, "Wiring by hand"))
	r.stage("airsl.toml", "[[hook]]\nuse = ['secrets', 'protect-branch']\n")
	return r
}

func TestRecipesForHookManagers(t *testing.T) {
	for manager, file := range map[string]string{"pre-commit": ".pre-commit-config.yaml", "lefthook": "lefthook.yml"} {
		t.Run(manager, func(t *testing.T) {
			t.Parallel()
			needProgram(t, manager)
			r := newRecipeRepo(t)
			r.stage(file, blockUnder(t, manager))
			r.git("commit", "-m", "one")
			r.git("clone", "--bare", ".", "../remote")
			r.must(manager, "install")
			r.stage("a", "AKIA"+"X7Q2MZ4RB6TW3KHD") // made up
			r.isStopped("AWS", "git", "commit", "-m", "SHOP-1")
			r.stage("a", "clean")
			r.isStopped("name a ticket", "git", "commit", "-m", "stuff")
			r.git("commit", "-m", "SHOP-1")
			if manager == "lefthook" {
				r.isStopped("protect-branch", "git", "push", "../remote", "main")
				r.git("push", "../remote", "main:topic")
			}
		})
	}
}

func TestRecipesForGit(t *testing.T) {
	t.Parallel()
	r := newRecipeRepo(t)
	r.writeProgram(".git/hooks/commit-msg", blockUnder(t, "git"))
	r.writeProgram(".git/hooks/pre-commit", blockUnder(t, "A shebang"))
	r.isStopped("not on main", "git", "commit", "-m", "SHOP-1")
	r.git("checkout", "-b", "topic")
	r.isStopped("name a ticket", "git", "commit", "-m", "stuff")
	r.git("commit", "-m", "SHOP-1")
}

func TestRecipesForAnAgent(t *testing.T) {
	t.Parallel()
	r, claude := newExamplesRepo(t, awkwardFolder), agentCases[0]
	r.env = append(r.env, "CLAUDE_PROJECT_DIR="+r.dir)
	r.write("guard.lua", `error("oops")`)
	claude.wantDeny(t, r.feed(fmt.Sprintf(claude.shell, "ls"), "sh", "-c", commandFor(t, blockUnder(t, "An agent"), "guard.lua")), "oops")
}
