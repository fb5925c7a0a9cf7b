package caps

import (
	"cmp"
	"slices"

	"airsl/internal/lua/syntax"
)

// A callSite is one call, with its arguments evaluated.
type callSite struct {
	syntax *syntax.Call // nil for a loop's iterator
	line   int
	callee string // as a doubt names it
	args   list
	// depth counts the functions, such as pcall, that the call goes through.
	depth     int
	protected bool
}

// maxDepth is how many such functions are seen through.
const maxDepth = 3

func (w *walker) prepare(e *syntax.Call) (callees values, site callSite) {
	callees = w.eval(e.Func)
	site = callSite{syntax: e, line: e.Line, callee: spell(e.Func), args: w.list(e.Args, unnamed)}
	if e.Method != nil {
		site.callee += ":" + e.Method.Value
		site.args.fixed = slices.Insert(site.args.fixed, 0, callees)
		callees = w.method(callees, e.Method.Value, e.Line)
	}
	site.callee = cmp.Or(site.callee, "a computed value")
	return callees, site
}

// callback returns the site at which a function of airsl's calls its argument.
func (s callSite) callback(args list) callSite {
	s.callee, s.args, s.depth = "the function given to "+s.callee, args, s.depth+1
	return s
}

// call returns the first result of calling any of callees. Further results escape.
func (w *walker) call(callees values, site callSite) values {
	var results values
	traced, known := true, false
	for _, callee := range callees {
		switch {
		case callee.isData(): // an error, which reaches nothing
			continue
		case callee.kind == kindClosure:
			results = append(results, w.callClosure(callee.function, site)...)
		case callee.kind == kindNative && site.depth <= maxDepth:
			results = append(results, w.callNative(callee, site)...)
		case callee.kind == kindSuspect:
			w.suspect(callee.text, site)
		default:
			w.leak(values{callee}, site.line)
			traced = false
		}
		known = true
	}
	if !traced {
		w.leakAll(site.args, site.line)
		results = append(results, untraced)
	}
	if !traced || !known {
		w.doubt(site.line, "calls "+site.callee+", which can't be traced", false)
	}
	return results.distinct()
}

// callClosure follows data and the script's own tables into f. A function, or
// a table of airsl's, that is passed as a value escapes.
func (w *walker) callClosure(f *function, site callSite) values {
	params := f.syntax.Params
	for i := range max(len(params), len(site.args.fixed)) {
		for _, arg := range site.args.at(i) {
			isLibrary := arg.table != nil && arg.table.provided != nil
			isCode := arg.kind == kindClosure || arg.kind == kindNative || isLibrary
			if isCode || (i >= len(params) && f.syntax.IsVararg) {
				w.leak(values{arg}, site.line)
				arg = untraced
			}
			if i < len(params) {
				w.add(w.variable(f.file, params[i]), arg)
			}
		}
	}
	w.enter(f)
	w.link(f.node)
	return w.read(&f.results)
}

func (w *walker) callNative(callee *value, site callSite) values {
	n := callee.native
	if n.reach != 0 {
		w.use(use{reach: n.reach, by: callee.text, at: w.place(site.line)})
	}
	return n.call(w, site)
}

// suspect notes a call of a function of airsl's that may really be one of the
// script's, stored under the same key. Whether one is, only the whole program tells.
func (w *walker) suspect(key string, site callSite) {
	w.function.suspicions = append(w.function.suspicions, suspicion{key, doubt{
		Doubt: Doubt{w.place(site.line), "calls " + site.callee + ", which may not be the built-in function"},
	}})
	w.leakAll(site.args, site.line)
}

// leak lets values escape, and counts what they could do against this function.
func (w *walker) leak(leaked values, line int) {
	for _, v := range leaked {
		w.escape(v)
		if v.native != nil && v.native.loads {
			w.function.requires = append(w.function.requires, Unresolved{Place: w.place(line)})
		}
	}
	w.expose(w.function.node, leaked, w.place(line))
}

func (w *walker) leakAll(l list, line int) {
	for _, leaked := range l.fixed {
		w.leak(leaked, line)
	}
}

func (w *walker) link(to *node) { w.function.next = append(w.function.next, to) }

func (w *walker) use(u use) { w.function.uses = append(w.function.uses, u) }

// doubt notes what can't be told. It is open if it may hide a need of the whole script.
func (w *walker) doubt(line int, text string, open bool) {
	w.function.doubts = append(w.function.doubts, doubt{Doubt{w.place(line), text}, open})
}
