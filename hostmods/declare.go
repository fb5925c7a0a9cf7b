// Package hostmods is the airsstack table: everything that a script can reach
// outside Lua, a file per module.
//
// A host function is declared once, as a Func. Argument checks, access checks,
// the audit log, the reference page, editor types and "airsl caps" all read that
// declaration. Declarations are plain literals, so they cost nothing at launch.
package hostmods

import (
	"airsl/grants"
	"airsl/internal/lua"
)

// Module is one field of airsstack.
type Module struct {
	Name string
	// Doc is a short paragraph: what holds for all the functions.
	Doc    string
	Funcs  []Func
	Values []Value
}

// Func declares a host function.
type Func struct {
	Name string
	// Doc is one line.
	Doc    string
	Params []Param
	// Result is nil for a function that returns nothing.
	Result *Type
	// MayBeNil says that the result can be nil instead.
	MayBeNil bool
	// Access is checked before Run is called.
	Access grants.Access
	// MayAccess is what Run checks itself, because only some arguments need it.
	MayAccess grants.Access
	// Verdicts is checked before Run is called, if the host is an agent.
	Verdicts grants.Verdicts
	// Needs lists the grants that Run checks and no parameter names.
	Needs []Need
	// Runs says how the function runs Lua code with less authority, if it does.
	Runs Narrowed
	// Run gets arguments that match Params. It checks grants against
	// Call.Grants, and its error is raised with the function's name in front.
	Run func(c *Call) (lua.Value, error)
}

// Narrowed is a way to run Lua code with less authority.
type Narrowed uint8

// The ways.
const (
	// Block calls its second argument with a narrowed airsstack, and then the other arguments.
	Block Narrowed = iota + 1
	// Dependency loads the module that its first argument names.
	Dependency
)

// Need is a grant that a function needs whatever its arguments, such as exec on git.
type Need struct {
	Kind    grants.Kind
	Subject string
}

// Value declares a field that is not a function.
type Value struct {
	Name string
	Doc  string
	Type *Type
	// Make runs once per module table.
	Make func(s *Session) lua.Value
}

// Param declares a parameter, or a field of a record.
type Param struct {
	// Name is "..." for a last parameter that takes all remaining arguments.
	Name     string
	Type     *Type
	Optional bool
	Doc      string
	// Needs is the kind of grant that must cover the argument. For a list it
	// is the first item, for a map each key, and for a record it is set on the field.
	Needs grants.Kind
	// Access is what Run checks when the argument is given.
	Access grants.Access
}

// Shape is the outline of a Type.
type Shape uint8

// The shapes. Only an argument's top level, its items and its fields are checked.
const (
	ShapeAny    Shape = iota
	ShapeString       // a number is taken as its text
	ShapeNumber
	ShapeInteger
	ShapeBoolean
	ShapeFunction
	ShapeTable
	ShapeList   // of Elem
	ShapeMap    // from strings to Elem
	ShapeRecord // with Fields, and no other keys
	ShapeAmount // a number, or a string with a unit such as "30s"
	ShapeModule // a table of the functions of the module called Name
)

// Type is the type of a parameter or a result.
type Type struct {
	Shape Shape
	// Name names a record for editors, or says which module.
	Name   string
	Elem   *Type
	Fields []Param
	// OneOf, if set, lists the strings that are allowed.
	OneOf []string
}

// The types that many declarations share.
var (
	anyType      = &Type{Shape: ShapeAny}
	stringType   = &Type{Shape: ShapeString}
	numberType   = &Type{Shape: ShapeNumber}
	integerType  = &Type{Shape: ShapeInteger}
	booleanType  = &Type{Shape: ShapeBoolean}
	functionType = &Type{Shape: ShapeFunction}
	tableType    = &Type{Shape: ShapeTable}
	amountType   = &Type{Shape: ShapeAmount}
	stringList   = &Type{Shape: ShapeList, Elem: stringType}
	stringMap    = &Type{Shape: ShapeMap, Elem: stringType}
)

// IsChecked reports whether a policy can refuse f.
func (f *Func) IsChecked() bool {
	return f.Access != 0 || len(f.Needs) > 0 || needsGrant(f.Params)
}

func needsGrant(params []Param) bool {
	for _, p := range params {
		if p.Needs != grants.None || needsGrant(p.Type.Fields) {
			return true
		}
	}
	return false
}

// Modules returns every module, sorted by name.
func Modules() []*Module {
	return []*Module{
		&embedModule, &envModule, &extModule, &fsModule, &gitModule, &globModule,
		&hashModule, &hookModule, &httpModule, &jsonModule, &pathModule, &procModule,
		&regexModule, &sandboxModule, &secretsModule, &shellModule, &stdioModule, &testModule, &timeModule,
		&tomlModule, &xmlModule, &yamlModule,
	}
}

// FieldsOf returns the names in airsstack, or in the module with that name.
func FieldsOf(table string) (names []string) {
	for _, module := range Modules() {
		if table == "airsstack" {
			names = append(names, module.Name)
		}
		for _, f := range module.Funcs {
			if table == module.Name {
				names = append(names, f.Name)
			}
		}
	}
	return names
}
