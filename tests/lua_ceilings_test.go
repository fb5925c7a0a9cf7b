package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

const (
	memoryCeiling = 16 << 20
	// Go's collector lets the heap double, and the program itself takes the rest.
	peakMemoryBound = 2*memoryCeiling + 32<<20
)

// runaways maps each ceiling to scripts that must end at it.
var runaways = map[string]map[string]string{
	"instruction": {
		"loop":                `while true do end`,
		"goto":                `::again:: goto again`,
		"tail calls":          `local function f() return f() end f()`,
		"pcall":               `while true do pcall(function() while true do end end) end`,
		"handler":             `local function spin() while true do end end while true do xpcall(spin, spin) end`,
		"failing handler":     `xpcall(error, function() while true do end end)`,
		"close":               `local function spin() while true do end end local _ <close> = setmetatable({}, {__close = spin}) spin()`,
		"close coroutine":     `local c = coroutine.create(function() local _ <close> = setmetatable({}, {__close = function() while true do end end}) coroutine.yield() end) coroutine.resume(c) coroutine.close(c)`,
		"coroutines":          `while true do coroutine.resume(coroutine.create(function() while true do end end)) end`,
		"short coroutines":    `for _ = 1, 20000 do coroutine.wrap(function() for _ = 1, 900 do end end)() end`,
		"error object":        `error(setmetatable({}, {__tostring = function() while true do end end}))`,
		"backtracking":        `("a"):rep(40):find(("a*"):rep(20) .. "b")`,
		"scans":               `local s = ("a"):rep(1e6) for _ = 1, 1e4 do s:find("%d") end`,
		"sorts":               `local t = {} for i = 1, 1e5 do t[i] = -i end for _ = 1, 1e3 do table.sort(t) end`,
		"inserts":             `local t = {} for i = 1, 3e5 do table.insert(t, 1, i) end`,
		"move":                `table.move({}, 1, 2^52, 1, {})`,
		"regex":               `local s = ("a"):rep(1e6) for _ = 1, 1e4 do airsstack.regex.is_match("(a|b)*\\d", s) end`,
		"json":                `local s = "[" .. ("1,"):rep(1e4) .. "1]" for _ = 1, 1e5 do airsstack.json.decode(s) end`,
		"hashes":              `local s = ("a"):rep(1e6) for _ = 1, 1e4 do airsstack.hash.sha256(s) end`,
		"refusals in a block": `for _ = 1, 100 do airsstack.sandbox.run({memory = "1MiB"}, function() pcall(string.rep, "x", 2e6) end) end`,
		"module names":        `local s = ("a"):rep(1e6) for _ = 1, 100 do pcall(require, s) end`,
		"walks":               `for _ = 1, 2e5 do airsstack.fs.walk(".") end`,
	},
	"memory": {
		"array":         `local t = {} while true do t[#t + 1] = true end`,
		"tables":        `local t while true do t = {t} end`,
		"keys":          `local t = {} for i = 1, math.huge do t["k" .. i] = i end`,
		"closures":      `local f while true do local g = f; f = function() return g end end`,
		"caught growth": `local t = {} while true do pcall(function() t[#t + 1] = {} end) end`,
		"suspended":     `local t = {} while true do local c = coroutine.wrap(coroutine.yield) c() t[#t + 1] = c end`,
		"stacks":        `local function f(n) if n == 0 then coroutine.yield() end return 1 + f(n - 1) end local t = {} while true do t[#t + 1] = coroutine.wrap(f) t[#t](5000) end`,
		"varargs":       `local function f(...) local t = {} while true do t[#t + 1] = {...} end end f(("x"):rep(2e4):byte(1, -1))`,
		"doubling":      `local s = "x" while true do s = s .. s end`,
		"rep":           `("x"):rep(2^40)`,
		"upper":         `local s, t = ("x"):rep(4e6), {} while true do t[#t + 1] = s:upper() end`,
		"gsub":          `local s = ("x"):rep(1e5) s:gsub(".", s)`,
		"format":        `local s = ("x"):rep(4e6); ("%s"):rep(8):format(s, s, s, s, s, s, s, s)`,
		"table.concat":  `local s, t = ("x"):rep(1e6), {} for i = 1, 1e4 do t[i] = s end table.concat(t)`,
		"pack":          `string.pack("c1000000000", "")`,
		"regex replace": `local s = ("x"):rep(1e5) airsstack.regex.replace_all("x", s, s)`,
		"json encode":   `local s, t = ("x"):rep(1e6), {} for i = 1, 1e4 do t[i] = s end airsstack.json.encode(t)`,
		"json decode":   `airsstack.json.decode("[" .. ("{},"):rep(1e6) .. "1]")`,
		"type name":     `local o, t = setmetatable({}, {__name = ("x"):rep(1e6)}), {} while true do t[#t + 1] = tostring(o) end`,
		"engine errors": `local o, t = setmetatable({}, {__name = ("x"):rep(1e6)}), {} while true do t[#t + 1] = {pcall(function() return -o end)} end`,
		"host errors":   `local s, t = ("x"):rep(1e6), {} while true do t[#t + 1] = {pcall(airsstack.stdio.isatty, s)} end`,
		"list argument": `local s, t = ("X"):rep(1e6), {} for i = 1, 100 do t[i] = s end airsstack.sandbox.run({net = t}, type)`,
		"map argument":  `local s, t = ("x"):rep(1e6), {} for i = 1, 100 do t["k" .. i] = s end airsstack.proc.run({"cat"}, {env = t})`,
		"handle":        `local s, t = ("X"):rep(1e6), {} for i = 1, 100 do t[i] = s end airsstack.http.only(table.unpack(t))`,
		"file":          `airsstack.fs.read("/dev/zero")`,
		"stdin":         `airsstack.stdio.read()`,
		"child":         `airsstack.proc.run({"cat", "/dev/zero"})`,
	},
	"time": {
		"fifo":           `while true do pcall(airsstack.fs.read, "fifo") end`,
		"stuck child":    `while true do pcall(airsstack.proc.run, {"cat", "fifo"}) end`,
		"blocked output": `while true do airsstack.stdio.write(("x"):rep(1e5)) end`,
	},
}

