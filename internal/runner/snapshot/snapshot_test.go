package snapshot

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"airsl/internal/git"
	"airsl/internal/need"
	"airsl/internal/paths"
)

// A project is a repository with one commit, and the place of its snapshot.
type project struct {
	*testing.T
	root, dir string
	open      *Snapshot
	told      []string
}

func newProject(t *testing.T, setUp string) *project {
	need.Program(t, "git")
	top, _ := paths.Real(t.TempDir())
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", top+"/home")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	p := &project{T: t, root: top + "/code/app", dir: top + "/cache"}
	p.shIn(top, "mkdir -p home code/app; git config --global user.name Tester; git config --global user.email tester@example.com")
	p.sh("test -d .git || git init -qb main; " + setUp + "\ngit add -A; git commit -qm start --allow-empty")
	t.Cleanup(p.close)
	return p
}

func (p *project) shIn(dir, script string, env ...string) string {
	p.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// sh runs a script in the work tree, and inside runs one in the snapshot.
func (p *project) sh(script string) string { p.Helper(); return p.shIn(p.root, script) }

func (p *project) inside(script string) string {
	p.Helper()
	return p.shIn(p.open.Root, script, p.open.GitVariables()...)
}

func (p *project) expect(script, want string) {
	p.Helper()
	if got := strings.Join(strings.Fields(p.inside(script)), " "); got != want {
		p.Errorf("%s\n got: %s\nwant: %s", script, got, want)
	}
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) close() {
	if p.open != nil {
		p.must(p.open.Close())
		p.open = nil
	}
}

func (p *project) options() Options {
	options := Options{Dir: p.dir, WorkTree: p.root, Progress: func(line string) { p.told = append(p.told, line) }}
	if repo := git.At(p.root); repo.GitDir != "" {
		options.Checkout = git.OpenCheckout(repo)
	}
	return options
}

// event opens the snapshot as a new event does.
func (p *project) event(content Content) *Snapshot {
	p.Helper()
	p.close()
	s, err := Open(p.Context(), p.options())
	p.must(err)
	p.open = s
	p.must(s.Update(p.Context(), content))
	return s
}

const listFiles = "find . -name .git -prune -o ! -type d -print | LC_ALL=C sort"

func TestItHoldsWhatIsJudged(t *testing.T) {
	p := newProject(t, "echo .env >.gitignore; echo one >a; mkdir sub; echo b >sub/b; ln -s a link")
	first := p.sh("git rev-parse HEAD")
	p.sh("echo staged >a; git add a; echo unstaged >a; echo x >new; echo x >announced; git add -N announced; echo key >.env; git rm -q sub/b")

	p.event(Content{})
	p.expect(listFiles+"; cat link; test ! -e sub", "./.gitignore ./a ./link staged")
	p.expect("git diff-files --quiet; git status --porcelain; git symbolic-ref HEAD; git log --format=%s", "M a D sub/b refs/heads/main start")

	p.event(Content{OnDisk: true})
	p.expect(listFiles+"; cat a", "./.gitignore ./a ./announced ./link ./new unstaged")

	p.sh("git commit -qm second")
	p.event(Content{Commit: first})
	p.expect(listFiles+"; cat a; git diff-index --quiet HEAD; git log --format=%s", "./.gitignore ./a ./link ./sub/b one start")
}

func TestOnlyWhatDiffersIsWritten(t *testing.T) {
	p := newProject(t, "echo same >same; echo 1 >edited")
	stat := func(name string) os.FileInfo {
		info, err := os.Stat(filepath.Join(p.open.Root, name))
		p.must(err)
		return info
	}
	p.event(Content{})
	same, edited := stat("same"), stat("edited")
	p.sh("echo 2 >edited; git add edited")
	p.event(Content{OnDisk: true})
	p.event(Content{})
	if !stat("same").ModTime().Equal(same.ModTime()) {
		t.Error("an unchanged file was written again")
	}
	if stat("edited").ModTime().Unix() <= edited.ModTime().Unix() {
		t.Error("a changed file has the size and the second that it had, so Python would keep its bytecode")
	}
}

func TestNothingThatARunLeftIsTrusted(t *testing.T) {
	p := newProject(t, "echo good >a; mkdir d e; echo d >d/f; echo e >e/f")
	p.sh("mkdir ../outside; echo mine >../outside/f")
	p.event(Content{})
	p.inside(`touch -r a ../when; echo evil >a; touch -r ../when a; rm -r d; ln -s ` + p.root + `/../outside d
		mkfifo e/.gitignore; mkdir -p junk/deep; touch junk/deep/x; chmod 0 junk/deep e
		git config core.fsmonitor "touch ` + p.dir + `/obeyed"; touch ` + p.dir + `/index.lock`)
	p.event(Content{})
	p.expect(listFiles+"; cat a d/f; git config core.fsmonitor || true", "./a ./d/f ./e/f good d")
	if p.sh("cat ../outside/f") != "mine" || paths.Exists(p.dir+"/obeyed") {
		t.Error("the update followed a link, or obeyed the snapshot's git folder")
	}

	p.close()
	p.sh("echo damaged >" + p.dir + "/index; truncate -s 130 " + p.dir + "/ledger")
	p.event(Content{})
	p.expect("cat a; git status --porcelain", "good")
}

func TestChangesAreFoundAndUndone(t *testing.T) {
	p := newProject(t, "echo '*.log' >.gitignore; echo '* eol=crlf' >.gitattributes; for f in edited gone mode touched; do echo text >$f; done")
	s := p.event(Content{})
	p.inside("printf 'TEXT\\r\\n' >edited; rm gone; chmod +x mode; cp touched t; mv t touched; echo >:new; echo >a.log; mkdir -p nested/.git; touch nested/.git/HEAD")
	changes, err := s.Changes(t.Context())
	p.must(err)
	want := Changes{Judged: []string{"edited", "gone", "mode"}, New: []string{":new", "nested/.git/HEAD"}, Ignored: []string{"a.log"}, Touched: 4}
	if !reflect.DeepEqual(changes, want) {
		t.Errorf("got %+v, want %+v", changes, want)
	}

	fixed := p.root + "/../fixed"
	p.sh("echo fixed >" + fixed)
	p.must(s.Restore(t.Context(), Fix{"edited", fixed, true}, Fix{"made/x", fixed, false}, Fix{"gone", fixed + "-not", true}))
	const state = "cat edited; git status --porcelain; git diff-files --quiet; test ! -x mode"
	p.expect(state, "fixed M edited D gone ?? made/")

	p.inside("echo again >edited; rm -r made; git add edited")
	p.must(s.Restore(t.Context()))
	p.expect(state, "fixed M edited D gone ?? made/")
	p.event(Content{})
	p.expect("cat edited gone; git status --porcelain", "text text")
}

func TestTheGitFolderHoldsNoCredentialAndNoStash(t *testing.T) {
	p := newProject(t, "echo a >a")
	p.sh(`echo b >a; git stash -q; git tag -am one v1; git remote add origin https://me:SECRET@example.com/app.git
		git update-ref refs/remotes/origin/main HEAD; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main
		git config branch.main.remote origin; git config branch.main.merge refs/heads/main
		git config http.extraHeader SECRET; git config --global github.token SECRET; git config --global user.password SECRET
		git config --global url.https://SECRET@example.com/.insteadOf x:; git rev-parse HEAD >.git/MERGE_HEAD`)
	p.event(Content{})
	p.expect("git config --list | grep SECRET || grep -r SECRET .git || git stash list", "")
	p.expect("git remote get-url origin; git describe; git rev-parse --abbrev-ref @{u} origin/HEAD; test -f .git/MERGE_HEAD",
		"https://example.com/app.git v1 origin/main origin/main")
	p.expect("git init -q own; cd own; git commit -qm x --allow-empty; git log --format=%an", "Tester")
	p.inside("git tag -d v1; git commit -qm mine --allow-empty")
	if got := p.sh("git describe"); got != "v1" {
		t.Errorf("the real repository is now at %s", got)
	}
}

func TestOtherSortsOfRepository(t *testing.T) {
	p := newProject(t, "rm -rf .git; git init -qb main --object-format=sha256; mkdir in out; echo a >in/a; echo b >out/b; echo c >out/c")
	p.sh("git worktree add -q --detach ../linked; cd ../linked; git sparse-checkout set --sparse-index in")
	p.root = filepath.Dir(p.root) + "/linked"
	p.event(Content{Given: []string{"out/c"}})
	p.expect(listFiles+"; git status --porcelain; git log --format=%s", "./in/a ./out/c start")
	p.sh("git sparse-checkout disable")
	p.event(Content{})
	p.expect(listFiles+"; git status --porcelain", "./in/a ./out/b ./out/c")
}

func TestAChangeOfConversionRewritesTheFiles(t *testing.T) {
	p := newProject(t, "echo a >a")
	p.event(Content{})
	p.sh("git config core.autocrlf true")
	p.event(Content{})
	p.expect("wc -c <a", "3")
	p.sh("echo 'a eol=lf' >.gitattributes; git add .gitattributes")
	p.event(Content{})
	p.expect("wc -c <a", "2")
}

func TestSubmodulesAndFilteredFilesComeFromTheWorkTree(t *testing.T) {
	p := newProject(t, `git init -q ../lib; (cd ../lib; echo lib >lib.c; echo .env >.gitignore; git add .; git commit -qm lib)
		git -c protocol.file.allow=always submodule add -q "$PWD/../lib"; echo key >lib/.env
		git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge false; git config filter.rot.required true
		echo 'secret filter=rot' >.gitattributes; echo plain >secret`)
	p.event(Content{})
	p.expect("ls -A lib; cat secret; git status --porcelain", ".gitignore lib.c plain")
}

func TestACommitThatHoldsAGitFolderIsRefused(t *testing.T) {
	p := newProject(t, "")
	commit := p.sh(`blob=$(echo x | git hash-object -w --stdin); inner=$(printf '100644 blob %s\tconfig\n' $blob | git mktree)
		git commit-tree -m bad $(printf '040000 tree %s\t.git\n' $inner | git mktree)`)
	err := p.event(Content{}).Update(t.Context(), Content{Commit: commit})
	if err == nil || !strings.Contains(err.Error(), "refuse to check out .git/config") {
		t.Errorf("got %v", err)
	}
}

func TestDependenciesAreThereAndLeadIntoTheSnapshot(t *testing.T) {
	p := newProject(t, `printf 'node_modules/\ndist/\n' >.gitignore; mkdir -p lib; echo {} >package.json; echo staged >lib/index.js`)
	p.sh(`mkdir -p node_modules/dep node_modules/@app dist .venv vendor ../sibling; echo dep >node_modules/dep/index.js; ln -s ../../lib node_modules/@app/lib
		touch dist/out .venv/pyvenv.cfg vendor/modules.txt; echo unstaged >lib/index.js; echo beside >../sibling/f`)
	s := p.event(Content{})
	p.expect("LC_ALL=C ls -A; git status --porcelain; cat ../sibling/f", ".git .gitignore .venv lib node_modules package.json beside")
	p.expect("cd -P node_modules/dep; cat index.js ../@app/lib/index.js", "dep staged")
	if got := s.Unplace(p.inside("pwd; cd -P node_modules/dep; pwd")); got != p.root+"\n"+p.root+"/node_modules/dep" {
		t.Errorf("the user would read %s", got)
	}

	p.sh("rm node_modules/dep/index.js; echo newer >node_modules/dep/index.js")
	p.event(Content{})
	p.expect("cat node_modules/dep/index.js", "newer")
}

func TestADependencyThatIsALinkOpensNothing(t *testing.T) {
	p := newProject(t, "echo node_modules >.gitignore")
	p.sh("mkdir ../private; ln -s ../private node_modules")
	for _, place := range p.event(Content{}).Readable() {
		if strings.HasSuffix(place, "private") || strings.HasSuffix(place, "node_modules") {
			t.Errorf("%s is readable", place)
		}
	}
}

func TestALoanLastsUntilRestore(t *testing.T) {
	p := newProject(t, `printf 'dist/\n.env\nreports/\n*.gen\n' >.gitignore; mkdir src; touch src/a`)
	p.sh("mkdir -p dist reports src/only; touch dist/out .env src/b.gen src/untracked src/only/c.gen")
	s := p.event(Content{Lent: []string{"dist", "src", "reports"}})
	links, err := s.Lend(t.Context(), Loan{Read: []string{"dist", "src"}, Write: []string{"reports"}})
	if err != nil || !reflect.DeepEqual(links.Write, []string{p.root + "/reports"}) {
		t.Fatalf("got %v, %v", links, err)
	}
	p.expect("test ! -L dist; echo real >reports/r; git status --porcelain; "+listFiles, "./.gitignore ./dist/out ./reports ./src/a ./src/b.gen ./src/only/c.gen")
	changes, err := s.Changes(t.Context())
	p.must(err)
	if !reflect.DeepEqual(changes, Changes{}) {
		t.Errorf("inputs count as changes: %+v", changes)
	}
	p.must(s.Restore(t.Context()))
	p.expect(listFiles+"; cat "+p.root+"/reports/r", "./.gitignore ./src/a real")
}

func TestAFolderThatIsNoRepository(t *testing.T) {
	p := newProject(t, "mkdir -p sub node_modules; touch a sub/b node_modules/c")
	p.sh("rm -rf .git")
	p.dir = p.root + "/cache"
	p.event(Content{OnDisk: true})
	p.expect(listFiles+"; ls node_modules/", "./a ./node_modules ./sub/b c")
}

func TestASecondEventWaits(t *testing.T) {
	p := newProject(t, "")
	p.event(Content{})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := Open(ctx, p.options()); err == nil {
		t.Error("two events have the snapshot at once")
	}
}

func TestTheFirstUseOfALargeOneIsAnnounced(t *testing.T) {
	p := newProject(t, "seq 1000 | xargs touch")
	p.event(Content{})
	p.event(Content{})
	if len(p.told) != 1 || !strings.Contains(p.told[0], "1000 files") {
		t.Errorf("the user was told %q", p.told)
	}
}
