// Package preset builds the immutable Policy that a script runs under, from one
// of three presets, a config file and flags.
package preset

import (
	"time"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/internal/term"
)

// A Policy is all that decides what a script can do.
type Policy struct {
	Name     Name
	Surface  Surface
	Grants   grants.Set
	Limits   ceilings.Limits
	Sandbox  Sandbox
	Warnings []string // settings that had no effect
}

// Name names a preset.
type Name string

// The presets, from most to least authority.
const (
	Trusted  Name = "trusted"
	Confined Name = "confined"
	Pure     Name = "pure"
)

// Names lists the presets.
func Names() []Name { return []Name{Trusted, Confined, Pure} }

// UnmarshalText accepts a preset's name.
func (n *Name) UnmarshalText(text []byte) (err error) {
	*n, err = term.OneOf("policy", string(text), Names()...)
	return err
}

// Surface is how much of Lua's standard library a script sees.
type Surface string

// The surfaces of Trusted, Confined and Pure.
const (
	Full       Surface = "full"       // all but debug
	Restricted Surface = "restricted" // no io, package or load; os only tells the time
	Minimal    Surface = "minimal"    // string, table, math and utf8
)

// Sandbox says how much is asked of the kernel layer.
type Sandbox string

// The settings of the kernel layer.
const (
	SandboxAuto     Sandbox = "auto"     // all that this kernel has
	SandboxRequired Sandbox = "required" // Landlock and seccomp, or refuse to run
	SandboxOff      Sandbox = "off"
)

// Sandboxes lists the settings of the kernel layer.
func Sandboxes() []Sandbox { return []Sandbox{SandboxAuto, SandboxRequired, SandboxOff} }

// UnmarshalText accepts a setting's name.
func (s *Sandbox) UnmarshalText(text []byte) (err error) {
	*s, err = term.OneOf("sandbox mode", string(text), Sandboxes()...)
	return err
}

// defaults returns a preset before any flag, and the access that it holds.
func (n Name) defaults() (Policy, grants.Access) {
	switch n {
	case Trusted:
		return Policy{Name: Trusted, Surface: Full, Sandbox: SandboxOff}, grants.AllAccess
	case Pure:
		return Policy{Name: Pure, Surface: Minimal, Sandbox: SandboxAuto, Limits: ceilings.Limits{
			Memory: 16 * ceilings.MiB, Instructions: 10e6, Timeout: ceilings.Duration(30 * time.Second),
		}}, 0
	default:
		return Policy{Name: Confined, Surface: Restricted, Sandbox: SandboxAuto, Limits: ceilings.Limits{
			Memory: 64 * ceilings.MiB, Instructions: 100e6, Timeout: ceilings.Duration(5 * time.Minute),
		}}, grants.AllAccess
	}
}

// ParseAccess returns the members of grants.Access with those names.
func ParseAccess(names []string) (grants.Access, error) {
	var access grants.Access
	for _, name := range names {
		member, ok := grants.AccessNamed(name)
		if !ok {
			return 0, term.Unknown("access", name, grants.AllAccess.Names())
		}
		access |= member
	}
	return access, nil
}
