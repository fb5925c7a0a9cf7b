package lua

import (
	"maps"

	golua "github.com/Shopify/go-lua"
)

// Realm is a set of globals. A script has one, and each isolated dependency
// another. Values pass freely between the realms of an engine.
type Realm struct {
	Globals *Table

	engine *Engine
	isMain bool
	// strings is the realm's string library, and builtins its first state.
	strings, builtins *Table
}

// NewRealm makes empty globals. The first realm is the script's own.
func (e *Engine) NewRealm() *Realm {
	r := &Realm{Globals: NewTable(0, 40), engine: e, isMain: !e.hasRealm}
	e.hasRealm = true
	return r
}

// IsMain reports whether r is the script's own realm.
func (r *Realm) IsMain() bool { return r.isMain }

// StringMetatable returns the metatable of strings, which all realms share.
// The base library hides it, and only the main realm's string library fills it.
func (r *Realm) StringMetatable() *Table { return r.engine.global.metaTables[golua.TypeString] }

// SetStringMethods makes library the place where r's code finds s:method().
// The main realm sees its own patches to it. In another, built-ins always win.
func (r *Realm) SetStringMethods(library *Table) {
	r.strings = library
	index := library.Value()
	if !r.IsMain() {
		r.builtins = &Table{hash: maps.Clone(library.hash)}
		index = stringMethodByRealm
	}
	r.StringMetatable().SetField("__index", index)
	r.StringMetatable().mirrorEvents()
}

// stringMethodByRealm looks a method up in the realm of the code that asks.
var stringMethodByRealm = NewFunction("", func(c Call) int {
	frame := c.innermostLuaFrame()
	if frame == nil {
		return 0
	}
	r := c.closureOf(frame).prototype.realm()
	if r.builtins != nil {
		if builtin := r.builtins.Get(c.Arg(2)); !builtin.IsNil() {
			return c.Return(builtin)
		}
	}
	return c.Return(c.Index(r.strings.Value(), c.Arg(2)))
})
