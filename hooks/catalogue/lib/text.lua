-- Tells text files from others, and rewrites them. Only a file with a fault needs this.

local text = {}

-- These can start with pages of plain text, and a changed byte breaks them.
local BINARY = { pdf = true, ai = true, eps = true, ps = true }

---@param file airsstack.file
---@return boolean
function text.is_text(file)
  if file.is_binary() or file.attributes.binary or BINARY[airsstack.path.ext(file.path):lower()] then return false end
  local head = file.read(0, 1024)
  return not head:find("^%%PDF%-") and not (head:find("[\1-\6\14-\26\28-\31]") and not utf8.len(head))
end

---Tells whether git's whitespace attribute turns off one of some rules, or all.
---@param file airsstack.file
---@param ... string
---@return boolean
function text.waives(file, ...)
  local rules = file.attributes.whitespace
  if type(rules) ~= "string" then return rules == false end
  for _, rule in ipairs({ ... }) do
    if ("," .. rules .. ","):find(",-" .. rule .. ",", 1, true) then return true end
  end
  return false
end

---@class Fixer
---@field upstream? boolean fix every file, as pre-commit-hooks does
---@field spares? fun(file: airsstack.file): boolean? the files that this fixer has its own reason to leave
---@field fix fun(content: string, file: airsstack.file): string

---@param file airsstack.file
---@param fixer Fixer
---@return boolean
function text.may_fix(file, fixer)
  if fixer.upstream then return true end
  if not text.is_text(file) or require("lib.verbatim").holds(file) then return false end
  return not (fixer.spares and fixer.spares(file))
end

---Replaces the content of a file, unless that could damage it.
---@param file airsstack.file
---@param fixer Fixer
function text.rewrite(file, fixer)
  local ok, failure = pcall(function()
    if not text.may_fix(file, fixer) then return end
    local content = file.read()
    local fixed = fixer.fix(content, file)
    if fixed ~= content then file.write(fixed) end
  end)
  if not ok then airsstack.hook.problem(file.path, nil, "needs a fix that could not be made: " .. tostring(failure)) end
end

return text
