package launcher

import (
	"airsl/ceilings"
	"airsl/internal/child"
	"airsl/internal/kernel"
	"airsl/internal/protected/survey"
	"airsl/preset"
)

// plan returns the kernel rules for running scripts from these folders under policy.
func plan(policy preset.Policy, folders ...string) kernel.Plan {
	return kernel.Prepare(policy.Grants, policy.Sandbox, folders...)
}

func (l Launch) plan() kernel.Plan {
	if l.facts == nil {
		return plan(l.Policy, l.Script.Folder.Dir)
	}
	return l.facts.Plan(l.Policy.Grants, l.Policy.Sandbox)
}

// confine paces the collector and applies the kernel rules, once and for good.
// The caller must close the Spawner.
func confine(rules kernel.Plan, limits ceilings.Limits) (*child.Spawner, error) {
	ceilings.PaceCollector(limits)
	return child.Apply(rules)
}

// confined is the one way through: plan, open the audit log, apply, run body, close.
func (l Launch) confined(body func(*run) Outcome) Outcome {
	rules := l.withStates(l.plan())
	if l.protection == nil {
		l.protection = survey.Run("")
	}
	apply := func(l Launch) Outcome {
		var err error
		if l.children, err = confine(rules, l.Policy.Limits); err != nil {
			return Fault(err)
		}
		defer l.children.Close()
		return l.supervise(body)
	}
	if l.Audit == nil {
		return apply(l)
	}
	return l.audited(rules, apply) // the log lies outside the grants, so it is opened first
}
