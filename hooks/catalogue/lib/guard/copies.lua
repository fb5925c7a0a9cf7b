-- Lists what cp, mv, ln, install and rsync change.

local words = require("lib.guard.words")

---@param command Command
---@param guard Guard
---@param add fun(word: Word, how: string, whole: any)
return function(command, guard, add)
  local program = command.program
  local operands, options = words.split(command, program == "install" and "^%-[mog]$" or program == "rsync" and "^%-%-?e%a*$" or nil)
  local into = options:match(" %-%-target%-directory=(%S+)")
  local target = into and { text = into }
  for i, operand in ipairs(operands) do
    if operand.option == "-t" and program ~= "rsync" then target = table.remove(operands, i) end
  end
  target = target or #operands > 1 and table.remove(operands)
  if not target or program == "rsync" and (options:find(" %-%a-n") or options:find(" %-%-dry%-run")) then return end
  local mirrors = program == "rsync" and options:find(" %-%-del")
  if program == "rsync" and target.text:find("^[^/]+:") then target = { text = "$" .. target.text, unknown = true } end
  local overwrites = program ~= "ln" and not options:find(" %-%a-[nib]") and not options:find(" %-%-no%-clobber") and not options:find(" %-%-update=none")
  ---@param source Word
  ---@param file table where it goes
  local function note_source(source, file)
    file.source = words.locate(source, command)
    -- A folder of that name gets the file, and loses nothing.
    local may_be_file = airsstack.path.basename(file.text):find("%.%w") and not file.text:find("/$")
    file.resets = overwrites and may_be_file and require("lib.guard.resets")(source.text, file.text, guard) or nil
  end
  for _, source in ipairs(operands) do
    if program == "mv" or options:find(" %-%-remove%-source") then add(source, target.text == "/dev/null" and "remove" or "move", true) end
    -- The target may be a folder, which gets a file of the source's name.
    local inside = { text = target.text .. "/" .. source.text:match("[^/]*$"), unknown = target.unknown }
    note_source(source, inside)
    if mirrors then add(source.text:find("/%.?$") and target or inside, "remove", true) else add(inside, "copy") end
  end
  if #operands == 1 then note_source(operands[1], target) end
  target.onto_file = target.text:find("[^/]%.%w+$") and not target.text:find("ba[c]?k") and not options:find(" %-%a-[ni]")
  add(target, operands[1] and operands[1].text == "/dev/null" and "empty" or "copy")
end
