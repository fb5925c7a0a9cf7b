package lua

import (
	"math"

	golua "github.com/Shopify/go-lua"

	"airsl/internal/lua/number"
)

// Func is a Lua function written in Go. It ends with "return c.Return(…)", or
// pushes its results and returns their number. Errors are raised, not returned.
type Func func(c Call) int

// Call is one call of a Func.
type Call struct {
	*Thread
	// Args holds the arguments. It must not be kept after the call.
	Args []Value
	name string
}

// NewFunction makes fn a Lua value. Argument errors use the name, such as
// "string.rep", where the call itself shows none.
func NewFunction(name string, fn Func) Value {
	return box(goFunctionType, &goFunction{func(l *golua.State) int {
		t := threadOf(l)
		// go-lua reuses call frames, but allocates whenever one changes between
		// Lua and Go, unless it finds both halves. It must see only one meanwhile.
		frame := t.callInfo
		luaHalf := frame.luaCallInfo
		frame.luaCallInfo = nil
		results := fn(Call{t, t.stack[frame.function+1 : t.top : t.top], name})
		if luaHalf == nil {
			luaHalf = new(luaCallInfo)
		}
		frame.luaCallInfo = luaHalf
		return results
	}})
}

// Return pushes the results of the call and returns their number.
func (c Call) Return(results ...Value) int {
	c.Push(results...)
	return len(results)
}

// Arg returns argument n, counted from 1, or nil if it is absent.
func (c Call) Arg(n int) Value {
	if n > len(c.Args) {
		return Nil
	}
	return c.Args[n-1]
}

// ArgError raises "bad argument #n to 'name' (problem)".
func (c Call) ArgError(n int, problem string) {
	name := c.name
	switch site := c.callSite(c.callInfo); {
	case site.kind == "method" && n == 1:
		c.Errorf("calling '%s' on bad self (%s)", site.name, problem)
	case site.kind == "method":
		n, name = n-1, site.name
	case site.name != "":
		name = site.name
	}
	c.Errorf("bad argument #%d to '%s' (%s)", n, name, problem)
}

// TypeError raises an ArgError that says what argument n should have been.
func (c Call) TypeError(n int, want string) {
	got := "no value"
	if n <= len(c.Args) {
		got = c.Args[n-1].TypeName()
	}
	c.ArgError(n, want+" expected, got "+got)
}

// CheckAny returns argument n, which may be nil but not absent.
func (c Call) CheckAny(n int) Value {
	if n > len(c.Args) {
		c.ArgError(n, "value expected")
	}
	return c.Args[n-1]
}

// CheckString returns argument n, a string or a number, as text.
func (c Call) CheckString(n int) string {
	text, ok := c.Arg(n).ToText()
	if !ok {
		c.TypeError(n, "string")
	}
	return text
}

// CheckNumber returns argument n, a number or a string that spells one.
func (c Call) CheckNumber(n int) float64 {
	f, ok := c.Arg(n).ToNumber()
	if !ok {
		// A host's long fraction rounds like any other. Its long integer does not.
		if f, ok = c.HostNumber(c.Arg(n)); !ok || f == math.Trunc(f) {
			c.TypeError(n, "number")
		}
	}
	return f
}

// HostNumber returns the nearest double to a userdata that has __tonumber, which
// is how a host hands out a number that a double can't hold.
func (t *Thread) HostNumber(v Value) (float64, bool) {
	if convert := t.Metamethod(v, "__tonumber"); v.Type() == TypeUserdata && !convert.IsNil() {
		return t.Call1(convert, v).AsNumber()
	}
	return 0, false
}

// CheckInt returns argument n, a whole number or a string that spells one.
func (c Call) CheckInt(n int) int {
	i, ok := number.ToInt(c.CheckNumber(n))
	if !ok {
		c.ArgError(n, "number has no integer representation")
	}
	return int(i)
}

// CheckTable returns argument n, a table.
func (c Call) CheckTable(n int) *Table {
	table, ok := c.Arg(n).AsTable()
	if !ok {
		c.TypeError(n, "table")
	}
	return table
}

// CheckFunction returns argument n, a function.
func (c Call) CheckFunction(n int) Value {
	if c.Arg(n).Type() != TypeFunction {
		c.TypeError(n, "function")
	}
	return c.Args[n-1]
}

// OptString is CheckString with a fallback for nil.
func (c Call) OptString(n int, fallback string) string {
	if c.Arg(n).IsNil() {
		return fallback
	}
	return c.CheckString(n)
}

// OptInt is CheckInt with a fallback for nil.
func (c Call) OptInt(n, fallback int) int {
	if c.Arg(n).IsNil() {
		return fallback
	}
	return c.CheckInt(n)
}
