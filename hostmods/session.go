package hostmods

import (
	"io"
	"slices"

	"airsl/grants"
	"airsl/internal/audit"
	"airsl/internal/bundle"
	"airsl/internal/child"
	"airsl/internal/child/refusal"
	"airsl/internal/hosts"
	"airsl/internal/lua"
	"airsl/internal/protected"
)

// Session is what the host functions of one script share. Authority
// reaches each call through its Handle and its thread.
type Session struct {
	// ScriptDir is the real folder of the script.
	ScriptDir string
	// Loader serves sandbox.require.
	Loader Loader
	// Audit, if not nil, is told of each checked call.
	Audit func(audit.Call)
	// Exchange is the host that called the script, and the standard streams.
	Exchange *hosts.Exchange
	// Spawner starts children.
	Spawner *child.Spawner
	// Wording says whether a message about a child's refusals suggests flags or config keys.
	Wording refusal.Wording
	// Explain lists every refusal, however harmless.
	Explain bool
	// Bundle is nil for a script that runs from its sources.
	Bundle *bundle.Bundle
	// Policy is the script's own authority. A call that holds less comes from a block or a dependency.
	Policy grants.Set
	// Task is nil unless "airsl hook" or a test runs the script.
	Task Task
	// RunTest serves test.run. It is nil outside "airsl test".
	RunTest func(t *lua.Thread, testRun *TestRun) (TestResult, error)
	// Protection serves path.protected. The survey reads files that the kernel layer hides, so it comes first.
	Protection *protected.Files
	// StatePlace serves hook.state.
	StatePlace StatePlace
	// Problems are those that the script has reported.
	Problems Problems

	Extension

	modules []*Module
	states  []any
}

// Loader loads Lua modules. The launcher supplies it.
type Loader interface {
	// RequireIsolated loads the named module, if caller may, in a realm of its
	// own whose airsstack holds no more than held.
	RequireIsolated(t *lua.Thread, name string, caller, held grants.Set) lua.Value
}

// stateOf returns the session's one T, made on first use. It is where a module
// keeps a cache, an overlay or a child process. If *T is an io.Closer, it is
// closed with the session.
func stateOf[T any](s *Session) *T {
	for _, state := range s.states {
		if found, ok := state.(*T); ok {
			return found
		}
	}
	made := new(T)
	s.states = append(s.states, made)
	return made
}

// Close releases what the modules hold, newest first.
func (s *Session) Close() {
	for _, state := range slices.Backward(s.states) {
		if closer, ok := state.(io.Closer); ok {
			_ = closer.Close() // the script has ended; there is no one to tell
		}
	}
	s.states = nil
}

// Table builds an airsstack table whose functions hold no more than held.
func (s *Session) Table(held grants.Set) *lua.Table {
	s.modules = Modules()
	return s.table(held)
}

// table is Table for sandbox.run, whose declaration can't refer to the list that it is in.
func (s *Session) table(held grants.Set) *lua.Table {
	table := lua.NewTable(0, len(s.modules))
	handle := &Handle{Held: held}
	for _, module := range s.modules {
		table.SetField(module.Name, s.bind(module, handle))
	}
	return table
}

// Handle is what the functions of one module table are bound to.
type Handle struct {
	// Held is the most that a call through the table may do.
	Held grants.Set
	// Data is the module's own, such as the folder of fs.under.
	Data any
}

func (s *Session) bind(module *Module, handle *Handle) lua.Value {
	table := lua.NewTable(0, len(module.Funcs)+len(module.Values))
	bindings := make([]binding, len(module.Funcs))
	for i := range module.Funcs {
		bindings[i] = binding{s, module, &module.Funcs[i], handle}
		table.SetField(module.Funcs[i].Name, lua.NewFunction(module.Funcs[i].Name, bindings[i].dispatch))
	}
	for _, value := range module.Values {
		table.SetField(value.Name, value.Make(s))
	}
	return table.Value()
}
