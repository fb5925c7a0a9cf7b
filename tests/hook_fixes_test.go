package tests

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	fixSeeds  = flag.Uint64("fix-seeds", 4, "seeds of TestCommitsMatchAFreshCloneAndLoseNothing")
	fixRounds = flag.Int("fix-rounds", 12, "commits for each seed")
)

// fourHooks is a project. Its first hook is the catalogue's, which the oracle runs as sed.
var fourHooks = map[string]string{
	"airsl.toml": `
[[hook]]
use = "trailing-whitespace"
files = "*.txt"
[[hook]]
name = "fix"
on = "git:pre-commit"
run = ["sh", "fix.sh"]
files = "*.txt"
env = "CRASH"
fix = true
[[hook]]
name = "generate"
on = "git:pre-commit"
run = ["sh", "generate.sh"]
files = "*.txt"
pass_files = false
write = "made"
[[hook]]
name = "check"
on = "git:pre-commit"
run = ["sh", "check.sh"]
files = "*.txt"
`,
	".gitattributes": "*.sh -text\n",
	// It crashes in its first file, in the way that CRASH names.
	"fix.sh": `for file; do
	text=$(sed s/bad/good/ "$file"; echo .)
	case $CRASH in
	emptied) : > "$file"; exit 1 ;;
	cut) printf %s "$text" | head -n 1 > "$file"; exit 1 ;;
	garbled) echo garbled > "$file"; exit 1 ;;
	killed) echo garbled > "$file"; kill -9 $$ ;;
	esac
	printf %s "${text%.}" > "$file"
	if [ "$CRASH" = after ]; then exit 1; fi
done
`,
	// Its files come and go with the lines that the fixer has mended.
	"generate.sh": `mkdir -p made; rm -f made/*.out
for file in $(find . -name '*.txt'); do
	count=$(grep -c good "$file")
	if [ $((count % 3)) != 0 ]; then printf '%s\n1\n2\n3\n' "$count" > "made/$(basename "$file" .txt).out"; fi
done
`,
	// Its verdict hangs on every file, given or not, and on what the generator made.
	"check.sh": `lines=$(find . -name '*.txt' -o -name '*.out' | xargs cat | wc -l)
[ $((lines % 5)) != 0 ]
`,
}

// inFreshClone runs the same hooks in order, on the commit $1. It prints the tree that they
// leave if all pass, and if they leave something to commit.
const inFreshClone = `
git clone -q --shared --no-checkout . "$2"; cd "$2"; git checkout -q "$1"
git diff --quiet HEAD~ HEAD -- '*.txt' && exec git rev-parse 'HEAD^{tree}'
files=$(git diff --name-only --diff-filter=d HEAD~ HEAD -- '*.txt')
[ -z "$files" ] || { sed -i 's/ *$//' $files; sh fix.sh $files || exit 0; }
sh generate.sh
[ -z "$files" ] || sh check.sh $files || exit 0
git add --all; git diff --cached --quiet HEAD~ || git write-tree
`

var (
	randomFiles = []string{"a.txt", "b.txt", "dir/c.txt", "dir/deep/d.txt"}
	crashes     = []string{"emptied", "cut", "garbled", "killed", "after"}
)

// plain takes from a text what the fixers change, and what core.autocrlf does.
var plain = strings.NewReplacer(" \r\n", "\n", "\r\n", "\n", " \n", "\n", "bad", "good").Replace

func TestCommitsMatchAFreshCloneAndLoseNothing(t *testing.T) {
	for seed := range *fixSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			u := newRandomUser(t, seed)
			for range *fixRounds {
				u.editAtRandom()
				u.commitAtRandom()
			}
			t.Log(u.outcomes)
		})
	}
}

// A randomUser edits and commits. No two lines that it writes are alike, so a lost one can't hide.
type randomUser struct {
	repo
	random   *rand.Rand
	autocrlf bool
	lines    int
	pidFile  string
	usual    time.Duration // of a commit
	outcomes []string
}

func newRandomUser(t *testing.T, seed uint64) *randomUser {
	files := maps.Clone(fourHooks)
	for _, name := range randomFiles {
		files[name] = name + "\n" + strings.Repeat("context\n", 12)
	}
	u := &randomUser{
		repo: newCommittedRepo(t, files), random: rand.New(rand.NewPCG(seed, 14)),
		autocrlf: seed%2 == 1, pidFile: filepath.Join(scratch(t, nil), "pid"),
	}
	u.git("config", "core.autocrlf", strconv.FormatBool(u.autocrlf))
	u.writeProgram(".git/hooks/pre-commit", "#!/bin/sh\necho $$ > "+u.pidFile+"\nexec airsl hook git:pre-commit --config airsl.toml\n")
	return u
}

