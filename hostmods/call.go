package hostmods

import (
	"errors"
	"fmt"

	"airsl/grants"
	"airsl/internal/child/refusal"
	"airsl/internal/lua"
)

// binding is one function of one module table.
type binding struct {
	Session *Session
	Module  *Module
	Func    *Func
	Handle  *Handle
}

// Call is one call of a host function, with its arguments checked. The embedded
// lua.Call has the meter (Reserve, Charge, Context), callbacks and Halt.
type Call struct {
	lua.Call
	*binding

	results  []lua.Value
	refusals []refusal.Refusal // what a program that it ran was refused
}

// Grants returns the authority of this call: what its module table holds,
// within the block that it is made in.
func (c *Call) Grants() grants.Set { return c.Handle.Held.Intersect(ScopeOf(c.Thread)) }

// isScriptsOwn reports whether the call holds all of the policy, and so comes from no block or dependency.
func (c *Call) isScriptsOwn() bool { return c.Grants().Is(c.Session.Policy) }

// ScopeOf returns the authority of the block that t is in. An engine that runs
// host functions has a grants.Set as its scope.
func ScopeOf(t *lua.Thread) grants.Set { return t.Scope.(grants.Set) }

// Bind returns a new table of module's functions, bound to handle. For another
// table of the caller's own module, pass c.Module.
func (c *Call) Bind(module *Module, handle Handle) lua.Value {
	return c.Session.bind(module, &handle)
}

// only returns the caller's module, narrowed to the arguments for one kind of grant.
func (c *Call) only(kind grants.Kind) (lua.Value, error) {
	names := c.Rest(1)
	c.Reserve(totalLength(names))
	held, err := c.Grants().Only("the "+c.name()+" handle", kind, names...)
	if err != nil {
		return lua.Nil, err
	}
	return c.Bind(c.Module, Handle{Held: held}), nil
}

// String returns argument n, counted from 1, or "" if it was left out.
func (c *Call) String(n int) string { return text(c.Arg(n)) }

// Number returns argument n, or 0 if it was left out.
func (c *Call) Number(n int) float64 {
	f, _ := c.Arg(n).ToNumber()
	return f
}

// Int returns argument n, or 0 if it was left out.
func (c *Call) Int(n int) int { return int(c.Number(n)) }

// Table returns argument n, or nil if it was left out. A nil table has no fields.
func (c *Call) Table(n int) *lua.Table {
	table, _ := c.Arg(n).AsTable()
	return table
}

// Rest returns the arguments from n on, as strings.
func (c *Call) Rest(n int) []string {
	var rest []string
	for ; n <= len(c.Args); n++ {
		rest = append(rest, c.String(n))
	}
	return rest
}

func totalLength(texts []string) (size int) {
	for _, text := range texts {
		size += len(text)
	}
	return size
}

// text returns a checked string argument or field, or "" for nil.
func text(v lua.Value) string {
	s, _ := v.ToText()
	return s
}

// texts returns a checked list of strings, or nil for nil.
func texts(v lua.Value) []string {
	list, ok := v.AsTable()
	if !ok {
		return nil
	}
	items := make([]string, list.Len())
	for i := range items {
		items[i] = text(list.Item(i + 1))
	}
	return items
}

// dispatch is the one way into a host function.
func (b *binding) dispatch(raw lua.Call) int {
	c := &Call{Call: raw, binding: b}
	if err := c.checkArguments(); err != nil {
		c.fail(err)
	}
	result, err := c.run()
	if err != nil {
		c.Settle() // if time ran out, that is the error
		c.fail(err)
	}
	switch {
	case c.results != nil:
		return c.Return(c.results...)
	case b.Func.Result == nil:
		return 0
	case b.Func.Result.Shape == ShapeList:
		if list, ok := result.AsTable(); ok {
			result = keptArray(list)
		}
	}
	return c.Return(result)
}

func (c *Call) run() (result lua.Value, err error) {
	if c.Session.Audit != nil {
		defer func() { c.audit(err) }() // also when a breach or a verdict ends the call
	}
	if c.Func.Access != 0 {
		if err := c.Grants().CheckAccess(c.Func.Access); err != nil {
			return lua.Nil, err
		}
	}
	for _, name := range c.verdicts().Names() {
		if err := c.Grants().CheckVerdict(name); err != nil {
			return lua.Nil, err
		}
	}
	return c.Func.Run(c)
}

// verdicts returns the verdict grants that the call needs. No host but an agent acts on them.
func (c *Call) verdicts() grants.Verdicts {
	if c.Func.Verdicts == 0 || !c.Session.Exchange.Host().IsAgent() {
		return 0
	}
	return c.Func.Verdicts
}

func (c *Call) name() string { return c.Module.Name + "." + c.Func.Name }

func (c *Call) fail(err error) { c.Fail(Blame(c.name(), err)) }

// Blame puts a function's name in front of its error, in the form that scripts
// and users know: "fs.read denied: …" for a denial, else "fs.read: …".
func Blame(function string, err error) error {
	if _, denied := errors.AsType[*grants.Denial](err); denied {
		return fmt.Errorf("%s denied: %w", function, err)
	}
	return fmt.Errorf("%s: %w", function, err)
}

// textMap returns a checked map of strings, or nil for nil.
func textMap(v lua.Value) map[string]string {
	table, ok := v.AsTable()
	if !ok {
		return nil
	}
	items := map[string]string{}
	for key, value := range table.All() {
		items[text(key)] = text(value)
	}
	return items
}
