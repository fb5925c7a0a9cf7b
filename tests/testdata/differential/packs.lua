local support = require("support")
local pick, try = support.pick, support.try

local integers = { 0, 1, 1, 100, -1, 127, 128, -128, -129, 255, 256, 65535, 1 << 31, -(1 << 31), 1 << 52 }
local kinds = {
  { options = support.words "b B h H i I l L j J T i1 i2 i3 I3 i7 i8 i9 I9 i16 I16", values = integers },
  { options = support.words "f d n", values = { 0, 1.5, -0.1, 1e30, math.huge, 3 } },
  { options = support.words "z s s1 s2 s9 c0 c1 c5", values = { "", "a", "abc", "a\0", ("x"):rep(256) } },
  { options = support.words "< > = ! !2 !4 !16 x Xi4 Xd Xh" },
}
local faults = support.words "i0 i17 !3 c X Xz Xc1 y s0 !17"

for _ = 1, 15 * support.rounds do
  local options, values = {}, {}
  for i = 1, math.random(5) do
    local kind = pick(kinds)
    options[i] = pick(math.random(40) == 1 and faults or kind.options)
    if kind.values then values[#values + 1] = pick(kind.values) end
  end
  local format = table.concat(options, pick { "", " " })
  try("packsize", string.packsize, format)
  try("pack", string.pack, format, table.unpack(values, 1, #values - (math.random(20) == 1 and 1 or 0)))
  local ok, data = pcall(string.pack, format, table.unpack(values))
  if ok then
    try("unpack", string.unpack, format, data)
    try("unpack", string.unpack, format, data:sub(1, math.random(0, #data)))
  end
end

for from = -6, 6 do try("unpack", string.unpack, "!2 b h", "\1\2\3\4", from) end
try("unpack", string.unpack, "i9", ("\1"):rep(9))
