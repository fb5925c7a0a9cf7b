package caps

import (
	"slices"
	"strings"

	"airsl/grants"
)

// reach is a set of kinds of grant, members of grants.Access and grants.Verdicts, and the flags below.
type reach uint32

const (
	reachTrusted reach = 1 << (16 + iota) // only the trusted policy allows it
	reachUnsure                           // there is a doubt
	reachOpen                             // there is an open doubt
)

func accessReach(access grants.Access) reach { return reach(access) }
func verdictReach(v grants.Verdicts) reach   { return reach(v) << 24 }
func (r reach) verdicts() grants.Verdicts    { return grants.Verdicts(r >> 24) }
func kindReach(kind grants.Kind) reach       { return 1 << (8 + kind) }

// A node is a function, or what an escaped value lets other code do.
type node struct {
	uses       []use
	doubts     []doubt
	suspicions []suspicion
	next       []*node
	// reach covers the nodes that this one leads to. It is set last.
	reach reach
}

// A use is one need of one call.
type use struct {
	reach   reach
	kind    grants.Kind
	subject *value // if there is a kind
	limited bool   // the subject is a handle's limit, not an argument
	by      string
	at      Place // zero for a function that escaped
}

type doubt struct {
	Doubt
	open bool
}

// A suspicion is a doubt if the script may have put a function under key.
type suspicion struct {
	key string
	doubt
}

func (a *analysis) newNode() *node {
	n := &node{}
	a.nodes = append(a.nodes, n)
	return n
}

// expose counts against n all that other code could do with the values.
func (a *analysis) expose(n *node, exposed values, at Place) {
	for _, v := range exposed {
		if v.table == nil && v.function == nil && v.native == nil {
			continue
		}
		n.next = append(n.next, a.exposureOf(v))
		if v.isChecked() {
			n.doubts = append(n.doubts, doubt{Doubt{at, "passes " + v.text + " as a value"}, true})
		}
	}
}

// isChecked reports whether v is airsl's, and hides a need when it escapes.
func (v *value) isChecked() bool {
	if n := v.native; n != nil {
		hasNeeds := n.reach != 0 || n.loads || n.blind != nil
		return hasNeeds || n.gives != nil && n.gives().isChecked()
	}
	return v.table != nil && v.table.provided != nil && v.table.provided.isChecked
}

// exposureOf returns v's node, which is filled in once every cell is complete.
func (a *analysis) exposureOf(v *value) *node {
	if v.exposure == nil {
		v.exposure = a.newNode()
		a.exposed = append(a.exposed, v)
	}
	return v.exposure
}

func (a *analysis) fillExposure(v *value) {
	n := v.exposure
	switch v.kind {
	case kindClosure:
		f := v.function
		n.next = append(n.next, f.node)
		a.expose(n, f.results.values, Place{f.file.Path, f.syntax.Line})
	case kindNative:
		n.uses = append(n.uses, use{reach: v.native.reach, by: v.text})
		if v.native.blind != nil {
			n.uses = append(n.uses, v.native.blind()...)
		}
		if v.native.gives != nil {
			n.next = append(n.next, a.exposureOf(v.native.gives()))
		}
		if v.native.loads && !a.Bundled {
			n.uses = append(n.uses, use{reach: accessReach(grants.Require), by: v.text})
		}
	case kindTable:
		p := v.table.provided
		if p == nil {
			a.expose(n, v.table.all.values, v.table.at)
			return
		}
		if p.trusted {
			n.uses = append(n.uses, use{reach: reachTrusted, by: v.text})
		}
		for _, member := range slices.Concat(p.sortedMembers(), v.table.all.values) {
			// Below trusted these members are absent, so handing on _G or os does not call for it.
			if !member.isTrusted() {
				n.next = append(n.next, a.exposureOf(member))
			}
		}
	}
}

