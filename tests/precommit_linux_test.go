package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
	"airsl/tests/mirror"
)

const preCommitConfig = ".pre-commit-config.yaml"

// localHooks returns a config whose hooks are programs on PATH. Each item is an id, a comma and more keys.
func localHooks(hooks ...string) string {
	text := "repos:\n- repo: local\n  hooks:\n"
	for _, keys := range hooks {
		text += "  - {name: A hook, language: system, id: " + keys + "}\n"
	}
	return text
}

func remoteHook(url, rev, keys string) string {
	return "repos:\n- repo: " + url + "\n  rev: " + rev + "\n  hooks:\n  - {" + keys + "}\n"
}

// newMirroredRepo makes a repository with a.txt, whose fetches and installs go to a mirror.
func newMirroredRepo(t *testing.T) (repo, *mirror.Mirror) {
	server := mirror.New(t)
	r := newCommittedRepo(t, map[string]string{"a.txt": "old\n"})
	r.env = append(r.env, server.Env()...)
	return r, server
}

func (r repo) read(name string) string { return readFile(r.T, filepath.Join(r.dir, name)) }

func (r repo) shows(script string, wants ...string) {
	r.Helper()
	got := r.must("sh", "-ec", "exec 2>&1; "+script).stdout
	for _, want := range wants {
		if !strings.Contains(got, want) {
			r.Fatalf("%s: want %q in:\n%s", script, want, got)
		}
	}
}

const everyFile = "airsl hook git:pre-commit --all-files"

// greeter returns the files of a repository whose Python hook prints a greeting.
func greeter(greeting string) map[string]string {
	files := mirror.PythonProject(mirror.Package{
		Name: "greeter", Version: "1.0", Programs: map[string]string{"greet": "greeter:main"},
		Files: map[string]string{"greeter.py": "import sys\ndef main():\n    print('" + greeting + "', *sys.argv[1:])\n"},
	})
	files[".pre-commit-hooks.yaml"] = "- {id: greet, name: Greet, entry: greet, language: python, files: txt$, verbose: true}"
	return files
}

func needPython(t *testing.T, r *repo) {
	needKernel(t, withLandlock, withWarden)
	bin := filepath.Dir(need.ProgramIn(t, "AIRSL_TEST_PYTHON", "uv"))
	r.env = append(r.env, "PATH="+bin+":"+pathWithAirsl())
}

func TestAirslTakesThePlaceOfPreCommit(t *testing.T) {
	t.Parallel()
	preCommit := need.ProgramIn(t, "AIRSL_TEST_PYTHON", "pre-commit")
	r, _ := newMirroredRepo(t)
	r.stage(preCommitConfig, localHooks("says, entry: echo, verbose: true, files: MSG$, stages: [commit-msg]", "dormant, entry: 'false', stages: [post-commit]"))
	r.writeProgram(".git/hooks/commit-msg", "#!/bin/sh\necho legacy ran >>.git/log\n")
	install := preCommit + " install -t commit-msg"
	r.sh(install)
	theirs := r.read(".git/hooks/commit-msg")

	const commit = "rm -f .git/log; git commit -qm message --allow-empty; cat .git/log"
	r.must("airsl", "install")
	got := r.must("sh", "-ec", "exec 2>&1; "+commit).stdout
	if !strings.Contains(got, "ok     says") || strings.Contains(got, "Passed") || strings.Contains(got, "dormant") || strings.Count(got, "legacy ran") != 1 {
		t.Errorf("want airsl's run and the legacy hook's, and no more:\n%s", got)
	}
	if status := r.git("status", "--porcelain"); status != "" {
		t.Errorf("it changed the project: %s", status)
	}
	r.must("airsl", "install", "--check")
	r.must("airsl", "uninstall")
	if r.read(".git/hooks/commit-msg") != theirs {
		t.Error("uninstall did not put pre-commit's hook back")
	}

	// pre-commit takes its place back, and makes airsl's hook the legacy one.
	r.sh("airsl install; " + install)
	r.shows(commit, "ok     says", "Passed", "legacy ran")
	r.shows("airsl uninstall; "+commit, "Passed", "legacy ran")
	r.sh("airsl install; " + install)
	r.refuses("airsl install --check", "differs from "+preCommitConfig)
	r.shows("airsl install; airsl install --check; "+commit, "legacy ran")
	if got := r.must("git", "commit", "-qm", "message", "--allow-empty").stderr; !strings.Contains(got, "ok     says") || strings.Contains(got, "Passed") {
		t.Errorf("want airsl's run alone:\n%s", got)
	}

	// A config that airsl does not run stays with pre-commit.
	r.stage("other.yaml", localHooks("other, entry: 'true', always_run: true"))
	r.sh(preCommit + " install -c other.yaml -t post-commit; airsl install")
	r.shows("git commit -qm message --no-verify || true", "Passed")
}

