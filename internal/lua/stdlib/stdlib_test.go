package stdlib_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/internal/lua"
	"airsl/internal/lua/stdlib"
)

// run returns what source printed, and how it ended.
func run(t *testing.T, options stdlib.Options, limits ceilings.Limits, source string) (string, error) {
	t.Helper()
	meter := ceilings.NewMeter(t.Context(), limits)
	defer meter.Close()
	engine := lua.New(meter, nil)
	defer engine.Close()
	var output strings.Builder
	options.Stdout, options.Stderr = &output, &output
	realm := engine.NewRealm()
	stdlib.Open(realm, options)
	chunk, err := realm.Load(source, "test")
	if err != nil {
		t.Fatal(err)
	}
	err = engine.Run(func(thread *lua.Thread) { thread.Call(chunk) })
	return output.String(), err
}

func TestSurfaces(t *testing.T) {
	const source = `print(type(utf8), type(coroutine), os and type(os.time), os and type(os.getenv),
		type(io), type(load), type(dofile), type(package), type(debug), type(getmetatable("")))`
	for surface, want := range map[grants.Surface]string{
		grants.Minimal:    "table nil nil nil nil nil nil nil nil nil",
		grants.Restricted: "table table function nil nil nil nil nil nil nil",
		grants.Full:       "table table function function table function function table nil table",
	} {
		output, err := run(t, stdlib.Options{Surface: surface}, ceilings.Limits{}, source)
		if got := strings.Join(strings.Fields(output), " "); got != want || err != nil {
			t.Errorf("surface %d: got %q, %v", surface, got, err)
		}
	}
}

func TestGuardComesFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	options := stdlib.Options{Surface: grants.Full, CheckAccess: func(t *lua.Thread, need grants.Access, function string) {
		t.Raise(lua.String(function + " needs " + strings.Replace(need.String(), stdlib.Everything.String(), "everything", 1)))
	}}
	for source, want := range map[string]string{
		`print(1)`:               "print needs stdout",
		`warn("@on"); warn("x")`: "warn needs stderr",
		`os.clock()`:             "os.clock needs clock",
		`os.time()`:              "os.time needs clock",
		`os.time{ year = 1, month = 1, day = 1 }`: "os.time needs zones",
		`os.date("!%c")`:               "os.date needs clock",
		`os.date("%c", 0)`:             "os.date needs zones",
		`error(os.date("!%Y", 0), 0)`:  "1970",
		`io.read()`:                    "io.read needs stdin",
		`io.lines()()`:                 "io.lines needs stdin",
		`io.stdin:seek()`:              "io.seek needs stdin",
		`io.write("x")`:                "io.write needs stdout",
		`io.stderr:write("x")`:         "io.write needs stderr",
		`io.open("f", "w")`:            "io.open needs everything",
		`io.lines("f")`:                "io.lines needs everything",
		`io.input("f")`:                "io.input needs everything",
		`io.output("f")`:               "io.output needs everything",
		`io.popen("true")`:             "io.popen needs everything",
		`io.tmpfile()`:                 "io.tmpfile needs everything",
		`os.execute("true")`:           "os.execute needs everything",
		`os.getenv("HOME")`:            "os.getenv needs everything",
		`os.remove("f")`:               "os.remove needs everything",
		`os.rename("f", "g")`:          "os.rename needs everything",
		`os.tmpname()`:                 "os.tmpname needs everything",
		`dofile("f")`:                  "dofile needs everything",
		`loadfile("f")`:                "loadfile needs everything",
		`require("f")`:                 "require needs everything",
		`package.searchpath("f", "?")`: "package.searchpath needs everything",
	} {
		if output, err := run(t, options, ceilings.Limits{}, source); err == nil || err.Error() != want || output != "" {
			t.Errorf("%s: printed %q and ended with %v, want %q", source, output, err, want)
		}
	}
}

func TestDeterministic(t *testing.T) {
	output, err := run(t, stdlib.Options{Deterministic: true}, ceilings.Limits{},
		`print(math.random(1, 1000000), (pcall(math.randomseed)), (pcall(collectgarbage, "count")), (pcall(math.randomseed, 1)))`)
	if want := "275394\tfalse\tfalse\ttrue\n"; output != want || err != nil {
		t.Errorf("got %q, %v", output, err)
	}
	first, _ := run(t, stdlib.Options{}, ceilings.Limits{}, `print(math.random(0))`)
	if second, _ := run(t, stdlib.Options{}, ceilings.Limits{}, `print(math.random(0))`); first == second {
		t.Errorf("two ordinary runs both drew %s", first)
	}
}

