package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// generator returns a hook that runs a shell script, and may write the whole project.
func generator(script string) string {
	return fmt.Sprintf("[[hook]]\nname = \"generate\"\non = \"git:pre-commit\"\nrun = [\"sh\", \"-ec\", %q]\npass_files = false\nwrite = \".\"\n", script)
}

// fixer returns a hook that runs a shell script on one file, $0.
func fixer(name, script string) string {
	return fmt.Sprintf("[[hook]]\nname = %q\non = \"git:pre-commit\"\nrun = [\"sh\", \"-c\", %q]\nfiles = \"*.txt\"\nfix = true\n", name, script)
}

func (r repo) wantStatus(want string) {
	r.Helper()
	if got := r.git("status", "--porcelain", "--no-renames", "--untracked-files"); got != want {
		r.Errorf("git status prints\n%swant\n%s", got, want)
	}
}

func TestEverySortOfChangeIsStagedAndCanBeUndone(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{
		"edited": "1\n2\n", "removed": "1\n", "run.sh": "", "relinked": "1\n", "grown": "1\n",
		"airsl.toml": generator(`printf '1\nb\nc\n' > edited; rm removed grown; chmod +x run.sh; ln -sf edited relinked
			mkdir -p new/deep grown; echo 1 > new/deep/made; echo 1 > grown/inside`),
	})
	r.sh("chmod 640 run.sh")
	r.stage("trigger", "")
	report := r.passes()
	for _, want := range []string{"fixed edited  +2 -1", "removed removed  +0 -1", "fixed run.sh  now executable", "added new/deep/made  +1 -0"} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
	r.sh("git diff-files --quiet")
	r.wantStatus("M  edited\nD  grown\nA  grown/inside\nA  new/deep/made\nT  relinked\nD  removed\nM  run.sh\nA  trigger\n")
	if info, err := os.Stat(filepath.Join(r.dir, "run.sh")); err != nil || info.Mode() != 0o750 {
		t.Errorf("run.sh: %v, %v", info, err)
	}
	r.must("airsl", "undo")
	r.wantStatus("A  trigger\n")
}

func TestAGeneratorLeavesTheUsersOwnWorkAlone(t *testing.T) {
	t.Parallel()
	const old = "old\n1\n2\n3\n"
	r := newCommittedRepo(t, map[string]string{
		"merged": old, "removed": old,
		"airsl.toml": generator("sed -i s/old/new/ merged; rm removed; echo made > untracked; echo made > same"),
	})
	r.stage("trigger", "")
	r.sh("echo mine | tee -a merged removed untracked; echo made > same")
	if report := r.passes(); strings.Count(report, "Left your copy") != 2 {
		t.Error(report)
	}
	r.wantFile("merged", "new\n1\n2\n3\nmine\n", "new\n1\n2\n3\n")
	r.wantFile("untracked", "mine\n", "made\n")
	r.wantStatus("MM merged\nD  removed\nA  same\nA  trigger\nAM untracked\n?? removed\n")
}

func TestACommitOfOnePathKeepsWhatElseIsStaged(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"a": "", "sum": "old\n", "airsl.toml": generator("echo made > sum")})
	r.must("airsl", "install")
	r.stage("sum", "only in the index\n")
	r.sh("echo mine > sum; echo a > a; git commit -qm one a")
	r.wantFile("sum", "mine\n", "only in the index\n")
}

func TestUndoAfterAFailedCommitOfAllLeavesTheIndexAlone(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"a.txt": "", "airsl.toml": stripsBlanks + fixer("fails", "exit 1")})
	r.must("airsl", "install")
	r.stage("a.txt", "a\n")
	r.write("a.txt", "a \n")
	r.refuses("git commit -qam all", "Nothing was staged")
	r.must("airsl", "undo")
	r.wantFile("a.txt", "a \n", "a\n")
}

func TestAnEditDuringTheHooksSurvivesAGenerator(t *testing.T) {
	t.Parallel()
	r, p := newCommittedRepo(t, map[string]string{"a": "", "sum": "old\n"}), newPause(t)
	r.write("airsl.toml", generator(fmt.Sprintf("cat '%s'; echo made > sum", p))+fmt.Sprintf("read = %q\n", p))
	r.wantRefusal(p.during(r, "echo mine > sum", "--files", "a"), "it changed while the hooks ran")
	r.wantFile("sum", "mine\n", "old\n")
}

func TestAGeneratorsChangeGoesThroughAFilter(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{".gitattributes": "coded filter=upper\n", "airsl.toml": generator("echo new > coded")})
	r.sh("git config filter.upper.clean 'tr a-z A-Z'; git config filter.upper.smudge 'tr A-Z a-z'")
	r.commit("coded", "old\n")
	r.stage("trigger", "")
	r.passes()
	r.wantFile("coded", "new\n", "NEW\n")
}

