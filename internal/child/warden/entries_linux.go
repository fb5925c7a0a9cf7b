package warden

import (
	"errors"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/child/refusal"
	"airsl/internal/kernel"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
)

// changes is held from a check to the change that it allows, by the wardens of all
// programs. Whether a name is protected can depend on what lies beside it.
var changes sync.Mutex

// permissions are the bits of a mode that a child may set on a file: not setuid or setgid.
const permissions = 0o777 | unix.S_ISVTX

// An expectation is what must be at a name for a call to succeed.
type expectation uint8

const (
	absent expectation = iota
	present
	either
)

func (e expectation) isMetAt(path string) bool {
	exists := kindOf(path) != 0
	return e == either || exists == (e == present)
}

// judge returns the real path of an entry that check allows to be changed, or else errPass:
// Landlock then refuses the call, unless it fails for a better reason, such as EEXIST.
// A refusal is noted only if the call could have succeeded.
func (w *Warden) judge(n name, want expectation, check func(string) (string, error)) (string, error) {
	if n.err != nil || !n.isEntry() {
		return "", errPass
	}
	entry, err := check(n.path)
	if err == nil && w.isVetoed(entry, want) {
		return "", unix.EROFS
	}
	if err == nil {
		return entry, nil
	}
	if denial, ok := errors.AsType[*grants.Denial](err); ok && want.isMetAt(n.path) {
		w.noteDenial(denial)
	}
	return "", errPass
}

// isVetoed asks MayChange about a call that could succeed. A veto kills the program before it
// has an answer: one that went on could note in its cache that the change is made.
func (w *Warden) isVetoed(entry string, want expectation) bool {
	if w.MayChange == nil || !want.isMetAt(entry) || w.MayChange(entry) {
		return false
	}
	w.Tree.Kill()
	return true
}

func (w *Warden) checkEntry(name string) (string, error) {
	return w.files.CheckEntry(grants.Write, name)
}

func (w *Warden) checkTree(name string) (string, error) {
	return w.keepPrivate(w.files.CheckTree(name))
}

func (w *Warden) checkRemoval(name string) (string, error) {
	return w.keepPrivate(w.files.CheckRemoval(name))
}

// keepPrivate adds to a check that the private folders stay in place, since airsl will use them again.
func (w *Warden) keepPrivate(entry string, err error) (string, error) {
	if err == nil && slices.ContainsFunc(w.Private, func(folder string) bool { return paths.Within(folder, entry) }) {
		return "", unix.EBUSY
	}
	return entry, err
}

func (w *Warden) noteDenial(denial *grants.Denial) { w.noteDenialAs(denial, refusal.Refusal{}) }

// noteDenialAs completes refused from a denial, and notes it.
func (w *Warden) noteDenialAs(denial *grants.Denial, refused refusal.Refusal) {
	if denial.Final || w.held.Allows(denial.Subject, kernel.Write) {
		return // a pipe in /proc, a folder that is missing, or /dev/null
	}
	refused.Action, refused.Subject, refused.Reason = refusal.Write, denial.Subject, denial.Reason
	refused.Final = denial.Subject == terminal
	if denial.Kind == grants.Read {
		refused.Action = refusal.Read
	}
	w.notes.Add(refused)
}

// inParent performs op with the open folder of an entry and its last name.
func inParent(c *call, entry string, n name, op func(dir int, base string) error) error {
	return disk.InCheckedParent(entry, func(dir int, base string) error {
		return c.perform(func() error { return op(dir, base+n.slash()) })
	})
}

// create makes a new entry with the mode that the caller's umask leaves. The
// kernel applies airsl's own umask as well, which may take more away.
func (w *Warden) create(c *call, entry string, mode uint32, makeWith func(mode uint32) error) error {
	w.forgetRules(entry)
	if !w.umaskChanged {
		return makeWith(mode)
	}
	theirs, theirErr := statusField(c.proc(), "Umask", 8)
	ours, ourErr := statusField("/proc/self", "Umask", 8)
	if err := errors.Join(theirErr, ourErr); err != nil {
		return err
	}
	mode &^= uint32(theirs)
	err := makeWith(mode)
	if lost := mode & uint32(ours); lost != 0 && (err == nil || errors.Is(err, errAnswered)) {
		_ = withFile(entry, func(self string, file *unix.Stat_t) error { return unix.Chmod(self, file.Mode&^unix.S_IFMT|lost) })
	}
	return err
}

// forgetRules notes that the files at and below entry are being replaced. Landlock's
// rules are tied to the old ones, so the warden must open the new ones for reading.
func (w *Warden) forgetRules(entry string) {
	w.held.Rules = slices.DeleteFunc(w.held.Rules, func(r kernel.Rule) bool { return paths.Within(r.Path, entry) })
}

func (w *Warden) makeFolder(c *call, n name, mode uint32) error {
	changes.Lock()
	defer changes.Unlock()
	entry, err := w.judge(n, absent, w.checkNewFolder)
	if err != nil {
		return err
	}
	if kindOf(entry) != 0 {
		return unix.EEXIST
	}
	return w.create(c, entry, mode&permissions, func(mode uint32) error {
		return inParent(c, entry, n, func(dir int, base string) error { return unix.Mkdirat(dir, base, mode) })
	})
}

// checkNewFolder also allows the missing parents of a write grant.
func (w *Warden) checkNewFolder(name string) (string, error) {
	entry, err := w.checkEntry(name)
	if denial, ok := errors.AsType[*grants.Denial](err); ok && denial.Reason == "" {
		if slices.ContainsFunc(w.files.List(grants.Write), func(grant string) bool { return paths.Within(grant, denial.Subject) }) {
			return denial.Subject, nil
		}
	}
	return entry, err
}

