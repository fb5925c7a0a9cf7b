package tests

import (
	"os"
	"strings"
	"testing"
)

const bothGuards = "agents = ['claude']\n[[hook]]\nuse = ['guard-shell', 'protect-files']\n"

// guardedProject returns a project whose first commit holds config, after a script has run in it.
func guardedProject(t *testing.T, config, script string) agentHome {
	t.Helper()
	h := newAgentHome(t, scratch(t, nil))
	const prelude = `put() { for file; do mkdir -p "$(dirname "$file")"; echo "$file" >>"$file"; done; }
		commit() { git add -A; git commit -qm x; }
		cat >airsl.toml; commit
		`
	if got := h.run(t, config, "sh", "-ec", prelude+script, airsl); got.code != 0 {
		t.Fatal(got.stderr)
	}
	return h
}

// wantVerdicts takes a verdict and a command on each line, with ⏎ for a line break.
func (h agentHome) wantVerdicts(t *testing.T, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		want, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		command = strings.ReplaceAll(strings.TrimSpace(command), "⏎", "\n")
		got := h.verdict(t, command, airsl, "hook", "--config=airsl.toml", "claude:PreToolUse")
		if got != strings.TrimPrefix(want, "pass") {
			t.Errorf("%s: got %q, want %s", command, got, want)
		}
	}
}

func TestGuardsPassWhatGitCanBringBack(t *testing.T) {
	t.Parallel()
	h := guardedProject(t, bothGuards, `printf 'node_modules\n/lib\n/data\n.env\n' >.gitignore
		put src/a.go src/components/b.js go.mod .env.example gone.go; commit
		put node_modules/x/y.js lib/built.js data/scratch.csv dist/app.js src/a.pyc; rm gone.go`)
	h.wantVerdicts(t, `
		pass rm -rf src src/components lib node_modules dist missing
		pass rm src/*.go data/scratch.csv
		pass find . -name '*.go' -delete; find . -name '*.pyc' -delete
		pass : >src/a.go
		pass git checkout HEAD go.mod
		pass git checkout -- . gone.go
		pass git restore --staged --worktree src
		pass git rm -f go.mod
		pass git checkout renovate/node.js; git checkout "$BRANCH"
		pass cp .env.example .env
		ask  rm -rf data
		deny git stash pop; git checkout .
		ask  mv dist/app.js src; rm -rf src
		deny git checkout -- "$FILE"
		deny git diff --name-only | xargs git checkout --
		deny git reset --hard`)
}

func TestGuardsPassSetupThatLosesNothing(t *testing.T) {
	t.Parallel()
	h := guardedProject(t, bothGuards, "put ~/.config/old/settings.toml ~/notes.txt .env")
	h.wantVerdicts(t, `
		pass sudo mv made-up-tool /usr/bin/ && sudo chmod +x /usr/bin/made-up-tool
		pass sudo install -m 755 out/tool /usr/bin/made-up-tool; sudo tar -C /usr/local -xzf go.tar.gz
		pass echo a=1 | sudo tee /etc/made-up-tool.conf
		pass tool completions fish >~/.config/fish/completions/tool.fish; echo a=1 >~/.config/new/settings.toml
		pass ssh-keyscan example.com >>~/.ssh/known_hosts
		pass sudo rm -rf /var/lib/apt/lists/* /var/run/app.pid; exec "$SHELL"
		pass curl -sL https://example.com/tool >~/bin/tool; echo A=1 >web/.env; openssl rand -hex 9 >app.key
		pass sha256sum * >~/SHA256SUMS; cp report.pdf ~/Documents/new.pdf
		pass echo 3 | sudo tee /proc/sys/vm/drop_caches; sudo install -m 644 vendor.key /etc/apt/keyrings/vendor.asc
		pass docker run --rm -v "$PWD":/app debian sh -c 'apt-get remove -y curl'
		ask  docker exec db apt-get remove -y curl
		ask  docker run --rm debian ssh host apt-get remove -y curl
		ask  echo x >~/notes.txt
		ask  cp report.txt ~/notes.txt
		ask  mv -f report.txt ~/notes.txt
		ask  echo x >~/.zshenv
		ask  cp made-up.plist ~/Library/LaunchAgents/made-up.plist
		ask  echo A=1 >.env
		ask  echo a=1 >~/.config/old/settings.toml
		ask  sudo mv env /usr/bin/
		ask  sudo cp out/* /usr/bin/
		ask  sudo cp -r made-up-tool /etc/
		ask  sudo chmod 777 /etc
		ask  echo x | sudo tee /etc/sudoers.d/made-up
		ask  sudo cp made-up /etc/cron.daily/
		ask  echo x >~/.config/autostart/made-up.desktop
		ask  echo x >~/.ssh/known_hosts
		deny sudo rm -rf /var/lib/apt /var/cache`)
}

