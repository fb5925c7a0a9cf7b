package kernel

import (
	"slices"

	"airsl/grants"
)

const dnsPort = 53

// A Plan is everything that the kernel is asked to enforce for one policy.
type Plan struct {
	Mode    Sandbox
	Support Support
	// Own is the layer for airsl's process. It is nil under Off and under
	// unrestricted grants. Children inherit it, so it covers all that they need.
	Own *Layer

	grants grants.Set
	facts  Facts
}

// Prepare probes the kernel, surveys the disk and plans. Scripts are the files
// and folders that airsl loads Lua from once it is confined, if set allows require.
func Prepare(set grants.Set, mode Sandbox, scripts ...string) Plan {
	return NewPlan(set, mode, Probe(), Survey(set, scripts...)).probedIfRequired()
}

// PrepareForChildren is Prepare for a process that only starts programs, and is not confined itself.
func PrepareForChildren(set grants.Set, mode Sandbox) Plan {
	p := Plan{Mode: mode, Support: Probe(), grants: set}
	if !set.IsUnrestricted() {
		p.facts.Baseline = SurveyBaseline(set)
	}
	return p.probedIfRequired()
}

// Probed returns p with what stops its children from having a warden, if anything
// does. Finding that out can take a process, so most runs wait until one is needed.
func (p Plan) Probed() Plan {
	if p.grants.Holds(grants.Exec) {
		p.Support = p.Support.ProbeWarden()
	}
	return p
}

func (p Plan) probedIfRequired() Plan {
	if p.Mode == Required {
		return p.Probed()
	}
	return p
}

// NewPlan plans the layers for set. It makes no system call.
func NewPlan(set grants.Set, mode Sandbox, support Support, facts Facts) Plan {
	p := Plan{Mode: mode, Support: support, grants: set, facts: facts}
	if mode != Off && !set.IsUnrestricted() {
		own := p.ownLayer()
		p.Own = &own
	}
	return p
}

// Level sums up what the kernel enforces on airsl under p.
func (p Plan) Level() Level {
	holdsChildren := p.Mode != Off && p.facts.Baseline != nil
	if p.Own == nil && !holdsChildren {
		return LevelOff
	}
	return p.Support.Level()
}

// Check returns the reason why Apply would refuse to run, or nil.
func (p Plan) Check() error {
	if p.Mode != Required {
		return nil
	}
	return p.Support.require(p.grants.Holds(grants.Exec))
}

func (p Plan) ownLayer() Layer {
	set := p.grants
	hasChildren := set.Holds(grants.Exec)
	layer := Layer{Rules: slices.Clone(p.facts.Own), Refused: Escapes}
	if hasChildren && p.Support.HasWarden() {
		layer.Refused |= Watching
	} else if layer.Refused |= Peeking; !set.Holds(grants.Write) {
		layer.Refused |= Metadata
	}

	if hasChildren {
		for i, rule := range layer.Rules {
			if rule.Source == FromGrant && rule.Rights&Read != 0 {
				layer.Rules[i].Rights |= Execute
			}
		}
		layer.Rules = append(layer.Rules, p.facts.Baseline.rules(set, true)...)
		layer.Rules = append(layer.Rules, Rule{Path: p.facts.Baseline.TempParent, Rights: Prune, Source: FromTemp})
		layer.Rules = append(layer.Rules, Rule{Path: "/proc", Rights: Read, Source: FromWarden})
	} else {
		layer.Refused |= Exec
	}

	switch {
	case hasChildren && set.ChildSockets():
		layer.AnyPort = true
	case set.Holds(grants.Net):
		layer.Refused |= LocalSockets
		layer.AnyPort = set.All(grants.Net)
		if !layer.AnyPort {
			layer.Ports = append(slices.Concat(set.Ports(), p.facts.ProxyPorts), dnsPort)
		}
	default:
		layer.Refused |= Sockets
	}
	// The warden binds and connects for children, at ports that are chosen later.
	if layer.Refused&Watching != 0 && usesNetwork(set) {
		layer.AnyPort, layer.Ports = true, nil
	}
	return layer
}

// Child returns the layer for a child of the policy itself, outside any block.
// It is nil if children are not confined, or there can be none.
func (p Plan) Child(isGit bool) *Layer {
	if p.Own == nil || !p.grants.Holds(grants.Exec) {
		return nil
	}
	layer := p.facts.Baseline.ChildLayer(p.grants, isGit)
	return &layer
}

func grantedPaths(set grants.Set, kind grants.Kind) []string {
	if set.All(kind) {
		return []string{"/"}
	}
	return set.List(kind)
}

// grantRules returns the rules for one granted path. A grant on "/" becomes one
// on each of its entries but /proc, which holds every process's environment.
func grantRules(path string, rights Rights, topLevel []Rule) []Rule {
	if path != "/" {
		return []Rule{{Path: path, Rights: rights, Source: FromGrant}}
	}
	rules := make([]Rule, 0, len(topLevel)+1)
	if rights&Read != 0 {
		rules = append(rules, Rule{Path: "/", Rights: List, Source: FromGrant})
	}
	for _, entry := range topLevel {
		entry.Rights = rights
		rules = append(rules, entry)
	}
	return rules
}

// Baseline returns what children need beyond their grants, or nil if no program is granted by name.
func (p Plan) Baseline() *Baseline { return p.facts.Baseline }

// Grants returns the authority that p was made for.
func (p Plan) Grants() grants.Set { return p.grants }
