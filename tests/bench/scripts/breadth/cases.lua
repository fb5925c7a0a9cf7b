-- The list of cases. A label names the functions that its case times, and then perhaps a remark.
local cases = { kinds = {} }

local functions, timed = {}, {}
local function collect(prefix, library)
  for name, value in pairs(library) do
    if type(value) == "function" then functions[prefix .. name] = value end
  end
end
collect("", _G)
for _, name in ipairs({ "coroutine", "math", "os", "string", "table", "utf8" }) do collect(name .. ".", _G[name]) end
for name, module in pairs(airsstack) do
  if type(module) == "table" then collect(name .. ".", module) end
end

local function new_kind(unit, ...)
  local kind = { unit = unit, sizes = { ... }, cases = {} }
  table.insert(cases.kinds, kind)

  ---Adds a case whose prepare(size) returns the function to time.
  function kind.run(label, prepare)
    for name in label:match("^[^,]*"):gmatch("[%w_.]+") do timed[name] = true end
    table.insert(kind.cases, { label = label, prepare = prepare })
  end

  ---Adds a case for each named function, which is called with what arguments(size) returns.
  function kind.call(labels, arguments)
    local names, remark = labels:match("^([^,]*)(.*)")
    for name in names:gmatch("%S+") do
      kind.run(name .. remark, function(size)
        local fn, list = functions[name], table.pack(arguments(size))
        local a, b, c = table.unpack(list, 1, 3)
        if list.n == 1 then return function() fn(a) end end
        if list.n == 2 then return function() fn(a, b) end end
        if list.n == 3 then return function() fn(a, b, c) end end
        return function() fn(table.unpack(list, 1, list.n)) end
      end)
    end
  end

  return kind
end

cases.bytes = new_kind("byte", 1000, 1000000)
cases.items = new_kind("item", 100, 100000)
cases.files = new_kind("file", 10, 2000)
cases.calls = new_kind("call", 1)

---Adds a case for each named function, with fixed arguments.
function cases.fixed(labels, ...)
  local list = table.pack(...)
  cases.calls.call(labels, function() return table.unpack(list, 1, list.n) end)
end

---Returns the functions that have no case.
function cases.missing()
  local names = {}
  for name in pairs(functions) do
    if not timed[name] then names[#names + 1] = name end
  end
  return names
end

---Returns a list of what item(i) gives.
function cases.list(n, item)
  local list = {}
  for i = 1, n do list[i] = item(i) end
  return list
end

---Returns about size bytes, from a format that is given a rising number.
function cases.repeated(format, size)
  local count = math.max(size // #format:format(100000), 1)
  return table.concat(cases.list(count, function(i) return format:format(100000 + i) end))
end

function cases.text(size)
  return cases.repeated("The café's order %d ships on 2024-05-17, says ann@shop.example to Bob.\n", size)
end

---Returns a function of the size, which gives the text and then the other arguments.
function cases.text_and(...)
  local rest = table.pack(...)
  return function(size) return cases.text(size), table.unpack(rest, 1, rest.n) end
end

return cases
