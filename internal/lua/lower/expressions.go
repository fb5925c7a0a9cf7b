package lower

import (
	"strconv"

	"airsl/internal/lua/syntax"
)

const (
	// manyNumberKeys is the count from which a constructor's number keys are disguised.
	manyNumberKeys = 16
	// spareSlots is how many parameters a vararg function can name. go-lua makes
	// no room for those that a call leaves out, and would run off its stack.
	spareSlots = 2
)

func (w *writer) expr(e syntax.Expr) {
	w.moveTo(e.StartLine())
	switch e := e.(type) {
	case *syntax.Keyword:
		if e.Token == syntax.Ellipsis && w.unnamed > 0 {
			w.begin(Rest)
			w.text(strconv.Itoa(w.unnamed) + ",...)")
		} else {
			w.text(e.Token.String())
		}
	case *syntax.Number:
		w.number(e.Value)
	case *syntax.String:
		w.quoted(e.Value)
	case *syntax.Name:
		w.text(e.Name)
	case *syntax.Paren:
		w.text("(")
		w.expr(e.Inner)
		w.text(")")
	case *syntax.Index:
		w.expr(e.Object)
		w.key(e.Key, ".")
	case *syntax.Call:
		w.expr(e.Func)
		w.arguments(e, w.exprs)
	case *syntax.Function:
		w.begin(Closure)
		w.functionBody(e)
		w.text(")")
	case *syntax.Table:
		w.table(e)
	case *syntax.Unary:
		w.unary(e)
	case *syntax.Binary:
		w.binary(e, w.expr)
	}
}

// single writes e so that it gives exactly one value.
func (w *writer) single(e syntax.Expr) {
	if syntax.IsMultiple(e) {
		e = &syntax.Paren{Inner: e}
	}
	w.expr(e)
}

func (w *writer) exprs(list []syntax.Expr) {
	for i, e := range list {
		w.separate(i)
		w.expr(e)
	}
}

// key writes [key], or the prefix and a name where that is the same.
func (w *writer) key(key syntax.Expr, prefix string) {
	w.moveTo(key.StartLine())
	if name, ok := key.(*syntax.String); ok && syntax.IsName(name.Value) {
		w.text(prefix)
		w.text(name.Value)
		return
	}
	w.text("[")
	w.expr(key)
	w.text("]")
}

// arguments writes the rest of a call, with list writing what is in its parentheses.
func (w *writer) arguments(call *syntax.Call, list func([]syntax.Expr)) {
	if call.Method != nil {
		w.key(call.Method, ":")
	}
	w.text("(")
	list(call.Args)
	w.text(")")
}

func (w *writer) functionBody(f *syntax.Function) {
	outer := w.function
	w.function = function{isVararg: f.IsVararg}
	if f.IsVararg && len(f.Params) > spareSlots {
		w.unnamed = len(f.Params)
		w.text("function(...)local ")
		w.names(f.Params)
		w.text("=...;")
	} else {
		w.text("function(")
		w.names(f.Params)
		if f.IsVararg {
			w.separate(len(f.Params))
			w.text("...")
		}
		w.text(")")
	}
	w.block(f.Body, false)
	w.text(" end")
	w.function = outer
}

func (w *writer) table(t *syntax.Table) {
	numberKeys := 0
	for _, field := range t.Fields {
		if _, ok := field.Key.(*syntax.Number); ok {
			numberKeys++
		}
	}
	disguise := numberKeys >= manyNumberKeys
	if disguise {
		w.begin(Renumber)
		defer w.text(")")
	}
	if n := len(t.Fields); n > 0 && t.Fields[n-1].Key == nil && syntax.IsMultiple(t.Fields[n-1].Value) {
		w.begin(Sized)
		defer w.text(")")
	}
	w.text("{")
	for i, field := range t.Fields {
		w.separate(i)
		if n, ok := field.Key.(*syntax.Number); ok && disguise {
			field.Key = &syntax.String{At: n.At, Value: NumberKey + strconv.FormatFloat(n.Value, 'g', -1, 64)}
		}
		if field.Key != nil {
			w.key(field.Key, "")
			w.text("=")
		}
		w.expr(field.Value)
	}
	w.text("}")
}

func isNil(e syntax.Expr) bool {
	keyword, ok := e.(*syntax.Keyword)
	return ok && keyword.Token == syntax.Nil
}

// condition writes an expression of which only the truth matters.
func (w *writer) condition(e syntax.Expr) {
	if binary, ok := e.(*syntax.Binary); ok {
		w.moveTo(e.StartLine())
		w.binary(binary, w.condition)
		return
	}
	w.presence(e)
}

// presence writes an expression of which only "nil, false or neither" matters,
// which next(t) can tell without sorting t.
func (w *writer) presence(e syntax.Expr) {
	hasOneValue := func(call *syntax.Call) bool { return len(call.Args) == 1 && !syntax.IsMultiple(call.Args[0]) }
	if call, ok := e.(*syntax.Call); ok && call.Method == nil && hasOneValue(call) {
		if name, ok := call.Func.(*syntax.Name); ok && name.Name == "next" {
			w.moveTo(e.StartLine())
			w.call(AnyKey, name)
			w.arguments(call, w.exprs)
			return
		}
	}
	w.expr(e)
}
