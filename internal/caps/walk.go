package caps

import (
	"slices"

	"airsl/internal/lua/syntax"
)

const envName = "_ENV"

// A walker goes once through the body of a function.
type walker struct {
	*analysis
	function *function
}

func (w *walker) place(line int) Place { return Place{w.function.file.Path, line} }

func (w *walker) local(v *syntax.Variable) *cell { return w.variable(w.function.file, v) }

func (w *walker) block(b *syntax.Block) {
	if b == nil {
		return
	}
	for _, stmt := range b.Stmts {
		w.statement(stmt)
	}
}

func (w *walker) statement(stmt syntax.Stmt) {
	switch s := stmt.(type) {
	case *syntax.Call:
		w.eval(s)
	case *syntax.Local:
		given := w.list(s.Values, func(i int) string {
			if i < len(s.Vars) {
				return s.Vars[i].Name
			}
			return ""
		})
		for i, v := range s.Vars {
			w.add(w.local(v), given.at(i)...)
		}
	case *syntax.LocalFunction:
		w.add(w.local(s.Var), w.evalNamed(s.Func, s.Var.Name)...)
	case *syntax.Assign:
		given := w.list(s.Values, func(i int) string {
			if i < len(s.Targets) {
				return spell(s.Targets[i])
			}
			return ""
		})
		for i, target := range s.Targets {
			w.assign(target, given.at(i))
		}
	case *syntax.Do:
		w.block(s.Body)
	case *syntax.While:
		w.eval(s.Cond)
		w.block(s.Body)
	case *syntax.Repeat:
		w.block(s.Body)
		w.eval(s.Cond)
	case *syntax.If:
		for _, branch := range s.Branches {
			w.eval(branch.Cond)
			w.block(branch.Body)
		}
		w.block(s.Else)
	case *syntax.NumericFor:
		for _, bound := range []syntax.Expr{s.Start, s.Limit, s.Step} {
			w.eval(bound)
		}
		w.add(w.local(s.Var), scalar)
		w.block(s.Body)
	case *syntax.GenericFor:
		given := w.iterate(s)
		for i, v := range s.Vars {
			w.add(w.local(v), given.at(i)...)
		}
		w.block(s.Body)
	case *syntax.Return:
		given := w.list(s.Values, unnamed)
		w.add(&w.function.results, given.at(0)...)
		w.leakAll(given.from(1), s.Line)
	}
}

func (w *walker) assign(target syntax.Expr, given values) {
	switch t := target.(type) {
	case *syntax.Index:
		w.store(w.eval(t.Object), w.keys(t.Object, t.Key), given, t.Line)
	case *syntax.Name:
		if c := w.cellOf(t); c != nil {
			w.add(c, given...)
		} else {
			w.store(w.read(&w.function.file.environments), []key{named(t.Name)}, given, t.Line)
		}
	}
}

// cellOf returns the cell of a name, or nil for a global.
func (w *walker) cellOf(name *syntax.Name) *cell {
	switch {
	case name.Name == envName:
		return &w.function.file.environments
	case name.Local != nil:
		return w.local(name.Local)
	}
	return nil
}

// iterate returns what a for loop's variables get. A plain loop over pairs or
// ipairs is followed into the table, which therefore does not escape.
func (w *walker) iterate(loop *syntax.GenericFor) list {
	var given list
	var items values
	if call, ok := loop.Values[0].(*syntax.Call); ok && len(loop.Values) == 1 && call.Method == nil {
		callees, site := w.prepare(call)
		others := slices.DeleteFunc(slices.Clone(callees), func(v *value) bool { return v.native != nil && v.native.walksTable })
		if len(others) < len(callees) {
			items = w.load(site.args.at(0), call.Line, anyKey)
		}
		if len(others) == 0 && len(callees) > 0 {
			return list{fixed: []values{{untraced}, items}}
		}
		given = list{fixed: []values{w.call(others, site)}, open: true}
	} else {
		given = w.list(loop.Values, unnamed)
	}
	w.leakAll(given.from(1), loop.Line)
	first := w.call(given.at(0), callSite{line: loop.Line, callee: "the loop's iterator", args: list{open: true}})
	w.leak(first, loop.Line) // the iterator gets it back
	return list{fixed: []values{append(slices.Clip(first), untraced), append(items, untraced)}, open: true}
}

// A list is the values of an expression list.
type list struct {
	fixed []values
	open  bool // any number of untraced values follow
}

func (l list) at(i int) values {
	switch {
	case i < len(l.fixed):
		return l.fixed[i]
	case l.open:
		return values{untraced}
	}
	return nil
}

func (l list) from(i int) list { return list{l.fixed[min(i, len(l.fixed)):], l.open} }

func unnamed(int) string { return "" }

func (w *walker) list(exprs []syntax.Expr, nameOf func(i int) string) list {
	l := list{open: len(exprs) > 0 && syntax.IsMultiple(exprs[len(exprs)-1])}
	for i, e := range exprs {
		l.fixed = append(l.fixed, w.evalNamed(e, nameOf(i)))
	}
	return l
}

