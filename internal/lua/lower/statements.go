package lower

import "airsl/internal/lua/syntax"

func (w *writer) statement(s syntax.Stmt) {
	w.moveTo(s.StartLine())
	switch s := s.(type) {
	case *syntax.Call:
		w.expr(s)
	case *syntax.Local:
		w.local(s)
	case *syntax.LocalFunction:
		w.text("local " + s.Var.Name + ";" + s.Var.Name + "=")
		w.expr(s.Func)
	case *syntax.Assign:
		w.assign(s)
	case *syntax.Do:
		w.doBlock(s.Body, false)
	case *syntax.If:
		w.ifStatement(s)
	case *syntax.While:
		w.text("while ")
		w.condition(s.Cond)
		w.doBlock(s.Body, true)
	case *syntax.Repeat:
		w.repeat(s)
	case *syntax.NumericFor:
		w.numericFor(s)
	case *syntax.GenericFor:
		w.genericFor(s)
	case *syntax.Return:
		w.returnStatement(s)
	case *syntax.Break:
		w.jump(w.openAtBreak(), "break")
	case *syntax.Goto:
		w.jump(w.openAt(s.Label), "goto "+s.Label.Name)
	case *syntax.Label:
		w.label(s)
	}
	w.text(";")
}

func (w *writer) returnStatement(s *syntax.Return) {
	w.text("return ")
	if w.isVararg && w.open == 0 && len(s.Values) == 1 {
		if call, ok := s.Values[0].(*syntax.Call); ok {
			w.expr(call.Func)
			w.arguments(call, func(args []syntax.Expr) {
				w.begin(Shed)
				w.exprs(args)
				w.text(")")
			})
			return
		}
	}
	w.closingWith(w.open, s.Values)
}

func (w *writer) doBlock(b *syntax.Block, isLoop bool) {
	w.text(" do ")
	w.block(b, isLoop)
	w.text(" end")
}

func (w *writer) local(s *syntax.Local) {
	w.text("local ")
	w.names(s.Vars)
	if len(s.Values) > 0 {
		w.text("=")
		w.exprs(s.Values)
	}
	for _, v := range s.Vars {
		if v.Attribute == syntax.Close {
			w.text(";")
			w.call(Open, &syntax.Name{Name: v.Name}, &syntax.String{Value: v.Name})
			w.open++
		}
	}
}

func (w *writer) ifStatement(s *syntax.If) {
	if len(s.Branches) > longChain {
		w.longIf(s)
		return
	}
	keyword := "if "
	for _, branch := range s.Branches {
		w.text(keyword)
		w.condition(branch.Cond)
		w.text(" then ")
		w.block(branch.Body, false)
		keyword = " elseif "
	}
	if s.Else != nil {
		w.text(" else ")
		w.block(s.Else, false)
	}
	w.text(" end")
}

// longIf writes each branch as an if of its own. They all leave through one
// label behind them, because a jump backward joins no list.
func (w *writer) longIf(s *syntax.If) {
	w.longIfs++
	start, exit, end := temporary("start", w.longIfs).Name, temporary("exit", w.longIfs).Name, temporary("end", w.longIfs).Name
	w.text("do goto " + start + "::" + exit + "::do goto " + end + " end::" + start + "::")
	for _, branch := range s.Branches {
		w.text(" if ")
		w.condition(branch.Cond)
		w.text(" then")
		w.doBlock(branch.Body, false)
		w.text(" goto " + exit + " end")
	}
	if s.Else != nil {
		w.doBlock(s.Else, false)
	}
	w.text("::" + end + "::end")
}
