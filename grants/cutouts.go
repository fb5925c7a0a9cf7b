package grants

import (
	"path"
	"slices"

	"airsl/internal/paths"
	"airsl/internal/protected"
)

// Cutouts are the protected files for a sandbox that can match a path, but can't look at
// the disk. It can't tell a project from any other folder, so every write grant counts as one.
type Cutouts struct {
	// Places are protected with all below them.
	Places []string
	// Holders are the folders above a protected place. They may be written in, but not moved or replaced.
	Holders []string
	// Patterns are protected below each of Roots.
	Roots    []string
	Patterns []protected.Pattern
	// Named are the write grants that name something protected, and so win over all the above.
	Named []string
}

// Cutouts returns what must be cut out of the write grants of s.
func (s Set) Cutouts() Cutouts {
	var c Cutouts
	granted := s.List(Write)
	if s.All(Write) {
		granted = []string{"/"}
	}
	var inGitDirs []string // the grants that hold obeyed entries, which must stay cut out
	for _, l := range s.stack() {
		if l.protection == nil {
			continue
		}
		for _, grant := range granted {
			c.Roots = append(c.Roots, rootsOf(grant, l.protection)...)
			switch {
			case l.protection.IsOrHoldsGitDirs(grant):
				inGitDirs = append(inGitDirs, grant)
			case l.protection.Unsteered().Around(grant) != nil && s.namesPlacesAround(grant):
				c.Named = append(c.Named, grant)
			}
		}
		for _, grant := range l.protection.NewGitGrants {
			if grant.Existing == nil && s.Allows(Write, grant.Path) {
				c.Named = append(c.Named, grant.Path)
			}
		}
	}
	for _, place := range s.Protected() {
		// The patterns can spare what a place can't: an agent's work areas, and a grant in a git folder.
		hasWorkAreas := protected.HasWorkAreas(place.Path) && !slices.Contains(c.Roots, place.Path)
		holdsGrant := slices.ContainsFunc(inGitDirs, func(grant string) bool { return paths.Within(grant, place.Path) })
		if !hasWorkAreas && !holdsGrant {
			c.Places = append(c.Places, place.Path)
		}
		for dir := path.Dir(place.Path); dir != "/" && s.Allows(Write, dir); dir = path.Dir(dir) {
			c.Holders = append(c.Holders, dir)
		}
	}
	for _, list := range [...]*[]string{&c.Roots, &c.Holders, &c.Named} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	if c.Roots != nil {
		c.Patterns = protected.Patterns()
		if inGitDirs == nil {
			c.Patterns = append(c.Patterns, protected.WholeGitDirs())
		}
	}
	return c
}

// rootsOf returns a write grant, and the tops of the projects that it overlaps.
func rootsOf(grant string, files *protected.Files) []string {
	roots := []string{grant}
	for _, top := range append(slices.Clip(files.Projects), files.WorkingDir) {
		overlaps := paths.Within(grant, top) || paths.Within(top, grant)
		if top != "" && overlaps {
			roots = append(roots, top)
		}
	}
	return roots
}
