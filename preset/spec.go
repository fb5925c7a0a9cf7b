package preset

import (
	"cmp"
	"errors"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/internal/kernel"
	"airsl/internal/paths"
)

// A Spec is a policy as a user wrote it, in flags or in a config file. Each zero
// field leaves the choice to what lies beneath, and in the end to the preset.
//
// A policy key is spelled here and nowhere else: see Key.
type Spec struct {
	Preset  Name           `name:"policy" key:"policy" group:"Policy" placeholder:"NAME" help:"The preset to start from: trusted, confined (the default) or pure."`
	Sandbox kernel.Sandbox `name:"sandbox" key:"sandbox" group:"Policy" placeholder:"MODE" help:"The kernel layer: auto (the default), required or off."`
	grants.Request
	Memory       *ceilings.Size     `name:"memory-limit" key:"memory" group:"Ceilings" placeholder:"SIZE" help:"The most memory, such as 64MiB, or none."`
	Instructions *ceilings.Count    `name:"instruction-limit" key:"instructions" group:"Ceilings" placeholder:"N" help:"The most Lua instructions, such as 100M, or none."`
	Timeout      *ceilings.Duration `name:"timeout" key:"timeout" group:"Ceilings" placeholder:"DURATION" help:"The longest run, such as 30s, or none."`
	ChildMemory  *ceilings.Size     `name:"child-memory-limit" key:"child_memory" group:"Ceilings" placeholder:"SIZE" help:"The most memory for a program and all that it starts, or none. The default is half of the machine's."`
}

// Over returns s laid over base: grants add up, and all else that s sets wins.
func (s Spec) Over(base Spec) Spec {
	return Spec{
		Preset:       cmp.Or(s.Preset, base.Preset),
		Request:      base.Plus(s.Request),
		Memory:       cmp.Or(s.Memory, base.Memory),
		Instructions: cmp.Or(s.Instructions, base.Instructions),
		Timeout:      cmp.Or(s.Timeout, base.Timeout),
		ChildMemory:  cmp.Or(s.ChildMemory, base.ChildMemory),
		Sandbox:      cmp.Or(s.Sandbox, base.Sandbox),
	}
}

// MapRelativePaths returns s with each relative read, write and embed path rewritten.
func (s Spec) MapRelativePaths(rewrite func(kind grants.Kind, path string) string) Spec {
	s.Request = s.Plus(grants.Request{}) // a copy, whose lists are ours to change
	for kind := range grants.Kinds() {
		values := *s.Values(kind)
		for i, value := range values {
			isRelative := value != "" && value[0] != '/' && !paths.IsHomeRelative(value)
			if kind.IsPath() && isRelative {
				values[i] = rewrite(kind, value)
			}
		}
	}
	return s
}

// Resolve returns the Policy that s describes, for a script in scriptDir.
func (s Spec) Resolve(scriptDir string) (Policy, error) {
	return s.ResolveFrom(grants.Origin{ScriptDir: scriptDir})
}

// ResolveFrom is Resolve for relative paths and programs that start at origin.
func (s Spec) ResolveFrom(origin grants.Origin) (Policy, error) {
	policy, access := s.Preset.defaults()
	policy.Limits = s.Limits()

	if policy.Name == Trusted {
		if s.Sandbox == kernel.Required {
			return Policy{}, errors.New("--sandbox required contradicts the trusted policy, which has no kernel layer")
		}
		if len(Spec{Request: s.Request}.Flags()) > 0 {
			policy.Warnings = []string{"grants change nothing under the trusted policy, which already allows everything"}
		}
		policy.Grants = grants.UnrestrictedFrom(origin)
		return policy, nil
	}

	policy.Sandbox = cmp.Or(s.Sandbox, policy.Sandbox)
	s.Access |= access
	var err error
	policy.Grants, err = grants.Resolve(s.Request, origin)
	return policy, err
}

// Limits returns the ceilings that s sets, and its preset's for the others.
func (s Spec) Limits() ceilings.Limits {
	policy, _ := s.Preset.defaults()
	override(&policy.Limits.Memory, s.Memory)
	override(&policy.Limits.Instructions, s.Instructions)
	override(&policy.Limits.Timeout, s.Timeout)
	override(&policy.Limits.ChildMemory, s.ChildMemory)
	return policy.Limits
}

func override[T any](setting, with *T) {
	if with != nil {
		*setting = *with
	}
}
