-- Random calls, which pass lists of every length through varargs, tail calls,
-- metamethods and coroutines.
local support = require("support")
local pick = support.pick

local prelude = [[
local kept = {}
local function f0(...) return ... end
local function bytes(n) return ("x"):rep(n):byte(1, -1) end
local function count(...) return select("#", ...) end
local object = setmetatable({ method = function(_, _, b, ...) return f0(b, ...) end }, {
  __call = function(_, ...) return f0((...)) end,
  __index = function(_, ...) return f0(...) end,
  __close = function(...) return out(count(...)) end,
})
]]

local leaves = { "...", "...", "$variable", "$variable", "bytes(0)", "bytes(3)", "bytes(30)", "nil", "false", "'s'" }
local compounds = {
  "$function($list)", "$function($list)", "$function($list)", "object:method($list)", "object($list)", "object[count($list)]",
  "pcall($function, $value)", "coroutine.wrap($function)($list)", "count($list)", "table.unpack({ $list }, 1, 4)",
  "($value and $value)", "($value or $value)", "(function(...) return $value end)($list)",
}
local statements = {
  "out($value)", "local a, b = $value", "local c", "$variable, kept.last = $value", "kept[#kept + 1] = function() return $variable end",
  "if $value then return $value end", "for _ = 1, 2 do out($value) end", "do local _ <close> = object; if $value then return $value end end",
  "do local n = 0; local _; ::again:: local d; out(d); d, n = $value, n + 1; if n < 2 then goto again end end",
}

-- Fills in a template, in a function that may call f0 up to f<callable>.
local function expand(template, callable, depth)
  return (template:gsub("%$(%a+)", function(what)
    if what == "variable" then return pick { "a", "b", "c" } end
    if what == "function" then return "f" .. math.random(0, callable) end
    if what == "list" then return expand(("$value"):rep(math.random(0, 4), ", "), callable, depth) end
    return expand(pick(depth < math.random(0, 2) and compounds or leaves), callable, depth + 1)
  end))
end

for _ = 1, support.rounds do
  local source = prelude .. "local a, b, c\n"
  for level = 1, 3 do
    local body = pick(statements) .. "; " .. pick(statements) .. "; return " .. pick(compounds)
    local parameters = pick { "", "a, ", "a, b, ", "a, b, c, " }
    source = source .. ("local function f%d(%s...) %s end\n"):format(level, parameters, expand(body, level - 1, 0))
  end
  support.run(source .. "for n = 0, 9, 3 do out(f3(bytes(n))) end; for _, get in ipairs(kept) do out(get()) end")
end
