-- Error messages, and corners of the language that random programs seldom reach. One case a line.
local support = require("support")

local cases = [==[
local t = {}; return t.a.b
local t = { a = {} }; t.a.b.c = 1
return missing.field
local n; return n[1]
local up; return (function() return up.x end)()
missing()
local t = {}; t.f()
local t = {}; t:method()
local s = "x"; s:nothing()
local s = "x"; s.field = 1
local t = {}; return t + 1
local t = {}; return 1 - t.x
local b = true; return -b
local t = {}; return t % 2
local t = {}; return 2 // t
local t = {}; return t & 1
local f = 1.5; return f | 1
local s = "a"; return s + 1
local s = "a"; return s & 1
local s = "a"; return s % 2
local s = "a"; return 2 // s
out("10" + 1, ".5" * 2, "0x10" - 1, -"2", "7" // 2, "7" % 4, "3" | 4, " 8 " / 2, "2" ^ 3)
return "1_0" + 1
return "inf" + 1
local t = {}; return t .. "x"
local n; return "x" .. n
local t = {}; return "a" .. t.x .. "b"
local n; return #n
return #5
return 1 < "2"
return {} < {}
return nil > 1
return print <= print
local t = {}; t[nil] = 1
local t = {}; t[0/0] = 1
return { [nil] = 1 }
for i = "a", 2 do end
for i = 1, {} do end
for i = 1, 2, print do end
for i = 1, 2, 0 do end
for i = "1", 2 do out(i) end
for i = 1, 2, 0.5 do out(i) end
for k in 5 do end
for k in pairs(nil) do end
out(pcall(ipairs(nil)))
for k in ipairs() do end
local x <close> = 1
for _ in next, { 1 }, nil, setmetatable({}, { __close = function() out("closed") end }) do break end; out("after")
local t = setmetatable({}, { __concat = function(a, b) out(a, b); return 6 end }); out("x" .. "y" .. t, t .. "x" .. "y")
return setmetatable({}, { __name = "Thing" }) + 1
return #setmetatable({}, { __len = function() return "many" end })
error("plain")
error("no position", 0)
local function f() error("caller", 2) end; f()
error(nil)
error(12)
assert(false)
assert(nil, "as it is")
assert(false, 12)
assert()
out(assert(1, 2, 3))
string.rep()
("x"):rep({})
local rep = string.rep; rep("x", 1.5)
string.rep("x", 1 << 52, ("y"):rep(4096))
setmetatable(1, {})
setmetatable({})
setmetatable(setmetatable({}, { __metatable = 1 }), {})
out(getmetatable(setmetatable({}, { __metatable = "locked" })), getmetatable("").__index == string, getmetatable(1))
tostring(setmetatable({}, { __tostring = function() return {} end }))
out(tostring(setmetatable({}, { __name = "Thing" })):match("^Thing: 0x"))
out(pcall(rawset, {}, nil, 1))
table.concat({ 1, {}, 3 })
table.insert({}, 1, 2, 3)
table.insert(setmetatable({}, { __len = function() return "x" end }), 1)
table.unpack({}, 1, 1e7)
out(pcall(table.sort, { 1, "a", 2 }))
table.sort({ 3, 2, 1 }, 5)
out(table.pack().n, table.pack(nil, nil).n, #table.move({ 1, 2 }, 1, 2, 1, {}))
out(select("#"), select("#", nil, nil), select(2, "a", "b", "c"), select(-2, "a", "b", "c"))
for p, c in utf8.codes("a\u{e9}\u{20ac}") do out(p, c) end
for p, c in utf8.codes("a\xff") do out(p, c) end
for p, c in utf8.codes("\u{d800}", true) do out(p, c) end
out(utf8.charpattern, math.pi, math.type(1), math.type(0.5), math.type("1"), math.log(1000, 10) == 3, math.log(8, 2) == 3)
out(math.atan(2), math.atan(1, -2), math.atan2(-1, -2), math.frexp(12)); out(math.ldexp(3, 2), math.pow(2, 10), math.log10(1e15) == 15)
out(1e100 .. "", 0.1 .. "", -1e-7 .. "", 123456789012 .. "", 1e15 + 0.5 .. "", 1 / 3 .. "")
out(5 % math.huge, -5 % math.huge, 5.5 // 0, -5.5 % 0, 1 << 63 >> 63, 1 << 64, 1 >> -2, -1 >> 12)
os.time({ year = 2000 })
os.time({ year = 2000, month = 1.5, day = 1 })
os.time({ year = 1 << 40, month = 1, day = 1 })
collectgarbage("nonsense")
out(collectgarbage("isrunning"), collectgarbage("stop"), collectgarbage("isrunning"), collectgarbage("restart"), collectgarbage())
coroutine.resume(1)
coroutine.wrap(1)
coroutine.yield()
coroutine.close(coroutine.running())
out(coroutine.resume(coroutine.running()))
out(coroutine.isyieldable(), coroutine.wrap(coroutine.isyieldable)(), select(2, coroutine.running()))
local f = coroutine.wrap(function() end); f(); f()
coroutine.wrap(function() error("inside") end)()
local co = coroutine.create(error); out(coroutine.resume(co, "x")); out(coroutine.close(co)); out(coroutine.close(co))
local a; a = coroutine.create(function() out(coroutine.wrap(coroutine.status)(a)) end); coroutine.resume(a)
out(pcall(pcall)); out(pcall(xpcall, print)); out(pcall(pcall, nil)); out(xpcall(error, function(e) return e .. "!" end, "x", 0))
local t = setmetatable({}, { __pairs = function() return ipairs { 4 } end }); for k, v in pairs(t) do out(k, v) end
for i, v in ipairs(setmetatable({}, { __index = function(_, i) return i < 3 and i or nil end })) do out(i, v) end
local t = setmetatable({}, { __call = setmetatable({}, { __call = function(...) return select("#", ...) end }) }); out(t(1))
local t = setmetatable({}, { __lt = function() return 1 end }); out(t < t, 1 > t)
local t = {}; setmetatable(t, { __index = t }); return t.x
out(load("return 1 + 1")(), load(function() end), load("return x", "c", "t", { x = 5 })(), load("x", "c", "b"))
load("error('x')")()
load("error('x')\n")()
load("error('x')", "@file.lua")()
out(load(function() error("reader", 0) end)); out(load(function() return {} end) == nil)
out(loadfile("absent.lua")); dofile("absent.lua")
out(io.open("absent/file")); out(os.remove("absent")); out(os.rename("absent", "other")); io.open("x", "rw")
io.lines("absent")
io.input("absent")
io.read("x")
io.stdout.write(1)
out(io.stdout:close()); out(io.type(io.stdin), io.type(1), io.stdin:write("x"))
local f = io.tmpfile(); f:write("1 0x1F -.5e1 1e x\nb\r\n\nrest", 12); out(f:seek("set")); out(f:read("n", "n", "n", "n")); out(f:read("l", "L", "*l", 0, 2, "a", "a", 0, "l"))
local f = io.tmpfile(); f:write("abcdef"); f:seek("set"); f:read(2); out(f:seek()); f:write("X"); f:seek("set"); out(f:read("a"), f:seek("end", -1), f:seek("set", -1))
local f = io.tmpfile(); f:write("a\nb\n"); f:seek("set"); for a, b in f:lines(1, "L") do out(a, b) end; out(f:close(), tostring(f), io.type(f)); f:read()
local name = os.tmpname(); io.open(name, "w"):write("a\n"):close(); out(io.open(name, "a"):seek()); local step = io.lines(name); out(step()); out(step()); os.remove(name); step()
local f; do local g <close> = io.tmpfile(); f = g end; out(io.type(f))
out(io.open("."):read(1))
local p = io.popen("echo hi; exit 3"); out(p:read("a")); out(p:close()); out(io.popen("read x; test $x = y", "w"):write("y\n"):close())
out(os.execute()); out(os.execute("true")); out(os.execute("exit 7")); out(os.execute("kill -9 $$")); out(os.getenv("TZ"), os.getenv("ABSENT"), os.setlocale())
out(package.searchpath("a.b", "?.x;y/?")); out(package.searchpath("support", "./?.lua")); out(package.config, require("string") == string)
package.preload.ready = function(...) out(...) end; out(require("ready")); out(require("ready"))
]==]

for source in cases:gmatch("[^\n]+") do support.run(source) end
