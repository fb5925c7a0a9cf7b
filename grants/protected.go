package grants

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"airsl/internal/paths"
	"airsl/internal/protected"
)

// Protected returns the places that s would let be written if they were not protected,
// sorted. Some may not exist. Names on the list are protected deeper in a project
// too, but only those in its top folder are returned.
func (s Set) Protected() []protected.Place {
	var places []protected.Place
	for _, l := range s.stack() {
		if l.protection == nil {
			continue
		}
		for _, place := range l.protection.Known() {
			if s.Allows(Write, place.Path) && !s.namesPlacesAround(place.Path) {
				places = append(places, place)
			}
		}
	}
	slices.SortStableFunc(places, func(a, b protected.Place) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(places, func(a, b protected.Place) bool { return a.Path == b.Path })
}

// WithPrivate returns s with read and write on these real folders, which are for a hook's
// own use. Nothing in them is protected, but if s may write elsewhere, no git folder
// can be made in those that are also caches, which outlast the call as TMPDIR does not.
func (s Set) WithPrivate(folders, caches []string) Set {
	layers := slices.Clone(s.stack())
	for i, l := range layers {
		if l.unrestricted {
			continue
		}
		wider := *l
		for _, kind := range [...]Kind{Read, Write} {
			wider.scopes[kind].Names = slices.Concat(l.scopes[kind].Names, folders)
			slices.Sort(wider.scopes[kind].Names)
		}
		if l.protection != nil {
			protection := *l.protection
			protection.Private = slices.Concat(protection.Private, folders)
			protection.Caches = slices.Concat(protection.Caches, caches)
			wider.protection = &protection
		}
		layers[i] = &wider
	}
	return Set{layers}
}

// CoversWriteGrant reports whether s allows all that a write grant on a real path would. One that
// names the place of new git folders also opens their hooks and config.
func (s Set) CoversWriteGrant(path string) bool {
	opensGitDirs := func(l *layer) bool {
		return l.protection != nil && l.protection.IsPlaceOfNewGitDirs(path) && !l.protection.IsInNewGitDir(path)
	}
	_, err := s.CheckPath(Write, path)
	return err == nil && !slices.ContainsFunc(s.stack(), opensGitDirs)
}

// namesPlacesAround reports whether a grant names each protected place around a real path.
func (s Set) namesPlacesAround(target string) bool {
	return s.checkProtected(target, (*protected.Files).Around) == nil
}

// checkProtected refuses a write to target that touches a protected place which no grant names.
func (s Set) checkProtected(target string, touched func(*protected.Files, string) []protected.Place) error {
	for _, l := range s.stack() {
		if l.protection == nil {
			continue
		}
		for _, place := range touched(l.protection, target) {
			if !l.names(place, target) && !l.protection.IsInNewGitDir(place.Path) {
				return l.denyProtected(place, target)
			}
		}
	}
	return nil
}

// denyProtected words the refusal, with the path that a grant would have to name as its subject.
func (l *layer) denyProtected(place protected.Place, target string) *Denial {
	d := Set{[]*layer{l}}.deny(l, Write, target) // a handle on the place does not count as naming it
	switch holder := l.protection.HolderOfNew(target); {
	case holder != "":
		d.Subject = holder // git may choose another name next time
	case place.Reason == protected.HoldsCommits, !paths.Within(target, place.Path):
		d.Subject = place.Path
	}
	d.Reason = place.Reason + ", so only a write grant that names it covers it"
	if place.Reason == protected.HoldsApprovals {
		d.Reason, d.Final = place.Reason+", so no grant covers it", true
	}
	return d
}

// names reports whether l has a write grant that covers target in place: on a part
// of the place, on the place itself, or on a protected folder that holds it.
func (l *layer) names(place protected.Place, target string) bool {
	if place.Reason == protected.HoldsApprovals {
		return false
	}
	return slices.ContainsFunc(l.scopes[Write].Names, func(grant string) bool {
		switch {
		case grant == place.Path:
			return true
		case paths.Within(grant, place.Path):
			return paths.Within(target, grant)
		}
		return paths.Within(place.Path, grant) && l.isProtectedWhole(grant)
	})
}

// isProtectedWhole reports whether a folder is itself a place, so that naming it names all the places in it.
func (l *layer) isProtectedWhole(folder string) bool {
	isThatPlace := func(place protected.Place) bool {
		return place.Path == folder && place.Reason != protected.HoldsCommits
	}
	return !protected.IsDotGit(folder) && slices.ContainsFunc(l.protection.Unsteered().Around(folder), isThatPlace)
}

// checkCarried refuses to move a folder if something in it is protected where it is, or
// would be where it goes. A round trip could otherwise rewrite that, or a detour plant it.
func (s Set) checkCarried(from, to string) error {
	if s.innermost(func(l *layer) bool { return l.protection != nil }) == nil {
		return nil
	}
	folder, err := os.OpenFile(from, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENOENT) {
		return nil
	} else if err != nil {
		return err
	}
	subfolders, err := s.checkEntriesCarried(folder, from, to)
	folder.Close() // before going down, so that depth costs no descriptors
	for i := 0; err == nil && i < len(subfolders); i++ {
		err = s.checkCarried(from+subfolders[i], to+subfolders[i])
	}
	return err
}

func (s Set) checkEntriesCarried(folder *os.File, from, to string) (subfolders []string, err error) {
	const batch = 256
	for {
		entries, err := folder.ReadDir(batch)
		if errors.Is(err, io.EOF) {
			return subfolders, nil
		} else if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := "/" + entry.Name()
			if err := s.checkEntryCarried(from+name, to+name, entry.Type()&os.ModeSymlink != 0); err != nil {
				return nil, err
			}
			if entry.IsDir() {
				subfolders = append(subfolders, name)
			}
		}
	}
}

func (s Set) checkEntryCarried(from, to string, isLink bool) error {
	return s.checkProtected(to, func(files *protected.Files, _ string) []protected.Place { return files.Carried(from, to, isLink) })
}
