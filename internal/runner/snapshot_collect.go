package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"airsl/hostmods"
	"airsl/internal/git"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/runner/files"
	"airsl/internal/term"
	"airsl/internal/toolchain"
)

// collect makes fixes of what a program has changed in the snapshot, or says why it does not.
func (p placedProgram) collect(ctx context.Context) error {
	j := p.job
	changes, err := p.snapshot.Changes(ctx)
	if err != nil {
		return err
	}
	j.wrote = j.wrote || wasWritten(changes)
	added, addedGits := partition(changes.New, git.IsSafePath)
	granted, _ := partition(changes.Ignored, p.mayChange)
	ignored, ignoredGits := partition(granted, git.IsSafePath)
	if gits := gitFoldersOf(slices.Concat(addedGits, ignoredGits)); len(gits) > 0 {
		j.say("dropped " + listPaths(gits) + ", since git keeps that name for itself")
	}
	if err := p.deliver(ignored); err != nil {
		return err
	}
	mayChange := func(name string) bool { // An untracked file may be one that git ignored until a pull.
		return p.mayChange(name) || p.changesAny && !p.snapshot.IsUntracked(name)
	}
	isGiven := make(map[string]bool, len(p.given))
	for _, name := range p.given {
		isGiven[name] = true
	}
	changed, forbidden := partition(changes.Judged, func(name string) bool { return j.Fixes && isGiven[name] || mayChange(name) })
	mayAdd := func(name string) bool { // A marker would open the user's own files around it to the next run.
		return p.mayChange(name) || p.changesAny && !toolchain.MarksInstallation(name)
	}
	made, leftovers := partition(added, mayAdd)
	if len(leftovers) > 0 {
		j.say(fmt.Sprintf("dropped %s, which it made; keep that with %s", listPaths(leftovers), p.grantFor("write", leftovers)))
	}
	if len(forbidden) > 0 {
		return p.refuseChanges(forbidden, isGiven)
	}
	changed = append(changed, made...)
	if len(changed) == 0 {
		return nil
	}

	handling := files.Stage
	switch {
	case p.metFullDisk():
		return errors.New("a disk is full, so none of its changes is applied")
	case j.leavesUnstaged():
		handling = files.LeaveUnstaged
	case j.verdict.Code == 1:
		handling = files.Salvage
	case j.verdict.Code != 0:
		j.say(fmt.Sprintf("it ended with exit code %d, so its changes to %s are not applied", j.verdict.Code, listPaths(changed)))
		return nil
	}
	onlyNew := make(map[string]bool, len(made))
	for _, name := range made {
		onlyNew[name] = !p.mayChange(name)
	}
	fixes, err := p.files.Take(ctx, files.Handover{
		Dir: p.snapshot.Root, Paths: changed, OnlyNew: onlyNew,
		Handling: handling, Protected: p.protectedFrom(j), HasFailed: j.verdict.Code != 0,
	})
	j.noteFixes(fixes)
	if j.failsByChanging() {
		j.say(p.asUsersOwn(j.unshown))
	}
	return err
}

// gitFoldersOf cuts paths that git can't track at the name that is the cause.
func gitFoldersOf(names []string) (folders []string) {
	for _, name := range names {
		for parent := filepath.Dir(name); parent != "." && !git.IsSafePath(parent); parent = filepath.Dir(name) {
			name = parent
		}
		folders = append(folders, name)
	}
	return slices.Compact(folders)
}

// refuseChanges fails a job for changing files that it may not. Its verdict is about content that no one commits.
func (p placedProgram) refuseChanges(forbidden []string, isGiven map[string]bool) error {
	own, others := partition(forbidden, func(name string) bool { return isGiven[name] })
	var lines []string
	if len(own) > 0 {
		lines = append(lines, fmt.Sprintf("it changed %s, but %v", listPaths(own), hostmods.ErrNotAFixer))
	}
	if len(others) > 0 {
		lines = append(lines, fmt.Sprintf("it changed %s, which it was not given; allow that with %s", listPaths(others), p.grantFor("write", others)))
	}
	return errors.New(strings.Join(append(lines, "none of its changes is applied"), "\n"))
}

// deliver copies to the work tree the ignored files that a program made under its write grants.
// They are no part of what is judged, so it does not matter how the program ended.
func (p placedProgram) deliver(ignored []string) error {
	for _, name := range ignored {
		file, err := disk.OpenExact(paths.Join(p.snapshot.Root, name))
		if err != nil { // a link
			p.job.say("dropped " + term.Quote(name) + ", which is no regular file")
			continue
		}
		err = disk.Deliver(p.job.Policy.Grants, paths.Join(p.Root, name), file)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// metFullDisk reports whether a program may have run out of room. It can then have left any part of a file.
func (p placedProgram) metFullDisk() bool {
	isFull := func(dir string) bool {
		const leastRoom = 64 << 10
		var stat unix.Statfs_t
		return unix.Statfs(dir, &stat) == nil && stat.Blocks > 0 && stat.Bavail*uint64(stat.Bsize) < leastRoom
	}
	saysSo := func(cause error) bool { return strings.Contains(strings.ToLower(p.job.result.Output), cause.Error()) }
	blamesDisk := p.job.verdict.Code != 0 && (saysSo(unix.ENOSPC) || saysSo(unix.EDQUOT))
	return blamesDisk || isFull(p.snapshot.Root) || isFull(os.TempDir())
}

// grantFor words a key that grants paths of the project. For many, it names the folder that holds them all.
func (p program) grantFor(key string, names []string) string {
	if len(names) > shownPaths {
		folder := filepath.Dir(names[0])
		for folder != "." && slices.ContainsFunc(names, func(name string) bool { return !paths.Within(name, folder) }) {
			folder = filepath.Dir(folder)
		}
		names = []string{folder}
	}
	values := make([]string, len(names))
	for i, name := range names {
		fromConfig, _ := filepath.Rel(p.job.Base, paths.Join(p.Root, name)) // both are absolute
		values[i] = fmt.Sprintf("%q", fromConfig)
	}
	if len(values) == 1 {
		return key + " = " + values[0]
	}
	return key + " = [" + strings.Join(values, ", ") + "]"
}

// shownPaths is how many paths a sentence names.
const shownPaths = 5

func listPaths(names []string) string {
	var words []string
	for _, name := range names[:min(len(names), shownPaths)] {
		words = append(words, term.Quote(name))
	}
	if more := len(names) - shownPaths; more > 0 {
		words = append(words, fmt.Sprint(more, " more"))
	}
	return term.List(words, "and")
}

func partition[T any](items []T, test func(T) bool) (passing, failing []T) {
	for _, item := range items {
		if test(item) {
			passing = append(passing, item)
		} else {
			failing = append(failing, item)
		}
	}
	return passing, failing
}
