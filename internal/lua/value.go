package lua

import "airsl/internal/lua/number"

// Value is any Lua value. The zero Value is nil, and == is raw equality.
type Value struct{ raw any }

// ValueSize is the bytes that a Value takes in a list or on a stack.
const ValueSize = 16

// Type is the type of a Value.
type Type uint8

// The types of Lua.
const (
	TypeNil Type = iota
	TypeBoolean
	TypeNumber
	TypeString
	TypeTable
	TypeFunction
	TypeUserdata
	TypeThread
)

// String is the name that Lua's type function gives.
func (t Type) String() string {
	return [...]string{"nil", "boolean", "number", "string", "table", "function", "userdata", "thread"}[t]
}

// Nil is Lua's nil.
var Nil Value

// Bool makes a boolean.
func Bool(b bool) Value { return Value{b} }

// Number makes a number.
func Number(f float64) Value { return Value{f} }

// Int makes a number of an integer.
func Int[T int | int64](n T) Value { return Value{float64(n)} }

// String makes a string. Reserve its bytes before building it.
func String(s string) Value { return Value{s} }

// Type returns the type of v.
func (v Value) Type() Type {
	switch v.raw.(type) {
	case nil:
		return TypeNil
	case bool:
		return TypeBoolean
	case float64:
		return TypeNumber
	case string:
		return TypeString
	}
	if _, ok := v.AsTable(); ok {
		return TypeTable
	}
	if _, ok := v.AsCoroutine(); ok {
		return TypeThread
	}
	if _, ok := v.AsUserdata(); ok {
		return TypeUserdata
	}
	return TypeFunction
}

// TypeName is the type of v as error messages give it, __name included.
func (v Value) TypeName() string {
	if name, ok := v.ownMetatable().Field("__name").AsString(); ok {
		return name
	}
	return v.Type().String()
}

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.raw == nil }

// Truthy reports whether v is neither nil nor false.
func (v Value) Truthy() bool {
	b, isBool := v.raw.(bool)
	return b || (!isBool && v.raw != nil)
}

// AsBool returns v if it is a boolean.
func (v Value) AsBool() (b, ok bool) { b, ok = v.raw.(bool); return b, ok }

// AsNumber returns v if it is a number.
func (v Value) AsNumber() (float64, bool) { f, ok := v.raw.(float64); return f, ok }

// AsInt returns v if it is a whole number.
func (v Value) AsInt() (int, bool) {
	f, isNumber := v.raw.(float64)
	n, whole := number.ToInt(f)
	return int(n), isNumber && whole
}

// AsString returns v if it is a string.
func (v Value) AsString() (string, bool) { s, ok := v.raw.(string); return s, ok }

// AsTable returns v if it is a table.
func (v Value) AsTable() (*Table, bool) { return unbox[Table](tableType, v) }

// AsUserdata returns v if it is a userdata, or the handle of a coroutine.
func (v Value) AsUserdata() (*Userdata, bool) { return unbox[Userdata](userdataType, v) }

// ToNumber returns v if it is a number or a string that spells one.
func (v Value) ToNumber() (float64, bool) {
	if s, ok := v.raw.(string); ok {
		return number.Parse(s)
	}
	return v.AsNumber()
}

// ToText returns v if it is a string, or its text if it is a number.
func (v Value) ToText() (string, bool) {
	if f, ok := v.raw.(float64); ok {
		return number.Format(f), true
	}
	return v.AsString()
}

// ownMetatable is nil for the types that have no metatable per value.
func (v Value) ownMetatable() *Table {
	if t, ok := v.AsTable(); ok {
		return t.metaTable
	}
	if u, ok := v.AsUserdata(); ok {
		return u.metaTable
	}
	return nil
}

// NewUserdata wraps data. The metatable may be nil.
func NewUserdata(data any, metatable *Table) Value {
	metatable.mirrorEvents()
	return box(userdataType, &Userdata{data: data, metaTable: metatable})
}

// Data returns what NewUserdata wrapped.
func (u *Userdata) Data() any { return u.data }
