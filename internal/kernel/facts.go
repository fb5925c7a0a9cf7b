package kernel

import "airsl/grants"

// Plan plans for the set that f was surveyed for, on this kernel. It does not look at the disk again.
func (f Facts) Plan(set grants.Set, mode Sandbox) Plan {
	return NewPlan(set, mode, Probe(), f).probedIfRequired()
}
