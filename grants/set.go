// Package grants decides whether a path, program, variable or host is allowed,
// narrows that authority, and words the refusal.
//
//   - A Request is authority as a user wrote it, and Resolve makes a Set of it.
//   - A subject is what a script or program asks to reach, and its Kind says how.
//   - A layer holds a Scope for each Kind. A Set allows what all of its layers do.
//   - A Denial says which layer refused a subject, and what would grant it.
package grants

import (
	"slices"
	"strings"

	"airsl/internal/paths"
	"airsl/internal/protected"
)

// A Set is an immutable amount of authority. The zero Set grants nothing.
//
// It is a stack of layers: the policy's, then one for each block or handle that
// narrowed it. A subject is allowed only if every layer allows it, so adding a
// layer can't widen a Set, and a refusal knows which layer it came from.
type Set struct{ layers []*layer }

type layer struct {
	label        string // the block or handle; empty for a policy
	unrestricted bool
	scopes       [kindCount]Scope
	access       Access
	verdicts     Verdicts
	listen       bool
	childSockets bool
	withheld     []string // real paths that may not be read, whatever the scope says

	pinned     map[string]string // a policy's programs as written → absolute path, "" if missing
	searchPath []string          // where a policy finds any other program; nil for this process's PATH
	protection *protected.Files  // set in the outermost layer that has write grants
}

var (
	everything = layer{
		unrestricted: true,
		scopes: [kindCount]Scope{
			Read: {All: true}, Write: {All: true}, Exec: {All: true},
			Env: {All: true}, Net: {All: true}, Embed: {All: true},
		},
		access:       AllAccess,
		verdicts:     AllVerdicts,
		listen:       true,
		childSockets: true,
	}
	everythingStack = []*layer{&everything}
	nothingStack    = []*layer{{}}
)

// Unrestricted returns the Set that allows everything.
func Unrestricted() Set { return Set{everythingStack} }

// UnrestrictedFrom is Unrestricted, with programs found in the search path of origin.
func UnrestrictedFrom(origin Origin) Set {
	l := everything
	l.searchPath = origin.searchPath()
	return Set{[]*layer{&l}}
}

// IsUnrestricted reports whether s is Unrestricted and has not been narrowed.
func (s Set) IsUnrestricted() bool {
	return s.innermost(func(l *layer) bool { return !l.unrestricted }) == nil
}

func (s Set) stack() []*layer {
	if s.layers == nil {
		return nothingStack
	}
	return s.layers
}

// Intersect returns the Set that allows just what both s and other allow.
// It allocates nothing when one of them was narrowed from the other.
func (s Set) Intersect(other Set) Set {
	long, short := s.stack(), other.stack()
	if len(short) > len(long) {
		long, short = short, long
	}
	merged := slices.Clip(long)
	for i, l := range short {
		if l != long[i] && !slices.Contains(long, l) {
			merged = append(merged, l)
		}
	}
	return Set{merged}
}

func (l *layer) allows(kind Kind, subject string) bool {
	sc := &l.scopes[kind]
	switch {
	case kind == Read && slices.ContainsFunc(l.withheld, func(place string) bool { return paths.Within(subject, place) }):
		return false
	case sc.All:
		return true
	case !kind.IsPath():
		return sc.has(subject)
	case inProcfs(subject):
		return false
	}
	for end := len(subject); end > 0; end = strings.LastIndexByte(subject[:end], '/') {
		if sc.has(subject[:end]) {
			return true
		}
	}
	return sc.has("/")
}

// Allows reports whether s covers a subject that is already in canonical form: a
// real path, a program, a variable or host:port. It touches no disk. A write must
// go through CheckPath instead, which also knows the protected files.
func (s Set) Allows(kind Kind, subject string) bool { return s.refuser(kind, subject) == nil }

// refuser returns the innermost layer that refuses the subject, or nil.
func (s Set) refuser(kind Kind, subject string) *layer {
	return s.innermost(func(l *layer) bool { return !l.allows(kind, subject) })
}

// emptyLayer returns the outermost layer that grants nothing of that kind, or nil.
// Those inside it may be empty only because Narrow dropped their paths.
func (s Set) emptyLayer(kind Kind) *layer {
	for _, l := range s.stack() {
		if sc := &l.scopes[kind]; !sc.All && len(sc.Names) == 0 {
			return l
		}
	}
	return nil
}

func (s Set) innermost(match func(*layer) bool) *layer {
	for _, l := range slices.Backward(s.stack()) {
		if match(l) {
			return l
		}
	}
	return nil
}

// All reports whether s grants the whole kind, through `*` or by being unrestricted.
func (s Set) All(kind Kind) bool {
	return s.innermost(func(l *layer) bool { return !l.scopes[kind].All }) == nil
}

// Holds reports whether s grants anything of that kind.
func (s Set) Holds(kind Kind) bool { return s.All(kind) || len(s.List(kind)) > 0 }

// List returns what s grants by name, sorted and never nil: real paths, programs
// as written, variables or host:port pairs. All tells whether there is more.
func (s Set) List(kind Kind) []string {
	names := []string{}
	for _, l := range s.stack() {
		names = append(names, l.scopes[kind].Names...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !s.Allows(kind, name) })
}

// Access returns the ambient facilities that s holds.
func (s Set) Access() Access {
	access := AllAccess
	for _, l := range s.stack() {
		access &= l.access
	}
	return access
}

// ChildSockets reports whether child processes may open sockets.
func (s Set) ChildSockets() bool {
	return s.innermost(func(l *layer) bool { return !l.childSockets }) == nil
}

// Listen reports whether child processes may listen on loopback. Leave to open any socket includes that.
func (s Set) Listen() bool {
	return s.innermost(func(l *layer) bool { return !l.listen && !l.childSockets }) == nil
}

// Verdicts returns the verdicts that s may give an agent, besides those that need no grant.
func (s Set) Verdicts() Verdicts {
	verdicts := AllVerdicts
	for _, l := range s.stack() {
		verdicts &= l.verdicts
	}
	return verdicts
}

// CheckAccess returns a *Denial unless s holds every member of want.
func (s Set) CheckAccess(want Access) error {
	l := s.innermost(func(l *layer) bool { return want&^l.access != 0 })
	if l == nil {
		return nil
	}
	return &Denial{
		Subject: (want &^ l.access).Names()[0],
		Granted: s.Access().Names(),
		By:      l.label,
	}
}

// check returns a *Denial unless s allows the canonical subject.
func (s Set) check(kind Kind, subject string) error {
	if l := s.refuser(kind, subject); l != nil {
		return s.deny(l, kind, subject)
	}
	return nil
}

// Is reports whether s is other itself, with no block or handle between them.
func (s Set) Is(other Set) bool { return slices.Equal(s.layers, other.layers) }
