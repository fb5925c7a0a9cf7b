package hostmods

import (
	"errors"

	"airsl/internal/hosts"
	"airsl/internal/lua"
	"airsl/internal/lua/luadata"
)

// stateModule holds the functions of the table that hook.state returns.
var stateModule = Module{
	Name: "state",
	Funcs: []Func{
		{Name: "get", Params: []Param{{Name: "key", Type: stringType}}, Result: anyType, Run: stateGet},
		{Name: "set", Params: []Param{{Name: "key", Type: stringType}, {Name: "value", Type: anyType, Optional: true}}, Run: stateSet},
	},
}

var stateType = &Type{Shape: ShapeRecord, Name: "State", Fields: []Param{
	{Name: "get", Type: functionType, Doc: "`get(key)` returns a copy of the value, or nil"},
	{Name: "set", Type: functionType, Doc: "`set(key, value)` stores what JSON can hold, up to 64 KiB in all; nil removes the key"},
}}

// A StatePlace says where a hook's state is kept. With no Dir it lasts for one run, as in a test.
type StatePlace struct {
	Dir string
	// Hook identifies the hook.
	Hook string
}

// openState is the state once the script has asked for it.
type openState struct{ *hosts.State }

// Close implements io.Closer.
func (s *openState) Close() error {
	if s.State == nil {
		return nil
	}
	return s.State.Close()
}

func hookState(c *Call) (lua.Value, error) {
	if !c.isScriptsOwn() {
		return lua.Nil, errors.New("the state is the hook's own; pass it to a block or dependency that needs it")
	}
	event, err := readEvent(c)
	state, place := stateOf[openState](c.Session), c.Session.StatePlace
	switch {
	case err != nil || state.State != nil:
	case !c.Session.Exchange.Host().IsAgent():
		err = errors.New("a state belongs to an agent's session, and --host names no agent")
	case place.Dir == "":
		state.State = &hosts.State{}
	case event.Session == "":
		err = errors.New("the payload on stdin names no session")
	default:
		state.State, err = hosts.OpenState(c.Context(), place.Dir, place.Hook, event.Session)
	}
	if err != nil {
		return lua.Nil, err
	}
	return c.Bind(&stateModule, Handle{}), nil
}

func stateGet(c *Call) (lua.Value, error) {
	json := stateOf[openState](c.Session).Get(c.String(1))
	if json == nil {
		return lua.Nil, nil
	}
	return luadata.DecodeJSON(c.Thread, string(json))
}

// storingCost is the work of writing a state, in instructions.
const storingCost = 2000

func stateSet(c *Call) (_ lua.Value, err error) {
	c.Charge(storingCost)
	var json []byte
	if !c.Arg(2).IsNil() {
		if json, err = luadata.EncodeJSON(c.Thread, c.Arg(2)); err != nil {
			return lua.Nil, err
		}
	}
	return lua.Nil, stateOf[openState](c.Session).Set(c.String(1), json)
}
