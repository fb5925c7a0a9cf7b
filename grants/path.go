package grants

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"airsl/internal/paths"
	"airsl/internal/protected"
	"airsl/internal/term"
)

// procfs is never granted: /proc/*/environ would hand over every variable.
const (
	procfs       = "/proc"
	procfsReason = "is in procfs, which no grant covers because it exposes other processes and their variables"
)

func inProcfs(path string) bool { return paths.Within(path, procfs) }

// CheckPath returns the real path that name leads to, or a *Denial unless s
// grants it for that kind. With no grant of the kind it touches no disk.
//
// The answer is stale as soon as it is given, so the result must be opened
// without following links. Package disk does that.
func (s Set) CheckPath(kind Kind, name string) (string, error) {
	return s.checkResolved(kind, name, paths.FollowLinks)
}

// CheckEntry is CheckPath for the folder entry itself: a final link is not followed.
func (s Set) CheckEntry(kind Kind, name string) (string, error) {
	return s.checkResolved(kind, name, func(abs string) (string, error) {
		dir, base := path.Split(strings.TrimRight(abs, "/"))
		if base == "" || base == "." || base == ".." {
			return paths.FollowLinks(abs)
		}
		dir, err := paths.FollowLinks(dir)
		return paths.Join(dir, base), err
	})
}

// CheckTree is CheckEntry for moving, replacing or removing an entry with all
// that lies below it, or for making it a link.
func (s Set) CheckTree(name string) (string, error) {
	resolved, err := s.CheckEntry(Write, name)
	if err != nil {
		return "", err
	}
	return resolved, s.checkProtected(resolved, (*protected.Files).Below)
}

// CheckRemoval is CheckTree for removing one file or empty folder. It lets git clear away a worktree
// or submodule that it could not finish, which would stand in the way of the next try.
func (s Set) CheckRemoval(name string) (string, error) {
	resolved, err := s.CheckEntry(Write, name)
	if err != nil {
		return "", err
	}
	return resolved, s.checkProtected(resolved, func(p *protected.Files, target string) []protected.Place {
		if p.HolderOfNew(target) != "" {
			return nil
		}
		return p.Below(target)
	})
}

// Guess returns what CheckPath would if name passes through no link, and false if
// that takes more than a look at its text. It spares the common case a system
// call for each folder: an open that follows no links proves the guess right.
func (s Set) Guess(kind Kind, name string) (string, bool) {
	if s.emptyLayer(kind) != nil {
		return "", false
	}
	abs, err := paths.Absolute(name)
	if err != nil || strings.Contains(abs, "/..") {
		return "", false
	}
	abs = path.Clean(abs)
	return abs, s.Allows(kind, abs) && (kind != Write || s.namesPlacesAround(abs))
}

func (s Set) checkResolved(kind Kind, name string, resolve func(string) (string, error)) (string, error) {
	if l := s.emptyLayer(kind); l != nil {
		return "", s.deny(l, kind, name)
	}
	abs, err := paths.Absolute(name)
	if err != nil {
		return "", err
	}
	resolved, err := resolve(abs)
	if denial := s.check(kind, resolved); denial != nil {
		return "", denial
	}
	switch {
	case errors.Is(err, paths.ErrParentOfNoFolder) && !s.IsUnrestricted():
		return "", &Denial{Kind: kind, Subject: name, Reason: "can't be checked: " + err.Error(), Final: true}
	case err != nil:
		return "", &fs.PathError{Op: "resolve", Path: name, Err: err}
	case kind == Write:
		return resolved, s.checkProtected(resolved, (*protected.Files).Around)
	}
	return resolved, nil
}

// CheckMove returns a *Denial if moving one real path to another would make
// readable what is not, or would carry something to or from a protected place.
// Both paths must have passed CheckTree.
func (s Set) CheckMove(from, to string) error {
	for _, kind := range [...]Kind{Read, Embed} {
		for _, exposed := range append(s.List(kind), to) {
			if !paths.Within(exposed, to) || !s.Allows(kind, exposed) {
				continue
			}
			origin := from + exposed[len(to):]
			if l := s.refuser(Read, origin); l != nil && !s.Allows(kind, origin) {
				d := s.deny(l, Read, origin)
				d.Reason = "would become readable at " + term.Quote(exposed) + ", and " + d.outside()
				return d
			}
		}
	}
	return s.checkCarried(from, to)
}

// ProcfsDenial is the refusal of a file that turns out to be in procfs, mounted
// somewhere other than /proc.
func ProcfsDenial(kind Kind, name string) *Denial {
	return &Denial{Kind: kind, Subject: name, Reason: procfsReason, Final: true}
}
