package lower

import (
	"slices"

	"airsl/internal/lua/syntax"
)

// nearKey is the largest number key that go-lua may store by itself. For each
// new number key it scans the whole table.
const nearKey = 8

func (w *writer) assign(s *syntax.Assign) {
	switch single := len(s.Targets) == 1 && len(s.Values) == 1; {
	case single:
		w.store(s.Targets[0], s.Values[0])
	case slices.ContainsFunc(s.Targets, func(target syntax.Expr) bool { return helped(target) != nil }):
		w.assignInSteps(s)
	default:
		w.exprs(s.Targets)
		w.text("=")
		w.exprs(s.Values)
	}
}

func (w *writer) store(target, value syntax.Expr) {
	index := helped(target)
	if _, defines := value.(*syntax.Function); defines && index == nil {
		// If the table is missing, a call blames the function's first line, not its last.
		index, _ = target.(*syntax.Index)
	}
	if index != nil {
		w.call(Store, index.Object, index.Key, value)
		return
	}
	w.expr(target)
	w.text("=")
	w.expr(value)
}

// assignInSteps evaluates every table and key, then every value, and then stores
// from right to left, as Lua does.
func (w *writer) assignInSteps(s *syntax.Assign) {
	targets, values := slices.Clone(s.Targets), make([]syntax.Expr, len(s.Targets))
	w.text("do ")
	for i, target := range targets {
		values[i] = temporary("value", i)
		if index, ok := target.(*syntax.Index); ok {
			targets[i] = &syntax.Index{Object: w.pin(index.Object, "table", i), Key: w.pin(index.Key, "key", i)}
		}
	}
	w.text("local ")
	w.exprs(values)
	w.text("=")
	w.exprs(s.Values)
	for i, target := range slices.Backward(targets) {
		w.text(";")
		w.store(target, values[i])
	}
	w.text(" end")
}

// pin returns an expression that keeps the value that e has now.
func (w *writer) pin(e syntax.Expr, role string, n int) syntax.Expr {
	switch e := e.(type) {
	case *syntax.String, *syntax.Number:
		return e
	case *syntax.Name:
		if e.Local != nil && !e.Local.Assigned {
			return e
		}
	}
	pinned := temporary(role, n)
	w.text("local " + pinned.Name + "=")
	w.expr(e)
	w.text(";")
	return pinned
}

// helped returns the target as a table and a key if go-lua can't be left to
// store to it, and otherwise nil.
func helped(target syntax.Expr) *syntax.Index {
	switch target := target.(type) {
	case *syntax.Name:
		if target.Local == nil && IsMirroredEvent(target.Name) {
			return &syntax.Index{Object: &syntax.Name{Name: "_ENV"}, Key: &syntax.String{Value: target.Name}}
		}
	case *syntax.Index:
		if !isSafeKey(target) {
			return target
		}
	}
	return nil
}

func isSafeKey(target *syntax.Index) bool {
	switch key := target.Key.(type) {
	case *syntax.String:
		return !IsMirroredEvent(key.Value)
	case *syntax.Number:
		return key.Value <= nearKey
	case *syntax.Binary: // t[#t+1]
		length, isUnary := key.Left.(*syntax.Unary)
		one, _ := literal(key.Right)
		isOwnLength := isUnary && length.Op == syntax.Length && sameVariable(length.Operand, target.Object)
		return isOwnLength && key.Op == syntax.Plus && one == 1
	}
	return false
}

func sameVariable(a, b syntax.Expr) bool {
	x, _ := a.(*syntax.Name)
	y, _ := b.(*syntax.Name)
	return x != nil && y != nil && x.Name == y.Name
}