func (u *randomUser) oneIn(n int) bool { return u.random.IntN(n) == 0 }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (u *randomUser) editAtRandom() {
	for _, name := range randomFiles {
		switch {
		case u.oneIn(12):
			u.git("rm", "-qf", "--ignore-unmatch", name)
		case u.oneIn(2):
			u.edit(name)
			u.git("add", name)
		}
		if u.oneIn(3) {
			u.edit(name) // which leaves a removed one untracked
		}
	}
	if made, _ := filepath.Glob(u.dir + "/made/*.out"); made != nil && u.oneIn(4) {
		u.edit("made/" + filepath.Base(pick(u.random, made...)))
	}
}

func (u *randomUser) edit(name string) {
	text := strings.ReplaceAll(u.workingFiles()[name], "\r\n", "\n")
	lines := slices.Collect(strings.Lines(text))
	for range 1 + u.random.IntN(3) {
		u.lines++
		line := fmt.Sprint("line ", u.lines, pick(u.random, "", " ", " bad", " bad "), "\n")
		if at := u.random.IntN(len(lines) + 1); at < len(lines) && u.oneIn(3) {
			lines[at] = line
		} else {
			lines = slices.Insert(lines, at, line)
		}
	}
	if text = strings.Join(lines, ""); u.autocrlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	u.write(name, text)
}

// A fileSet is the text of the files that the user and the hooks write, by path.
type fileSet map[string]string

func (u *randomUser) workingFiles() fileSet {
	files := fileSet{}
	made, _ := filepath.Glob(u.dir + "/made/*.out")
	for _, name := range slices.Concat(randomFiles, made) {
		name = strings.TrimPrefix(name, u.dir+"/")
		if text, err := os.ReadFile(filepath.Join(u.dir, name)); err == nil {
			files[name] = string(text)
		}
	}
	return files
}

// filesIn returns those of a commit, or with --cached those of the index.
func (u *randomUser) filesIn(source string) fileSet {
	files := fileSet{}
	for line := range strings.Lines(u.run("git", "grep", "-z", "-e", "", source, "--", "*.txt", "*.out").stdout) {
		name, text, _ := strings.Cut(strings.TrimPrefix(line, source+":"), "\x00")
		files[name] += text
	}
	return files
}

// An attempt is one git commit, with the state that it starts from.
type attempt struct {
	args           []string
	crash          string
	head           string
	working, index fileSet
	// judged is what git hands the hooks, and indexed what it would leave in the index without them.
	judged, indexed fileSet
	wantTree        string // "" if the commit must stop
	records         []string

	isKilled, isCommitted bool
	report                string
}

func (u *randomUser) commitAtRandom() {
	a := u.plan()
	u.commit(a)
	u.outcomes = append(u.outcomes, fmt.Sprintf("%v/%v/%s", a.isCommitted, a.isKilled, a.crash))
	u.checkVerdict(a)
	u.checkFiles(a)
	if a.crash == "garbled" || a.crash == "cut" || u.oneIn(3) {
		u.checkUndo(a)
	}
}

// plan chooses how to commit, and asks the oracle what must come of it.
func (u *randomUser) plan() *attempt {
	a := &attempt{head: u.head(), working: u.workingFiles(), index: u.filesIn("--cached"), records: u.records()}
	if u.oneIn(4) {
		a.crash = pick(u.random, crashes...)
	}
	type way struct{ args, staging string }
	ways := []way{{"", ":"}, {"--amend", ":"}, {"-a", "git add -u"}}
	if named := pick(u.random, randomFiles...); a.index[named] != "" && a.working[named] != "" {
		ways = append(ways, way{"--include " + named, "git add " + named}, way{named, "git read-tree HEAD; git add " + named})
	}
	chosen := pick(u.random, ways...)
	a.args = strings.Fields(chosen.args)
	staged := strings.TrimSpace(u.must("sh", "-ec", `export GIT_INDEX_FILE=.git/oracle; cp -p .git/index .git/oracle; `+
		chosen.staging+`; git commit-tree -m staged -p HEAD $(git write-tree)`).stdout)

	a.judged = u.filesIn(staged)
	a.indexed = a.judged
	if isOnlyPath := len(a.args) == 1 && slices.Contains(randomFiles, a.args[0]); isOnlyPath {
		a.indexed = maps.Clone(a.index)
		a.indexed[a.args[0]] = a.judged[a.args[0]]
	}
	a.wantTree = strings.TrimSpace(u.must("env", "CRASH="+a.crash, "sh", "-ec", inFreshClone, "sh", staged, u.TempDir()).stdout)
	return a
}

