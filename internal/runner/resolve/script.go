package resolve

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"airsl/grants"
	"airsl/internal/lua/source"
	"airsl/internal/paths"
	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/term"
	"airsl/preset"
)

// resolveScript reads a Lua hook's script, and adds to held what the script gets with no grant.
func (r *Resolver) resolveScript(h *Hook, held grants.Request) (grants.Request, error) {
	held.Env = slices.Sorted(maps.Keys(h.Set))
	if h.Kind == config.Builtin {
		return held, nil
	}
	file, written := h.Target(ScriptKey), paths.Join(h.codeFolder(), h.Script)
	if err := r.checkSupplied(h, written); err != nil {
		return held, err
	}
	shown := written
	if short, err := filepath.Rel(h.Start, written); err == nil && filepath.IsLocal(short) {
		shown = short
	}
	if paths.Exists(file) && !paths.IsFile(file) { // Reading a pipe or a device might never end.
		return held, fmt.Errorf("can't read the script %s: it is not a file", term.Quote(shown))
	}
	script, err := source.ReadScriptAs(file, shown)
	if err != nil {
		return held, err
	}
	if script.Folder.Dir != filepath.Dir(file) {
		return held, fmt.Errorf("the script %s was moved while it was being read", term.Quote(shown))
	}
	if file == filepath.Clean(written) {
		script.Folder.ShownAs = filepath.Dir(shown)
	}
	h.Source = script
	if !h.IsPinned() {
		return held, nil
	}
	h.Code = code.OfScript(r.Root, file, script)
	if h.startsPrograms() {
		command := code.Command{Root: r.Root, Base: h.Base, Dir: h.Folder, Set: h.Set, Path: h.SearchPath}
		h.Code.Started, err = command.StartedBy(script, h.Spec.Exec, h.Start)
	}
	return held, err
}

// startsPrograms reports whether a script may start any.
func (h *Hook) startsPrograms() bool { return len(h.Spec.Exec) > 0 || h.Spec.Preset == preset.Trusted }
