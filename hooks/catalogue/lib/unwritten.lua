-- Gives an agent's prompt, or the text that its tool is about to write, the shape of a hook's files.

---@param text string?
---@return fun(offset: integer, length: integer): string?
local function reader(text)
  return function(offset, length) return text and text:sub(offset + 1, offset + length) end
end

---@param event airsstack.Event
---@return airsstack.file[]
return function(event)
  if event.kind == "prompt" then return { { path = "the prompt", read = reader(event.prompt), previous = reader(nil) } } end
  local files = {}
  for i, edit in ipairs(require("lib.guard.edits")(event)) do
    local name = require("lib.guard.words").below(edit.path, event.project or "/") or edit.path
    files[i] = { path = name, read = reader(edit.text), previous = reader(edit.old) }
  end
  return files
end