func TestExitCannotBeCaught(t *testing.T) {
	for argument, want := range map[string]stdlib.Exit{"nil": 0, "true": 0, "false": 1, "7": 7} {
		output, err := run(t, stdlib.Options{Surface: grants.Full}, ceilings.Limits{}, "print(pcall(os.exit, "+argument+"))")
		if code, ok := errors.AsType[stdlib.Exit](err); !ok || code != want || output != "" {
			t.Errorf("os.exit(%s): printed %q and ended with %v", argument, output, err)
		}
	}
}

func TestAllocationsAreRefusedBeforehand(t *testing.T) {
	for _, call := range []string{
		`big:rep(2)`, `big:upper()`, `big:reverse()`, `big:gsub("^x", "y")`, `("xx"):gsub("x", big)`, `("%s"):format(big)`,
		`("%q"):format(big)`, `table.concat{ big, big }`, `string.pack("z", big)`, `string.pack("c99999999", "")`,
		`big:sub(1, #big // 2 - 1)`, `print(big)`, `error(big)`, `os.date("!" .. big)`,
		`table.sort(setmetatable({}, { __len = function() return 1e8 end }))`,
	} {
		output, err := run(t, stdlib.Options{Surface: grants.Restricted}, ceilings.Limits{Memory: 16 << 20},
			`local big = ("x"):rep(12 << 20); print("ready"); `+call+`; return big`)
		if breach, ok := errors.AsType[*ceilings.Breach](err); !ok || breach.Refused == 0 || output != "ready\n" {
			t.Errorf("%s: got %.80v, want a refusal", call, err)
		}
	}
}

func TestBulkWorkIsCharged(t *testing.T) {
	const setup = `local text, list = ("a"):rep(1e6), { ("a"):rep(2e4):byte(1, -1) }; print("ready"); for _ = 1, 2000 do `
	for _, call := range []string{
		`("a"):rep(40):find(("a*"):rep(40) .. "b")`, `text:find("%d")`, `text:find("b", 1, true)`, `text:gsub("a", "")`,
		`text:upper()`, `utf8.len(text)`, `utf8.offset(text, 1e6)`, `tonumber(text)`, `text:byte(1, 2e4)`,
		`table.sort(list)`, `table.concat(list)`, `table.insert(list, 1, 0)`, `table.unpack(list)`, `table.move({}, 1, 1e15, 2)`, `collectgarbage()`,
	} {
		output, err := run(t, stdlib.Options{}, ceilings.Limits{Instructions: 1e6}, setup+call+` end`)
		if breach, ok := errors.AsType[*ceilings.Breach](err); !ok || breach.Ceiling != ceilings.Instructions || output != "ready\n" {
			t.Errorf("%s: got %.80v, want a breach", call, err)
		}
	}
}

func TestScanningIsCheap(t *testing.T) {
	output, err := run(t, stdlib.Options{}, ceilings.Limits{Instructions: 1e6, Memory: 64 << 20},
		`local text = ("some ordinary words\n"):rep(1e6); print(text:find("%d%d"), text:find("AKIA%u+"))`)
	if output != "nil\tnil\n" || err != nil {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestSmallPartsDoNotKeepTheirSource(t *testing.T) {
	_, err := run(t, stdlib.Options{}, ceilings.Limits{Memory: 16 << 20}, `local kept = {}
		for _ = 1, 40 do
			local text = ("x"):rep(1 << 20)
			kept[#kept + 1] = { text:sub(1, 9), text:match("^xx"), (text:gsub(".+", "y")) }
		end`)
	if err != nil {
		t.Error(err)
	}
}

func TestTimeoutEndsABlockedRead(t *testing.T) {
	stdin, writer := io.Pipe()
	defer writer.Close()
	_, err := run(t, stdlib.Options{Surface: grants.Full, Stdin: stdin},
		ceilings.Limits{Timeout: ceilings.Duration(20 * time.Millisecond)}, `pcall(io.read)`)
	if breach, ok := errors.AsType[*ceilings.Breach](err); !ok || breach.Ceiling != ceilings.Time {
		t.Errorf("got %v, want a timeout", err)
	}
}

func BenchmarkOpen(b *testing.B) {
	b.ReportAllocs()
	meter := ceilings.NewMeter(b.Context(), ceilings.Limits{})
	for b.Loop() {
		stdlib.Open(lua.New(meter, nil).NewRealm(), stdlib.Options{Surface: grants.Restricted})
	}
}