func (u *randomUser) head() string { return u.git("rev-parse", "HEAD") }

func (u *randomUser) records() []string {
	records, _ := filepath.Glob(u.dir + "/.git/airsl/undo/*[0-9].zip")
	return records
}

// commit runs git, and sometimes kills airsl on its way.
func (u *randomUser) commit(a *attempt) {
	commit := u.command("git", append([]string{"commit", "-q", "--allow-empty", "-m", fmt.Sprint(u.lines)}, a.args...)...)
	var report strings.Builder
	commit.Env, commit.Stderr = append(slices.Clip(commit.Env), "CRASH="+a.crash), &report
	_ = os.Remove(u.pidFile)
	a.isKilled = u.oneIn(3) && u.usual > 0
	moment, began := u.random.Float64(), time.Now()
	if err := commit.Start(); err != nil {
		u.Fatal(err)
	}
	if a.isKilled {
		var pid int
		u.eventually("the hook", func() bool {
			text, _ := os.ReadFile(u.pidFile)
			_, err := fmt.Sscanln(string(text), &pid)
			return err == nil
		})
		time.Sleep(time.Duration(moment * float64(u.usual)))
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have finished
	}
	a.isCommitted = commit.Wait() == nil
	a.report = report.String()
	if !a.isKilled {
		u.usual = time.Since(began)
	}
}

func (u *randomUser) fail(a *attempt, format string, args ...any) {
	u.Helper()
	u.Fatalf("git commit %s, with %v so far: %s\n%s", a.args, u.outcomes, fmt.Sprintf(format, args...), a.report)
}

// checkVerdict compares the verdict and the commit with the oracle's.
func (u *randomUser) checkVerdict(a *attempt) {
	mustPass := a.wantTree != "" && !a.isKilled
	switch tree := strings.TrimSpace(u.git("rev-parse", "HEAD^{tree}")); {
	case a.isCommitted && a.wantTree == "":
		u.fail(a, "it passed, and fails in a fresh clone")
	case a.isCommitted && tree != a.wantTree:
		u.fail(a, "it committed %q, and a fresh clone has the tree %s", u.filesIn("HEAD"), a.wantTree)
	case !a.isCommitted && mustPass:
		u.fail(a, "it failed, and passes in a fresh clone")
	case !a.isCommitted && u.head() != a.head:
		u.fail(a, "it failed, and HEAD has moved")
	}
	if locks, _ := filepath.Glob(u.dir + "/.git/*.lock"); locks != nil {
		u.fail(a, "it left %s", locks)
	}
}

// checkFiles makes sure that the index and the work tree have at most been fixed.
func (u *randomUser) checkFiles(a *attempt) {
	working, index, head := u.workingFiles(), u.filesIn("--cached"), u.filesIn("HEAD")
	wantIndex := a.index
	if a.isCommitted {
		wantIndex = a.indexed
	}
	mayBeGarbled := a.crash == "garbled" || a.crash == "cut" // the cut may follow a fix
	for _, name := range randomFiles {
		if plain(index[name]) != plain(wantIndex[name]) {
			u.fail(a, "want the index to hold %s as %q, got %q", name, wantIndex[name], index[name])
		}
		if plain(working[name]) != plain(a.working[name]) && !mayBeGarbled {
			u.fail(a, "%s was %q, and is %q", name, a.working[name], working[name])
		}
	}
	toLF := strings.NewReplacer("\r\n", "\n").Replace
	for name, before := range a.working {
		for line := range strings.Lines(plain(before)) {
			isUnstaged := !strings.Contains(plain(a.judged[name]), line)
			if isUnstaged && !strings.Contains(plain(working[name]), line) {
				u.fail(a, "%s has lost the unstaged %q", name, line)
			}
		}
		if hadNoEdit := toLF(before) == a.judged[name]; a.isCommitted && hadNoEdit && toLF(working[name]) != head[name] {
			u.fail(a, "%s was committed as %q, and the work tree has %q", name, head[name], working[name])
		}
	}
}

// checkUndo makes sure that every byte from before the commit can be had back.
func (u *randomUser) checkUndo(a *attempt) {
	isNew := func(record string) bool { return !slices.Contains(a.records, record) }
	if slices.ContainsFunc(u.records(), isNew) {
		u.must("airsl", "undo")
	}
	if working := u.workingFiles(); !maps.Equal(working, a.working) {
		u.fail(a, "the work tree was %q, and after an undo it is %q", a.working, working)
	}
	if index := u.filesIn("--cached"); !a.isCommitted && !maps.Equal(index, a.index) {
		u.fail(a, "the index was %q, and after an undo it is %q", a.index, index)
	}
}
