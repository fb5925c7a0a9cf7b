-- Reports the conflict markers in one file. Only a file with a line that looks like one needs this.

local lines, regex = require("lib.lines"), airsstack.regex

local MARKUP = { md = true, markdown = true, mdx = true, rst = true, adoc = true, asciidoc = true }

---@param file airsstack.file
---@param read fun(offset: integer, length: integer): string?
---@param merging boolean if not, a marker in a Markdown code fence is an example
---@return Line[]
local function markers_in(file, read, merging)
  local size = tonumber(file.attributes["conflict-marker-size"]) or 7
  local is_markup = MARKUP[airsstack.path.ext(file.path):lower()]
  local pattern = ([[(?mR)^(?:(?:<{N}|>{N}|\|{N})(?: |$)|={N}(?: *$| [^=]*$))]]):gsub("N", size)
  if is_markup and not merging then pattern = pattern .. "|^ *(?:```|~~~)" end

  local markers, fence, in_conflict = {}, nil, false
  for _, line in ipairs(lines.matching(read, regex.compile(pattern).is_match)) do
    local ticks, info = line.text:match("^ *([`~]+)(.*)")
    if ticks and fence then
      if ticks:find(fence, 1, true) and not info:find("%S") then fence = nil end
    elseif ticks then
      fence = not info:find("`") and ticks or nil
    elseif not fence then
      local is_underline = line.text:find("^=") and (is_markup or line.above:find("^%s*%u[%w%s\128-\255]*$"))
      if in_conflict or not is_underline then markers[#markers + 1] = line end
      in_conflict = line.text:find("^[<|]") ~= nil
    end
  end
  return markers
end

---@param file airsstack.file
---@param markers Line[]
local function report(file, markers)
  for _, line in ipairs(markers) do airsstack.hook.problem(file.path, line.number, "conflict marker " .. line.text:match("^%S+")) end
end

local conflicts = {}

---@param file airsstack.file
---@param assume_merging boolean
function conflicts.report(file, assume_merging)
  local markers = markers_in(file, file.read, true)
  if #markers == 0 or not require("lib.text").is_text(file) then return end
  if not assume_merging and not airsstack.git.merging() then
    markers = markers_in(file, file.read, false)
    if #markers <= #markers_in(file, file.previous, false) then return end -- they were committed on purpose
  end
  report(file, markers)
end

---pre-commit-hooks looks only during a conflict, and makes no exception.
---@param file airsstack.file
---@param assume_merging boolean
function conflicts.report_as_upstream(file, assume_merging)
  local is_marker = regex.compile([[(?:\A|\n)(?:(?:<{7}|={7}|>{7}) |={7}\r?\n)]]).is_match
  local has_marker = require("lib.content").scan(file.read, function(text, first) return is_marker(first > 1 and "." .. text or text) end)
  if not has_marker or not (assume_merging or require("lib.pending").is_conflicted) then return end
  report(file, lines.matching(file.read, regex.compile("(?mR)^(?:(?:<{7}|={7}|>{7}) |={7}$)").is_match))
end

return conflicts
