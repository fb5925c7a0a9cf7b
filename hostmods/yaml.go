package hostmods

import (
	"airsl/internal/lua"
	"airsl/internal/lua/luadata"
)

var yamlModule = Module{
	Name: "yaml",
	Doc: "YAML 1.2 to the values that `json.decode` gives, by the core schema: `no`, `1_000` and `0b11` are strings, " +
		"`0644` is 644, and octal is written `0o644`. " +
		"Keys are always strings, a timestamp or a scalar with an " +
		"unknown tag stays text, `<<` merges, and an alias shares its anchor's table. A repeated key, nesting past " +
		"1,000 levels and aliases that multiply a small text into a million values are errors, which give the line. " +
		"Write a character past U+FFFF as itself or as `\\U0001F600`: a surrogate pair is refused.",
	Funcs: []Func{
		{
			Name:   "check",
			Doc:    "Returns the first syntax error, repeated key, tag that is not standard or second document, or nil. It builds no values.",
			Params: yamlCheckParams, Result: syntaxProblemType, MayBeNil: true, Run: yamlCheck,
		},
		{
			Name:   "decode",
			Doc:    "Returns the one document in the text, or `json.null` if it is blank. A second document is an error.",
			Params: textParams, Result: anyType, Run: yamlDecode,
		},
		{
			Name:   "decode_all",
			Doc:    "Returns every document in the text that is not blank.",
			Params: textParams, Result: &Type{Shape: ShapeList, Elem: anyType}, Run: yamlDecodeAll,
		},
	},
}

func yamlDecode(c *Call) (lua.Value, error) { return luadata.DecodeYAML(c.Thread, c.String(1)) }

func yamlDecodeAll(c *Call) (lua.Value, error) { return luadata.DecodeAllYAML(c.Thread, c.String(1)) }

var yamlCheckParams = []Param{{Name: "text", Type: stringType}, {Name: "rules", Optional: true, Type: &Type{Shape: ShapeRecord, Name: "YamlRules", Fields: []Param{
	{Name: "multiple_documents", Type: booleanType, Optional: true},
	{Name: "any_tag", Type: booleanType, Optional: true, Doc: "allow an application's own tags, such as `!Ref`"},
	{Name: "repeats_beside_merge", Type: booleanType, Optional: true, Doc: "allow a repeated key in a mapping that has `<<`"},
	{Name: "syntax_only", Type: booleanType, Optional: true, Doc: "allow any tag, repeated keys and several documents"},
}}}}

func yamlCheck(c *Call) (lua.Value, error) {
	rules := c.Table(2)
	return syntaxProblem(luadata.CheckYAML(c.Thread, c.String(1), luadata.YAMLRules{
		MultipleDocuments:  rules.Field("multiple_documents").Truthy(),
		AnyTag:             rules.Field("any_tag").Truthy(),
		RepeatsBesideMerge: rules.Field("repeats_beside_merge").Truthy(),
		SyntaxOnly:         rules.Field("syntax_only").Truthy(),
	})), nil
}
