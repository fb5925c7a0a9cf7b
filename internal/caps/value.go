package caps

import "slices"

// A value stands for all the Lua values that come from one place.
type value struct {
	kind kind
	// text is a literal's text, the name of what airsl provides, or a suspect's key.
	text string
	// partial says that a literal's text is only its start.
	partial bool
	// escaped says that the value has gone where the analysis can't follow it.
	escaped bool

	table    *table
	function *function
	native   *native
	exposure *node
}

type kind uint8

const (
	// kindUntraced is plain data, or any value that has escaped.
	kindUntraced kind = iota
	kindScalar        // nil, a boolean or a number
	kindLiteral
	kindTable
	kindClosure
	kindNative
	// kindSuspect is what untraced code may have put in place of a function of airsl's.
	kindSuspect
)

// values is what an expression may give.
type values []*value

// The values that have no state, and so are shared.
var (
	untraced = &value{kind: kindUntraced}
	scalar   = &value{kind: kindScalar}
	falsy    = &value{kind: kindScalar} // nil or false
	anyText  = &value{kind: kindLiteral, partial: true}
	// tampering is in an escaped table, in place of whatever untraced code stores there.
	tampering = &value{kind: kindSuspect}
)

const (
	// maxLiterals bounds the strings in a cell, so that building one in a loop comes to an end.
	maxLiterals = 48
	// maxFollowed bounds the values that are followed out of a cell, which keeps the work linear.
	maxFollowed = 64
)

func (v *value) isExact() bool { return v.kind == kindLiteral && !v.partial }

// isData reports whether v can neither run code nor hold another value.
func (v *value) isData() bool { return v.kind == kindScalar || v.kind == kindLiteral }

func (vs values) allData() bool {
	return !slices.ContainsFunc(vs, func(v *value) bool { return !v.isData() })
}

// distinct returns vs without repeats.
func (vs values) distinct() values {
	if len(vs) < 2 {
		return vs
	}
	seen := make(map[*value]bool, len(vs))
	return slices.DeleteFunc(slices.Clone(vs), func(v *value) bool {
		repeat := seen[v]
		seen[v] = true
		return repeat
	})
}

// A cell holds all that a variable, field or result is ever given. It only grows.
type cell struct {
	values   values
	has      map[*value]bool
	literals int
	// escaping says that whatever enters the cell escapes.
	escaping bool
	// readers are walked again when the cell grows.
	readers   []*function
	hasReader map[*function]bool
	// overflow is what the values could do, once they are too many to follow.
	overflow *node
}

// read returns what c holds so far. If that is too much, it all escapes.
func (w *walker) read(c *cell) values {
	if !c.hasReader[w.function] {
		if c.hasReader == nil {
			c.hasReader = map[*function]bool{}
		}
		c.hasReader[w.function] = true
		c.readers = append(c.readers, w.function)
	}
	if len(c.values) <= maxFollowed {
		return slices.Clip(c.values)
	}
	if c.overflow == nil {
		c.overflow = w.newNode()
		w.overflows = append(w.overflows, overflow{c, w.place(max(w.function.syntax.Line, 1))})
		w.escapeAll(c)
	}
	w.link(c.overflow)
	return append(slices.Clip(c.values[:maxFollowed]), untraced)
}

// An overflow is a cell that grew too large, and the function that first read it so.
type overflow struct {
	*cell
	at Place
}

func (a *analysis) add(c *cell, added ...*value) {
	for _, v := range added {
		if v.kind == kindLiteral && c.literals >= maxLiterals && !c.has[v] {
			v = anyText
		}
		if c.has[v] {
			continue
		}
		if c.has == nil {
			c.has = map[*value]bool{}
		}
		c.has[v] = true
		c.values = append(c.values, v)
		if v.kind == kindLiteral {
			c.literals++
		}
		if len(c.values) <= maxFollowed+1 { // beyond that, readers see no change
			for _, reader := range c.readers {
				a.schedule(reader)
			}
		}
		if c.escaping {
			a.escape(v)
		}
	}
}

// escape assumes the worst of the code that gets v: it calls it with anything,
// takes all that is in it, and stores anything there.
func (a *analysis) escape(v *value) {
	isScalar := v.table == nil && v.function == nil && v.native == nil
	if v.escaped || isScalar {
		return
	}
	v.escaped = true
	a.escaped = append(a.escaped, v)
	switch v.kind {
	case kindTable:
		a.add(&v.table.names, anyText)
		a.add(&v.table.computed, tampering)
		a.add(&v.table.all, tampering)
		a.escapeAll(&v.table.all)
		if p := v.table.provided; p != nil {
			for _, member := range p.sortedMembers() {
				a.escape(member)
			}
		}
	case kindNative:
		a.escapeNative(v)
	case kindClosure:
		a.enterBlind(v.function)
		a.escapeAll(&v.function.results)
	}
}

// escapeNative covers the functions whose calls matter to other code than the caller.
func (a *analysis) escapeNative(v *value) {
	switch v.text {
	case "getmetatable", "setmetatable":
		a.useMetatables(v.text == "getmetatable")
	case "rawset":
		a.add(&a.elsewhere.computed, untraced)
	}
	if v.native.gives != nil {
		a.escape(v.native.gives())
	}
}

// useMetatables notes that operators may run functions.
func (a *analysis) useMetatables(ofStrings bool) {
	a.add(&a.metaResults, untraced)
	if ofStrings {
		a.escape(a.strings)
	}
}

func (a *analysis) escapeAll(c *cell) {
	if c.escaping {
		return
	}
	c.escaping = true
	for _, v := range c.values {
		a.escape(v)
	}
}

// intern returns the one literal or suspect with that text.
func (a *analysis) intern(kind kind, text string, partial bool) *value {
	if partial && text == "" {
		return anyText
	}
	v := value{kind: kind, text: text, partial: partial}
	if a.interned[v] == nil {
		a.interned[v] = &v
	}
	return a.interned[v]
}

// concat folds left .. right as far as its start is known.
func (a *analysis) concat(left, right values) values {
	const maxLength = 1024
	if len(left)*len(right) > maxLiterals {
		right = values{anyText}
	}
	var joined values
	for _, l := range left {
		for _, r := range right {
			switch {
			case l.kind != kindLiteral:
				joined = append(joined, anyText)
			case l.partial || r.kind != kindLiteral || len(l.text)+len(r.text) > maxLength:
				joined = append(joined, a.intern(kindLiteral, l.text, true))
			default:
				joined = append(joined, a.intern(kindLiteral, l.text+r.text, r.partial))
			}
		}
	}
	return joined.distinct()
}
