-- Variables that turn hooks off, and programs whose name is in a variable.

local SKIPS_HOOKS = { HUSKY = "^0$", HUSKY_SKIP_HOOKS = ".", LEFTHOOK = "^[0f]", LEFTHOOK_EXCLUDE = ".", SKIP = ".", OVERCOMMIT_DISABLE = "." }

---@param command Command
---@param guard Guard
return function(command, guard)
  local reaches_git = command.program == "git" or command.program == "export" and guard.text:find("%f[%w]git%s")
  for name, value in pairs(reaches_git and command.assignments or {}) do
    if SKIPS_HOOKS[name] and value:find(SKIPS_HOOKS[name]) or name:find("^GIT_CONFIG") and value:lower():find("hookspath") then
      guard.stop("deny", "skip-hooks", name .. " skips the project's hooks. Fix what they report, or ask the user.")
    end
  end
  if not command.unknown[1] or not command.argv[1]:match("[^/]*$"):find("[$`)]") then return end
  if #command.argv == 1 and command.argv[1]:find("^%${?%a[%w_]*}?$") and not command.argv[1]:find("^%${?SHELL}?$") then
    guard.stop("ask", "unknown", ("What %s runs is known only when the command runs. Write the command out."):format(command.argv[1]))
  end
  -- $(which git) is git. Any other unknown program is taken for rm or git if its words look like theirs.
  local named = command.argv[1]:match("which (%S+)[)`]$") or command.argv[1]:match("command %-v (%S+)[)`]$")
  local words = " " .. table.concat(command.argv, " ", 2) .. " "
  if named or words:find(" %-[rRf][rRf] ") or words:find(" %-%-hard ") or words:find(" push ") then
    command.program, command.unknown[1] = named or (words:find(" %-[rRf][rRf] ") and "rm" or "git"), false
    guard.visit(command)
  end
end
