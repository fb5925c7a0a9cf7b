package launcher

import (
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/lua"
	"airsl/internal/lua/source"
)

// require loads a module from the script's folder, once per realm. Like Lua's
// own, it returns the module, and the first time also its path.
func (m *realm) require(t *lua.Thread, name string, caller grants.Set) []lua.Value {
	t.ChargeBytes(len(name))
	if module := m.loaded.Field(name); !module.IsNil() {
		return []lua.Value{module}
	}
	if !m.run.isBundle() { // a bundle's modules are part of the script's own file
		m.run.checkAccess(t, caller, grants.Require, "require")
	}
	if at := slices.Index(m.loading, name); at >= 0 {
		t.Errorf("require cycle: %s -> %s", strings.Join(m.loading[at:], " -> "), name)
	}
	found, err := source.Find(m.run.modules, name, t)
	if err != nil {
		t.Settle() // if time ran out, that is the error
		t.Fail(err)
	}

	m.loading = append(m.loading, name)
	defer func() { m.loading = slices.DeleteFunc(m.loading, func(other string) bool { return other == name }) }()
	path := lua.String(found.Path)
	module := t.Call1(m.compile(t, found.File), lua.String(name), path)
	if module.IsNil() {
		module = lua.Bool(true)
	}
	m.loaded.SetField(name, module)
	return []lua.Value{module, path}
}
