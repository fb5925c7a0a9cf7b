-- Judges a command's redirections. Most write a file in the project, and need no closer look.

local PRINTS_NOTHING = ",,:,true,echo,echo -n,printf,cat /dev/null,"
local FILTERS = " cat sort uniq sed awk grep jq yq head tail cut tr "

---@param command Command
---@param target string
---@param guard Guard
---@return boolean # whether the command, or one before it in the pipeline, reads the target
local function reads(command, target, guard)
  for i = 2, #command.argv do
    if command.argv[i] == target and FILTERS:find(" " .. command.program .. " ", 1, true) then return true end
  end
  return command.piped_from ~= nil and reads(guard.commands[command.piped_from], target, guard)
end

---@param command Command
---@param guard Guard
return function(command, guard)
  local silent = PRINTS_NOTHING:find("," .. table.concat(command.argv, " "):gsub(" $", "") .. ",", 1, true) and not command.input
  for _, redirect in ipairs(command.redirects) do
    local file = redirect.op:find(">") and redirect.path
    local how = redirect.op:find(">>") and "edit" or silent and "empty" or "replace"
    local copies = file and how == "replace" and command.program == "cat" and command.argv[2]
    local resets = copies and require("lib.guard.resets")(command.argv[2], redirect.target, guard) or nil
    if file and how == "replace" and reads(command, redirect.target, guard) then
      guard.stop("ask", "overwrite", ("The shell empties %q before the command reads it. Write to a new file, and then move it."):format(redirect.target))
    elseif file and (how == "empty" or resets or guard.project == guard.home or file:sub(1, #guard.project + 1) ~= guard.project .. "/") then
      require("lib.guard.files")(command, guard, { { text = redirect.target, path = file, how = how, resets = resets } })
    end
  end
end
