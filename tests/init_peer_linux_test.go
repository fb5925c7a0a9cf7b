package tests

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"airsl/internal/need"
	"airsl/tests/mirror"
)

// These tests hold what init carries over against the real lefthook and lint-staged.

// probe says where and how it was run, and fails if it is told to.
const probe = `#!/bin/sh
line="ran in /$(cat where) with $WORD:"
for word; do word=${word#"$PWD"/}; line="$line [${word#./}]"; done
echo "$line"
[ "$1" != fail ]
`

// changes are shell scripts that each stage something in the project of sameRuns.
var changes = [...]string{
	"git rm -q old.js",
	"echo a >notes.txt; git add .",
	`echo a >a.js; echo a >'web/b c.js'; echo a >web/d.md; echo a >.e.js; echo a >run.sh; chmod +x run.sh; printf '\0' >data; git add .`,
	"git checkout -qb side; echo a >old.js; git commit -qnam side; git checkout -q -; echo b >old.js; git commit -qnam main; " +
		"git merge -q side >/dev/null || echo c >old.js; git add .",
}

// sameRuns has init carry all of a config, and compares the runs of probe and the verdict with those under peer.
func sameRuns(t *testing.T, files map[string]string, peer ...string) {
	needKernel(t, withWarden)
	project := map[string]string{"where": "", "web/where": "web", "old.js": "", "web/old.css": ""}
	maps.Copy(project, files)
	r := newStagedRepo(t, project)
	r.writeProgram("bin/probe", probe)
	r.env = append(r.env, mirror.New(t).Env()...)
	r.env = append(r.env, "PATH="+filepath.Join(r.dir, "bin")+":"+pathWithAirsl())
	if report := r.must("airsl", "init").stdout; strings.Contains(report, "not carried over") {
		t.Fatalf("something was left:\n%s", report)
	}
	r.sh("git add .; git commit -qnm start; git tag start")
	line, seen := regexp.MustCompile(`ran in /.*[]:]`), 0
	runs := func(got result) []string {
		return slices.Sorted(slices.Values(line.FindAllString(got.stdout+got.stderr, -1)))
	}
	for _, change := range changes {
		r.sh("git reset -q --hard start; " + change)
		want := r.run(peer[0], peer[1:]...)
		got := r.run("airsl", "hook", "git:pre-commit", "--explain")
		seen += len(runs(want))
		if !slices.Equal(runs(got), runs(want)) || (got.code == 0) != (want.code == 0) {
			t.Errorf("after %s\nairsl exited %d:\n%s\nthe peer exited %d:\n%s\nairsl.toml:\n%s", change,
				got.code, got.stdout+got.stderr, want.code, strings.Join(runs(want), "\n"), readFile(t, r.dir, "airsl.toml"))
		}
	}
	if seen == 0 {
		t.Error("the peer ran nothing")
	}
}

func TestCarriedJobsRunAsUnderLefthook(t *testing.T) {
	lefthook := needProgram(t, "lefthook")
	for name, jobs := range map[string]string{
		"no placeholder": `jobs: [{run: probe any}, {run: probe js, glob: "*.js"}, {run: probe web, root: web/}, {run: probe rest, exclude: ["*.txt"]}]`,
		"files": `jobs:
    - {run: "probe all {staged_files}"}
    - {run: "probe root {staged_files}", root: web/, glob: "web/*.js"}
    - {run: "probe deep {staged_files}", glob: "**/*.js"}
    - {run: "probe first {staged_files} --last", glob: "*.{js,md}", exclude: [web, a.js]}
    - {run: "probe dashes -- {staged_files}", glob: "*.txt"}
    - {name: own, run: "probe {lefthook_job_name}", args: "{staged_files}", glob: "*.sh", env: {WORD: "a b"}}`,
		"groups": `jobs:
    - {file_types: [executable], env: {WORD: outer}, group: {jobs: [{run: "probe modes {staged_files}"}]}}
    - {glob: "*.txt", group: {jobs: [{run: "probe globs {staged_files}", glob: "*.md"}]}}
    - {run: "probe text {staged_files}", file_types: [text, not executable]}
    - {run: "probe binary {staged_files}", file_types: binary}`,
		"scripts": `jobs: [{script: s.sh, runner: sh, glob: "*.md"}, {name: b, script: s.sh, runner: sh, glob: "*.md", args: "{staged_files}"}]`,
		"piped": `piped: true
  commands:
    a: {run: probe a}
    b: {run: probe fail, glob: "*.txt"}
    c: {run: probe c, glob: "*.js"}
    d: {run: probe d}`,
		"a piped group": `jobs:
    - group: {piped: true, jobs: [{group: {jobs: [{run: probe fail, glob: "*.md"}, {run: probe beside}]}}, {run: probe after}]}
    - run: probe outside`,
		"skip":    `jobs: [{run: probe always}, {run: probe a, skip: merge}, {skip: [merge], group: {jobs: [{run: probe b, skip: [rebase]}]}}]`,
		"timeout": `jobs: [{run: probe quick}, {run: sleep 5, timeout: 100ms, glob: "*.txt"}]`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{"lefthook.yml": "pre-commit:\n  " + jobs + "\n", ".lefthook/pre-commit/s.sh": `bin/probe script "$@"`}
			sameRuns(t, files, lefthook, "run", "pre-commit", "--no-auto-install", "--no-tty")
		})
	}
}