func (w *Warden) makeNode(c *call, n name, mode uint32) error {
	kind := mode & unix.S_IFMT
	if kind == unix.S_IFCHR || kind == unix.S_IFBLK {
		return unix.EPERM // a device node would open the whole disk
	}
	changes.Lock()
	defer changes.Unlock()
	entry, err := w.judge(n, absent, w.checkEntry)
	if err != nil {
		return err
	}
	return w.create(c, entry, mode&permissions, func(mode uint32) error {
		return inParent(c, entry, n, func(dir int, base string) error { return unix.Mknodat(dir, base, kind|mode, 0) })
	})
}

func (w *Warden) symlink(c *call, n name) error {
	target, err := c.text(0)
	if err != nil {
		return err
	}
	changes.Lock()
	defer changes.Unlock()
	entry, err := w.judge(n, absent, w.checkTree)
	if err != nil {
		return err
	}
	if err := w.checkLinkAt(entry, func(string) bool { return true }); err != nil {
		return err
	}
	return inParent(c, entry, n, func(dir int, base string) error { return unix.Symlinkat(target, dir, base) })
}

// checkLinkAt refuses to put a symbolic link on the way to a granted path, since the same
// grant would lead the next run wherever the link does. entry is about to be made or
// replaced. leadsAway is given the rest of a granted path below entry, and says whether
// that will pass through a link.
func (w *Warden) checkLinkAt(entry string, leadsAway func(way string) bool) error {
	for _, grant := range slices.Concat(w.Grants.List(grants.Read), w.Grants.List(grants.Write)) {
		if paths.Within(grant, entry) && leadsAway(grant[len(entry):]) {
			w.notes.Add(refusal.Refusal{Action: refusal.Write, Subject: grant, Reason: "is granted, and would become a link", Final: true})
			return unix.EACCES
		}
	}
	return nil
}

func (w *Warden) remove(c *call, n name, flags int) error {
	n, _ = w.sharedObject(n, false)
	changes.Lock()
	defer changes.Unlock()
	entry, err := w.judge(n, present, w.checkRemoval)
	if err != nil {
		return err
	}
	w.forgetRules(entry)
	return inParent(c, entry, n, func(dir int, base string) error { return unix.Unlinkat(dir, base, flags) })
}

// link makes a hard link. The file can then be written by either name, so both must be writable.
func (w *Warden) link(c *call, from, to name, flags int) error {
	from, isShared := w.sharedObject(from, false)
	if isShared {
		to, _ = w.sharedObject(to, true)
	}
	changes.Lock()
	defer changes.Unlock()
	target, err := w.judge(to, absent, w.checkTree)
	if err != nil {
		return err
	}
	if from.err == nil && flags&unix.AT_SYMLINK_FOLLOW != 0 {
		from.path, from.err = paths.Real(from.path)
	}
	if from.err != nil {
		return from.err
	}
	source, err := w.checkTree(from.path)
	if kindOf(from.path) == 0 {
		return unix.ENOENT
	} else if err != nil {
		return unix.EXDEV // programs then copy the file
	}
	if w.isVetoed(source, present) {
		return unix.EROFS
	}
	if err := w.checkMove(source, target); err != nil {
		return err
	}
	return disk.InCheckedParent(source, func(sourceDir int, sourceBase string) error {
		return inParent(c, target, to, func(targetDir int, targetBase string) error {
			return unix.Linkat(sourceDir, sourceBase, targetDir, targetBase, 0)
		})
	})
}

func (w *Warden) rename(c *call, from, to name, flags uint) error {
	if flags&^(unix.RENAME_NOREPLACE|unix.RENAME_EXCHANGE) != 0 {
		return unix.EINVAL
	}
	changes.Lock()
	defer changes.Unlock()
	source, sourceErr := w.judge(from, present, w.checkTree)
	target, targetErr := w.judge(to, either, w.checkTree)
	if sourceErr != nil || targetErr != nil {
		return errPass
	}
	err := w.checkMove(source, target)
	if err == nil && flags&unix.RENAME_EXCHANGE != 0 {
		err = w.checkMove(target, source)
	}
	if err != nil {
		return err
	}
	w.lastCwd = workingFolder{} // it may be the folder that moves
	w.forgetRules(source)
	w.forgetRules(target)
	return disk.InCheckedParent(source, func(sourceDir int, sourceBase string) error {
		return inParent(c, target, to, func(targetDir int, targetBase string) error {
			return unix.Renameat2(sourceDir, sourceBase+from.slash(), targetDir, targetBase, flags)
		})
	})
}

// checkMove judges giving the file at one writable path another.
func (w *Warden) checkMove(from, to string) error {
	if err := w.files.CheckMove(from, to); err != nil {
		if denial, ok := errors.AsType[*grants.Denial](err); ok {
			w.noteDenial(denial)
		}
		return err
	}
	hasLink := func(way string) bool {
		resolved, err := paths.Real(from + way)
		return err != nil || resolved != from+way
	}
	if err := w.checkLinkAt(to, hasLink); err != nil {
		return err
	}
	// A child can read more than its grants, such as its own installation, and a rule
	// moves with its folder. Neither may make a file readable that was not.
	readable := func(entry string) bool { return w.Layer.Allows(entry, kernel.Read) }
	holdsRule := func(entry string) bool {
		return slices.ContainsFunc(w.Layer.Rules, func(r kernel.Rule) bool { return r.Rights&kernel.Read != 0 && paths.Within(r.Path, entry) })
	}
	movesIntoView := !readable(from) && (readable(to) || holdsRule(to))
	carriesRuleAway := !readable(to) && holdsRule(from)
	if movesIntoView || carriesRuleAway {
		return unix.EXDEV // programs then copy, which takes the right to read
	}
	return nil
}