func (v *value) isTrusted() bool {
	return (v.native != nil && v.native.reach == reachTrusted) ||
		(v.table != nil && v.table.provided != nil && v.table.provided.trusted)
}

// connect completes the graph, and returns the node of the whole program.
func (a *analysis) connect(entries []*file) *node {
	whole, escaped := a.newNode(), a.newNode()
	for _, f := range a.files {
		f.whole = a.newNode()
		for _, function := range f.functions {
			f.whole.next = append(f.whole.next, function.node)
		}
	}
	for _, f := range entries {
		whole.next = append(whole.next, f.whole)
		a.expose(f.whole, f.main.results.values, Place{f.Path, f.main.syntax.Body.EndLine})
	}
	for _, o := range a.overflows {
		a.expose(o.overflow, o.values, o.at)
	}
	a.expose(escaped, a.escaped, Place{})
	for i := 0; i < len(a.exposed); i++ { //nolint:intrange // the list grows
		a.fillExposure(a.exposed[i])
	}
	a.propagate()
	// Code that runs unseen has escaped, so it matters only if something that escaped has needs.
	if escaped.reach&^reachUnsure != 0 {
		a.doubtHiddenCalls()
		a.propagate()
	}
	return whole
}

// doubtHiddenCalls covers the functions that may run with no call in sight:
// metamethods, and those that pose as a built-in function.
func (a *analysis) doubtHiddenCalls() {
	planted, anywhere := a.plantedKeys()
	metamethods := anywhere
	for name := range planted {
		metamethods = metamethods || strings.HasPrefix(name, "__")
	}
	metamethods = metamethods && len(a.metaResults.values) > 0
	for _, f := range a.functions {
		for _, s := range f.suspicions {
			if anywhere || planted[s.key] {
				f.doubts = append(f.doubts, s.doubt)
			}
		}
		if metamethods && len(f.doubts) == 0 {
			at := Place{f.file.Path, max(f.syntax.Line, 1)}
			f.doubts = append(f.doubts, doubt{Doubt: Doubt{at, "may run a metamethod, and one of them reaches outside the script"}})
		}
	}
}

// plantedKeys returns the keys under which an escaped table may hold a
// function of the script's choosing, and whether that may be any key.
func (a *analysis) plantedKeys() (planted map[string]bool, anywhere bool) {
	callable := func(c *cell) bool {
		return slices.ContainsFunc(c.values, func(v *value) bool { return !v.isData() && v.kind != kindTable && v != tampering })
	}
	planted = map[string]bool{}
	for _, v := range append(values{{table: &a.elsewhere}}, a.escaped...) {
		if v.table == nil {
			continue
		}
		anywhere = anywhere || callable(&v.table.computed)
		for k, c := range v.table.fields {
			if k.class == namedKey && callable(c) {
				planted[k.name] = true
			}
		}
	}
	return planted, anywhere
}

// propagate sets the reach of every node.
func (a *analysis) propagate() {
	callers := map[*node][]*node{}
	for _, n := range a.nodes {
		for _, u := range n.uses {
			n.reach |= u.reach
		}
		for _, d := range n.doubts {
			n.reach |= reachUnsure
			if d.open {
				n.reach |= reachOpen
			}
		}
		for _, next := range n.next {
			callers[next] = append(callers[next], n)
		}
	}
	for queue := slices.Clone(a.nodes); len(queue) > 0; queue = queue[1:] {
		for _, caller := range callers[queue[0]] {
			if queue[0].reach&^caller.reach != 0 {
				caller.reach |= queue[0].reach
				queue = append(queue, caller)
			}
		}
	}
}

// closure returns n and every node that it leads to.
func (n *node) closure() []*node {
	nodes, seen := []*node{n}, map[*node]bool{n: true}
	for i := 0; i < len(nodes); i++ {
		for _, next := range nodes[i].next {
			if !seen[next] {
				seen[next] = true
				nodes = append(nodes, next)
			}
		}
	}
	return nodes
}
