-- Lists the files that a command's words tell it to change.

local words = require("lib.guard.words")

---@class Change: Word
---@field how "remove"|"move"|"empty"|"replace"|"copy"|"edit"|"mode"
---@field whole boolean? whether all below it changes too
---@field onto_file boolean? whether the target of a copy looks like a file, and not a folder or a backup
---@field resets boolean? whether it puts a template, or anything at all, in the place of a user's own settings
---@field merges boolean? whether it may be a folder, whose files are replaced one by one
---@field source string? the path that is copied there

-- For each, the option that makes it remove folders too.
local REMOVERS = { rm = "%s%-%-?%a-[rR]", unlink = false, shred = false, srm = "%s%-%a-r", rimraf = "", trash = "", ["trash-put"] = "" }

---@param command Command
---@param guard Guard
---@return Change[]
return function(command, guard)
  local changes, program = {}, command.program
  local operands, options = words.split(command, (program == "truncate" or program == "shred") and "^%-[snr]$" or nil)
  local merges = (" rsync tar unzip "):find(" " .. program .. " ", 1, true) or program == "cp" and options:find(" %-%-?%a-[rRa]")
  local function add(word, how, whole)
    changes[#changes + 1] = {
      text = word.text, unknown = word.unknown, onto_file = word.onto_file, resets = word.resets, source = word.source,
      how = how, whole = whole and true or false, merges = merges and true or false, path = words.locate(word, command),
    }
  end
  local function add_all(operands, first, how, whole)
    for i = first, #operands do add(operands[i], how, whole) end
  end

  if REMOVERS[program] ~= nil then
    add_all(operands, 1, "remove", REMOVERS[program] and options:gsub(" %-%-[^r]%S*", ""):find(REMOVERS[program]))
  elseif program == "mv" or program == "cp" or program == "install" or program == "ln" or program == "rsync" then
    require("lib.guard.copies")(command, guard, add)
  elseif program == "git" then -- git rm and git mv
    add_all(operands, options:find(" %-%-cached ") and #operands + 1 or 2, "move", true)
  elseif program == "tee" or program == "touch" or program == "sponge" then
    add_all(operands, 1, (program == "touch" or options:find(" %-%-?a")) and "edit" or "replace")
  elseif program == "truncate" then
    add_all(operands, 1, (" " .. table.concat(command.argv, " ") .. " "):find("[s= ]0 ") and "empty" or "edit")
  elseif program == "chmod" or program == "chown" or program == "chgrp" then
    add_all(operands, options:find(" %-[rwx]+ ") and 1 or 2, "mode", options:find(" %-%a-R") or options:find(" %-%-rec"))
  elseif (program == "sed" or program == "perl" or program == "yq") and (options:find(" %-%a?%a?i") or options:find(" %-%-in%-?place")) then
    add_all(operands, 2, "edit")
  elseif program == "dd" then
    for _, operand in ipairs(operands) do
      local output = operand.text:match("^of=(.+)")
      if output then add({ text = output:gsub("^~/", guard.home:gsub("%%", "%%%%") .. "/"), unknown = operand.unknown }, "empty") end
    end
  elseif program == "unzip" or program == "tar" and ((command.argv[2] or ""):find("^%a*x") or options:find(" %-%a*x") or options:find(" %-%-extract ")) then
    for _, operand in ipairs(operands) do
      if operand.option == (program == "tar" and "-C" or "-d") or operand.option == "--directory" then add(operand, "copy") end
    end
  elseif program == "curl" or program == "wget" then
    for _, operand in ipairs(operands) do
      local option = operand.option or ""
      if option == "--output" or option:find(program == "curl" and "^%-%a-o$" or "^%-%a-O$") then add(operand, "copy") end
    end
  end
  if command.parent or command.piped_from or program == "find" then require("lib.guard.found")(command, guard, changes) end
  return changes
end
