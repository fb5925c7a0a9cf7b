-- Lists the text that a tool call is about to put into files, whichever agent and tool it comes from.

local path = airsstack.path

---@class Edit
---@field path string absolute
---@field text string what is written. For a program that edits in place, it is the program's script
---@field how "whole"|"part"|"program" whether the text replaces the file or a part of it, or a program does the editing
---@field old string? the part that is replaced; empty if the text is only added

-- A tool's inputs, in the spellings of the agents and of common MCP servers.
local WHOLE = { "content", "contents", "file_text", "new_source", "newCode", "code", "text" }
local NEW = { "new_string", "newString", "new_str", "newText" }
local OLD = { "old_string", "oldString", "old_str", "oldText" }
local PATHS = { "file_path", "filePath", "path" }

---@param input table
---@param names string[]
---@return string?
local function first_of(input, names)
  for _, name in ipairs(names) do
    if type(input[name]) == "string" then return input[name] end
  end
end

---@param folder string
---@param name string
---@return string
local function absolute(folder, name) return path.normalize(path.join(folder, name)) end

---Takes a patch in Codex's format, or a unified diff.
---@param patch string
---@param folder string
---@param edits Edit[]
local function add_patch(patch, folder, edits)
  local files, file = {}, nil
  for line in patch:gmatch("[^\r\n]+") do
    local added = line:match("^%s*%*%*%* Add File: (.*%S)")
    local name = added or line:match("^%s*%*%*%* Update File: (.*%S)") or line:match("^%+%+%+ b/([^\t]+)") or line:match("^%+%+%+ ([^\t]+)")
    if name then
      file = { path = absolute(folder, name), how = added and "whole" or "part", ["+"] = {}, ["-"] = {} }
      files[#files + 1] = file
    elseif file and line:find("^[+-]") then
      table.insert(file[line:sub(1, 1)], line:sub(2))
    end
  end
  for _, each in ipairs(files) do
    edits[#edits + 1] = { path = each.path, how = each.how, text = table.concat(each["+"], "\n"), old = table.concat(each["-"], "\n") }
  end
end

---@param input table a tool's input, or one of several edits in it
---@param file string? the file that the tool names
---@param folder string
---@param edits Edit[]
local function add_input(input, file, folder, edits)
  local own = first_of(input, PATHS)
  file = own and absolute(folder, own) or file
  local new, whole = first_of(input, NEW), first_of(input, WHOLE)
  if file and (new or whole) then
    edits[#edits + 1] = { path = file, text = new or whole, how = new and "part" or "whole", old = first_of(input, OLD) or "" }
  end
  local several = input.edits or input.replacements or input.files
  for _, item in ipairs(type(several) == "table" and several or {}) do
    if type(item) == "table" then add_input(item, file, folder, edits) end
  end
end

---@param event airsstack.Event
---@return Edit[]
return function(event)
  local edits, folder = {}, event.cwd or event.project or "/"
  if event.action == "read" or event.action == "search" then return edits end
  local input = event.raw.tool_input or event.raw.toolInput or event.raw.toolArgs
  if type(input) == "string" then
    local is_json, decoded = pcall(airsstack.json.decode, input)
    input = is_json and decoded or { patch = input }
  end
  if type(input) ~= "table" then return edits end
  add_input(input, event.paths[1], folder, edits)
  local patch = first_of(input, { "command", "input", "patch" }) or ""
  if patch:find("*** Begin Patch", 1, true) then add_patch(patch, folder, edits) end
  if event.command then require("lib.guard.typed")(event, edits, function(diff, cwd) add_patch(diff, cwd, edits) end) end
  return edits
end
