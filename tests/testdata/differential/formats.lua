local support = require("support")
local pick, jumble, try = support.pick, support.jumble, support.try

local integers = { 0, 1, -1, 7, 65, 255, -300, 123456789, 1 << 40, -(1 << 52), "12" }
local floats = {
  0.5, -1.5, 2.5, 0.1, 1 / 3, 1e-5, 0.00012345, 99999.95, 1e20, 1e100, -1e-300, 5e-324, 1.999999,
  0, 1, 100, 100000, 1000000, math.huge, -math.huge,
}
local texts = { "", "a", "héllo", "a\0b", 'q"\\\n\r\t\0011\127\255', ("x"):rep(120), 12, 0.25, true, false }
local values = { d = integers, i = integers, u = integers, o = integers, x = integers, X = integers, c = integers, s = texts, q = texts }
local verbs = support.words "d d i u o x X c s s q a A e E f f g g G F y l %"

for _ = 1, 30 * support.rounds do
  local verb = pick(verbs)
  local format = "%" .. jumble({ "-", "+", " ", "#", "0", "", "" }, 2) .. pick { "", "", "1", "8", "25", "100" }
    .. pick { "", "", "", ".", ".0", ".1", ".3", ".17", ".99" } .. verb
  local kind = math.random(20) == 1 and pick { integers, floats, texts } or values[verb] or floats
  try("format", string.format, "<" .. format .. ">", pick(kind))
end

for _, list in ipairs { integers, floats, texts } do
  for _, v in ipairs(list) do try("format", string.format, "%q %s", v, v) end
end