func TestRunawaysEndAtTheirCeiling(t *testing.T) {
	for ceiling, scripts := range runaways {
		for name, script := range scripts {
			t.Run(ceiling+"/"+name, func(t *testing.T) {
				t.Parallel()
				limits := map[string]string{"instruction": "--instruction-limit=2M", "memory": "--timeout=1m", "time": "--timeout=200ms"}
				stderr, state := runAway(t, script, limits[ceiling])
				if first, _, _ := strings.Cut(stderr, "\n"); state.ExitCode() != 1 || !strings.Contains(first, ceiling+" ceiling of") {
					t.Errorf("%v, with %s", state, stderr)
				}
				if peak := peakMemory(state); peak > peakMemoryBound {
					t.Errorf("peak memory was %d MiB", peak>>20)
				}
			})
		}
	}
}

func TestGarbageDoesNotCount(t *testing.T) {
	for name, script := range map[string]string{
		"strings":       `for i = 1, 1024 do local _ = ("x"):rep(1 << 20) end`,
		"coercions":     `local s = ("0"):rep(3e5) for _ = 1, 100 do local _ = s + 1 end`,
		"tables":        `for i = 1, 1e6 do local _ = {i, {}} end`,
		"coroutines":    `for _ = 1, 2e4 do coroutine.wrap(coroutine.yield)() end`,
		"dependencies":  `for _ = 1, 2000 do airsstack.sandbox.require("string") end`,
		"shown objects": `for _ = 1, 5e5 do tostring({}) end`,
		"refusal":       `assert(not pcall(string.rep, "x", 1e9)) assert(#("x"):rep(1e6) == 1e6)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if stderr, state := runAway(t, script, "--timeout=1m"); !state.Success() || peakMemory(state) > peakMemoryBound {
				t.Errorf("%v, peak %d MiB, with %s", state, peakMemory(state)>>20, stderr)
			}
		})
	}
}

func TestRecursionOverflowsBeforeALowMemoryCeiling(t *testing.T) {
	const script = `local function f() return 1 + f() end print(pcall(f))`
	runSource(t, script, "--memory-limit=4MiB").wantOutput(t, "false\tx.lua:1: stack overflow\n")
}

func TestABlocksTimeoutEndsAWaitInACoroutineThatItResumes(t *testing.T) {
	const script = `
		local wait = coroutine.wrap(function() airsstack.proc.run({"cat", "fifo"}) end)
		local _, err = pcall(airsstack.sandbox.run, {timeout = "20ms"}, function() wait() end)
		assert(err:find("time ceiling of 20ms"), err)`
	if stderr, state := runAway(t, script, "--timeout=10s"); !state.Success() {
		t.Errorf("%v, with %s", state, stderr)
	}
}

// runAway gives a script endless input, output that nobody reads, and a FIFO that nobody writes.
func runAway(t *testing.T, script, limit string) (stderr string, state *os.ProcessState) {
	dir := scratch(t, map[string]string{"x.lua": script})
	if err := syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600); err != nil {
		t.Fatal(err)
	}
	zeros, err := os.Open("/dev/zero")
	if err != nil {
		t.Fatal(err)
	}
	defer zeros.Close()
	cmd := exec.Command(airsl, "run", "--memory-limit=16MiB", limit, "--allow-read=.", "--allow-read=/dev/zero", "--allow-exec=cat", "x.lua")
	var messages strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, zeros, &messages
	if _, err := cmd.StdoutPipe(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return messages.String(), cmd.ProcessState
}

func peakMemory(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak <<= 10
	}
	return peak
}