func TestAirslTakesThePlaceOfPrekOverPreCommit(t *testing.T) {
	t.Parallel()
	preCommit := need.ProgramIn(t, "AIRSL_TEST_PYTHON", "pre-commit")
	r, _ := newMirroredRepo(t)
	needProgram(t, "prek")
	r.stage(preCommitConfig, localHooks("once, entry: 'true'"))
	r.sh("prek install; " + preCommit + " install; airsl install; airsl install --check")
	got := r.must("sh", "-c", "git commit -qm message 2>&1").stdout
	if !strings.Contains(got, "ok     once") || strings.Contains(got, "Passed") {
		t.Errorf("want airsl's run alone:\n%s", got)
	}
}

func TestDoctorShowsTheHooksOfPreCommitsConfig(t *testing.T) {
	t.Parallel()
	r, _ := newMirroredRepo(t)
	r.write(preCommitConfig, localHooks("says, entry: echo hello"))
	r.shows("airsl doctor --config "+preCommitConfig, "runs echo hello")
}

func TestEachBranchRunsTheConfigThatItHas(t *testing.T) {
	t.Parallel()
	r, _ := newMirroredRepo(t)
	r.stage(preCommitConfig, localHooks("theirs, entry: 'true'"))
	r.sh("git commit -qm yaml; airsl install; git checkout -qb adopted")
	r.shows("airsl init", `include = "`+preCommitConfig+`"`)
	r.write("airsl.toml", r.read("airsl.toml")+"[[hook]]\nuse = 'secrets'\n")
	r.sh("airsl install; git add -A; git commit -qm toml")
	for branch, want := range map[string]string{"adopted": "theirs,secrets\n", "main": "theirs\n", "main~": "\n"} {
		r.git("checkout", "-q", branch)
		if got := r.must("airsl", "hook", "git:pre-commit", "--names").stdout; got != want {
			t.Errorf("%s has %q, want %q", branch, got, want)
		}
	}
}

func TestSkipTakesAnIDOrAliasAndNoName(t *testing.T) {
	t.Parallel()
	r, _ := newMirroredRepo(t)
	r.stage(preCommitConfig, localHooks("lint, entry: 'true'", "strict, name: lint, entry: 'true'", "unit tests, name: Tests, entry: 'true'"))
	r.shows("airsl install; SKIP='lint, unit tests' "+everyFile, "skip   lint", "ok     strict", "skip   unit tests")
	r.shows("SKIP='lint rust' "+everyFile, "ok     lint")
	r.write(".git/airsl/local.toml", "[override.Tests]\nskip = true\n")
	r.shows("airsl hook git:pre-commit --names", "lint,strict\n")
}

