package main

import (
	"cmp"
	"fmt"
	"math"
	"testing"
	"time"

	golua "github.com/Shopify/go-lua"

	"airsl/ceilings"
	"airsl/internal/lua"
	"airsl/internal/lua/stdlib"
)

// turnsPerRun is low because plain go-lua makes closures in quadratic time.
const turnsPerRun = 2000

const loop = `local t, keyed, x = {0, 0, 0, 0}, {a = 1, b = 2, c = 3, d = 4}, 0
local k, s = 3, "text"
local function f(a) return a end
for i = 1, %d do %s end`

// BenchmarkConstructs reports the nanoseconds of one turn of a loop around each
// construct: in plain go-lua, in airsl, and the two parts of the difference.
// Metering is what a count hook adds to go-lua, plus what ceilings add to airsl.
// Lowering is the rest, and is negative where it replaces something slower.
func BenchmarkConstructs(b *testing.B) {
	confined := ceilings.Limits{Memory: 64 << 20, Instructions: 100e6, Timeout: ceilings.Duration(5 * time.Minute)}
	for _, construct := range []struct{ name, body, inLua52 string }{
		{name: "numeric_for"},
		{name: "inner_for", body: `for j = 1, k do end`},
		{name: "call", body: `x = f(i)`},
		{name: "closure", body: `x = function() return i end`},
		{name: "computed_store", body: `t[k] = i`},
		{name: "concat", body: `x = s .. s`},
		{name: "concat_number", body: `x = s .. i`},
		{name: "modulo", body: `x = i % 7`},
		{name: "bitwise", body: `x = i & 7`, inLua52: `x = bit32.band(i, 7)`},
		{name: "pairs_of_4", body: `for _ in pairs(keyed) do end`},
	} {
		b.Run(construct.name, func(b *testing.B) {
			source := fmt.Sprintf(loop, turnsPerRun, construct.body)
			source52 := fmt.Sprintf(loop, turnsPerRun, cmp.Or(construct.inLua52, construct.body))
			plain, hooked, unlimited, limited := math.Inf(1), math.Inf(1), math.Inf(1), math.Inf(1)
			for b.Loop() {
				plain = min(plain, inGoLua(b, source52, nil))
				hooked = min(hooked, inGoLua(b, source52, func(*golua.State, golua.Debug) {}))
				unlimited = min(unlimited, inAirsl(b, source, ceilings.Limits{}))
				limited = min(limited, inAirsl(b, source, confined))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(plain, "go-lua-ns")
			b.ReportMetric(unlimited-hooked, "lowering-ns")
			b.ReportMetric(hooked-plain+limited-unlimited, "metering-ns")
			b.ReportMetric(limited, "total-ns")
		})
	}
}

func perTurn(start time.Time) float64 { return float64(time.Since(start)) / turnsPerRun }

func inGoLua(b *testing.B, source string, countHook golua.Hook) float64 {
	state := golua.NewState()
	golua.OpenLibraries(state)
	if countHook != nil {
		golua.SetDebugHook(state, countHook, golua.MaskCount, 1000)
	}
	if err := golua.LoadString(state, source); err != nil {
		b.Fatal(err)
	}
	start := time.Now()
	if err := state.ProtectedCall(0, 0, 0); err != nil {
		b.Fatal(err)
	}
	return perTurn(start)
}

func inAirsl(b *testing.B, source string, limits ceilings.Limits) float64 {
	meter := ceilings.NewMeter(b.Context(), limits)
	defer meter.Close()
	e := lua.New(meter, nil)
	defer e.Close()
	realm := e.NewRealm()
	stdlib.Open(realm, stdlib.Options{})
	chunk, err := realm.Load(source, "construct")
	if err != nil {
		b.Fatal(err)
	}
	start := time.Now()
	if err := e.Run(func(t *lua.Thread) { t.Call(chunk) }); err != nil {
		b.Fatal(err)
	}
	return perTurn(start)
}
