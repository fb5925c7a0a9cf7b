package lua

import (
	"context"
	"errors"
	"strings"
	"testing"

	"airsl/ceilings"
	"airsl/internal/lua/syntax"
)

// FuzzCompile checks that whatever our parser accepts, go-lua compiles once it
// is lowered, and that running it ends in nothing worse than a Lua error.
func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		"local a <const>, b <close> = 1 // 2, nil; return a & 3 | ~a << 2, a % 2 .. 'x'",
		"for i = 0.5, 2, 0.5 do if i > 1 then goto next end local y = i ::next:: end",
		"local t = {1, [2] = 2, x = ..., f()} t[1], t[t.x] = t[2], #t; t.__index = t",
		"repeat local x <close> = nil; if x then break end until not next(t) or x",
		"function a.b:c(x, ...) for k, v in x, ... do return function() return k end end end",
		"while true do local f = function(...) return -...^2 end; f(1)[2] = 3 end",
		"x = '\\u{48}\\x41\\065\\z  \\\n' .. [==[\r\n]]]==] .. 0x1p4 .. .5e1 --[[ c ]]",
		"::a:: do local c <close> = false; goto a end",
		"local function f(a, b, c, d, e, g, h, i, ...) return 1 + f() end f()",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := syntax.Parse("fuzz", source, nil); err != nil {
			syntaxErr, _ := errors.AsType[*syntax.Error](err)
			syntaxErr.Excerpt()
			return
		}
		meter := ceilings.NewMeter(context.Background(), ceilings.Limits{Instructions: 20_000})
		defer meter.Close()
		engine := New(meter, nil)
		defer engine.Close()
		err := engine.Run(func(thread *Thread) {
			chunk, err := engine.NewRealm().Load(source, "fuzz")
			if err == nil {
				thread.Call(chunk, Int(1), String("2"), NewTable(0, 0).Value())
			} else if len(source) < 200 { // longer source can pass a limit on registers
				t.Errorf("go-lua refused the lowering: %v", err)
			}
		})
		if fault, ok := errors.AsType[*Fault](err); ok {
			t.Fatalf("%v\n%s", fault, fault.Stack)
		}
		if err != nil && strings.Contains(err.Error(), "\xe9") && !strings.Contains(source, `\`) && !strings.Contains(source, "\xe9") {
			t.Fatalf("a helper's name shows in %q", err)
		}
	})
}
