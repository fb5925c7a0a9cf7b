package caps

import (
	"slices"

	"airsl/grants"
	"airsl/hostmods"
	"airsl/internal/lua/syntax"
)

// A handle identifies a table of host functions.
type handle struct {
	module string
	// limit holds what the outermost fs.under or only was given, if there was one.
	limit *cell
}

func (a *analysis) provideAirsstack() *value {
	var modules values
	for _, module := range hostmods.Modules() {
		modules = append(modules, a.provideModule(handle{module: module.Name}))
	}
	return newProvided("airsstack", provided{isChecked: true}, modules...)
}

func (a *analysis) provideModule(h handle) *value {
	if a.handles[h] != nil {
		return a.handles[h]
	}
	var members values
	var isChecked bool
	for _, module := range append(hostmods.Modules(), hostmods.CompiledRegex()) {
		if module.Name != h.module {
			continue
		}
		isChecked = module.Name != hostmods.CompiledRegex().Name
		for i := range module.Funcs {
			f := hostFunc{&module.Funcs[i], module.Name + "." + module.Funcs[i].Name, h}
			members = append(members, newNative(f.name, f.native(a)))
		}
	}
	a.handles[h] = newProvided(h.module, provided{isChecked: isChecked}, members...)
	return a.handles[h]
}

// hostFunc is a host function as one table has it.
type hostFunc struct {
	*hostmods.Func
	name   string
	handle handle
}

func (f hostFunc) native(a *analysis) native {
	n := native{reach: accessReach(f.Access|f.MayAccess) | verdictReach(f.Verdicts), call: f.call}
	switch f.Runs {
	case hostmods.Block:
		n.call, n.gives = callBlock, func() *value { return a.airsstack }
	case hostmods.Dependency:
		n.call, n.loads, n.reach = callRequire, true, 0
	}
	if f.Result != nil && f.Result.Shape == hostmods.ShapeModule {
		n.gives = func() *value { return a.provideModule(handle{f.Result.Name, f.handle.limit}) }
	}
	if f.IsChecked() {
		n.blind = func() []use {
			scratch := &function{node: &node{}, file: &file{}, syntax: &syntax.Function{}}
			f.needs(&walker{a, scratch}, callSite{args: list{open: true}})
			return scratch.uses
		}
	}
	return n
}

func (f hostFunc) call(w *walker, site callSite) values {
	f.needs(w, site)
	for i, param := range f.Params {
		switch param.Type.Shape {
		case hostmods.ShapeFunction:
			w.callBlind(site.args.at(i), site)
		case hostmods.ShapeAny, hostmods.ShapeTable:
			w.leak(site.args.at(i), site.line)
		}
	}
	switch {
	case f.Result == nil:
		return nil
	case f.Result.Shape == hostmods.ShapeString:
		return values{anyText}
	case f.Result.Shape == hostmods.ShapeModule:
		return values{w.provideModule(f.narrowed(w, site))}
	}
	return values{untraced}
}

// narrowed returns the handle that a function such as fs.under gives.
func (f hostFunc) narrowed(w *walker, site callSite) handle {
	h := handle{f.Result.Name, f.handle.limit}
	if h.limit != nil || len(f.Params) == 0 {
		return h
	}
	if w.limits[site.syntax] == nil {
		w.limits[site.syntax] = &cell{}
	}
	h.limit = w.limits[site.syntax]
	for i := range len(site.args.fixed) {
		w.add(h.limit, site.args.at(i)...)
	}
	if site.args.open {
		w.add(h.limit, untraced)
	}
	return h
}

// needs notes the grants that a call takes, by the function's declaration.
func (f hostFunc) needs(w *walker, site callSite) {
	for _, need := range f.Needs {
		subject := anyText
		if need.Subject != "" {
			subject = w.intern(kindLiteral, need.Subject, false)
		}
		f.need(w, need.Kind, values{subject}, site)
	}
	for i, param := range f.Params {
		f.paramNeeds(w, param, site.args.at(i), site)
	}
}

func (f hostFunc) paramNeeds(w *walker, param hostmods.Param, given values, site callSite) {
	if param.Access != 0 && len(given) > 0 {
		w.use(use{reach: accessReach(param.Access), by: f.name, at: w.place(site.line)})
	}
	for _, field := range param.Type.Fields {
		f.paramNeeds(w, field, w.load(given, site.line, named(field.Name)), site)
	}
	if param.Needs == grants.None || (param.Optional && len(given) == 0) {
		return
	}
	switch param.Type.Shape {
	case hostmods.ShapeList:
		given = w.load(given, site.line, firstItem)
	case hostmods.ShapeMap:
		given = w.namesIn(given)
		if len(given) == 0 {
			return
		}
	}
	f.need(w, param.Needs, given, site)
}

// namesIn returns the keys of maps.
func (w *walker) namesIn(maps values) values {
	var names values
	for _, m := range maps {
		if m.table != nil && m.table.provided == nil {
			names = append(names, w.read(&m.table.names)...)
		} else if !m.isData() {
			names = append(names, anyText)
		}
	}
	return names
}

// need notes a grant for each subject. Through a handle, a path or a computed
// name needs no more than what the handle was limited to.
func (f hostFunc) need(w *walker, kind grants.Kind, subjects values, site callSite) {
	if len(subjects) == 0 {
		subjects = values{anyText}
	}
	u := use{reach: kindReach(kind), kind: kind, by: f.name, at: w.place(site.line)}
	if f.handle.limit != nil && (kind.IsPath() || slices.ContainsFunc(subjects, func(v *value) bool { return !v.isExact() })) {
		subjects, u.limited = w.read(f.handle.limit), true
	}
	for _, u.subject = range subjects {
		w.use(u)
	}
}

// callBlock is the call of a Block, whose function gets a narrowed airsstack first.
func callBlock(w *walker, site callSite) values {
	rest := site.args.from(2)
	var results values
	for _, body := range site.args.at(1) {
		first := values{w.airsstack}
		if f := body.function; f != nil && len(f.syntax.Params) > 0 {
			w.add(w.variable(f.file, f.syntax.Params[0]), w.airsstack)
			first = nil // passed already, without escaping
		}
		args := list{slices.Concat([]values{first}, rest.fixed), rest.open}
		results = append(results, w.call(values{body}, site.callback(args))...)
	}
	return results
}
