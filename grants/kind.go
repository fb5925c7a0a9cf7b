package grants

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Kind is a sort of thing that is granted by name.
type Kind uint8

// The kinds of grant. None marks a function that needs no grant.
const (
	None Kind = iota
	Read
	Write
	Exec
	Env
	Net
	Embed
	kindCount
)

var kindNames = [kindCount]string{"none", "read", "write", "exec", "env", "net", "embed"}

// Kinds yields every kind but None, in the order that reports use.
func Kinds() iter.Seq[Kind] {
	return func(yield func(Kind) bool) {
		for k := Read; k < kindCount && yield(k); k++ {
		}
	}
}

func (k Kind) String() string { return kindNames[k] }

// Flag returns the command-line flag that grants this kind.
func (k Kind) Flag() string {
	if k == Embed {
		return "--embed"
	}
	return "--allow-" + k.String()
}

// IsPath reports whether grants of this kind name files and folders.
func (k Kind) IsPath() bool { return k == Read || k == Write || k == Embed }

// Access is a set of ambient facilities, each held whole or not at all.
type Access uint8

// The members of Access.
const (
	Stdin Access = 1 << iota
	Stdout
	Stderr
	Clock
	Cwd
	Require
	Zones

	AllAccess = Zones<<1 - 1
)

// AccessFlag is the command-line flag that grants a member of Access.
const AccessFlag = "--allow-access"

var accessNames = [...]string{"stdin", "stdout", "stderr", "clock", "cwd", "require", "zones"}

// AccessNamed returns the member of Access with that name, if there is one.
func AccessNamed(name string) (Access, bool) {
	i := slices.Index(accessNames[:], name)
	if i < 0 {
		return 0, false
	}
	return 1 << i, true
}

// Names returns the names of the members of a, never nil.
func (a Access) Names() []string {
	names := make([]string, 0, bits.OnesCount8(uint8(a)))
	for i, name := range accessNames {
		if a&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (a Access) String() string { return strings.Join(a.Names(), ", ") }
