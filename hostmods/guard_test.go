package hostmods

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/internal/lua"
)

// sampleSubjects name things that exist and are harmless to reach, so that a
// missing check shows as success or as another error.
var sampleSubjects = map[grants.Kind]string{
	grants.None:  "sample",
	grants.Read:  "sample",
	grants.Write: "sample",
	grants.Embed: "sample",
	grants.Exec:  "true",
	grants.Env:   "PATH",
}

// sampleArgument makes the least value that param accepts.
func sampleArgument(param Param, url string) lua.Value {
	switch want := param.Type; want.Shape {
	case ShapeString, ShapeAny:
		if want.OneOf != nil {
			return lua.String(want.OneOf[0])
		}
		if param.Needs == grants.Net {
			return lua.String(url)
		}
		return lua.String(sampleSubjects[param.Needs])
	case ShapeNumber, ShapeInteger, ShapeAmount:
		return lua.Int(1)
	case ShapeBoolean:
		return lua.Bool(true)
	case ShapeFunction:
		return lua.NewFunction("sample", func(lua.Call) int { return 0 })
	case ShapeList:
		return lua.NewList([]lua.Value{sampleArgument(Param{Type: want.Elem, Needs: param.Needs}, url)}).Value()
	}
	record := lua.NewTable(0, 0)
	for _, field := range param.Type.Fields {
		if !field.Optional {
			record.SetField(field.Name, sampleArgument(field, url))
		}
	}
	return record.Value()
}

// The cases come from the declarations, so a new function is covered at once.
func TestEveryGuardedFunctionRefusesWithoutGrants(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a request got through")
	}))
	defer server.Close()
	for _, emptied := range []struct {
		name        string
		table, call grants.Set
	}{
		{name: "table", call: grants.Unrestricted()},
		{name: "block", table: grants.Unrestricted()},
	} {
		for _, module := range Modules() {
			for _, f := range module.Funcs {
				if !f.IsChecked() {
					continue
				}
				name := module.Name + "." + f.Name
				t.Run(emptied.name+"/"+name, func(t *testing.T) {
					dir := t.TempDir()
					t.Chdir(dir)
					if err := os.WriteFile("sample", []byte("kept"), 0o600); err != nil {
						t.Fatal(err)
					}
					session := &Session{ScriptDir: dir}
					defer session.Close()
					meter := ceilings.NewMeter(t.Context(), ceilings.Limits{})
					defer meter.Close()

					functions, _ := session.Table(emptied.table).Field(module.Name).AsTable()
					var args []lua.Value
					for _, param := range f.Params {
						args = append(args, sampleArgument(param, server.URL))
					}
					var result lua.Value
					err := lua.New(meter, emptied.call).Run(func(thread *lua.Thread) {
						result = thread.Call1(functions.Field(f.Name), args...)
					})
					if all, _ := result.AsTable(); name == "env.all" && all != nil && all.KeyCount() == 0 {
						return // it lists what is granted, and so refuses by listing nothing
					}
					if _, denied := errors.AsType[*grants.Denial](err); !denied || !strings.HasPrefix(err.Error(), name+" denied: ") {
						t.Errorf("got %v, want a denial", err)
					}
					entries, _ := os.ReadDir(dir)
					if content, _ := os.ReadFile("sample"); string(content) != "kept" || len(entries) != 1 {
						t.Error("the refused call changed the folder")
					}
				})
			}
		}
	}
}
