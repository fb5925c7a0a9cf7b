package lower

import (
	"airsl/internal/lua/number"
	"airsl/internal/lua/syntax"
)

// numericFor keeps go-lua's own loop where it counts in integers. That loop
// starts from (start - step) + step, which rounds a fraction, and spins on a
// step of zero, so any other becomes a while loop.
func (w *writer) numericFor(s *syntax.NumericFor) {
	step := s.Step
	if step == nil {
		step = &syntax.Number{Value: 1}
	}
	by, isLiteral := literal(step)
	hasWholeStep := isLiteral && by != 0 && number.IsInteger(by)
	if hasWholeStep && w.isInteger(s.Start) {
		w.countingFor(s, step)
		return
	}
	const next, limit, stride = hidden + "next", hidden + "limit", hidden + "step"
	const rising, falling = next + "<=" + limit, next + ">=" + limit
	w.text("do local " + next + "," + limit + "," + stride + "=")
	w.call(ForRange, s.Start, s.Limit, step)
	switch {
	case !isLiteral:
		w.text("while " + stride + ">0 and " + rising + " or " + stride + "<0 and " + falling)
	case by > 0:
		w.text("while " + rising)
	default:
		w.text("while " + falling)
	}
	w.text(" do local " + s.Var.Name + "=" + next + ";" + next + "=" + next + "+" + stride + ";")
	w.block(s.Body, true)
	w.text(" end end")
}

func (w *writer) countingFor(s *syntax.NumericFor, step syntax.Expr) {
	w.text("for " + s.Var.Name + "=")
	w.expr(s.Start)
	w.text(",")
	if w.isInteger(s.Limit) {
		w.expr(s.Limit)
	} else {
		w.call(ForLimit, s.Limit)
	}
	w.text(",")
	w.expr(step)
	if w.counters == nil {
		w.counters = map[*syntax.Variable]bool{}
	}
	w.counters[s.Var] = !s.Var.Assigned
	w.doBlock(s.Body, true)
}

// literal returns the value of a numeral with or without a minus.
func literal(e syntax.Expr) (float64, bool) {
	sign := 1.0
	if minus, ok := e.(*syntax.Unary); ok && minus.Op == syntax.Minus {
		sign, e = -1, minus.Operand
	}
	if n, ok := e.(*syntax.Number); ok {
		return sign * n.Value, true
	}
	return 0, false
}

// isInteger reports whether e is built from whole numerals, lengths and counters.
func (w *writer) isInteger(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Number:
		return number.IsInteger(e.Value)
	case *syntax.Name:
		return w.counters[e.Local]
	case *syntax.Paren:
		return w.isInteger(e.Inner)
	case *syntax.Unary:
		return e.Op == syntax.Length || e.Op == syntax.Minus && w.isInteger(e.Operand)
	case *syntax.Binary:
		keepsIntegers := e.Op == syntax.Plus || e.Op == syntax.Minus || e.Op == syntax.Times
		return keepsIntegers && w.isInteger(e.Left) && w.isInteger(e.Right)
	}
	return false
}

func (w *writer) genericFor(s *syntax.GenericFor) {
	w.text("for ")
	w.names(s.Vars)
	w.text(" in ")
	w.enter(nil, false)
	if mayHaveClosingValue(s.Values) {
		w.begin(ForValues)
		w.exprs(s.Values)
		w.text(")")
		w.open++
	} else {
		w.exprs(s.Values)
	}
	w.doBlock(s.Body, true)
	w.text(";")
	w.close(w.leave())
}

// mayHaveClosingValue reports whether a loop's list can give a fourth value.
func mayHaveClosingValue(values []syntax.Expr) bool {
	if call, ok := values[0].(*syntax.Call); ok && len(values) == 1 && call.Method == nil {
		if name, ok := call.Func.(*syntax.Name); ok && name.Local == nil {
			return name.Name != "pairs" && name.Name != "ipairs"
		}
	}
	return len(values) > 3 || syntax.IsMultiple(values[len(values)-1])
}
