local content = require("lib.content")

local ENDINGS = { lf = "\n", crlf = "\r\n", cr = "\r" }
local options = { fix = "auto", upstream = false }
if arg[1] then require("lib.options")(options, { f = "fix" }) end
local wanted = ENDINGS[options.fix]
if not wanted and options.fix ~= "auto" and options.fix ~= "no" then error("--fix takes auto, lf, crlf, cr or no", 0) end

---@param file airsstack.file
---@return string? ending the one that git's attributes or .editorconfig give the file
local function declared(file)
  if options.upstream then return nil end
  return ENDINGS[file.attributes.eol] or ENDINGS[file.editorconfig().end_of_line]
end

---@param file airsstack.file
---@return integer lf
---@return integer crlf
---@return integer cr
local function count(file)
  local lf, crlf, cr = 0, 0, 0
  content.scan(file.read, function(text, first, last)
    local own = text:sub(first, last)
    local both = select(2, text:sub(first, last + 1):gsub("\r\n", ""))
    lf, crlf, cr = lf + select(2, own:gsub("\n", "")) - both, crlf + both, cr + select(2, own:gsub("\r", "")) - both
  end)
  return lf, crlf, cr
end

---@param file airsstack.file
---@return string? ending the one to change to, or nil if all is well
---@return boolean? cr_ends_lines if not, a carriage return alone is content
local function choose(file)
  local lf, crlf, cr = count(file)
  local cr_ends_lines = options.upstream or cr > lf + crlf
  if not cr_ends_lines then cr = 0 end
  local most = math.max(lf, crlf, cr)
  local commonest = lf == most and "\n" or crlf == most and "\r\n" or "\r"
  if lf + crlf + cr > most then return declared(file) or wanted or commonest, cr_ends_lines end
  if wanted and wanted ~= commonest and (declared(file) or wanted) == wanted then return wanted, cr_ends_lines end
end

local unusual = wanted and wanted ~= "\n" and "[\r\n]" or "\r"
for _, file in ipairs(content.files_with(function(text) return text:find(unusual) end)) do
  local ending, cr_ends_lines = choose(file)
  ---@param text string
  ---@return string
  local function fix(text)
    text = text:gsub(cr_ends_lines and "\r\n?" or "\r\n", "\n")
    if options.upstream and text:byte(-1) ~= 10 then text = text .. "\n" end
    return (text:gsub("\n", ending))
  end
  local fixer = { fix = fix, upstream = options.upstream }
  if ending and options.fix ~= "no" then
    require("lib.text").rewrite(file, fixer)
  elseif ending and require("lib.text").may_fix(file, fixer) then
    airsstack.hook.problem(file.path, nil, "mixed line endings")
  end
end
