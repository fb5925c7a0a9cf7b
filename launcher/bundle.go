package launcher

import (
	"airsl/internal/bundle"
	"airsl/internal/lua"
	"airsl/internal/lua/source"
)

// unpack returns the code to run. If the script is a bundle, modules and
// embedded files come from it alone from here on.
func (r *run) unpack(t *lua.Thread) source.File {
	if !bundle.Is(r.Script.Text) {
		return r.Script.File
	}
	b, err := bundle.Parse(r.Script.File)
	if err != nil {
		t.Fail(err)
	}
	r.modules, r.session.Bundle = b, b
	return b.Script
}

func (r *run) isBundle() bool { return r.session.Bundle != nil }
