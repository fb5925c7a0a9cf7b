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
	for _, l := range s.stack() {
		if l.protection == nil {
			continue
		}
		for _, grant := range granted {
			c.Roots = append(c.Roots, grant)
			for _, top := range append(slices.Clip(l.protection.Projects), l.protection.WorkingDir) {
				if top != "" && (paths.Within(grant, top) || paths.Within(top, grant)) {
					c.Roots = append(c.Roots, top)
				}
			}
			if !protected.IsDotGit(grant) && l.protection.Why(grant) != "" && s.checkProtected(grant, (*protected.Files).Around) == nil {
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
		// An agent's folder is left to the patterns, which spare its work areas.
		if !protected.HasWorkAreas(place.Path) || slices.Contains(c.Roots, place.Path) {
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
	}
	return c
}
