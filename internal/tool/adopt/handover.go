package adopt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"airsl/internal/hosts"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/runner/install"
	"airsl/internal/term"
)

// "airsl install" keeps an old manager's hook running, so a carried entry would run twice.
// Each manager has its own way out:
//
//   - lefthook skips checks by name, and install has it skip the names of airsl's
//     hooks. Its hook is switched off once it has nothing left to run.
//   - lint-staged skips nothing. Either all is carried and its call is taken out, or nothing is.
type manager = install.Manager

const (
	lefthook           = install.Lefthook
	lintStaged manager = "lint-staged"
)

// disabledSuffix ends the name of a hook that is switched off. git does not run it.
const disabledSuffix = ".disabled"

// An edit takes a manager out of one hook file.
type edit struct {
	path          string
	manager       manager
	before, after string // both empty if the file is renamed instead
}

func (d *draft) planHandOver() {
	for _, s := range d.sources {
		for s.leaveChained() || s.manager == lefthook && s.leaveUnskippable(d.project) { // leaving one may keep another
		}
		if s.manager == lintStaged {
			continue
		}
		for _, event := range hosts.Git.Events() {
			if s.carriesAny(event) && !s.leavesAny(event) && d.project.canDisable(s.manager, event) {
				d.edits = append(d.edits, edit{path: d.project.oldHook(event), manager: s.manager})
			}
		}
	}
	d.handOverLintStaged()
}

// leaveChained leaves an entry to its manager if it waits for one that is left, or the other
// way round: neither runner would know of the other's failure. It reports whether it left one.
func (s source) leaveChained() bool {
	for i := range s.entries {
		later := &s.entries[i]
		for _, at := range s.prerequisites(i) {
			switch earlier := &s.entries[at]; {
			case later.err == nil && earlier.err != nil:
				later.err = fmt.Errorf("it runs only after %s, which is left", term.Quote(earlier.id))
			case later.err != nil && !later.isOff && earlier.err == nil:
				earlier.err = fmt.Errorf("%s runs only after it, and is left", term.Quote(later.id))
			default:
				continue
			}
			return true
		}
	}
	return false
}

// isSkippable reports whether a name can stand in LEFTHOOK_EXCLUDE.
func isSkippable(name string) bool { return !strings.ContainsAny(name, ",\n") }

// leaveUnskippable leaves an entry to its manager if that can't skip it alone, and reports whether it left one.
func (s source) leaveUnskippable(p project) bool {
	for i, e := range s.entries {
		for _, event := range e.events {
			isLeftNamesake := func(other entry) bool { return other.answersTo(e.id) && other.isLeftOn(event) }
			switch {
			case e.err != nil || !p.isInstalled(s.manager, event):
				continue
			case slices.ContainsFunc(s.entries, isLeftNamesake):
				s.entries[i].err = fmt.Errorf("%s can't skip it without skipping another of that name or tag", s.manager)
			case !isSkippable(e.id) && (s.leavesAny(event) || !p.canDisable(s.manager, event)):
				s.entries[i].err = fmt.Errorf("%s can't skip it, since it has no plain name", s.manager)
			default:
				continue
			}
			return true
		}
	}
	return false
}

// withSafeName renames h if a manager would take its name for that of an entry that it must still run.
func (d *draft) withSafeName(h hook) hook {
	name := h.shownName()
	isSilenced := func(e entry) bool { return e.answersTo(name) && slices.ContainsFunc(h.on, e.isLeftOn) }
	if slices.ContainsFunc(d.sources, func(s source) bool { return slices.ContainsFunc(s.entries, isSilenced) }) {
		h.name = "airsl-" + name
	}
	return h
}

// oldHook returns the file that was an event's hook before airsl.
func (p project) oldHook(event string) string {
	path := filepath.Join(p.HooksDir, event)
	if paths.Exists(path + install.KeptSuffix) {
		return path + install.KeptSuffix
	}
	return path
}

func (p project) isInstalled(m manager, event string) bool {
	text, _ := readText(p.oldHook(event)) // most events have no hook
	return install.ManagerOf(text) == m
}

// canDisable reports whether a manager's hook does nothing but run this project's config.
func (p project) canDisable(m manager, event string) bool {
	runsLFS := m == lefthook && isOneOf(event, "pre-push post-checkout post-commit post-merge")
	return p.isInstalled(m, event) && !runsLFS && paths.Within(p.HooksDir, p.GitDir)
}

func (d *draft) isRunning(m manager, event string) bool {
	if m != lintStaged {
		return d.project.isInstalled(m, event)
	}
	edits, isStuck := d.lintStagedCalls()
	return isStuck || len(edits) > 0
}

