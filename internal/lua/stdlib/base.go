package stdlib

import (
	"strings"

	"airsl/grants"
	"airsl/internal/lua"
)

func (l *library) openBase() {
	globals := l.realm.Globals
	define(globals, []function{
		{"assert", baseAssert},
		{"collectgarbage", l.collectGarbage},
		{"error", baseError},
		{"getmetatable", l.getMetatable},
		{"ipairs", baseIpairs},
		{"pairs", basePairs},
		{"pcall", basePcall},
		{"print", l.print},
		{"rawequal", rawEqual},
		{"rawget", rawGet},
		{"rawlen", rawLen},
		{"rawset", rawSet},
		{"select", baseSelect},
		{"setmetatable", setMetatable},
		{"tonumber", toNumber},
		{"tostring", toString},
		{"type", baseType},
		{"warn", l.warn},
		{"xpcall", baseXpcall},
	})
	globals.SetField("next", lua.Next)
	// Portable libraries read this to learn that there is no integer type.
	globals.SetField("_VERSION", lua.String("Lua 5.2"))
	l.publish("_G", globals)
}

func baseAssert(c lua.Call) int {
	if c.CheckAny(1).Truthy() {
		return c.Return(c.Args...)
	}
	if len(c.Args) == 1 {
		c.Errorf("assertion failed!")
	}
	return raise(c, c.Args[1], 1)
}

func baseError(c lua.Call) int { return raise(c, c.Arg(1), c.OptInt(2, 1)) }

// raise raises value, after the position of that level of the stack if it is a string.
func raise(c lua.Call, value lua.Value, level int) int {
	if message, ok := value.AsString(); ok && level > 0 {
		value = prefixed(c, c.Where(level), message)
	}
	c.Raise(value)
	return 0
}

func prefixed(c lua.Call, position, message string) lua.Value {
	c.Reserve(len(position) + len(message))
	return lua.String(position + message)
}

func basePcall(c lua.Call) int {
	results, err := c.PCall(c.CheckAny(1), lua.Nil, c.Args[1:]...)
	return returnStatus(c, results, err)
}

func baseXpcall(c lua.Call) int {
	handler := c.CheckFunction(2)
	results, err := c.PCall(c.Args[0], handler, c.Args[2:]...)
	return returnStatus(c, results, err)
}

func (l *library) getMetatable(c lua.Call) int {
	v := c.CheckAny(1)
	metatable := c.Metatable(v)
	// Every realm shares the metatable of strings, so only a trusted script may have it.
	hidden := v.Type() == lua.TypeString && (l.Surface != grants.Full || !l.realm.IsMain())
	if metatable == nil || hidden {
		return c.Return(lua.Nil)
	}
	if shown := metatable.Field("__metatable"); !shown.IsNil() {
		return c.Return(shown)
	}
	return c.Return(metatable.Value())
}

func setMetatable(c lua.Call) int {
	table := c.CheckTable(1)
	metatable, isTable := c.Arg(2).AsTable()
	if !isTable && (len(c.Args) < 2 || !c.Args[1].IsNil()) {
		c.TypeError(2, "nil or table")
	}
	if !table.Metatable().Field("__metatable").IsNil() {
		c.Errorf("cannot change a protected metatable")
	}
	table.SetMetatable(metatable)
	return c.Return(c.Args[0])
}

func basePairs(c lua.Call) int {
	v := c.CheckAny(1)
	handler := c.Metamethod(v, "__pairs")
	if handler.IsNil() {
		return c.Return(lua.Next, v, lua.Nil)
	}
	var results [3]lua.Value
	copy(results[:], c.Call(handler, v))
	return c.Return(results[:]...)
}

func baseIpairs(c lua.Call) int { return c.Return(nextItem, c.CheckAny(1), lua.Int(0)) }

var nextItem = lua.NewFunction("?", func(c lua.Call) int {
	i := c.CheckInt(2) + 1
	key, v := lua.Int(i), lua.Nil
	if table, ok := c.Args[0].AsTable(); ok {
		v = table.Item(i)
	}
	if v.IsNil() {
		v = c.Index(c.Args[0], key)
		if v.IsNil() {
			return c.Return(lua.Nil)
		}
	}
	return c.Return(key, v)
})

