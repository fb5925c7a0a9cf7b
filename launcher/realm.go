package launcher

import (
	"airsl/grants"
	"airsl/hostmods"
	"airsl/internal/lua"
	"airsl/internal/lua/source"
	"airsl/internal/lua/stdlib"
	"airsl/preset"
)

// realm is the globals of the script, or of one isolated dependency.
type realm struct {
	*lua.Realm
	run  *run
	held grants.Set

	loaded  *lua.Table
	loading []string // the chain of requires that are under way
}

func (r *run) newRealm(held grants.Set, surface grants.Surface) *realm {
	m := &realm{Realm: r.engine.NewRealm(), run: r, held: held}
	options := stdlib.Options{
		Surface: surface,
		Stdin:   r.Exchange.Source(), Stdout: r.Exchange.Console(), Stderr: r.Exchange.Stderr(),
		CheckAccess: m.checkLibraryAccess, Deterministic: r.Policy.Name == preset.Pure, ModuleDir: r.Script.Folder.Dir,
	}
	m.loaded = stdlib.Open(m.Realm, options)

	airsstack := r.session.Table(held).Value()
	m.Globals.SetField("airsstack", airsstack)
	m.loaded.SetField("airsstack", airsstack)
	if surface != grants.Full || r.isBundle() {
		m.Globals.SetField("require", lua.NewFunction("require", func(c lua.Call) int {
			return c.Return(m.require(c.Thread, c.CheckString(1), held)...)
		}))
	}
	return m
}

// RequireIsolated implements hostmods.Loader. A dependency never gets the full
// surface, whose io and os know nothing of grants.
func (r *run) RequireIsolated(t *lua.Thread, name string, caller, held grants.Set) lua.Value {
	surface := r.Policy.Surface
	if surface == grants.Full {
		surface = grants.Restricted
	}
	return r.newRealm(held, surface).require(t, name, caller)[0]
}

func (m *realm) compile(t *lua.Thread, file source.File) lua.Value {
	chunk, err := m.Load(file.Text, file.Path)
	if err != nil {
		t.Rethrow(&lua.Error{Value: lua.String(err.Error()), Cause: err}) // it has a position already
	}
	return chunk
}

// errNarrowed refuses the full surface's own ways out, which check no grant.
var errNarrowed = &grants.Denial{Subject: "it", Reason: "checks no grant, so inside a sandbox.run block only airsstack reaches outside the script", Final: true}

func (m *realm) checkLibraryAccess(t *lua.Thread, need grants.Access, function string) {
	if need != stdlib.Everything {
		m.run.checkAccess(t, m.held, need, function)
	} else if !hostmods.ScopeOf(t).IsUnrestricted() {
		t.Fail(hostmods.Blame(function, errNarrowed))
	}
}

// checkAccess does for Lua's own functions what a declaration does for a host function.
func (r *run) checkAccess(t *lua.Thread, held grants.Set, access grants.Access, function string) {
	err := held.Intersect(hostmods.ScopeOf(t)).CheckAccess(access)
	if r.onCall != nil {
		r.onCall(hostmods.AuditedCall(function, t.Position(), access, err))
	}
	if err != nil {
		t.Fail(hostmods.Blame(function, err))
	}
}