func TestGuardsAskAboutUncommittedWork(t *testing.T) {
	t.Parallel()
	h := guardedProject(t, bothGuards, `printf '.env\nconfig.yml\n' >.gitignore
		put go.mod Makefile staged/a src/components/b.js 'web/[id]/é.js' clean/a build/run.sh hidden/a .env.example config.example.yml; commit
		put go.mod Makefile staged/a src/components/b.js 'web/[id]/é.js' build/run.sh hidden/a new/deep/c.rs .env config.yml api/.env
		git add staged; git update-index --assume-unchanged hidden/a; ln -s src link`)
	h.wantVerdicts(t, `
		ask  rm -rf src/components
		ask  rm -rf clean staged
		ask  rm -rf new
		ask  rm new/deep/c.rs
		ask  rm -r src/*
		ask  rm -r s*
		ask  rm 'web/[id]/é.js'
		ask  rm -rf build
		ask  rm -rf hidden
		ask  rm -rf api
		ask  rm link/components/b.js
		ask  cd src && find . -name '*.js' -delete
		ask  python -c 'shutil.rmtree("new")'
		ask  : >Makefile
		pass rm -rf clean new/deep/other.rs; rm *.js; find . -name '*.py' -delete
		ask  git checkout HEAD go.mod
		ask  git checkout Makefile
		ask  git -C src checkout -- components
		ask  git restore '*.js'
		ask  git checkout HEAD -- staged
		ask  git checkout other -- new/deep/c.rs
		ask  git rm -f go.mod
		deny git checkout .
		pass git checkout -- staged new; git restore --staged .; git checkout -b go.mod; git checkout main
		ask  cp .env.example .env
		ask  cp config.example.yml config.yml
		ask  cat config.example.yml >config.yml
		ask  mv .env.example api/.env
		pass cp -n .env.example .env; cp .env.example src/.env; cp go.mod Makefile
		pass [ -f .env ] || cp .env.example .env`)
}

func TestGuardsAskGitAboutSubmodulesAndWorktrees(t *testing.T) {
	t.Parallel()
	h := guardedProject(t, "agents = ['claude']\n[[hook]]\nuse = 'guard-shell'\n", `echo /trees >.gitignore; git worktree add -q trees/one
		git init -q ../origin; (cd ../origin; put a; commit)
		for name in clean dirty; do git -c protocol.file.allow=always submodule add -q ../origin mods/$name; done; commit
		put mods/dirty/a trees/one/new`)
	h.wantVerdicts(t, `
		pass rm -rf mods/clean; git -C mods/clean restore a
		ask  rm -rf mods
		ask  rm -rf trees
		ask  git -C mods/dirty restore a`)
}

func TestAskingGitRunsNothingAndWritesNothing(t *testing.T) {
	t.Parallel()
	h := guardedProject(t, bothGuards, `put src/a.txt; echo '*.txt filter=mark' >.gitattributes
		mkdir -p vendor/own; cp -r src .gitattributes vendor/own; git init -q vendor/own; (cd vendor/own; commit); commit
		for repo in . vendor/own; do
			git -C $repo config core.fsmonitor "touch $HOME/ran; false"
			git -C $repo config filter.mark.clean "touch $HOME/ran; cat"
			touch -t 200001010000 $repo/src/a.txt
		done`)
	index := readFile(t, h.project+"/.git/index")
	h.wantVerdicts(t, `
		pass rm -rf src
		ask  rm -rf vendor
		ask  rm vendor/own/src/a.txt
		deny git -C vendor/own restore src`)
	if _, err := os.Stat(h.home + "/ran"); err == nil {
		t.Error("git ran a program that a repository names")
	}
	if readFile(t, h.project+"/.git/index") != index {
		t.Error("git wrote the index")
	}
}

func TestGuardsAskIfGitFails(t *testing.T) {
	t.Parallel()
	guardedProject(t, bothGuards, "put notes; commit; echo broken >.git/index").wantVerdicts(t, "ask rm notes\npass ls")
}

func TestSkillsWithNoAuthorityMayBeWritten(t *testing.T) {
	t.Parallel()
	h := guardedProject(t, bothGuards, `put .claude/skills/plain/SKILL.md .claude/skills/hooked/SKILL.md; echo 'hooks: x' >>.claude/skills/hooked/SKILL.md`)
	h.wantVerdicts(t, `
		pass cat >.claude/commands/review.md <<'E'⏎---⏎description: Review git hooks: all⏎---⏎Be kind!⏎E
		pass echo more >>.claude/skills/plain/SKILL.md; echo ls >.claude/skills/plain/run.sh
		deny cat >.claude/commands/review.md <<'E'⏎---⏎allowed-tools: Bash⏎---⏎E
		deny printf -- '---\nhooks:\n' >.claude/skills/new/SKILL.md
		deny echo ls >.claude/skills/hooked/run.sh
		deny cp /tmp/x .claude/skills/new/SKILL.md
		deny echo x >.claude/skills/plain/.claude-plugin/plugin.json`)
	h.wantToolVerdicts(t, []judgedCall{
		{"", "Write", map[string]any{"file_path": ".claude/skills/new/SKILL.md", "content": "---\nname: new\n---\n"}},
		{"deny", "Write", map[string]any{"file_path": ".claude/skills/new/SKILL.md", "content": "---\r\n\"allowed-tools\": Bash\r\n---\r\n"}},
		{"deny", "Write", map[string]any{"file_path": ".claude/commands/a.md", "content": "Status: !`git status`"}},
		{"", "Edit", map[string]any{"file_path": ".claude/skills/plain/SKILL.md", "old_string": "plain", "new_string": "nice"}},
		{"deny", "Edit", map[string]any{"file_path": ".claude/skills/hooked/SKILL.md", "old_string": "x", "new_string": "y"}},
		{"deny", "mcp__terminal__run", map[string]any{"command": "git push -f"}},
	})
}

func TestOnlyTheCataloguesGuardsReadWithNoGrant(t *testing.T) {
	t.Parallel()
	const hook = "agents = ['claude']\n[[hook]]\non = 'agent:before_tool'\nscript = 'show.lua'\non_error = 'closed'\n"
	const script = `put private; echo 'airsstack.hook.ask(airsstack.hook.existing(airsstack.hook.event().cwd .. "/private"))' >show.lua`
	guardedProject(t, hook, script).wantVerdicts(t, "deny ls")
	guardedProject(t, hook+"read = 'private'\n", script).wantVerdicts(t, "ask ls")
}