func TestLaterHooksAreNotGivenARemovedFile(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"airsl.toml": fixer("remove", "rm $0") + fixer("later", "exit 3")})
	r.sh("echo a > a.txt; echo b > b; git add .")
	if report := r.passes(); !strings.Contains(report, "skip   later") {
		t.Error(report)
	}
	r.wantStatus("A  b\n")
}

func TestTheChangesOfAFixerThatExits1(t *testing.T) {
	const text = "bad\n1\n2\n3\n\n"
	for name, c := range map[string]struct{ script, working, told string }{
		"go to the working file":    {"sed -i s/bad/good/ $0", "good\n1\n2\n3\n\n", "airsl undo"},
		"may drop final blanks":     {"sed -i '$d' $0", "bad\n1\n2\n3\n", "airsl undo"},
		"never empty a file":        {": > $0", text, "it emptied a.txt"},
		"never cut a file short":    {"sed -i '3,$d' $0", text, "it cut a.txt short"},
		"never remove a given file": {"rm $0", text, "it removed a.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newCommittedRepo(t, map[string]string{"airsl.toml": fixer("fails", c.script+"; exit 1")})
			r.stage("a.txt", text)
			r.wantRefusal(r.hooks(), c.told)
			r.wantFile("a.txt", c.working, text)
			r.run("airsl", "undo")
			r.wantFile("a.txt", text, text)
		})
	}
}

func TestAFixOnTopOfAFailedOneIsNotStaged(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{"airsl.toml": fixer("fails", "echo garbled > $0; exit 1") + fixer("passes", "echo more >> $0")})
	r.stage("a.txt", "whole\n")
	r.wantRefusal(r.hooks(), "Nothing was staged")
	r.wantFile("a.txt", "garbled\nmore\n", "whole\n")
}

func TestAGeneratorReachesNoProtectedFileAndNoSubmodule(t *testing.T) {
	for name, script := range map[string]string{
		"a new protected file":  "echo {} > .mcp.json",
		"its removal":           "rm lefthook.yml",
		"a link for its folder": "ln -s settings .claude",
		"a submodule":           "echo x > sub/new",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newCommittedRepo(t, map[string]string{"lefthook.yml": "{}\n", "settings/settings.json": "{}", "airsl.toml": generator(script)})
			r.sh("git init -q sub; git -C sub commit -q --allow-empty -m start; git add sub")
			if got := r.hooks(); got.code == 0 {
				t.Error(got.stdout)
			}
			r.wantStatus("A  sub\n")
		})
	}
}

func TestNewFilesDoNotAddUpToAGitFolder(t *testing.T) {
	t.Parallel()
	r := newCommittedRepo(t, map[string]string{
		"airsl.toml": generator("mkdir -p bare/objects bare/refs; touch bare/objects/a bare/refs/a bare/config; echo 'ref: refs/heads/a' > bare/HEAD") +
			"sandbox = \"off\"\n", // or the warden would refuse first
	})
	r.stage("trigger", "")
	report := r.hooks().stdout
	if found := r.in("bare").run("git", "rev-parse", "--absolute-git-dir").stdout; strings.HasSuffix(found, "/bare\n") {
		t.Errorf("git takes it for a repository:\n%s", report)
	}
}

// swapsFoldersAndFiles has a generator that makes a file and a link of two folders, and a folder of a file.
func swapsFoldersAndFiles(t *testing.T) repo {
	t.Helper()
	r := newCommittedRepo(t, map[string]string{
		"shrunk/deep/a": "1\n", "shrunk/b": "2\n", "linked/a": "3\n", "grown": "4\n",
		"airsl.toml": generator("rm -r shrunk linked grown; echo new > shrunk; ln -s shrunk linked; mkdir -p grown/deep; echo new > grown/deep/a") +
			"[[hook]]\non = \"git:pre-commit\"\nrun = [\"cmp\", \"linked\", \"grown/deep/a\"]\npass_files = false\n",
	})
	r.stage("trigger", "")
	return r
}

func TestAFileTakesAFoldersPlaceAndTheReverse(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{nil, {"--all-files"}} {
		r := swapsFoldersAndFiles(t)
		if got := r.hooks(args...); strings.Contains(got.stdout+got.stderr, "Left") || strings.Contains(got.stdout+got.stderr, "FAIL") {
			t.Errorf("with %q:\n%s%s", args, got.stdout, got.stderr)
		}
		r.sh("grep -q new shrunk; test -L linked; cmp linked grown/deep/a")
		r.must("airsl", "undo")
		r.wantStatus("A  trigger\n")
	}
}

func TestAFolderOrFileWithTheUsersWorkDoesNotGiveWay(t *testing.T) {
	t.Parallel()
	r := swapsFoldersAndFiles(t)
	r.sh("echo mine | tee shrunk/deep/untracked grown")
	report := r.passes()
	for _, want := range []string{"shrunk as it is: a folder with other files", "grown/deep/a as it is: a file has the name of its folder"} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
	r.sh("grep -q mine grown; cmp grown shrunk/deep/untracked")
}
