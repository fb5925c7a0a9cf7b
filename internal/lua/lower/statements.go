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
		w.text("return ")
		w.closingWith(w.open, s.Values)
	case *syntax.Break:
		w.jump(w.openAtBreak(), "break")
	case *syntax.Goto:
		w.jump(w.openAt(s.Label), "goto "+s.Label.Name)
	case *syntax.Label:
		w.label(s)
	}
	w.text(";")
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