func TestThePersonalConfig(t *testing.T) {
	t.Parallel()
	needKernel(t, withLandlock, withWarden)
	r, _ := newMirroredRepo(t)
	outside := filepath.Join(scratch(t, map[string]string{"words": "granted"}), "words")
	r.write(".git/airsl/local.toml", "[[hook]]\nrun = ['true']\nname = 'mine'\non = 'git:pre-commit'\n")
	r.shows("airsl install; "+everyFile, "ok     mine")

	r.write(preCommitConfig, localHooks("reads, entry: cat "+outside+", pass_filenames: false, verbose: true", "gem, language: ruby, entry: gem"))
	r.shows("airsl install", "this one is in ruby")
	r.refuses(everyFile, "read = ", "under [override.reads]", "under [override.gem]", "ok     mine")

	r.write(".git/airsl/local.toml", "[override.gem]\nskip = true\n[override.reads]\nread = '"+outside+"'\n")
	r.refuses(everyFile, "asks for more than was approved")
	r.shows("airsl install; "+everyFile, "granted")
	r.refuses("airsl hook git:pre-commit --all-files --config "+preCommitConfig, "under [override.gem]")
}

func TestHooksThatWrite(t *testing.T) {
	t.Parallel()
	needKernel(t, withLandlock)
	const fixer = "fix, entry: sed -i s/old/new/, files: txt$"
	start := func(t *testing.T, toml string, hooks ...string) repo {
		r := newCommittedRepo(t, map[string]string{
			".gitignore": "*.log\n", "other.md": "other\n", "airsl.toml": "include = '" + preCommitConfig + "'\n" + toml, preCommitConfig: localHooks(hooks...),
		})
		r.must("airsl", "install")
		r.stage("a.txt", "old\n")
		return r
	}
	wantStatus := func(r repo, want string) {
		r.Helper()
		if got := r.git("status", "--porcelain", "--ignored"); got != want {
			r.Errorf("the status is %q, want %q", got, want)
		}
	}
	const commit = "git commit -qm message"

	t.Run("a change fails, and is not staged", func(t *testing.T) {
		r := start(t, "", fixer, `makes, entry: "sh -c 'echo x >made; echo x >a.log; rm other.md; git add -A'"`)
		r.refuses(commit, "FAIL   fix", "FAIL   makes")
		wantStatus(r, "AM a.txt\n D other.md\n?? made\n")
		r.must("airsl", "undo")
		wantStatus(r, "A  a.txt\n")
	})
	t.Run("a change by one that fails names the way back", func(t *testing.T) {
		r := start(t, "", `crashes, entry: "sh -c ': >a.txt; exit 2'"`)
		r.refuses(commit, "airsl undo puts them back")
		r.must("airsl", "undo")
		wantStatus(r, "A  a.txt\n")
	})
	t.Run("a new file that the work tree has is no change", func(t *testing.T) {
		r := start(t, "", `makes, entry: "sh -c 'echo x >made'"`)
		r.refuses(commit, "added made")
		r.sh(commit)
	})
	t.Run("stage_fixes", func(t *testing.T) {
		r := start(t, "stage_fixes = true", fixer)
		r.shows(commit+"; git show HEAD:a.txt", "new\n")
		wantStatus(r, "")
	})
	t.Run("stage_fixes needs approval", func(t *testing.T) {
		r := start(t, "", fixer)
		r.write("airsl.toml", r.read("airsl.toml")+"stage_fixes = true")
		r.refuses(commit, "+ stage_fixes = true")
	})
	t.Run("two that undo each other both fail", func(t *testing.T) {
		r := start(t, "", fixer, `unfix, entry: "sh -c 'sleep 0.2; sed -i s/new/old/ a.txt'"`)
		r.refuses(commit, "FAIL   fix", "FAIL   unfix")
	})
	t.Run("a hook with grants does not run what was written", func(t *testing.T) {
		for toml, want := range map[string]string{"": "skip   granted", "stage_fixes = true\n": "FAIL   granted"} {
			toml += "[override.granted]\nenv = 'TOKEN'\n[[hook]]\nname = 'own'\nrun = ['cat']\non = 'git:pre-commit'\nverbose = true\nenv = 'TOKEN'\n"
			r := start(t, toml, fixer, "granted, entry: cat, verbose: true")
			if output := r.refuses(commit, want, "fix changed files"); strings.Contains(output, "new\n") {
				t.Errorf("a hook with grants saw the change:\n%s", output)
			}
		}
	})
	t.Run("log_file", func(t *testing.T) {
		r := start(t, "", "logs, entry: echo, verbose: true, log_file: logs/a.log")
		r.write("logs/a.log", "earlier\n")
		r.shows(commit+"; cat logs/a.log", "earlier\na.txt\n")
		r.sh("rm -r logs; mkdir .git/elsewhere; ln -s .git/elsewhere logs")
		r.refuses(everyFile, "leads through a link")
		if left, _ := os.ReadDir(r.dir + "/.git/elsewhere"); len(left) > 0 {
			t.Error("the log followed the link")
		}
	})
}

