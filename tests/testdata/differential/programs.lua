-- Random programs. Numbers stay small, where integers and doubles agree.
local support = require("support")
local pick, words = support.pick, support.words

local prelude = [[
local function closer(id) return setmetatable({}, { __close = function(_, e) out("close", id, e) end }) end
local function count(...) return select("#", ...) end
local store, meta = {}, {}
local object = setmetatable({}, meta)
]]

local serial = 0
local function fresh(prefix)
  serial = serial + 1
  return prefix .. serial
end

-- A scope knows the variables and functions in sight, and which jumps are legal.
local function inner(scope, changes)
  local new = changes or {}
  new.numbers, new.functions = { table.unpack(scope.numbers) }, { table.unpack(scope.functions) }
  new.depth = scope.depth + 1
  return setmetatable(new, { __index = scope })
end

local function functionScope(scope) return inner(scope, { loop = false, label = false, vararg = true }) end

local rules = {}

-- Expands each $rule in one of the templates, from left to right.
local function expand(templates, scope, depth)
  return (pick(templates):gsub("%$(%a+)", function(rule) return rules[rule](scope, depth + 1) end))
end

function rules.digit() return math.random(9) end
function rules.var(scope) return pick(scope.numbers) end
function rules.key(scope, depth) return expand({ "$digit", "$digit * 1000", "'k' .. $digit", "out($digit)", "$var % 4" }, scope, depth) end
function rules.dots(scope) return scope.vararg and "..." or "out(1, 2)" end
function rules.call(scope, depth)
  if #scope.functions == 0 then return "count()" end
  return pick(scope.functions) .. expand({ "($int)", "($int, $dots)", "($int, nil, $digit)" }, scope, depth)
end

-- Operators without parentheses, to test precedence. A divisor is never 0, nor a shift large.
function rules.chain(scope, depth)
  local text = expand({ "$atom", "- $atom", "~ $atom" }, scope, depth)
  for _ = 1, math.random(3) do
    text = text .. expand({ " + $atom", " - $atom", " * $digit", " // $digit", " % $digit", " % -$digit", " & $atom", " | $atom", " ~ $atom", " - - $atom" }, scope, depth)
  end
  return text
end

function rules.atom(scope, depth)
  if depth > 4 then return expand({ "$digit", "$var" }, scope, depth) end
  return expand({
    "$digit", "$var", "$var", "(out($int))", "($int)", "($call)", "count($dots)", "count($dots, $int)", "#($text)",
    "($test and $atom or $atom)", "(store[$key] or 0)", "#{ $int, $dots }", "($digit << $digit % 4 >> 1)", "('$digit' + 1)",
  }, scope, depth)
end

function rules.int(scope, depth) return expand({ "$atom", "($chain) % 1000", "($chain) % -97" }, scope, depth) end
function rules.text(scope, depth) return expand({ "'s'", "$atom .. ''", "'<' .. $atom .. $digit + 1 .. '>'", "('%d'):format($int)" }, scope, depth) end

function rules.test(scope, depth)
  if depth > 4 then return expand({ "$var < $digit", "true", "nil" }, scope, depth) end
  return expand({ "$chain < $chain", "$int >= $int", "$int == $int", "$int ~= $atom", "not ($test)", "($test or $test and $test)", "$text <= $text" }, scope, depth)
end

function rules.any(scope, depth)
  return expand({ "$int", "$test", "$text", "$dots", "$call", "$chain", "$atom / $digit", "-$digit ^ 2 ^ -1", "2 ^ $digit * $atom", "$atom / 4 % 1.5", "$atom / 4 // -0.5" }, scope, depth)
end

local function block(scope)
  local lines = {}
  for i = 1, scope.depth > 3 and 1 or math.random(4) do lines[i] = rules.statement(scope, 0) end
  return table.concat(lines, ";\n") .. "\n"
end
function rules.block(scope) return block(inner(scope)) end

local function body(scope)
  local own, parameter = functionScope(scope), fresh("p")
  table.insert(own.numbers, parameter)
  return "(" .. parameter .. ", ...)\n" .. block(own) .. expand({ "return $int", "return $int, $dots", "return $call" }, own, 0) .. " end"
end
rules.body = body

-- Declarations add their name to the scope after their value is made.
local function declare(list, prefix, format, value)
  local name = fresh(prefix)
  table.insert(list, name)
  return (format:gsub("[@#]", { ["@"] = name, ["#"] = value }))
