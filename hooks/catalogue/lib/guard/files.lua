-- Programs and redirections that delete, move or overwrite files.

local VERBS = { remove = "delete", move = "move", empty = "empty", replace = "overwrite", copy = "overwrite", edit = "change", mode = "change the permissions of" }

---@param how string
---@return string
local function rule_for(how) return how == "remove" and "delete" or "overwrite" end

---@param command Command
---@param guard Guard
---@param changes Change[]? by default those that the command's words name
return function(command, guard, changes)
  local undecided = {}
  for _, change in ipairs(changes or require("lib.guard.changes")(command, guard)) do
    local verdict, why = require("lib.guard.places")(change, guard)
    if verdict == "depends" then
      undecided[#undecided + 1] = change
    elseif verdict then
      guard.stop(verdict, why == "is a device" and "device" or rule_for(change.how),
        ("This would %s %q, which %s. Name only your own files, in the project or the temp folder, or ask the user.")
        :format(VERBS[change.how], change.path or change.text, why))
    end
  end
  if not undecided[1] then return end
  local file, why = require("lib.guard.work").lost_by(undecided, guard)
  if file then
    local how = undecided[1].how
    guard.stop("ask", rule_for(how), ("This would %s %q, which %s. Keep a copy of it first, or ask the user."):format(VERBS[how], file, why))
  end
end
