-- What the differential scripts share. Each prints one line per case, and must
-- print the same under airsl and C Lua. Both have the same math.random.
local support = { rounds = tonumber(arg[2]) }
math.randomseed(tonumber(arg[1]))

function support.pick(list) return list[math.random(#list)] end

function support.words(text)
  local list = {}
  for word in text:gmatch("%S+") do list[#list + 1] = word end
  return list
end

-- Joins up to `most` random pieces.
function support.jumble(pieces, most)
  local parts = {}
  for i = 1, math.random(0, most) do parts[i] = support.pick(pieces) end
  return table.concat(parts)
end

-- Shows a value on one line, without what is meant to differ: addresses, and 3.0 against 3.
local function show(v)
  if type(v) == "string" then return (("%q"):format(v):gsub("\n", "n")) end
  if type(v) == "number" then return v ~= v and "nan" or v == 0 and "0" or ("%.14g"):format(v) end
  return (v == nil or type(v) == "boolean") and tostring(v) or type(v)
end

function support.show(...)
  local shown = table.pack(...)
  for i = 1, shown.n do shown[i] = show(shown[i]) end
  return table.concat(shown, ", ")
end

-- Prints a call and how it ended.
function support.try(name, f, ...)
  print(name .. "(" .. support.show(...) .. ") -> " .. support.show(pcall(f, ...)))
end

-- Runs source with `out` as a global that records its arguments, and prints all that happened.
function support.run(source)
  local trace = {}
  local env = setmetatable({ out = function(...)
    trace[#trace + 1] = support.show(...)
    return ...
  end }, { __index = _G })
  local ending = support.show(pcall(assert(load(source, "=case", "t", env))))
  print(source:gsub("\n", "\\n") .. " -> " .. table.concat(trace, "; ") .. " => " .. ending)
end

return support
