package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
	"airsl/tests/mirror"
)

var preCommitSeeds = flag.Int("precommit.seeds", 24, "how many random projects to run under both airsl and pre-commit")

// TestSameResultsAsPreCommit makes a random project twice, installs pre-commit in one copy and
// airsl in the other, and takes both through the same events. The same hooks must get the same files,
// arguments and variables, give the same verdicts, and leave the same bytes.
func TestSameResultsAsPreCommit(t *testing.T) {
	preCommit := need.ProgramIn(t, "AIRSL_TEST_PYTHON", "pre-commit")
	needProgram(t, "trailing-whitespace-fixer")
	server := mirror.New(t)
	server.Repo("recorder", map[string]string{"record": recorder, ".pre-commit-hooks.yaml": recorderManifest}, "v1")
	server.Repo("standard", map[string]string{".pre-commit-hooks.yaml": standardManifest}, "v5.0.0")

	for seed := range *preCommitSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			project := newPeerProject(uint64(seed))
			theirs, ours := project.create(t, server), project.create(t, server)
			theirs.git("config", "--global", "url."+server.Dir("standard")+".insteadOf", standardRepo)
			theirs.must(preCommit, "install")
			ours.must("airsl", "install")
			for _, event := range project.events {
				want := observe(theirs, project.skip, strings.ReplaceAll(event.theirs, "pre-commit run", preCommit+" run"))
				got := observe(ours, project.skip, event.ours)
				if !slices.Equal(got.facts, want.facts) {
					t.Fatalf("%s\nonly airsl: %q\nonly pre-commit: %q\n\nairsl:\n%s\npre-commit:\n%s\n%s",
						event.ours, without(got.facts, want.facts), without(want.facts, got.facts), got.output, want.output, project.config)
				}
			}
		})
	}
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(others, item) })
}

// recorder is a hook that prints what it gets. Its first argument says what it does to its files.
// Each record stands alone, since the two tools split and order a list of files differently.
const recorder = `#!/bin/sh
action=$1 tag=$2 status=0 args=
shift 2
env | sed -n "/^PRE_COMMIT_HOME/d; s/^PRE_COMMIT/@$tag &/p"
for word; do
  case $word in
    -*) args="$args[$word]"; continue ;;
    *_EDITMSG | *MERGE_MSG) name=${word##*/} ;;
    *) name=$word ;;
  esac
  if [ -L "$word" ] || [ -d "$word" ]; then echo "@$tag link $name"; continue; fi
  echo "@$tag file $name $(cksum <"$word")"
  case $action in
    check) ! grep -q BAD "$word" || status=3 ;;
    fix) ! grep -q old "$word" || sed -i s/old/new/ "$word" ;;
    unfix) ! grep -q new "$word" || sed -i s/new/old/ "$word" ;;
    fix-and-fail) ! grep -q new "$word" || { sed -i s/new/newer/ "$word"; status=2; } ;;
    rewrite) sed -i -e '' "$word" ;;
    empty) ! grep -q EMPTY "$word" || { : >"$word"; status=1; } ;;
  esac
done
echo "@$tag in /$(git rev-parse --show-prefix) with $args"
exit $status
`

const recorderManifest = `
- {id: remote-check, name: remote-check, entry: record check remote-check, language: script, types: [text], args: [--from-manifest], verbose: true}
- {id: remote-fix, name: remote-fix, entry: record fix remote-fix, language: unsupported_script, files: '\.(py|txt)$', stages: [commit, push, manual], verbose: true}
`

const standardRepo = "https://github.com/pre-commit/pre-commit-hooks"

