package hostmods

import (
	"errors"
	"unsafe"

	"airsl/internal/format/jsonc"
	"airsl/internal/lua"
	"airsl/internal/lua/luadata"
)

var jsonModule = Module{
	Name: "json",
	Doc: "JSON to and from Lua values, nested up to 1,000 levels. A number that a double can't hold, such as " +
		"9007199254740993 or 0.333333333333333333, is decoded as an exact number, a userdata: `tostring`, `..` and " +
		"`encode` keep its digits, it can be ordered against any number, and `tonumber` gives the nearest double. " +
		"Arithmetic on an exact fraction uses that double; on an exact integer it is an error.",
	Values: []Value{
		{Name: "null", Doc: "What a decoded `null` is. Unlike nil it is true, and a table can hold it.", Type: anyType, Make: jsonNull},
	},
	Funcs: []Func{
		{
			Name:   "array",
			Doc:    "Marks a table as an array, so that it encodes as `[]` when empty, and returns it.",
			Params: []Param{{Name: "list", Type: tableType, Optional: true, Doc: "a new table by default"}},
			Result: tableType, Run: jsonArray,
		},
		{
			Name:   "check",
			Doc:    "Returns the first syntax error or repeated key, or nil. It builds no values, and also reads UTF-16.",
			Params: jsonCheckParams, Result: syntaxProblemType, MayBeNil: true, Run: jsonCheck,
		},
		{
			Name:   "decode",
			Doc:    "Returns the value in the text. Arrays come back marked, and an error gives the line and column.",
			Params: textParams, Result: anyType, Run: jsonDecode,
		},
		{
			Name: "encode",
			Doc: "Returns compact JSON with sorted keys. A list is an array, with `null` for a hole; any other table, " +
				"an empty one included, is an object. A cycle or NaN is an error. Bytes that are not UTF-8 become U+FFFD.",
			Params: jsonValueParams, Result: stringType, Run: jsonEncode,
		},
		{
			Name:   "encode_pretty",
			Doc:    "Is `encode` with an indent of two spaces and a final newline.",
			Params: jsonValueParams, Result: stringType, Run: jsonEncodePretty,
		},
	},
}

var (
	textParams      = []Param{{Name: "text", Type: stringType}}
	jsonValueParams = []Param{{Name: "value", Type: anyType}}
)

func jsonNull(*Session) lua.Value { return luadata.Null() }

func jsonArray(c *Call) (lua.Value, error) {
	list := c.Table(1)
	if list == nil {
		list = lua.NewTable(0, 0)
	}
	if !luadata.MarkArray(list) {
		return lua.Nil, errors.New(`the table has a metatable already; give that the field __jsontype = "array"`)
	}
	return list.Value(), nil
}

func jsonDecode(c *Call) (lua.Value, error) { return luadata.DecodeJSON(c.Thread, c.String(1)) }

func jsonEncode(c *Call) (lua.Value, error) { return jsonText(c, luadata.EncodeJSON) }

func jsonEncodePretty(c *Call) (lua.Value, error) { return jsonText(c, luadata.EncodePrettyJSON) }

func jsonText(c *Call, encode func(*lua.Thread, lua.Value) ([]byte, error)) (lua.Value, error) {
	encoded, err := encode(c.Thread, c.Arg(1))
	return lua.String(unsafe.String(unsafe.SliceData(encoded), len(encoded))), err // nothing else refers to encoded
}

var jsonCheckParams = []Param{documentParam, {Name: "allow", Optional: true, Type: &Type{Shape: ShapeRecord, Name: "JsonDialect", Fields: []Param{
	{Name: "comments", Type: booleanType, Optional: true, Doc: "and a comma after the last member"},
	{Name: "non_finite", Type: booleanType, Optional: true, Doc: "`NaN`, `Infinity` and `-Infinity`"},
}}, Doc: "with either, the document must fit in memory"}}

func jsonCheck(c *Call) (lua.Value, error) {
	allow := c.Table(2)
	dialect := jsonc.Dialect{Comments: allow.Field("comments").Truthy(), NonFinite: allow.Field("non_finite").Truthy()}
	return checkDocument(c, func(source luadata.Source) error { return luadata.CheckJSON(c.Thread, source, dialect) })
}