end
function rules.number(scope) return declare(scope.numbers, "v", "local @ = #", rules.int(scope, 0)) end
function rules.closure(scope) return declare(scope.functions, "f", pick { "local function @#", "local @ = function#" }, body(scope)) end
function rules.factory(scope)
  local own, state = functionScope(scope), fresh("s")
  table.insert(own.numbers, state)
  local maker = ("local function make(%s) return function() %s = %s + 1; return function%s end end\n"):format(state, state, state, body(own))
  return maker .. declare(scope.functions, "f", "local @ = make(#)()", "1") .. "; " .. declare(scope.functions, "f", "local @ = make(#)()", "50")
end

function rules.loop(scope)
  local own, i = inner(scope, { loop = true, label = fresh("continue") }), fresh("i")
  table.insert(own.numbers, i)
  local text = ("do %s end ::%s::"):format(block(own), own.label)
  return (pick {
    "for @ = 1, 3 do local @ = @; # end", "for @ = 4, 1, -2 do local @ = @; # end", "for _, @ in ipairs { 5, 6 } do # end",
    "do local n = 0; while n < 2 do n = n + 1; local @ = n; # end end",
    "do local n = 0; repeat n = n + 1; local @, last <const> = n, n > 1; # until last end",
    "do local kept = {}; for n = 1, 2 do local @ = n; kept[n] = function() return @ end; # end; for _, f in ipairs(kept) do out(f()) end end",
    "do local n = 0; ::@:: n = n + 1; do local @ = n; for _ = 1, 1 do # end end; if n < 2 then goto @ end end",
  }:gsub("[@#]", { ["@"] = i, ["#"] = text }))
end

-- Lua 5.4.4 can miss a loop's closing value on a break, so these loops have none.
function rules.unbroken(scope) return block(inner(scope, { loop = false })) end

function rules.jump(scope, depth)
  local jumps = { "return $int", "return $call", "error('e' .. $digit)", "error({})", "out(#nil)" }
  if scope.loop then jumps = { "break", "break", "goto " .. scope.label, "goto " .. scope.label, pick(jumps) } end
  return expand(jumps, scope, depth)
end

function rules.yielding(scope) return body(inner(scope, { yields = true })) end
function rules.yield(scope, depth) return scope.yields and expand({ "out(coroutine.yield($int, $dots))" }, scope, depth) or "out()" end

function rules.metamethod()
  local event = pick(words "index newindex call len unm add mod idiv band shl bnot concat lt le")
  return ("meta.__%s = %s"):format(event, pick { "nil", ("function(_, b) out('%s', b); return %s end"):format(event, rules.digit()), "function() return false end" })
end

local simple = {
  "out($any, $any)", "$number", "$number", "$var = $int", "$var, store[$key] = $int, $int", "store[$key] = $int", "store[$key], store[$key] = $int, nil",
  "out($call)", "$yield", "$metamethod", "$metamethod", "out(select(-1, $int, $dots))", "local _ <close> = closer($digit)",
  "$yield", "$yield", "$yield", "local _ <close> = closer($digit)", "if $test then $jump end", "if $test then $jump end", "if $test then $jump end", "do $jump end",
  "out((pcall(function() object[$key] = $digit end)), rawget(object, $digit))", "out((pcall(function() object.x = $digit; object.x = nil end)))",
}
for _, use in ipairs(words "object.x object[$digit] object($digit) #object -object ~object object+1 2%object object//2 object&1 1<<object object..'x' 'y'..object object<1") do
  simple[#simple + 1] = ("do local ok, v = pcall(function() return %s end); out(ok, ok and v) end"):format(use)
end
local compound = {
  "if $test then $block elseif $test then $block else $block end", "do $block end", "$loop", "$loop", "$closure", "$closure", "$factory",
  "for _ in next, { 1, 2 }, nil, closer('for') do $unbroken end",
  "out(pcall(function$body, $int))", "out(xpcall(function$body, function(e) out('handler'); return e end, $int, $dots))",
  "do local co = coroutine.create(function$yielding); for n = 1, $digit % 3 + 1 do out(coroutine.resume(co, n)) end; out(coroutine.status(co), coroutine.close(co)) end",
  "do local step = coroutine.wrap(function$yielding); out(pcall(step, 1)); out(pcall(step, 2, 3)) end",
}
function rules.statement(scope, depth) return expand(scope.depth < 4 and math.random(5) <= 2 and compound or simple, scope, depth) end

for _ = 1, 2 * support.rounds do
  local scope = { numbers = { "a", "b" }, functions = {}, depth = 0, vararg = true }
  support.run(prelude .. "local a, b = 3, -7\n" .. block(scope) .. ";" .. block(scope) .. ";out(a, b)")
end
