package runner

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/config"
	"airsl/internal/runner/files"
	"airsl/internal/term"
)

// compareWorkTree tells how the work tree differs from what is judged. Git's failure costs only a note.
func (e *executor) compareWorkTree(ctx context.Context) git.Unseen {
	if e.checkout == nil {
		return git.Unseen{}
	}
	var commit string
	if e.files.Origin == files.Commits {
		commit = e.files.Commit
	}
	unseen, _ := e.checkout.UnseenBy(ctx, commit)
	if e.files.Origin == files.WorkTree {
		return git.Unseen{Ignored: unseen.Ignored}
	}
	isConfig := func(name string) bool { return path.Base(name) == config.DefaultName } // which airsl reads in the work tree
	unseen.Edited = slices.DeleteFunc(unseen.Edited, isConfig)
	unseen.Untracked = slices.DeleteFunc(unseen.Untracked, isConfig)
	return unseen
}

// tellUnseen tells a job that failed in the snapshot what of the work tree was not there. That
// is the likely cause if the same command passes by hand.
func (p placedProgram) tellUnseen() {
	j := p.job
	unseen := p.unseen()
	lent := slices.Concat(p.loan.Read, p.loan.Write)
	wasThere := func(name string) bool {
		name = strings.TrimSuffix(name, "/")
		overlaps := func(place string) bool { return place == "." || paths.Within(name, place) || paths.Within(place, name) }
		return p.snapshot.HasFile(name) || p.snapshot.IsInstalled(name) || slices.ContainsFunc(lent, overlaps)
	}
	untracked := slices.DeleteFunc(slices.Clone(unseen.Untracked), wasThere)
	ignored := slices.DeleteFunc(slices.Clone(unseen.Ignored), wasThere)
	wanted, ignored := partition(ignored, func(name string) bool { return p.lookedFor(strings.TrimSuffix(name, "/")) })

	var parts []string
	add := func(sort string, names []string) {
		if len(names) > 0 {
			parts = append(parts, sort+" "+listPaths(names))
		}
	}
	if p.files.Origin == files.Commits {
		add("your changes since that commit to", unseen.Edited)
	} else {
		add("your unstaged changes to", unseen.Edited)
	}
	add("the untracked", untracked)
	add("the ignored", slices.DeleteFunc(ignored, isClutter))
	if len(parts)+len(wanted) > 0 && j.result.Output == "" { // the report gives it only for a hook with no output
		j.result.Note = fmt.Sprint("exit code ", j.verdict.Code)
	}
	if len(parts) > 0 {
		j.say("it did not see " + strings.Join(parts, "; "))
	}
	for _, name := range wanted[:min(len(wanted), shownPaths)] {
		name = strings.TrimSuffix(name, "/")
		j.say(fmt.Sprintf("it did not see %s, which git ignores; give it that with %s", term.Quote(name), p.grantFor("read", []string{name})))
	}
}

// isClutter reports whether an ignored entry is one that tools keep for themselves, and no hook misses.
func isClutter(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return slices.ContainsFunc(clutter[:], func(pattern string) bool {
			matches, _ := path.Match(pattern, part) // the patterns are sound
			return matches
		})
	})
}

// clutter matches the files and folders of caches, test runs, editors, agents and husky.
var clutter = [...]string{
	"__pycache__", "*_cache", ".eslintcache", "*.egg-info", "*.tsbuildinfo", ".tox", ".nox", ".coverage", ".hypothesis",
	".DS_Store", ".idea", ".vscode", "*.swp", "settings.local.json", ".husky",
}

// lookedFor reports whether a program wanted a file or folder: it tried to open it, or its output names it.
func (p placedProgram) lookedFor(name string) bool {
	if isClutter(name) {
		return false
	}
	place := paths.Join(p.snapshot.Root, name)
	if slices.ContainsFunc(p.missed, func(missed string) bool { return paths.Within(missed, place) }) {
		return true
	}
	endsName := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("._-", c)
	}
	return slices.Contains(strings.FieldsFunc(p.job.result.Output, endsName), path.Base(name))
}

// noteWorkTree notes on a job that ran in the work tree whether that is other than what is judged.
func (p program) noteWorkTree() {
	unseen := p.unseen()
	differing := slices.Concat(unseen.Edited, unseen.Untracked)
	fixed, _ := p.files.ChangedSince(0)
	for _, f := range fixed {
		differing = append(differing, f.Path)
	}
	differing = slices.Compact(slices.Sorted(slices.Values(differing)))
	if len(differing) > 0 {
		p.job.say("it ran in the work tree, which differs from what is being judged in " + listPaths(differing))
	}
}
