-- Tells whether --allow or --allow-command lifts a rule for the command that is being checked.

local matches, words = require("lib.guard.pattern"), require("lib.guard.words")

-- With one of these, a push does more than its refspecs say.
local WIDER_PUSHES = { "--all", "--mirror", "--tags", "--prune", "--no-verify" }

---@param text string
---@param choices string[] words of a pattern
---@return boolean
local function fits_any(text, choices)
  for _, choice in ipairs(choices) do
    if matches({ program = "", argv = { "", text } }, "* " .. choice) then return true end
  end
  return false
end

---@param pattern string
---@return string[] # its words that stand for operands
local function operands_of(pattern)
  local operands = {}
  for word in pattern:gmatch("%s([^%s!-]%S*)") do operands[#operands + 1] = word end
  return operands
end

---A push is judged by the branches that it changes: the part of each refspec after its colon.
---@param command Command
---@param pattern string
---@return boolean
local function covers_push(command, pattern)
  for _, option in ipairs(WIDER_PUSHES) do
    if matches(command, "git " .. option) and not pattern:find(option, 1, true) then return false end
  end
  local branches = { table.unpack(operands_of(pattern), 3) }
  local given = words.split(command, "^%-[Cco]$")
  for i = 3, #given do
    local refspec = given[i].text
    local changed = pattern:find(":") and refspec or refspec:gsub("^[^:]+:", "")
    local is_covered = fits_any(changed, branches) or fits_any(changed:gsub("^refs/heads/", ""), branches)
    if not is_covered then return false end
  end
  return true
end

---A pattern that names its targets allows those alone.
---@param command Command
---@param pattern string
---@return boolean
local function covers_targets(command, pattern)
  local allowed = operands_of(pattern)
  if pattern:find(" %.%.%.") then return true end
  if matches(command, "git push") and #allowed > 2 then return covers_push(command, pattern) end
  if not (allowed[#allowed] or ""):find("[*/]") then return true end
  for _, operand in ipairs(words.split(command, "^%-C$")) do
    local option = operand.option or ""
    local is_value = option:find("^%-%-") and option ~= "--force" and option ~= "--recursive"
    local climbs = ("/" .. operand.text .. "/"):find("/../", 1, true) and not pattern:find("..", 1, true)
    if not is_value and (climbs or not fits_any(operand.text, allowed)) then return false end
  end
  return true
end

---@param rule string
---@param guard Guard
---@return boolean
return function(rule, guard)
  for _, name in ipairs(guard.options.allow) do
    if name == rule then return true end
  end
  for _, pattern in ipairs(guard.command and guard.options.allow_command or {}) do
    if matches(guard.command, pattern) and covers_targets(guard.command, pattern) then return true end
  end
  return false
end
