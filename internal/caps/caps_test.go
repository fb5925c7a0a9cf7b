package caps_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"airsl/internal/bundle"
	"airsl/internal/caps"
	"airsl/internal/lua/source"
)

const prelude = "local fs, proc, env, http = airsstack.fs, airsstack.proc, airsstack.env, airsstack.http\n" +
	"local other, key, x, o = ...\n"

func analyze(t *testing.T, code string) *caps.Report {
	t.Helper()
	tree := bundle.New(source.File{})
	tree.Modules = map[string]string{
		"lib.lua": `local M = {}
			function M.load() return airsstack.fs.read("lib.txt") end
			function M.unused() airsstack.env.get("UNUSED") end
			function M.add(a, b) return a + b end
			return M`,
		"trim.lua":    `function string.trim(s) return airsstack.env.get("TRIM") end`,
		"package.lua": `airsstack.env.get("SHADOW")`,
	}
	report, err := caps.Analyze(caps.Program{Script: source.File{Path: "hook.lua", Text: prelude + code}, Modules: tree})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// reachOfF describes the function called f; a ? stands for "can't tell".
func reachOfF(report *caps.Report) string {
	functions := report.Files[0].Functions
	f := functions[slices.IndexFunc(functions, func(f caps.Function) bool { return f.Name == "f" })]
	switch f.Status {
	case caps.Pure:
		return "pure"
	case caps.Unknown:
		return strings.Join(append(f.Capabilities, "?"), " ")
	}
	return strings.Join(f.Capabilities, " ")
}

func TestWhatAFunctionReaches(t *testing.T) {
	for code, want := range map[string]string{
		`function f(s, t) for k, v in pairs(t) do t[k] = s:upper():gsub("a", "b") .. math.abs(v) end end`: "pure",
		`function f(s) for w in s:gmatch("%a+") do airsstack.regex.compile(w).is_match(s) end end`:        "pure",
		`function f(t) table.sort(t, function(a, b) return a < b end) return f(t) end`:                    "pure",
		`local lib = require("lib") function f() return lib.add(1, 2) end`:                                "pure",
		`function f() local airsstack = { fs = { read = type } } airsstack.fs.read("a") end`:              "pure",

		`local read = fs.read function f() read("a") end`:                                  "read",
		`local t = { a = { b = fs } } function f() t.a.b["copy"]("a", "b") end`:            "read write",
		`function f() g() end function g() f() env.get("A") end`:                           "env",
		`local g function f() g() end local function h() g = print end`:                    "stdout",
		`function f() require("lib").load() end`:                                           "read require",
		`function f() require("airsstack").git.root() end`:                                 "exec",
		`function f() pcall(fs.read, "a") xpcall(type, warn) end`:                          "read stderr",
		`function f() return os.time(), os.clock() end`:                                    "clock zones",
		`function f() airsstack.time.parse("x") end`:                                       "zones",
		`function f() io.write("a") end`:                                                   "trusted",
		`function f() os.execute("a") end`:                                                 "trusted",
		`function f(s) return string.gsub(s, ".", env.get) end`:                            "env",
		`function f() return function() print() end end`:                                   "stdout",
		`local checks = { print } function f() for _, c in ipairs(checks) do c() end end`:  "stdout",
		`function f() for _ in print do end end`:                                           "stdout",
		`function f() airsstack.sandbox.run({}, function(caps) caps.fs.read("a") end) end`: "read",
		`function f() local _ENV = fs read("a") end`:                                       "read",
		`function f() _ENV.print() _G.warn() rawget(fs, "read")("a") end`:                  "read stdout stderr",
		`string.upper = print function f(s) s:upper() end`:                                 "stdout",
		`rawset(_G, "type", print) function f() type() end`:                                "stdout",
		`airsstack.json.encode = print function f() airsstack.json.encode() end`:           "stdout",

		`function f(callback) callback() end`:                    "?",
		`function f(callback) callback() end f(function() end)`:  "?",
		`function f(o) o:run() end`:                              "?",
		`function f(s, with) s:gsub("a", with) end`:              "?",
		`function f(t, less) table.sort(t, less) end`:            "?",
		`function f(next) for _ in next do end end`:              "?",
		`function f(co) coroutine.resume(co) end`:                "?",
		`function f(...) pcall(...) end`:                         "?",
		`function f() undefined() end`:                           "?",
		`function f(name) fs[name]("a") end`:                     "read write ?",
		`function f(name) airsstack.json[name]("a") end`:         "?",
		`local function g() end function f() g(env) end`:         "env ?",
		`function f(t) t.x = { y = proc.run } end`:               "exec env stdout stderr ?",
		`function f(name) require(name) end`:                     "require ?",
		`function f() require("missing") end`:                    "require ?",
		`function f() load("")() end`:                            "trusted ?",
		`local function g(c) c() end function f() g(type) end`:   "?",
		`local t = { g = type } other(t) function f() t.g() end`: "?",

		// Code that runs with no call in sight.
		`o = setmetatable({}, { __add = function() print() end }) function f(a) return a + 1 end`:   "?",
		`local set = select(1, setmetatable) set(o, { __len = print }) function f(a) return #a end`: "?",
		`other({ upper = function() print() end }) function f(s) s:upper() end`:                     "?",
		`other()[key()] = print function f(s) s:upper() end`:                                        "?",
		`getmetatable("").__index.rep = print function f() string.rep() end`:                        "?",
		`airsstack[arg[1]].encode = print function f() airsstack.json.encode() end`:                 "?",
	} {
		if got := reachOfF(analyze(t, code)); got != want {
			t.Errorf("%s\n\tgot %q, want %q", code, got, want)
		}
	}
}

func TestFlags(t *testing.T) {
	for code, want := range map[string]string{
		`fs.copy("a", "b") fs.read(arg[1])`:                                                        "read= read=a write=b",
		`local dir = "out" fs.write(dir .. "/a", "") fs.read(dir .. "/" .. x)`:                     "read= read=out write=out/a",
		`fs.read(x and "a" or "b")`:                                                                "read=a read=b",
		`local d = fs.under("site").read_only() d.read(x) d.under("y").read("z")`:                  "read=site",
		`proc.only("git", "go").run(arg)`:                                                          "exec=git exec=go",
		`local argv = { "git" } argv[#argv + 1] = x table.insert(argv, "y") proc.run(argv)`:        "exec=git",
		`local argv = { "git" } argv[1] = "sh" proc.run(argv)`:                                     "exec=git exec=sh",
		`local argv = { "git" } table.insert(argv, 1, "sh") proc.run(argv)`:                        "exec= exec=git",
		`local function run(argv) proc.run(argv, { env = { A = 1 } }) end run({ "go" })`:           "exec=go env=A",
		`for _, name in ipairs({ "A", "B" }) do env.get("MY_" .. name) end`:                        "env=MY_A env=MY_B",
		`http.get("https://a.example/" .. arg[1]) http.request({ url = "http://u@b.example:81" })`: "net=a.example net=b.example:81",
		`http.get("https://a.example" .. arg[1])`:                                                  "net=",
		`require("lib").load()`:                                                                    "read=lib.txt access=require",
		`airsstack.sandbox.require("lib", {}).load()`:                                              "read=lib.txt access=require",
		`require("trim") arg[1]:trim()`:                                                            "env=TRIM access=require",
		`require("package")`:                                                                       "env=SHADOW",
		`other(fs.under)`:                                                                          "read= write= incomplete",
		`_G[arg[1]]()`:                                                                             "read= write= exec= exec=git env= net= embed= verdict=allow verdict=rewrite access=clock access=cwd access=require access=stderr access=stdin access=stdout access=zones incomplete",
	} {
		report := analyze(t, code)
		var got []string
		for _, flag := range report.Flags {
			got = append(got, strings.TrimPrefix(flag.Name[2:], "allow-")+"="+flag.Value)
		}
		if !report.Complete {
			got = append(got, "incomplete")
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s\n\tgot %q, want %q", code, got, want)
		}
	}
}

func TestLoopsAndLongChainsSettle(t *testing.T) {
	var code strings.Builder
	code.WriteString(`local s = "a" while true do s = s .. s .. "b" end local p = x and pcall or xpcall p(` + strings.Repeat("p, ", 60) + "p)\n")
	const links = 5000
	for i := range links {
		fmt.Fprintf(&code, "function g%d() return g%d() end\n", i, i+1)
	}
	fmt.Fprintf(&code, "function g%d() return fs end function f() g0().read(s) end", links)
	if got := reachOfF(analyze(t, code.String())); got != "read" {
		t.Errorf("got %q", got)
	}
}

func TestTooManyValuesAreCountedButNotFollowed(t *testing.T) {
	report := analyze(t, `local rules = {`+strings.Repeat("{ check = function() end },", 200)+`{ check = require("lib").load } }
		function f(i) rules[i].check() end`)
	if got := reachOfF(report); got != "read ?" {
		t.Errorf("got %q", got)
	}
}
