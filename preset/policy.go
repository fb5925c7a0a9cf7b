// Package preset builds the immutable Policy that a script runs under, from one
// of three presets, a config file and flags.
package preset

import (
	"time"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/internal/kernel"
	"airsl/internal/term"
)

// A Policy is all that decides what a script can do.
type Policy struct {
	Name     Name
	Surface  grants.Surface
	Grants   grants.Set
	Limits   ceilings.Limits
	Sandbox  kernel.Sandbox
	Warnings []string // settings that had no effect
}

// A Plain is a Policy as plain data, for another process.
type Plain struct {
	Name    Name
	Surface grants.Surface
	Grants  grants.Resolved
	Limits  ceilings.Limits
	Sandbox kernel.Sandbox
}

// Plain returns p without its warnings.
func (p Policy) Plain() Plain {
	return Plain{p.Name, p.Surface, p.Grants.Resolved(), p.Limits, p.Sandbox}
}

// Policy returns the Policy that p was made from. It touches no disk.
func (p Plain) Policy() Policy {
	return Policy{Name: p.Name, Surface: p.Surface, Grants: p.Grants.Set(), Limits: p.Limits, Sandbox: p.Sandbox}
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

// Choices lists the presets' names.
func (Name) Choices() []string { return term.Strings(Names()) }

// UnmarshalText accepts a preset's name.
func (n *Name) UnmarshalText(text []byte) (err error) {
	*n, err = term.OneOf("policy", string(text), Names()...)
	return err
}

// defaults returns a preset before any flag, and the access that it holds.
func (n Name) defaults() (Policy, grants.Access) {
	switch n {
	case Trusted:
		return Policy{Name: Trusted, Surface: grants.Full, Sandbox: kernel.Off}, grants.AllAccess
	case Pure:
		return Policy{Name: Pure, Surface: grants.Minimal, Sandbox: kernel.Auto, Limits: ceilings.Limits{
			Memory: 16 * ceilings.MiB, Instructions: 10e6, Timeout: ceilings.Duration(30 * time.Second),
			ChildMemory: ceilings.DefaultChildMemory(),
		}}, 0
	default:
		return Policy{Name: Confined, Surface: grants.Restricted, Sandbox: kernel.Auto, Limits: ceilings.Limits{
			Memory: 64 * ceilings.MiB, Instructions: 100e6, Timeout: ceilings.Duration(5 * time.Minute),
			ChildMemory: ceilings.DefaultChildMemory(),
		}}, grants.AllAccess
	}
}