// evalNamed is eval for an expression whose functions are reported under a name.
func (w *walker) evalNamed(expr syntax.Expr, name string) values {
	switch e := expr.(type) {
	case *syntax.Function:
		if w.made[e] == nil {
			w.made[e] = &value{kind: kindClosure, function: w.newFunction(w.function.file, e, name)}
		}
		if name == "" { // it has no line of its own in the report
			w.link(w.made[e].function.node)
		}
		return values{w.made[e]}
	case *syntax.Table:
		return w.construct(e, name)
	}
	return w.eval(expr)
}

// eval returns the first value of an expression, which may be nil.
func (w *walker) eval(expr syntax.Expr) values {
	switch e := expr.(type) {
	case *syntax.Function, *syntax.Table:
		return w.evalNamed(e, "")
	case *syntax.String:
		return values{w.intern(kindLiteral, e.Value, false)}
	case *syntax.Keyword:
		switch e.Token {
		case syntax.Ellipsis:
			return values{untraced}
		case syntax.Nil, syntax.False:
			return values{falsy}
		}
	case *syntax.Name:
		if c := w.cellOf(e); c != nil {
			return w.read(c)
		}
		return w.load(w.read(&w.function.file.environments), e.Line, named(e.Name))
	case *syntax.Index:
		return w.load(w.eval(e.Object), e.Line, w.keys(e.Object, e.Key)...)
	case *syntax.Call:
		return w.call(w.prepare(e))
	case *syntax.Paren:
		return w.eval(e.Inner)
	case *syntax.Unary:
		if operand := w.eval(e.Operand); e.Op != syntax.Not && !operand.allData() {
			return w.viaMetamethod(scalar)
		}
	case *syntax.Binary:
		return w.binary(e)
	}
	return values{scalar}
}

func (w *walker) binary(e *syntax.Binary) values {
	left, right := w.eval(e.Left), w.eval(e.Right)
	switch e.Op {
	case syntax.And: // gives its left side only if that is nil or false
		return append(values{falsy}, right...).distinct()
	case syntax.Or:
		left = slices.DeleteFunc(slices.Clone(left), func(v *value) bool { return v == falsy })
		return append(left, right...).distinct()
	}
	result := values{scalar}
	if e.Op == syntax.Concat {
		result = w.concat(left, right)
	}
	if left.allData() && right.allData() {
		return result
	}
	// One side's metamethod gets the other side.
	if !left.allData() && !right.allData() {
		w.leak(slices.Concat(left, right), e.OpLine)
	}
	return w.viaMetamethod(result...)
}

// viaMetamethod adds what a metamethod may give to the usual result of an operator.
func (w *walker) viaMetamethod(usual ...*value) values {
	return append(usual, w.read(&w.metaResults)...)
}

// keys returns the fields that object[index] may select.
func (w *walker) keys(object, index syntax.Expr) []key {
	given := w.eval(index)
	if number, ok := index.(*syntax.Number); ok {
		if number.Value == 1 {
			return []key{firstItem}
		}
		return []key{laterItem}
	}
	if isAppend(object, index) {
		return []key{nextItem}
	}
	return w.keysOf(given, index.StartLine())
}

// isAppend reports whether object[index] is spelled t[#t + 1].
func isAppend(object, index syntax.Expr) bool {
	sum, ok := index.(*syntax.Binary)
	if !ok || sum.Op != syntax.Plus {
		return false
	}
	length, isUnary := sum.Left.(*syntax.Unary)
	one, isNumber := sum.Right.(*syntax.Number)
	isLength := isUnary && length.Op == syntax.Length
	if !isLength || !isNumber || one.Value != 1 {
		return false
	}
	return spell(object) != "" && spell(length.Operand) == spell(object)
}

func (w *walker) construct(e *syntax.Table, name string) values {
	if w.made[e] == nil {
		w.made[e] = &value{kind: kindTable, table: &table{at: w.place(e.Line)}}
	}
	made, item := values{w.made[e]}, firstItem
	for i, field := range e.Fields {
		keys, fieldName := []key{item}, ""
		if field.Key != nil {
			keys, fieldName = w.keys(nil, field.Key), fieldOf(name, field.Key)
		} else {
			if _, isText := field.Value.(*syntax.String); isText && item == firstItem {
				w.made[e].table.startsWithText = true
			}
			item = laterItem
			if i == len(e.Fields)-1 && syntax.IsMultiple(field.Value) {
				w.store(made, []key{laterItem}, values{untraced}, e.Line)
			}
		}
		w.store(made, keys, w.evalNamed(field.Value, fieldName), e.Line)
	}
	return made
}

// spell returns a name or a short chain of fields as it is written, else "".
func spell(e syntax.Expr) string {
	const maxParts = 8
	suffix := ""
	for range maxParts {
		switch part := e.(type) {
		case *syntax.Name:
			return part.Name + suffix
		case *syntax.Index:
			name, ok := part.Key.(*syntax.String)
			if !ok {
				return ""
			}
			e, suffix = part.Object, "."+name.Value+suffix
		}
	}
	return ""
}

// fieldOf names a field of the table called owner, or gives "" if the key is computed.
func fieldOf(owner string, index syntax.Expr) string {
	name, ok := index.(*syntax.String)
	switch {
	case !ok:
		return ""
	case owner == "":
		return name.Value
	}
	return owner + "." + name.Value
}
