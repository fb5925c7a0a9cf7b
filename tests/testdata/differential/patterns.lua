local support = require("support")
local pick, jumble, try = support.pick, support.jumble, support.try

local items = support.words [=[
  a b c 1 ab . %a %d %w %s %S %p %x %u %l %c %g %W %. %% %z [ab] [^a] [a-c] [%d_] []] [^]] [a-] [%a-z] [b-a]
  a* a+ a- a? .* .- .+ .? %w+ %s* %d? [^b]* [ab]- (a) (.) (%w+) (.-) (a*) ((a)b?) () %1 %2
  %b() %baa %f[%w] %f[^a] %f[%z] ]=]
local faults = support.words "( ) [ ] % ^ $ * + - ? %b %f %0 [^ [a%"
local letters = { "a", "a", "a", "b", "b", "c", "1", "A", " ", "(", ")", ".", "]", "-", "\n", "\0", "\xe9", "^" }
local replacements = {
  "", "x", "%0%0", "<%1>", "%2", "%%", "%", "%x", 7, { a = "A", b = false, [1] = 0.5, c = {} },
  function(...) return select("#", ...) .. tostring((...)) end, function() end,
}

local function all(subject, pattern, from)
  local found = {}
  for a, b in string.gmatch(subject, pattern, from) do found[#found + 1] = support.show(a, b) end
  return table.concat(found, "|")
end

for _ = 1, 10 * support.rounds do
  local pattern = jumble(items, 3) .. (math.random(5) == 1 and pick(faults) or "") .. jumble(items, 1)
  pattern = pick { "", "", "", "^" } .. pattern .. pick { "", "", "", "$" }
  local subject, from = jumble(letters, 12), pick { 1, 1, 1, 0, 3, -2, -20, 13 }
  try("find", string.find, subject, pattern, from, math.random(10) == 1)
  try("match", string.match, subject, pattern, from)
  try("gmatch", all, subject, pattern, from)
  try("gsub", string.gsub, subject, pattern, pick(replacements), pick { 99, 99, 2, 0, -1 })
end

for byte = 0, 255 do
  local classes = ("acdglpsuwxACDGLPSUWX"):gsub(".", function(class)
    return string.char(byte):find("%" .. class) and class or ""
  end)
  print(byte, classes, string.char(byte):upper():byte(), string.char(byte):lower():byte())
end

for count = 198, 201 do
  try("optional", string.find, ("a"):rep(count), ("a?"):rep(count))
  try("starred", string.find, ("ab"):rep(count), ("a*b"):rep(count))
end
