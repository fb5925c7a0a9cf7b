package tests

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// These tests hold pre-commit's hooks, which may run side by side, to the results of running in order.

// shellHook returns the keys of a hook that runs a script, which must hold no quotation mark.
func shellHook(id, script string) string {
	return id + `, verbose: true, pass_filenames: false, entry: "sh -c '` + script + `'"`
}

// newTrialRepo makes a repository with these hooks installed, and dir/a.txt staged.
func newTrialRepo(t *testing.T, hooks ...string) repo {
	r := newCommittedRepo(t, map[string]string{".gitignore": "*.log\n", preCommitConfig: localHooks(hooks...)})
	r.must("airsl", "install")
	r.stage("dir/a.txt", "old\n")
	return r
}

const commitHooks = "airsl hook git:pre-commit"

// auditedEnds runs the hooks, and returns each run's hook and outcome, in the order of their starts.
func auditedEnds(r repo) (ends []string) {
	r.Helper()
	log := r.TempDir() + "/audit"
	r.run("airsl", "hook", "git:pre-commit", "--audit", log)
	places := map[string]int{}
	for text := range strings.Lines(readFile(r.T, log)) {
		var line struct{ Event, Run, Hook, Outcome string }
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			r.Fatal(err)
		}
		switch line.Event {
		case "start":
			places[line.Run] = len(ends)
			ends = append(ends, line.Hook)
		case "end":
			ends[places[line.Run]] += " " + line.Outcome
		case "skip":
			ends = append(ends, line.Hook+" skipped")
		}
	}
	return ends
}

func TestNoHookSeesWhatAnotherDoesForAWhile(t *testing.T) {
	t.Parallel()
	needKernel(t, withLandlock, withSeccomp)
	probe, err := staticProbe()
	if err != nil {
		t.Fatal(err)
	}
	for what, c := range map[string]struct{ does, undoes, isUnseen string }{
		"a scratch file":   {"touch scratch", "rm scratch", "test ! -e scratch"},
		"an ignored file":  {"touch a.log", "true", "test ! -e a.log"},
		"a renamed folder": {"mv dir moved", "mv moved dir", "test -e dir/a.txt"},
		"git's index":      {"git rm -q --cached dir/a.txt", "git add dir", "git ls-files --error-unmatch dir/a.txt"},
	} {
		for how, launcher := range map[string]string{"": "", ", with no warden": probe + " listening "} {
			t.Run(what+how, func(t *testing.T) {
				t.Parallel()
				r := newTrialRepo(t, shellHook("does", c.does+"; sleep 1; "+c.undoes), shellHook("looks", "sleep 0.3; "+c.isUnseen))
				r.shows(launcher+airsl+" hook git:pre-commit", "ok     does", "ok     looks")
			})
		}
	}
}

func TestAFixRepeatsNoEarlierHookAndIsNotLostToACache(t *testing.T) {
	t.Parallel()
	needKernel(t, withWarden)
	for way, script := range map[string]string{
		"writing":           "echo new >dir/a.txt",
		"renaming":          "echo new >$TMPDIR/a; mv $TMPDIR/a dir/a.txt",
		"removing":          "rm dir/a.txt; echo new >dir/a.txt",
		"changing the mode": "chmod +x dir/a.txt; echo new >dir/a.txt",
		"a hard link":       "ln dir/a.txt $TMPDIR/a || ln -s $PWD/dir/a.txt $TMPDIR/a; echo new >$TMPDIR/a",
		"adding a file":     "echo new >made; cp made dir/a.txt",
	} {
		t.Run(way, func(t *testing.T) {
			// It goes on after a signal or a failed write, and then takes its work for done.
			once := fmt.Sprintf("trap : TERM; test -e $XDG_CACHE_HOME/done && exit; %s; : >$XDG_CACHE_HOME/done", script)
			r := newTrialRepo(t,
				shellHook("counts", "echo run >>$XDG_CACHE_HOME/runs; sleep 0.2; echo saw $(cat $XDG_CACHE_HOME/runs dir/a.txt)"),
				shellHook("fixes", once),
				shellHook("reads", "echo then $(cat dir/a.txt)"))
			r.refuses(commitHooks, "saw run old\n", "FAIL   fixes", "then new\n")
		})
	}
}

func TestHooksOverlapUntilOneHasWritten(t *testing.T) {
	t.Parallel()
	needKernel(t, withWarden)
	r := newTrialRepo(t, shellHook("fixes", "sleep 1; echo new >dir/a.txt"), shellHook("checks", "grep -q new dir/a.txt"))
	got := auditedEnds(r)
	slices.Sort(got)
	if want := []string{"checks discarded", "checks finished", "fixes decided", "fixes discarded"}; !slices.Equal(got, want) {
		t.Errorf("the first time, the runs are %q, want %q", got, want)
	}
	r.git("add", "-A")
	if got, want := auditedEnds(r), []string{"fixes finished", "checks finished"}; !slices.Equal(got, want) {
		t.Errorf("the next time, the runs are %q, want %q", got, want)
	}
}

func TestFailFastEndsTheLaterHooks(t *testing.T) {
	t.Parallel()
	needKernel(t, withWarden)
	r := newTrialRepo(t, shellHook("fails", "sleep 1; exit 1")+", fail_fast: true", shellHook("waits", "exec sleep 3600"))
	got := auditedEnds(r)
	slices.Sort(got)
	if want := []string{"fails decided", "waits discarded", "waits skipped"}; !slices.Equal(got, want) {
		t.Errorf("the runs are %q, want %q", got, want)
	}
}