func TestCarriedTasksRunAsUnderLintStaged(t *testing.T) {
	lintStaged := need.ProgramIn(t, "AIRSL_TEST_NODE_TOOLS", "lint-staged")
	for name, files := range map[string]map[string]string{
		"globs":  {".lintstagedrc": `{"*.js": "probe js", "web/*": "probe 'in web'", "!(*.js)": "probe other", "**/*.{md,txt}": "probe text", "./*.js": "probe top"}`},
		"lists":  {".lintstagedrc": `{"*.js": ["probe one", "probe fail", "probe never"], "*.txt": ["probe two", "probe three"]}`},
		"words":  {".lintstagedrc.yaml": `"*.txt": probe s/\s+$// "a\\b" --c="d e" 'f"g'h "" i\ j`},
		"nested": {".lintstagedrc": `{"*": "probe top"}`, "web/package.json": `{"lint-staged": {"*.md": "probe web"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sameRuns(t, files, lintStaged, "--verbose", "--no-stash")
		})
	}
}

func TestUninstallBringsLintStagedBackUnderHusky(t *testing.T) {
	t.Parallel()
	tools := filepath.Dir(need.ProgramIn(t, "AIRSL_TEST_NODE_TOOLS", "husky"))
	const script = "lint-staged --concurrent 'false'\n"
	r := newStagedRepo(t, map[string]string{".husky/pre-commit": script, "package.json": `{"lint-staged": {"*.txt": "grep -L never"}}`})
	r.env = append(r.env, "PATH="+pathWithAirsl()+string(os.PathListSeparator)+tools)
	r.sh("husky; airsl init; git add .; git commit -m one")
	if got := readFile(t, r.dir, ".husky/pre-commit"); strings.Contains(got, "\nlint-staged") {
		t.Errorf("lint-staged still runs:\n%s", got)
	}
	r.sh("airsl uninstall")
	if got := readFile(t, r.dir, ".husky/pre-commit"); got != script {
		t.Errorf("got %q, want %q", got, script)
	}
}

func TestInitFindsToolsUnderPlugAndPlay(t *testing.T) {
	yarn := need.ProgramIn(t, "AIRSL_TEST_NODE_TOOLS", "yarn")
	m := mirror.New(t)
	m.Npm(mirror.Package{
		Name: "eslint", Version: "1.0.0", Programs: map[string]string{"eslint": "main.js"},
		Files: map[string]string{"main.js": "console.log('linted', process.argv.slice(2).join(' ')); process.exit(1)"},
	})
	for name, config := range map[string]map[string]string{
		"picked":  {"eslint.config.js": ""},
		"carried": {"lefthook.yml": "pre-commit:\n  jobs: [{run: 'yarn eslint --fix {staged_files}', glob: 'a.js'}]\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newStagedRepo(t, config)
			r.env = slices.Concat(r.env, m.Env(), []string{"PATH=" + filepath.Dir(yarn) + ":" + pathWithAirsl()})
			r.write("package.json", `{"devDependencies": {"eslint": "1.0.0"}}`)
			r.write(".gitignore", ".pnp.*\n.yarn\n")
			r.write(".yarnrc.yml", "enableTelemetry: false\nnpmMinimalAgeGate: 0\nunsafeHttpWhitelist: [127.0.0.1]\nnpmRegistryServer: "+m.URL+mirror.NpmPath+"\n")
			r.refuses("touch yarn.lock a.js; yarn install; airsl init; git add .; git commit -m one", "linted --fix a.js")
		})
	}
}

func TestAToolThatTakesGitsHooksAwayIsNoticedAndInstallMendsIt(t *testing.T) {
	t.Parallel()
	husky := need.ProgramIn(t, "AIRSL_TEST_NODE_TOOLS", "husky")
	for _, takeAway := range []string{
		husky,
		husky + "; airsl install; echo {} >package.json; " + husky + " init; sed -i s/npm.test/true/ .husky/pre-commit",
		"git config core.hooksPath .githooks",
		"mkdir ~/hooks; git config --global core.hooksPath ~/hooks",
		"echo true >.git/hooks/pre-commit",
		"chmod -x .git/hooks/pre-commit",
	} {
		r := newCommittedRepo(t, map[string]string{"airsl.toml": "[[hook]]\nuse = \"check-json\"\n"})
		r.stage("a.json", "{")
		r.sh("airsl install; " + takeAway)
		r.refuses("airsl install --check", "run airsl install")
		r.shows("airsl doctor", "the installed hooks do not run")
		r.refuses("airsl install; airsl install --check; git commit -m one", "FAIL   check-json")
		if report := r.must("airsl", "doctor").stdout; strings.Contains(report, "do not run") {
			t.Errorf("after %q and an install:\n%s", takeAway, report)
		}
	}
}
