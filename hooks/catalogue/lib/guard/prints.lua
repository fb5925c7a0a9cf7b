-- Tells whether a one-liner prints a variable of the environment. To use one, or to test for it, is not to print it.

local code = require("lib.guard.code")

local MARK = "\1" -- stands for the value of a secret variable
local LOOKUPS = { "[%w_.$:]*[eE][nN][vV][%w_.]*%s*[[({]%s*['\"]?([%u%d_]+)['\"]?[^])}]*[])}]", "[%w_.$]*[eE][nN][vV]%.([%u%d_]+)" }
-- All variables at once.
local WHOLE = { "os%.environ%f[^%w_](%s*[);\n])", "process%.env%f[^%w_](%s*[);\n])" }
local PRINTS = "print pprint printf println puts p say echo log error info write var_dump"
local KEEPS_TEXT = " str repr dict format String stringify dumps "

---@param text string the arguments of a call that prints
---@return boolean
local function shows_mark(text)
  text = text:gsub("^%((.*)%)$", "%1"):gsub("([%w_]+)(%b())", function(name, arguments)
    return KEEPS_TEXT:find(" " .. name .. " ", 1, true) and arguments or ""
  end)
  for before, after in (" " .. text):gmatch("(%S*%s*)" .. MARK .. "%s*([^" .. MARK .. "]?[^" .. MARK .. "]?[^" .. MARK .. "]?)") do
    local tested = before:find("!$") or before:find("^if ") or before:find("^not ") or airsstack.regex.is_match([[^(?:[=!]=|\?[^?]|is |&&|and|\.le|\[:|\.s[lu])]], after)
    if not tested then return true end
  end
  return false
end

---@param command Command
---@param is_secret fun(name: string): boolean
---@return boolean
return function(command, is_secret)
  local text = command.program == "jq" and table.concat(command.argv, " ") or code.of(command)
  for _, lookup in ipairs(LOOKUPS) do
    text = text:gsub(lookup, function(name) return is_secret(name) and MARK or nil end)
  end
  local variable = text:match("([%w_]+)%s*=%s*" .. MARK .. "%s*[;\n]")
  if variable then text = text:gsub("%$?%f[%w_]" .. variable .. "%f[^%w_]", MARK) end
  for _, whole in ipairs(WHOLE) do
    text = (text .. ";"):gsub("(%S*%s*)" .. whole, function(before, after) return before ~= "in " and before .. MARK .. after or nil end):sub(1, -2)
  end
  if command.program == "jq" then return text:find(MARK .. "$") ~= nil end
  if command.program == "node" and (command.argv[2] or ""):find("^%-pe?$") then return shows_mark(text) end
  for name in PRINTS:gmatch("%S+") do
    for rest in text:gmatch("%f[%w_]" .. name .. "%f[^%w_]%s*([^;\n]*)") do
      if shows_mark(rest:match("^%b()") or rest) then return true end
    end
  end
  return false
end
