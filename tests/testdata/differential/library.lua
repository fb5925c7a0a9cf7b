-- Library functions on random arguments, right and wrong.
local support = require("support")
local pick, try, show = support.pick, support.try, support.show

local pools = {
  i = { 0, 1, 1, 2, 3, 4, 7, -1, -2, -9, "2" },
  n = { 0, 1, -1, 2, 3, 10, 1000, 0.5, -0.5, 2.75, -3.25, "0x10", " 1.5 ", math.huge, -math.huge },
  s = { "", "a", "Hello", "a\0b", "h\u{e9}\u{20ac}\u{1f600}", "\xff", "a\xc3", "\xc0\x80", "\u{d800}", "\u{7fffffff}", 125 },
  b = { true, false },
  c = { 0, 65, 127, 128, 255, 256, 0x7ff, 0x800, 0xffff, 0x10000, 0x200000, 0x7fffffff, 0x80000000, -1 },
  d = { "10", " -ff ", "z", "1e1", "0x1p4", "1.", ".5", "", "-", "+7", "1 2", "1_0", "inf", "nan", "0x", "1e", "\t12\n" },
  r = { 2, 8, 10, 16, 36, 1, 37 },
  t = { 0, 86399, 951782400, 1711846800, 1729990800, -1, 4102444800 },
  f = support.words "%c !%c %x_%X %a%A%b%B%h %C%y%Y%G%g %d%e%j%u%w %U%V%W %D%F%T%R%r %H%I%M%S%p %z%Z !%z%Z %n%t%% %Ec%Oy %Ea %q %",
}
local wrong = { true, {}, print, "x", 1.5 }

local signatures = support.words [[
  string.byte:sii string.char:cc string.len:s string.lower:s string.upper:s string.rep:sis string.reverse:s string.sub:sii
  utf8.char:cc utf8.codepoint:siib utf8.len:siib utf8.offset:sii
  math.abs:n math.ceil:n math.floor:n math.sqrt:n math.exp:i math.log:nr math.log:n math.fmod:nr math.fmod:cc math.modf:n
  math.max:iii math.min:nn math.tointeger:n math.ult:ii math.random:ii math.sin:i math.cos:i math.deg:n math.rad:n
  _G.tonumber:d _G.tonumber:dr _G.select:iss _G.rawequal:ss _G.rawlen:s _G.type:s _G.assert:bs _G.error:si
  os.difftime:tt ]]

for _ = 1, 30 * support.rounds do
  local library, name, kinds = pick(signatures):match("(.*)%.(.*):(.*)")
  local args = {}
  for i = 1, pick { #kinds, #kinds, #kinds, math.random(0, #kinds) } do
    args[i] = pick(math.random(25) == 1 and wrong or pools[kinds:sub(i, i)])
  end
  if name == "random" and tonumber(args[1]) == 0 then args[2] = 5 end -- random(0) has fewer bits here
  if name == "error" then args[2] = 0 end
  try(name, _G[library][name], table.unpack(args))
end

for _, format in ipairs(pools.f) do
  for _, time in ipairs(pools.t) do try("date", os.date, format, time) end
end

for _ = 1, support.rounds do
  local date = { year = math.random(1990, 2030), month = math.random(-3, 15), day = math.random(-40, 40), hour = math.random(4, 23), sec = math.random(-99, 99) }
  date.isdst = ({ true, false })[math.random(6)]
  local asked = show(date.year, date.month, date.day, date.hour, date.sec, date.isdst)
  local time = os.time(date)
  local back = os.date("*t", time)
  print(asked, time, show(date.year, date.month, date.day, date.hour, date.min, date.yday, date.wday, date.isdst, back.yday, back.isdst))
end

-- Table functions, on plain lists and through metamethods.
local operations = support.words "insert:s insert:is insert:iss remove: remove:i concat: concat:sii unpack: unpack:ii move:iii sort:"
for _ = 1, 10 * support.rounds do
  local list = {}
  for i = 1, math.random(0, 6) do list[i] = math.random(9) end
  local before = show(table.unpack(list))
  local proxy = setmetatable({}, { __index = list, __newindex = list, __len = function() return #list end })
  local name, kinds = pick(operations):match("(.*):(.*)")
  local args = { pick { list, list, proxy } }
  for kind in kinds:gmatch(".") do args[#args + 1] = pick(pools[kind]) end
  local ending = show(pcall(table[name], table.unpack(args)))
  ending = ending:gsub("#1( to 'table.remove')", "#2%1") -- 5.4.4 blames the list for a bad position
  print(before, name, show(table.unpack(args)), ending)
  print(show(table.unpack(list, -1, 9)))
end

-- Items that compare equal end in the same order.
for _ = 1, support.rounds do
  local list = {}
  for i = 1, math.random(120) do list[i] = math.random(99) end
  local order = pick { function(a, b) return a // 10 < b // 10 end, function(a, b) return a % 3 > b % 3 end, function(a, b) return a <= b end }
  print(show(pcall(table.sort, list, order)), table.concat(list, " "))
end
