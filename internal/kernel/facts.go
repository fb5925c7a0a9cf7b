package kernel

import (
	"slices"

	"airsl/grants"
)

// Plan plans for the set that f was surveyed for, on this kernel. It does not look at the disk again.
func (f Facts) Plan(set grants.Set, mode Sandbox) Plan {
	return NewPlan(set, mode, Probe(), f).probedIfRequired()
}

// Without returns f without some of the rules for programs and for git.
func (f Facts) Without(isDropped func(Rule) bool) Facts {
	if f.Baseline == nil {
		return f
	}
	filter := func(rules []Rule) []Rule { return slices.DeleteFunc(slices.Clone(rules), isDropped) }
	baseline := *f.Baseline
	baseline.Programs = slices.Clone(baseline.Programs)
	for i := range baseline.Programs {
		baseline.Programs[i].Rules = filter(baseline.Programs[i].Rules)
	}
	if git := baseline.GitRules; git != nil {
		baseline.GitRules = &GitRules{View: git.View, Shared: filter(git.Shared), WorkTree: filter(git.WorkTree)}
	}
	f.Baseline = &baseline
	return f
}

// HoldsFiles reports whether the kernel keeps p's children from writing outside their grants.
func (p Plan) HoldsFiles() bool {
	return p.Own != nil && (p.Support.Landlock > 0 || p.Support.ProbeWarden().HasSeatbelt())
}

// HasWarden reports whether a warden makes each change to a file for p's children.
func (p Plan) HasWarden() bool { return p.Own != nil && p.Support.ProbeWarden().HasWarden() }

// ReadOnlyRules returns the rules that let a program read and run what is at some real paths.
func ReadOnlyRules(places []string) []Rule { return existing(FromPrivate, Read|Execute, places...) }
