local cases = require("breadth.cases")
local bytes, items, calls = cases.bytes, cases.items, cases.calls
local fixed, list, text, text_and = cases.fixed, cases.list, cases.text, cases.text_and

local function scattered(n) return list(n, function(i) return i * 7919 % 100003 end) end
local function words(n) return list(n, function(i) return "word" .. i * 7919 % 100003 end) end
local function letters(n) return table.unpack(list(n, function(i) return 97 + i % 26 end)) end
local function nothing() end

local function keyed(n)
  local map = {}
  for i, word in ipairs(words(n)) do map[word] = i end
  return map
end

---Returns a case that runs a generic for to its end.
local function looping(iterate, sample, ...)
  local extra = ...
  return function(n)
    local subject = sample(n)
    return function()
      for _ in iterate(subject, extra) do end
    end
  end
end

-- Strings
bytes.call("string.upper string.lower string.reverse string.len utf8.len print", text)
bytes.call("string.sub", text_and(2, -2))
bytes.call("string.rep", function(n) return "x", n // 2, "," end)
bytes.call("string.find, plain and absent", text_and("order 0", 1, true))
bytes.call("string.find string.match, absent", text_and("%a+=%d+"))
bytes.call("string.match, trim", text_and("^%s*(.-)%s*$"))
bytes.call("string.gsub, blanks", text_and("%s+", " "))
bytes.call("string.gsub, each byte through a table", text_and(".", { ["'"] = "&apos;" }))
bytes.call("string.gsub, words through a function", text_and("%a+", nothing))
bytes.call("string.gsub, frontier", text_and("%f[%w]%u", "<%0>"))
bytes.run("string.gmatch, words", looping(string.gmatch, text, "%a+"))
bytes.run("string.gmatch, lines", looping(string.gmatch, text, "[^\n]*"))
bytes.call("string.format, %s", function(n) return "[%s]", text(n) end)
bytes.call("string.format, %q", function(n) return "%q", text(n) end)
bytes.run("utf8.codes", looping(utf8.codes, text))
bytes.call("utf8.offset", function(n) return text(n), n end)
items.call("string.byte utf8.codepoint", function(n) return ("x"):rep(n), 1, -1 end)
items.call("string.char utf8.char math.max math.min table.pack", letters)
items.call("string.pack", function(n) return ("i4"):rep(n), letters(n) end)
items.call("string.unpack", function(n) return ("i4"):rep(n), ("abcd"):rep(n) end)
items.call("string.packsize", function(n) return ("i4"):rep(n) end)
fixed("string.format, numbers", "%5d %.2f", 42, 1.5)

-- Tables
items.call("table.concat, strings", function(n) return words(n), "," end)
items.call("table.concat, numbers", function(n) return scattered(n), "," end)
items.call("table.unpack", scattered)
items.call("table.move", function(n) return scattered(n), 1, n, 1, {} end)
items.call("select", function(n) return -1, letters(n) end)
items.run("ipairs", looping(ipairs, scattered))
items.run("pairs, a list", looping(pairs, scattered))
items.run("pairs, string keys", looping(pairs, keyed))
items.run("next", looping(function(map) return next, map end, keyed))
items.run("pairs, filling a new table first", function(n)
  local keys = words(n)
  return function()
    local map = {}
    for i = 1, n do map[keys[i]] = i end
    for _ in pairs(map) do end
  end
end)
items.run("table.insert + table.remove, at the end", function(n)
  return function()
    local stack = {}
    for i = 1, n do table.insert(stack, i) end
    for _ = 1, n do table.remove(stack) end
  end
end)
items.run("table.insert + table.remove, once at the front", function(n)
  local queue = scattered(n)
  return function() table.insert(queue, 1, table.remove(queue, 1)) end
end)
local function sorting(sample, less)
  return function(n)
    local unsorted = sample(n)
    return function() table.sort(table.move(unsorted, 1, n, 1, {}), less) end
  end
end
items.run("table.sort, numbers", sorting(scattered))
items.run("table.sort, strings", sorting(words))
items.run("table.sort, by a function", sorting(scattered, function(a, b) return a > b end))

-- The rest take the same time whatever they are given.
fixed("math.abs math.acos math.asin math.atan math.ceil math.cos math.deg math.exp math.floor math.log math.modf", 0.5)
fixed("math.cosh math.sinh math.tanh math.frexp math.log10", 0.5)
fixed("math.rad math.sin math.sqrt math.tan math.tointeger math.type tostring type assert", 0.5)
fixed("math.atan2 math.pow math.ldexp math.fmod math.ult math.random math.randomseed rawequal", 3, 1000)
fixed("tonumber", "1234.5")
fixed("getmetatable rawlen", {})
fixed("setmetatable", {}, { __index = {} })
fixed("rawget rawset", {}, "key", 1)
fixed("pcall xpcall coroutine.create coroutine.wrap", nothing, nothing)
calls.run("pcall + error", function() return function() pcall(error, "failed") end end)
fixed("collectgarbage", "count")
fixed("warn", "ignored")
fixed("os.clock os.time os.date coroutine.running coroutine.isyieldable")
fixed("os.time, from a table", { year = 2024, month = 5, day = 17 })
fixed("os.difftime", 2, 1)
fixed("coroutine.status", coroutine.create(nothing))
calls.run("coroutine.resume + coroutine.yield", function()
  local endless = coroutine.create(function()
    while true do coroutine.yield() end
  end)
  return function() coroutine.resume(endless) end
end)
calls.run("coroutine.close, after create and resume", function()
  return function()
    local started = coroutine.create(coroutine.yield)
    coroutine.resume(started)
    coroutine.close(started)
  end
end)
