package tests

import (
	"slices"
	"strings"
	"testing"
)

// attemptsOn returns the probe's command line for making each of attempts on target.
func attemptsOn(w *world, target string, attempts []string) []string {
	argv := []string{w.probe()}
	for _, attempt := range attempts {
		argv = append(argv, attempt+"="+target)
	}
	return argv
}

// withoutWarden is exec under an outer sandbox that has taken the one seccomp listener.
func (w *world) withoutWarden(dir, flags string, argv ...string) result {
	w.Helper()
	return finish(w, w.command(dir, w.probe(), slices.Concat([]string{"listening", w.airsl, "exec"}, strings.Fields(flags), argv)...))
}

func markFiles(w *world) {
	w.write(map[string]string{"work/inside": "", "home/outside": ""})
	w.shell("work", "ln -s ../home/outside link; ln -s ../home folder")
	if finish(w, w.command("work", w.probe(), "xattr=inside", "xattr=link")).stdout != "xattr allowed\nxattr allowed\n" {
		w.Skip("this file system has no extended attributes")
	}
}

var (
	// judgedLooks work on what may be read.
	judgedLooks = []string{"get-xattr", "lget-xattr", "list-xattr", "llist-xattr", "watch"}
	// otherLooks work nowhere.
	otherLooks = []string{"get-xattr-at", "list-xattr-at", "get-xattr-unopened", "get-xattr-unopened2", "file-attributes", "handle", "fanotify"}
)

func TestAttributesAndWatchesFollowTheReadGrants(t *testing.T) {
	needKernel(t, withWarden)
	inEveryWorld(t, func(w *world) {
		markFiles(w)
		all := slices.Concat(judgedLooks, otherLooks)
		bothWays(w, func(run func(dir, flags string, argv ...string) result) {
			w.expect(run("work", "--allow-read .", attemptsOn(w, "inside", judgedLooks)...), verdicts("allowed", judgedLooks))
			for _, target := range []string{"../home/outside", "link", "folder/outside", "/proc/self/cwd/../home/outside"} {
				w.expect(run("work", "--allow-read .", attemptsOn(w, target, all)...), verdicts("refused", all))
			}
			w.expect(run("work", "--allow-write ../home", attemptsOn(w, "../home/outside", all)...), verdicts("refused", all))
			w.expect(run("work", "--allow-read .", w.probe(), "watch=.", "watch=..", "watch=folder"), "watch allowed\nwatch refused\nwatch refused\n")
			if r := run("work", "", "ls", "-ld", "../home"); r.code != 0 || r.stderr != "" {
				w.Errorf("ls: exit %d, %s", r.code, r.stderr)
			}
		})
	})
}

func TestWithoutAWardenNothingOutsideIsObserved(t *testing.T) {
	needKernel(t, withLandlock, withSeccomp)
	inEveryWorld(t, func(w *world) {
		markFiles(w)
		all := slices.Concat(judgedLooks, otherLooks)
		w.expect(w.withoutWarden("work", "--allow-read .", attemptsOn(w, "../home/outside", all)...), verdicts("refused", all))
		if r := w.withoutWarden("work", "--allow-read .", "ls", "-l", "inside"); r.code != 0 || r.stderr != "" {
			w.Errorf("ls: exit %d, %s", r.code, r.stderr)
		}
	})
}