func TestPreCommitsWrappersAndPatternLimit(t *testing.T) {
	t.Parallel()
	r := newStagedRepo(t, map[string]string{"web/a.txt": "", "web/b.txt": "", strings.Repeat("a", 40) + "!": ""})
	r.write(preCommitConfig, localHooks(
		"cd, entry: pre-commit hazmat cd web echo in-web --, files: ^web/, verbose: true",
		"n1, entry: pre-commit hazmat n1 echo alone --, files: ^web/, verbose: true",
		"ignore, entry: pre-commit hazmat ignore-exit-code false",
	))
	const run = everyFile + " --config " + preCommitConfig
	r.shows(run, "in-web a.txt b.txt\n", "alone web/a.txt\n", "alone web/b.txt\n", "ok     ignore")
	r.write(preCommitConfig, localHooks("slow, entry: 'true', files: '^(a+)+\\1$'"))
	r.refuses(run, preCommitConfig+":4: slow: ", "takes too long")
}

// TestAWorkspaceRunsAsUnderPrek has nested configs, an orphan, and the keys that only prek has.
func TestAWorkspaceRunsAsUnderPrek(t *testing.T) {
	t.Parallel()
	needProgram(t, "prek")
	hook := func(id, keys string) string {
		return "{ id = '" + id + "', name = '" + id + "', language = 'system', verbose = true, shell = 'sh', " +
			`entry = 'for f; do echo "@` + id + ` $(git rev-parse --show-prefix) $f $WORD $#"; done', ` + keys + " },\n"
	}
	config := func(top string, hooks ...string) string {
		return top + "\n[[repos]]\nrepo = 'local'\nhooks = [\n" + strings.Join(hooks, "") + "]\n"
	}
	files := map[string]string{
		"prek.toml": config("default_env = { WORD = 'top' }",
			hook("globs", "files = { glob = ['*.py', '**/lib/{a,b}.[jt]s'] }, exclude = { glob = 'api/?.py' }"),
			hook("each", "pass_filenames = 1, env = { WORD = 'own' }, types = ['python']")),
		"web/prek.toml":  config("orphan = true", hook("web", "files = '^lib/'")),
		"api/prek.toml":  config("exclude = 'toml$'", hook("api", "priority = 3")),
		".ci/prek.toml":  "broken",
		"web/lib/a.js":   "",
		"web/x.py":       "",
		"api/a.py":       "",
		"api/long.py":    "",
		"api/lib/b.ts":   "",
		"lib/a.js":       "",
		"lib/c.js":       "",
		"deep/down/x.py": "",
	}
	records := func(r repo, script string) []string {
		r.env = append(r.env, mirror.New(t).Env()...)
		lines := strings.Split(r.must("sh", "-ec", script).stdout, "\n")
		lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, "@") || strings.Contains(line, "for f") })
		for i, line := range lines {
			lines[i] = line[strings.Index(line, "@"):]
		}
		return slices.Sorted(slices.Values(lines))
	}
	ours := newCommittedRepo(t, files)
	ours.refuses("airsl install", `include = ["api/prek.toml", "web/prek.toml"]`)
	got := records(ours, "airsl init; "+everyFile)
	if want := records(newCommittedRepo(t, files), "prek run --all-files --color never"); len(want) < 10 || !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