// standardManifest has pre-commit run the installed pre-commit-hooks. airsl serves these from its catalogue.
const standardManifest = `
- {id: trailing-whitespace, name: x, entry: trailing-whitespace-fixer, language: system, types: [text], stages: [pre-commit, pre-push, manual]}
- {id: end-of-file-fixer, name: x, entry: end-of-file-fixer, language: system, types: [text], stages: [pre-commit, pre-push, manual]}
- {id: mixed-line-ending, name: x, entry: mixed-line-ending, language: system, types: [text]}
- {id: check-json, name: x, entry: check-json, language: system, types: [json]}
- {id: check-merge-conflict, name: x, entry: check-merge-conflict, language: system, types: [text]}
- {id: detect-private-key, name: x, entry: detect-private-key, language: system, types: [text]}
- {id: check-yaml, name: x, entry: check-yaml, language: system, types: [yaml]}
- {id: check-symlinks, name: x, entry: check-symlinks, language: system, types: [symlink]}
- {id: check-case-conflict, name: x, entry: check-case-conflict, language: system}
- {id: check-added-large-files, name: x, entry: check-added-large-files, language: system, stages: [pre-commit, pre-push, manual]}
- {id: check-executables-have-shebangs, name: x, entry: check-executables-have-shebangs, language: system, types: [text, executable], stages: [pre-commit, pre-push, manual]}
- {id: no-commit-to-branch, name: x, entry: no-commit-to-branch, language: system, pass_filenames: false, always_run: true}
`

// A peerProject is a config, the commands that make a repository for it, and events to go through.
type peerProject struct {
	*rand.Rand
	config, skip string
	base, staged map[string]string
	unstaged     []string
	events       []peerEvent
}

// A peerEvent is a shell script for each tool.
type peerEvent struct{ theirs, ours string }

func (p *peerProject) pick(choices ...string) string { return choices[p.IntN(len(choices))] }

// maybe returns one of the choices once in so many times, and else "".
func (p *peerProject) maybe(times int, choices ...string) string {
	if p.IntN(times) > 0 {
		return ""
	}
	return p.pick(choices...)
}

func newPeerProject(seed uint64) *peerProject {
	p := &peerProject{Rand: rand.New(rand.NewPCG(seed, 23)), base: map[string]string{}, staged: map[string]string{}}
	p.makeFiles()
	p.makeConfig()
	p.skip = p.maybe(3, "h1", "h0,remote-check", "second, trailing-whitespace")

	both := func(script string) peerEvent { return peerEvent{script, script} }
	const settle = "git add -A; git -c core.hooksPath=/dev/null commit -qm settled --allow-empty; "
	const onSide = "git -c core.hooksPath=/dev/null checkout -q side; "
	later := []peerEvent{
		{"pre-commit run --all-files", "airsl hook git:pre-commit --all-files"},
		{"pre-commit run --hook-stage manual", "airsl hook manual"},
		{settle + "pre-commit run --from-ref base --to-ref HEAD", settle + "airsl hook git:pre-commit --from base --to HEAD"},
		both(settle + "git push -q origin main"),
		both(settle + "git push -q origin main:topic"),
		both(settle + "git push -q origin base:refs/heads/known && git push -q origin :known"),
		both(settle + "git init -q --bare ../empty.git; git remote add empty ../empty.git; git push -q empty main"),
		both(settle + "git checkout -q -b other"),
		both(settle + onSide + "git rebase -q main"),
		both(settle + "git commit -q --amend --allow-empty -m 'old BAD'"),
		both(settle + onSide + "git merge -q --no-edit main"),
		both(settle + onSide + "git merge -q --no-commit main; echo BAD >>side.txt; git commit -qam merged"),
	}
	p.events = []peerEvent{both("git commit -qm " + p.pick("plain", "old", "BAD")), later[seed%uint64(len(later))]}
	return p
}

func (p *peerProject) makeFiles() {
	names := []string{
		"a.py", "b.txt", "c.json", "Makefile", "notes", "tool", "src/d.py", "src/e.pyi", "src/deep/f.txt", "src/with space.py",
		"src/é.md", "docs/g.md", "docs/data.bin", "docs/h.PNG", "vendor/i.py", "vendor/j.yaml",
	}
	const padding = "1\n2\n3\n4\n5\n6\n7\n8\n"
	for _, name := range names {
		content := func() string {
			first := p.pick("plain", "plain", "plain", "plain", "old", "new", "BAD", "space ", "\x00", "#!/usr/bin/env python3", "#!/bin/sh", "TODO: x\r")
			return first + "\n" + padding + "middle\n" + padding + p.pick("end\n", "end\n", "end\n", "end", "todo\n\n")
		}
		if p.IntN(3) > 0 {
			p.base[name] = content()
		}
		switch p.IntN(8) {
		case 0, 1, 2:
			p.staged[name] = content() + "more\n"
		case 3:
			p.staged[name] = content()
			p.unstaged = append(p.unstaged, name)
		case 4:
			p.staged[name] = p.pick("EMPTY\n", "{}\n", "")
		}
	}
}