func (d *draft) handOverLintStaged() {
	edits, isStuck := d.lintStagedCalls()
	sources := slices.DeleteFunc(slices.Clone(d.sources), func(s source) bool { return s.manager != lintStaged })
	reason := errors.New("lint-staged is run from a place that airsl does not edit, so it would run twice")
	switch {
	case isStuck:
	case len(sources) == 0 || len(edits) == 0:
		return
	case slices.ContainsFunc(sources, func(s source) bool { return s.leavesAny("pre-commit") }):
		reason = errors.New("lint-staged must stay for another entry, and can't skip this one")
	case slices.ContainsFunc(edits, d.project.awaitsHusky):
		reason = errors.New("husky is not installed yet, and would replace airsl's hook; run npm install, delete airsl.toml, and run airsl init again")
	default:
		d.edits = append(d.edits, edits...)
		return
	}
	for _, s := range sources {
		for i := range s.entries {
			if s.entries[i].err == nil {
				s.entries[i].err = reason
			}
		}
	}
}

// awaitsHusky reports whether an edit is to husky's script while git still takes its hooks from elsewhere.
// Installing husky would then leave a commit with neither lint-staged nor airsl.
func (p project) awaitsHusky(e edit) bool {
	folder := p.path(".husky")
	return paths.Within(e.path, folder) && !paths.Within(p.HooksDir, folder)
}

// lintStagedCalls returns the edits that take lint-staged out of git's and husky's hooks.
// isStuck says that some call can't be taken out.
func (d *draft) lintStagedCalls() (edits []edit, isStuck bool) {
	p := d.project
	for _, name := range p.Includes {
		text, _ := readText(p.path(name)) // Install will say what is wrong with it.
		isStuck = isStuck || strings.Contains(text, "lint-staged")
	}
	for _, s := range d.sources {
		calls := func(e entry) bool { return errors.Is(e.err, errCallsLintStaged) }
		isStuck = isStuck || slices.ContainsFunc(s.entries, calls) && p.isInstalled(s.manager, "pre-commit")
	}
	for _, path := range slices.Compact([]string{p.oldHook("pre-commit"), p.path(".husky/pre-commit")}) {
		before, _ := readText(path) // a project may have neither
		after, ok := p.withoutLintStaged(before)
		isStuck = isStuck || !ok
		if after != before {
			isProjects := paths.Within(path, p.Root) || paths.Within(path, p.GitDir)
			isStuck = isStuck || !isProjects
			edits = append(edits, edit{path, lintStaged, before, after})
		}
	}
	return edits, isStuck
}

// withoutLintStaged replaces each command that only runs lint-staged with one that does nothing.
func (p project) withoutLintStaged(text string) (_ string, ok bool) {
	s, err := parseScript(text)
	if err != nil {
		return text, !strings.Contains(text, "lint-staged")
	}
	var calls []*syntax.CallExpr
	for node := range syntax.Preorder(s.file) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			continue
		}
		words := wordsOf(call)
		if !callsLintStaged(p.spelledOut("", words)) || isBuiltin(words[0]) && words[0] != "exec" {
			continue
		}
		if strings.ContainsAny(p.packageScript("", words), "&|;\n") || hasAny(words, "-c --config --cwd") {
			return text, false
		}
		calls = append(calls, call)
	}
	for _, call := range slices.Backward(calls) {
		start, end := call.Pos().Offset(), call.End().Offset()
		text = text[:start] + install.SwitchOff(text[start:end]) + text[end:]
	}
	return text, true
}

func (e edit) describe(p project) string {
	name, _ := filepath.Rel(p.Root, e.path)
	if e.manager == lintStaged {
		return fmt.Sprintf("%s no longer calls lint-staged. If package.json writes that hook, as simple-git-hooks does, remove that entry: it would replace airsl's hook.", name)
	}
	return fmt.Sprintf("%s's hook is now %s%s. To go back, run airsl uninstall and %[1]s install.", e.manager, name, disabledSuffix)
}

// applyEdits takes the old managers out of the hooks where they would repeat airsl's work.
// undo puts them back, even after an error.
func (d *draft) applyEdits() (undo func(), err error) {
	var done []edit
	undo = func() {
		for _, e := range done {
			_ = e.apply(e.before, e.path+disabledSuffix, e.path) // the error that led here is the one to report
		}
	}
	for _, e := range d.edits {
		if err := e.apply(e.after, e.path, e.path+disabledSuffix); err != nil {
			return undo, err
		}
		done = append(done, e)
	}
	return undo, nil
}

// apply gives the file this text, or else renames it.
func (e edit) apply(text, from, to string) error {
	if text == "" {
		return os.Rename(from, to)
	}
	info, err := os.Stat(e.path)
	if err != nil {
		return err
	}
	return disk.Replace(e.path, []byte(text), info.Mode())
}
