package hostmods

import (
	"errors"
	"os"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/lua"
)

var variableName = Param{Name: "name", Type: stringType, Needs: grants.Env}

var envModule = Module{
	Name: "env",
	Doc:  "Environment variables. A grant covers reading and setting one.",
	Funcs: []Func{
		{Name: "get", Doc: "Returns a variable, or nil if it is unset.",
			Params: []Param{variableName}, Result: stringType, MayBeNil: true, Run: envGet},
		{Name: "all", Doc: "Returns the variables that are both granted and set.",
			Needs: []Need{{Kind: grants.Env}}, Result: stringMap, Run: envAll},
		{Name: "set", Doc: "Sets a variable for this script and its children, or unsets it. `LD_*` and `DYLD_*` must be granted by name.",
			Params: []Param{variableName, {Name: "value", Type: stringType, Optional: true}}, Run: envSet},
		{Name: "only", Doc: "Returns an `env` that reaches only these variables.",
			Params: []Param{{Name: "...", Type: stringType}}, Result: &Type{Shape: ShapeModule, Name: "env"}, Run: envOnly},
	},
}

// envOverlay holds a script's changes to the environment. The process's own stays
// as it was at launch, so PATH and other scripts are out of the script's reach.
type envOverlay struct {
	changed map[string]*string // nil for a variable that was unset
}

func (o *envOverlay) lookup(name string) (string, bool) {
	value, changed := o.changed[name]
	switch {
	case !changed:
		return os.LookupEnv(name)
	case value == nil:
		return "", false
	}
	return *value, true
}

// environ returns every variable, granted or not, as sorted NAME=VALUE entries.
func (o *envOverlay) environ() []string {
	entries := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, changed := o.changed[name]
		return changed
	})
	for name, value := range o.changed {
		if value != nil {
			entries = append(entries, name+"="+*value)
		}
	}
	slices.Sort(entries)
	return entries
}

func envGet(c *Call) (lua.Value, error) {
	name := c.String(1)
	if err := c.Grants().CheckEnv(name); err != nil {
		return lua.Nil, err
	}
	if value, ok := stateOf[envOverlay](c.Session).lookup(name); ok {
		return lua.String(value), nil
	}
	return lua.Nil, nil
}

func envAll(c *Call) (lua.Value, error) {
	held, all := c.Grants(), lua.NewTable(0, 0)
	overlay := stateOf[envOverlay](c.Session)
	add := func(name string) {
		c.Charge(1)
		if value, ok := overlay.lookup(name); ok && held.Allows(grants.Env, name) {
			all.SetField(name, lua.String(value))
		}
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		add(name)
	}
	for name := range overlay.changed {
		add(name)
	}
	return all.Value(), nil
}

func envSet(c *Call) (lua.Value, error) {
	name, value := c.String(1), c.String(2)
	if err := c.Grants().CheckSetEnv(name); err != nil {
		return lua.Nil, err
	}
	c.ChargeBytes(len(name) + len(value))
	switch {
	case name == "" || strings.ContainsAny(name, "=\x00"):
		return lua.Nil, errors.New("a variable's name can't be empty, or hold = or a NUL byte")
	case strings.ContainsRune(value, 0):
		return lua.Nil, errors.New("a variable's value can't hold a NUL byte")
	}
	stateOf[gitState](c.Session).Close() // it has git's variables as they were
	overlay := stateOf[envOverlay](c.Session)
	if overlay.changed == nil {
		overlay.changed = map[string]*string{}
	}
	overlay.changed[name] = &value
	if c.Arg(2).IsNil() {
		overlay.changed[name] = nil
	}
	return lua.Nil, nil
}

func envOnly(c *Call) (lua.Value, error) { return c.only(grants.Env) }