func (p *peerProject) makeConfig() {
	pattern := func() string {
		return p.pick(`'\.py$'`, `^src/`, `'^(?!vendor/)'`, `'(?<!\.py)$'`, `'(?i)\.(MD|png)$'`, `"(?x)^(\n docs/ | # prose\n b\\.txt\n)"`, `nothing`, `MSG$`, `' '`)
	}
	types := func() string {
		return p.pick("[python]", "[text]", "[binary]", "[executable]", "[python, pyi]", "[shell, markdown]", "[symlink]", "[directory, symlink]", "[file, text]", "[]")
	}
	stages := func() string {
		return p.pick("[commit]", "[pre-commit, pre-push]", "[manual]", "[commit-msg, prepare-commit-msg]", "[pre-merge-commit, push]", "[post-commit, post-checkout, post-merge, post-rewrite]", "[]")
	}
	options := func() string {
		return p.maybe(3, ", files: "+pattern()) + p.maybe(4, ", exclude: "+pattern()) + p.maybe(4, ", stages: "+stages()) +
			p.maybe(10, ", fail_fast: true") + p.maybe(5, ", always_run: yes") + p.maybe(8, ", alias: second")
	}
	anyTypes := func() string {
		return p.maybe(4, ", types: "+types()) + p.maybe(4, ", types_or: "+types()) + p.maybe(5, ", exclude_types: "+types())
	}

	p.config = p.maybe(2, "default_install_hook_types: [pre-commit, pre-push, commit-msg, pre-merge-commit]\n",
		"default_install_hook_types: [pre-commit, pre-push, prepare-commit-msg, post-commit, post-checkout, post-merge, post-rewrite, pre-rebase]\n")
	p.config += p.maybe(4, "default_stages: "+stages()+"\n") + p.maybe(10, "fail_fast: true\n")
	p.config += p.maybe(6, "files: "+pattern()+"\n") + p.pick("exclude: ^record$\n", "exclude: ^record$|^vendor/\n")
	p.config += "repos:\n"
	for i := range 5 + p.IntN(5) {
		id := fmt.Sprint("h", i)
		repo, keys := "local", "id: "+id+", name: "+id
		switch p.IntN(12) {
		case 0:
			id = p.pick("remote-check", "remote-fix")
			repo, keys = mirror.Forge+"recorder\n  rev: v1", "id: "+id+p.maybe(2, ", args: [--mine, '--a b']")+anyTypes()
		case 1, 2, 5:
			id = p.pick("trailing-whitespace", "end-of-file-fixer", "mixed-line-ending", "check-json", "check-merge-conflict", "detect-private-key",
				"check-yaml", "check-symlinks", "check-case-conflict", "check-added-large-files", "check-executables-have-shebangs", "no-commit-to-branch")
			repo, keys = standardRepo+"\n  rev: v5.0.0", "id: "+id+", name: "+id
			keys += map[string]string{"no-commit-to-branch": ", args: [--branch, side]", "check-added-large-files": ", args: [--maxkb=0]"}[id]
		case 3:
			keys += ", language: pygrep, entry: " + p.pick("'TODO'", `'x$'`, `'^end\Z'`, `'8\s+middle'`) + ", args: " + p.pick("[]", "[-i]", "[--multiline]", "[--negate]")
		case 4:
			id = p.pick("check-hooks-apply", "check-useless-excludes", "identity")
			repo, keys = "meta", "id: "+id+", name: "+id
			if p.IntN(4) > 0 { // These take the files that they get for configs.
				p.config += "- repo: " + repo + "\n  hooks:\n  - {" + keys + "}\n"
				continue
			}
			repo, keys = "local", "id: forbid, name: forbid, language: fail, entry: no such files"
		default:
			action := p.pick("check", "check", "check", "fix", "unfix", "fix-and-fail", "rewrite", "empty")
			keys += p.pick(", language: system, entry: ./record ", ", language: script, entry: record ", ", language: unsupported, entry: sh record ") + action + " " + id
			keys += p.maybe(3, ` "--in entry"`) + p.maybe(3, ", args: [--x, '--y z']") + anyTypes()
			keys += p.pick(", verbose: true", ", verbose: true", ", verbose: true", "") + p.maybe(5, ", pass_filenames: false") + p.maybe(3, ", require_serial: true")
		}
		p.config += "- repo: " + repo + "\n  hooks:\n  - {" + keys + options() + "}\n"
	}
}

