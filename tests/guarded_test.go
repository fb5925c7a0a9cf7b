package tests

import (
	"fmt"
	"strings"
	"testing"

	"airsl/grants"
	"airsl/hostmods"
)

// sampleArgument writes a well-formed Lua value for a parameter.
func sampleArgument(param hostmods.Param) string {
	switch kind := param.Type; {
	case kind.OneOf != nil:
		return fmt.Sprintf("%q", kind.OneOf[0])
	case param.Needs == grants.Net:
		return `"http://127.0.0.1:1/"`
	case kind.Shape == hostmods.ShapeString:
		return `"x"`
	case kind.Shape == hostmods.ShapeList:
		return `{"x"}`
	case kind.Shape == hostmods.ShapeRecord:
		return "{" + sampleArguments(kind.Fields, true) + "}"
	case kind.Shape == hostmods.ShapeTable, kind.Shape == hostmods.ShapeMap:
		return "{}"
	case kind.Shape == hostmods.ShapeFunction:
		return "print"
	}
	return "1"
}

func sampleArguments(params []hostmods.Param, named bool) string {
	var args []string
	for _, param := range params {
		switch {
		case param.Optional && param.Needs == grants.None:
		case named:
			args = append(args, param.Name+" = "+sampleArgument(param))
		default:
			args = append(args, sampleArgument(param))
		}
	}
	return strings.Join(args, ", ")
}

// The cases come from the declarations, so a new function can't be forgotten.
func TestEveryGuardedFunctionRefusesWithNoGrants(t *testing.T) {
	for _, module := range hostmods.Modules() {
		for _, fn := range module.Funcs {
			name := module.Name + "." + fn.Name
			if !fn.Guarded() || name == "env.all" { // it lists what is granted: nothing
				continue
			}
			script := fmt.Sprintf("airsstack.%s(%s)", name, sampleArguments(fn.Params, false))
			dir := scratch(t, map[string]string{"x": "", "call.lua": script})
			got := airslIn(t, dir, "", "run", "--policy", "pure", "--sandbox", "off", "call.lua")
			first, _, _ := strings.Cut(got.stderr, "\n")
			if got.code != 1 || !strings.Contains(first, "call.lua:1: "+name+" denied: ") || !strings.Contains(first, "allow it with --") {
				t.Errorf("%s: exit %d, %s", script, got.code, got.stderr)
			}
		}
	}
}
