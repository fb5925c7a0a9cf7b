package caps

import "airsl/grants"

// Unresolved is a require that could not be followed.
type Unresolved struct {
	Place
	// Err says why a module can't be read. It is nil if the name is computed.
	Err error
	// Protected says that the script catches the failure.
	Protected bool
}

func callRequire(w *walker, site callSite) values {
	var results values
	for _, name := range site.args.at(0) {
		results = append(results, w.require(name, site)...)
	}
	return results
}

func (w *walker) require(name *value, site callSite) values {
	unresolved := Unresolved{Place: w.place(site.line), Protected: site.protected}
	if name.isExact() {
		if library := w.globals.table.provided.members[name.text]; library != nil && library.kind == kindTable {
			return append(values{library}, w.shadowing(name.text)...)
		}
	}
	if !w.Bundled {
		w.use(use{reach: accessReach(grants.Require), by: "require", at: unresolved.Place})
	}
	text := "requires a module whose name is computed"
	if name.isExact() {
		found := w.find(name.text)
		if found.err == nil {
			return w.run(found.file)
		}
		unresolved.Err, text = found.err, "requires a module that can't be read: "+found.err.Error()
	}
	w.function.requires = append(w.function.requires, unresolved)
	w.doubt(site.line, text, true)
	return values{untraced}
}

// shadowing runs a file that has a library's name. It is loaded under a policy
// that lacks the library.
func (w *walker) shadowing(name string) values {
	switch name {
	case "coroutine", "io", "os", "package":
		if found := w.find(name); found.err == nil {
			return w.run(found.file)
		}
	}
	return nil
}

func (w *walker) run(module *file) values {
	w.link(module.main.node)
	return w.read(&module.main.results)
}