func (l *library) print(c lua.Call) int {
	l.need(c, grants.Stdout, "print")
	line := c.NewBuffer()
	for i, v := range c.Args {
		text := c.ToString(v)
		line.Grow(len(text) + 2)
		if i > 0 {
			line.AddByte('\t')
		}
		line.Add(text)
	}
	line.AddByte('\n')
	_ = write(c.Thread, l.Stdout, line.String()) // print has no way to report a failure
	return 0
}

func (l *library) warn(c lua.Call) int {
	message := c.NewBuffer()
	for n := range max(len(c.Args), 1) {
		message.Add(c.CheckString(n + 1))
	}
	switch text := message.String(); {
	case len(c.Args) == 1 && strings.HasPrefix(text, "@"):
		l.warnings = text == "@on" || l.warnings && text != "@off"
	case l.warnings:
		l.need(c, grants.Stderr, "warn")
		c.Reserve(len(text))
		_ = write(c.Thread, l.Stderr, "Lua warning: "+text+"\n")
	}
	return 0
}

func rawEqual(c lua.Call) int { return c.Return(lua.Bool(c.CheckAny(1) == c.CheckAny(2))) }

func rawGet(c lua.Call) int { return c.Return(c.CheckTable(1).Get(c.CheckAny(2))) }

func rawSet(c lua.Call) int {
	c.RawSet(c.CheckTable(1), c.CheckAny(2), c.CheckAny(3))
	return c.Return(c.Args[0])
}

func rawLen(c lua.Call) int {
	if s, ok := c.Arg(1).AsString(); ok {
		return c.Return(lua.Int(len(s)))
	}
	table, ok := c.Arg(1).AsTable()
	if !ok {
		c.TypeError(1, "table or string")
	}
	return c.Return(lua.Int(table.Len()))
}

func baseSelect(c lua.Call) int {
	if s, _ := c.Arg(1).AsString(); strings.HasPrefix(s, "#") {
		return c.Return(lua.Int(len(c.Args) - 1))
	}
	n := c.CheckInt(1)
	if n < 0 {
		n += len(c.Args)
	}
	if n < 1 {
		c.ArgError(1, "index out of range")
	}
	// The last arguments are on top of the stack, which is where results go.
	return max(len(c.Args)-n, 0)
}

func toString(c lua.Call) int { return c.Return(lua.String(c.ToString(c.CheckAny(1)))) }

// typeNames spares type an allocation for each call.
var typeNames = func() (names [lua.TypeThread + 1]lua.Value) {
	for t := range names {
		names[t] = lua.String(lua.Type(t).String())
	}
	return names
}()

func baseType(c lua.Call) int { return c.Return(typeNames[c.CheckAny(1).Type()]) }

func toNumber(c lua.Call) int {
	text, isString := c.Arg(1).AsString()
	c.Charge(len(text) / 4) // reading a numeral takes several passes
	var f float64
	var ok bool
	if c.Arg(2).IsNil() {
		if f, ok = c.CheckAny(1).ToNumber(); !ok {
			f, ok = c.HostNumber(c.Arg(1))
		}
	} else {
		base := c.CheckInt(2)
		if !isString {
			c.TypeError(1, "string")
		}
		if base < 2 || base > 36 {
			c.ArgError(2, "base out of range")
		}
		f, ok = parseInBase(text, base)
	}
	if !ok {
		return c.Return(lua.Nil)
	}
	return c.Return(lua.Number(f))
}

// parseInBase wraps at 64 bits, as 5.4 does and strconv does not.
func parseInBase(text string, base int) (float64, bool) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyz"
	text, negative := strings.CutPrefix(strings.Trim(text, spaces), "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	var n int64
	for i := range len(text) {
		digit := strings.IndexByte(digits[:base], flipCase(text[i], 'A'))
		if digit < 0 {
			return 0, false
		}
		n = n*int64(base) + int64(digit)
	}
	if negative {
		n = -n
	}
	return float64(n), text != ""
}
