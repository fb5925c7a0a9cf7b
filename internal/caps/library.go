package caps

import (
	"maps"
	"slices"
	"strings"

	"airsl/grants"
)

// provided describes a table that airsl gives to scripts.
type provided struct {
	members map[string]*value
	// others stands for the members that are not listed, if there are any.
	others *value
	// isChecked says that handing the table on hides what is done with it.
	isChecked bool
	// trusted says that only the trusted policy has the table.
	trusted bool
}

func (p *provided) sortedMembers() values {
	var members values
	for _, name := range slices.Sorted(maps.Keys(p.members)) {
		members = append(members, p.members[name])
	}
	return members
}

// native describes a function that airsl gives to scripts.
type native struct {
	// reach is what every call needs.
	reach reach
	call  func(*walker, callSite) values
	// blind lists what a call with unknown arguments needs besides.
	blind func() []use
	// gives returns the table of airsl's that a call with unknown arguments hands out.
	gives func() *value
	// walksTable marks pairs and ipairs.
	walksTable bool
	// loads marks a function that loads code by name.
	loads bool
}

func newNative(name string, n native) *value { return &value{kind: kindNative, text: name, native: &n} }

// newProvided makes a table of members, each under the last part of its name.
func newProvided(name string, p provided, members ...*value) *value {
	p.members = map[string]*value{}
	for _, member := range members {
		p.members[member.text[strings.LastIndexByte(member.text, '.')+1:]] = member
	}
	return &value{kind: kindTable, text: name, table: &table{provided: &p}}
}

// natives makes like functions, from names that share a prefix.
func natives(prefix, names string, n native) values {
	var made values
	for name := range strings.FieldsSeq(names) {
		made = append(made, newNative(prefix+name, n))
	}
	return made
}

// The behaviours that many library functions share.
var (
	// keeps may hand its arguments on, or back.
	keeps = native{call: func(w *walker, site callSite) values {
		w.leakAll(site.args, site.line)
		return values{untraced}
	}}
	// inspects only looks at its arguments, and gives plain data.
	inspects = native{call: func(*walker, callSite) values { return values{anyText} }}
)

func (n native) needing(r reach) native {
	n.reach = r
	return n
}

// provideGlobals models Lua's standard library, as the full surface has it.
func (a *analysis) provideGlobals() {
	iterator := newNative("an iterator", keeps)
	iterates := native{call: func(w *walker, site callSite) values {
		w.leakAll(site.args, site.line)
		return values{iterator}
	}}
	walks := iterates
	walks.walksTable = true
	unconfined := keeps.needing(reachTrusted)
	library := func(name string, p provided, members ...values) *value {
		return newProvided(name, p, slices.Concat(members...)...)
	}
	one := func(name string, call func(*walker, callSite) values) values {
		return values{newNative(name, native{call: call})}
	}

	a.airsstack = a.provideAirsstack()
	a.strings = library("string", provided{},
		natives("string.", "byte char find format len lower match pack packsize rep reverse sub unpack upper", inspects),
		natives("string.", "gmatch", iterates),
		one("string.gsub", callGsub))
	a.globals = library("_G", provided{isChecked: true},
		natives("", "collectgarbage rawequal rawlen tonumber tostring type", inspects),
		natives("", "error next select", keeps),
		natives("", "ipairs pairs", walks),
		natives("", "print", inspects.needing(accessReach(grants.Stdout))),
		natives("", "warn", inspects.needing(accessReach(grants.Stderr))),
		natives("", "dofile load loadfile loadstring", native{reach: reachTrusted, call: callLoad}),
		natives("", "require", native{call: callRequire, loads: true}),
		one("assert", callAssert), one("pcall", callPcall), one("xpcall", callXpcall),
		one("rawget", callRawget), one("rawset", callRawset),
		one("getmetatable", callGetmetatable), one("setmetatable", callSetmetatable),
		values{
			a.airsstack, a.strings,
			library("math", provided{others: newNative("math", inspects)}),
			library("utf8", provided{others: newNative("utf8", inspects)}, natives("utf8.", "codes", iterates)),
			library("table", provided{others: newNative("table", keeps)},
				natives("table.", "concat", inspects), one("table.insert", callInsert), one("table.sort", callSort)),
			library("coroutine", provided{others: newNative("coroutine", keeps)},
				natives("coroutine.", "close create resume wrap", native{call: callCoroutine})),
			library("os", provided{isChecked: true},
				natives("os.", "difftime", inspects),
				natives("os.", "clock", inspects.needing(accessReach(grants.Clock))),
				natives("os.", "date time", keeps.needing(accessReach(grants.Clock|grants.Zones))),
				natives("os.", "execute exit getenv remove rename setlocale tmpname", unconfined)),
			library("io", provided{isChecked: true, trusted: true, others: newNative("io", keeps)}),
			library("package", provided{isChecked: true, trusted: true, others: newNative("package", keeps)}),
		})
	members := a.globals.table.provided.members
	members["_G"], members["arg"], members["_VERSION"] = a.globals, untraced, anyText
}

func callAssert(w *walker, site callSite) values {
	w.leakAll(site.args.from(1), site.line)
	return site.args.at(0)
}

func callPcall(w *walker, site callSite) values { return w.protect(site, site.args.from(1)) }

func callXpcall(w *walker, site callSite) values {
	w.callBlind(site.args.at(1), site)
	return w.protect(site, site.args.from(2))
}

func (w *walker) protect(site callSite, args list) values {
	site.protected = true
	for _, callee := range site.args.at(0) {
		if callee.kind == kindClosure {
			callee.function.protected = true
		}
	}
	w.leak(w.call(site.args.at(0), site.callback(args)), site.line)
	return values{scalar}
}

// callBlind calls an argument with untraced values, and lets its results escape.
func (w *walker) callBlind(callees values, site callSite) {
	if !callees.allData() {
		w.leak(w.call(callees, site.callback(list{open: true})), site.line)
	}
}

func callCoroutine(w *walker, site callSite) values {
	w.callBlind(site.args.at(0), site)
	return keeps.call(w, site)
}

func callGsub(w *walker, site callSite) values {
	w.callBlind(slices.DeleteFunc(slices.Clone(site.args.at(2)), func(v *value) bool { return v.kind == kindTable }), site)
	return values{anyText}
}

func callSort(w *walker, site callSite) values {
	w.callBlind(site.args.at(1), site)
	return keeps.call(w, site)
}

func callInsert(w *walker, site callSite) values {
	if len(site.args.fixed) > 2 || site.args.open {
		return keeps.call(w, site)
	}
	w.store(site.args.at(0), []key{nextItem}, site.args.at(1), site.line)
	return nil
}

func callRawget(w *walker, site callSite) values {
	return w.load(site.args.at(0), site.line, w.keysOf(site.args.at(1), site.line)...)
}

func callRawset(w *walker, site callSite) values {
	w.store(site.args.at(0), w.keysOf(site.args.at(1), site.line), site.args.at(2), site.line)
	return site.args.at(0)
}

func callGetmetatable(w *walker, site callSite) values {
	w.useMetatables(true)
	return keeps.call(w, site)
}

func callSetmetatable(w *walker, site callSite) values {
	w.useMetatables(false)
	w.leakAll(site.args, site.line)
	return site.args.at(0)
}

func callLoad(w *walker, site callSite) values {
	w.doubt(site.line, "loads code that can't be seen", true)
	return keeps.call(w, site)
}
