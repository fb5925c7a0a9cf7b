-- Lists the text that shell commands put into files, where the commands spell it out.

local words = require("lib.guard.words")

local INTERPRETERS = " python node deno bun ruby perl php "

---@param command Command
---@param commands Command[]
---@return string # the words and here-documents from which its output is made
local function text_of(command, commands)
  local prints_words = command.program ~= "cat" and command.program ~= "tee"
  local own = prints_words and table.concat(command.argv, " ", 2) or ""
  local feeder = commands[command.piped_from]
  return (command.input or feeder and text_of(feeder, commands) or "") .. own
end

---@param command Command
---@return string[] # the files that a one-liner may write
local function written_by_code(command)
  local code = require("lib.guard.code")
  local text = code.of(command)
  local names = code.written(text)
  local computes_name = not names[1] and text:find("[wW]rite")
  for name in (computes_name and text or ""):gmatch("['\"]([%w_./-]+)['\"]") do names[#names + 1] = name end
  return names
end

---@param event airsstack.Event
---@param edits Edit[] gets them
---@param add_patch fun(diff: string, folder: string)
return function(event, edits, add_patch)
  local guard = require("lib.guard.start")(event)
  local latest = {} ---@type table<string, Edit>

  ---@param file string?
  ---@param text string
  ---@param how string
  local function add(file, text, how)
    if not file or text == "" then return end
    latest[file] = { path = file, text = text, how = how, old = "" }
    edits[#edits + 1] = latest[file]
  end

  guard.each(function(command)
    if command.remote then return end
    local text = text_of(command, guard.commands)
    for _, redirect in ipairs(command.redirects) do
      if redirect.op:find(">") then add(redirect.path, text, redirect.op:find(">>") and "part" or "whole") end
    end
    for _, change in ipairs(require("lib.guard.changes")(command, guard)) do
      if latest[change.source] then
        add(change.path, latest[change.source].text, "whole")
      elseif command.program == "tee" or command.program == "sponge" or command.program == "dd" then
        add(change.path, text, change.how == "edit" and "part" or "whole")
      elseif change.how == "edit" then
        add(change.path, text, "program")
      end
    end
    for _, name in ipairs(INTERPRETERS:find(" " .. command.program .. " ", 1, true) and written_by_code(command) or {}) do
      add(words.locate({ text = name }, command), text, "program")
    end
    local applies = command.program == "patch" or command.program == "git" and command.argv[2] == "apply"
    if applies and command.input and command.cwd then add_patch(command.input, command.cwd) end
  end)
end
