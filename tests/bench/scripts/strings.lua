-- Runs unchanged under airsl and C Lua, on the text that stdin gives.
local text = airsstack and airsstack.stdio.read() or io.read("a")
local DATE = "(%d%d%d%d)%-(%d%d)%-(%d%d)"
local jobs = {}

local function split_lines()
  local lines, from = {}, 1
  while from <= #text do
    local to = text:find("\n", from, true)
    lines[#lines + 1], from = text:sub(from, to - 1), to + 1
  end
  return lines
end

jobs["find-plain"] = function()
  local total = 0
  for from = 1, 20 do total = total + text:find("the colophon", from, true) end
  return total
end

jobs["find"] = function()
  local total, _, to, year = 0, text:find(DATE)
  while to do
    total = total + tonumber(year)
    _, to, year = text:find(DATE, to + 1)
  end
  return total
end

jobs["gmatch-words"] = function()
  local count = 0
  for _ in text:gmatch("%a+") do count = count + 1 end
  return count
end

jobs["gmatch-lines"] = function()
  local total = 0
  for line in text:gmatch("[^\n]+") do
    local first, last = line:match("^(%S+).-(%S+)$")
    total = total + #first + #last
  end
  return total
end

jobs["gsub"] = function() return text:gsub("%s+", " "):gsub(DATE, "%3/%2/%1") end

jobs["gsub-function"] = function()
  return text:gsub("%a+", function(word) return #word > 6 and word:upper() end)
end

jobs["concat"] = function()
  local lines, joined = split_lines(), nil
  for _ = 1, 20 do joined = table.concat(lines, "\r\n") end
  return joined
end

jobs["format"] = function()
  local lines = split_lines()
  for i, line in ipairs(lines) do lines[i] = ("%6d %-20.20s %5.1f%% %04x"):format(i, line, #line / 1.6, #line) end
  return table.concat(lines, "\n"), ("%q"):format(text)
end

print(jobs[arg[1]]())