// create makes the repository, with a remote that has its first commit, and a branch that has gone on from there.
func (p *peerProject) create(t *testing.T, server *mirror.Mirror) repo {
	r := initRepo(t, filepath.Join(scratch(t, map[string]string{"project/.pre-commit-config.yaml": p.config}), "project"))
	const date = "2020-01-01T00:00:00Z"
	r.env = slices.Concat(r.env, server.Env(), []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date})
	writeAll := func(files map[string]string) {
		for name, text := range files {
			r.write(name, text)
		}
	}
	r.writeProgram("record", recorder)
	r.write("gone.py", "x\n")
	r.write("moved.txt", "a file that is renamed\n")
	writeAll(p.base)
	r.sh(`git add -A; git commit -qm base; git tag base
		git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -q origin main
		git checkout -q -b side; echo old >side.txt; git add side.txt; git commit -qm side; git checkout -q main`)
	writeAll(p.staged)
	r.write(".pre-commit-config.yaml", p.config+"# changed\n")
	r.sh("rm gone.py; mv moved.txt renamed.txt; ln -s record link.py; [ ! -e tool ] || chmod +x tool; git add -A; echo BAD >untracked.py")
	r.sh("mkdir module; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),module")
	for _, name := range p.unstaged {
		r.write(name, strings.Replace(p.staged[name], "middle", "middle, and BAD", 1))
	}
	return r
}

// An observation is what came of an event, as facts that both tools must share.
type observation struct {
	facts  []string
	output string
}

var (
	theirVerdict = regexp.MustCompile(`^([a-z0-9-]+)\.{3,}(Passed|Failed)$`)
	ourVerdict   = regexp.MustCompile(`^(ok|FAIL) +([a-z0-9-]+) `)
	// What the recorder prints, pygrep's matches and what the meta hooks find.
	hookOutput = regexp.MustCompile(`^@|^[^:]+:\d+:|does not apply to this repository$`)
)

func observe(r repo, skip, script string) observation {
	r.env = append(slices.Clone(r.env), "SKIP="+skip)
	ran := r.run("sh", "-c", "exec 2>&1; "+script)
	var verdicts, records []string
	for line := range strings.Lines(ran.stdout) {
		trimmed := strings.TrimSpace(line)
		if m := theirVerdict.FindStringSubmatch(trimmed); m != nil {
			verdicts = append(verdicts, fmt.Sprint("verdict ", len(verdicts), " ", m[1], " ", m[2] == "Passed"))
		} else if m := ourVerdict.FindStringSubmatch(line); m != nil {
			verdicts = append(verdicts, fmt.Sprint("verdict ", len(verdicts), " ", m[2], " ", m[1] == "ok"))
		} else if hookOutput.MatchString(trimmed) && isComparable(trimmed) {
			records = append(records, trimmed)
		}
	}
	slices.Sort(records)
	facts := slices.Concat([]string{fmt.Sprint("passes ", ran.code == 0)}, verdicts, slices.Compact(records))
	facts = slices.AppendSeq(facts, strings.Lines(r.git("ls-files", "--stage")+r.git("log", "--format=%H %B")))
	for name := range strings.SplitSeq(strings.TrimSuffix(r.git("ls-files", "-coz"), "\x00"), "\x00") {
		text, _ := os.ReadFile(filepath.Join(r.dir, name)) // One that is gone in only one copy shows in git's lists.
		facts = append(facts, fmt.Sprintf("%s holds %q", name, text))
	}
	return observation{facts, ran.stdout}
}

// isComparable leaves out what the catalogue says in its own words, and what airsl escapes for a terminal.
func isComparable(line string) bool {
	return strings.HasPrefix(line, "@") || !strings.Contains(line, ": ") || strings.Contains(line, "TODO")
}
