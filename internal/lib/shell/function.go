package shell

import "mvdan.cc/sh/v3/syntax"

// functions holds those that the text declares.
type functions struct {
	named map[string]*function
	all   []*function
}

type function struct {
	body            *syntax.Stmt
	declared        scope
	called, running bool
}

func (l *lister) declareFunction(d *syntax.FuncDecl, s scope) {
	f := &function{body: d.Body, declared: s}
	l.functions.all = append(l.functions.all, f)
	if l.functions.named == nil {
		l.functions.named = map[string]*function{}
	}
	if d.Name != nil {
		l.functions.named[d.Name.Value] = f
	}
}

func (l *lister) callFunction(f *function, args []word, s scope) outcome {
	if f.running || !l.enter(&s) {
		return l.eitherWay()
	}
	f.called, f.running, s.source = true, true, f.declared.source
	before := l.state
	l.setArguments(args)
	after := l.statement(f.body, s).merged()
	f.running = false
	l.state = merge(before, after) // It may have returned early, and its variables may be local.
	return l.eitherWay()
}

// uncalledFunctions lists the bodies that no call has listed. They may be called from anywhere.
func (l *lister) uncalledFunctions() {
	for len(l.functions.all) > 0 { // A body may declare more.
		f := l.functions.all[0]
		l.functions.all = l.functions.all[1:]
		if !f.called {
			l.dir = ""
			l.callFunction(f, nil, f.declared)
		}
	}
}
