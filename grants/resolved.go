package grants

import (
	"slices"

	"airsl/internal/protected"
)

// Resolved is a policy's Set as plain data, so that one process can resolve a policy and
// another hold it without looking anything up again. The zero Resolved grants nothing.
type Resolved struct {
	// Unrestricted makes every other field but Path meaningless.
	Unrestricted bool

	Read, Write, Exec, Env, Net, Embed Scope

	Access       Access
	Verdicts     Verdicts
	Listen       bool
	ChildSockets bool

	// Programs are those that Exec names, as they were pinned.
	Programs []Program
	// Path is the search path for any other program.
	Path []string
	// Protection is nil if nothing may be written.
	Protection *protected.Files
}

// A Scope is what is granted of one kind.
type Scope struct {
	All   bool
	Names []string // sorted real paths, programs, variables or host:port pairs
}

func (sc *Scope) has(name string) bool {
	_, found := slices.BinarySearch(sc.Names, name)
	return found
}

func (r *Resolved) scopes() [kindCount]*Scope {
	return [kindCount]*Scope{Read: &r.Read, Write: &r.Write, Exec: &r.Exec, Env: &r.Env, Net: &r.Net, Embed: &r.Embed}
}

// Resolved returns s as plain data. It panics if s was narrowed, since one layer can't stand for several.
func (s Set) Resolved() Resolved {
	layers := s.stack()
	if len(layers) > 1 {
		panic("grants: a narrowed Set has no Resolved form")
	}
	l := layers[0]
	r := Resolved{
		Unrestricted: l.unrestricted,
		Access:       l.access,
		Verdicts:     l.verdicts,
		Listen:       l.listen,
		ChildSockets: l.childSockets,
		Programs:     s.Programs(),
		Path:         slices.Clone(s.searchPath()),
		Protection:   l.protection,
	}
	for kind := range Kinds() {
		*r.scopes()[kind] = l.scopes[kind].clone()
	}
	return r
}

// Set returns the Set that r was made from. It touches no disk.
func (r Resolved) Set() Set {
	searchPath := append([]string{}, r.Path...) // never nil, which would mean this process's PATH
	if r.Unrestricted {
		return UnrestrictedFrom(Origin{Path: searchPath})
	}
	l := &layer{
		access:       r.Access,
		verdicts:     r.Verdicts,
		listen:       r.Listen,
		childSockets: r.ChildSockets,
		pinned:       map[string]string{},
		searchPath:   searchPath,
		protection:   r.Protection,
	}
	for kind := range Kinds() {
		l.scopes[kind] = r.scopes()[kind].clone()
	}
	for _, program := range r.Programs {
		l.pinned[program.Name] = program.Path
	}
	return Set{[]*layer{l}}
}

func (sc *Scope) clone() Scope { return Scope{sc.All, slices.Clone(sc.Names)} }
