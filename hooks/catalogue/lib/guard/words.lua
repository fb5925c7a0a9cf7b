-- A command's operands, and the paths that they name.

local path = airsstack.path
local words = {}

---@class Word
---@field text string
---@field unknown boolean?
---@field path string? absolute, where it is known
---@field glob string? the path as a glob, if it also stands for files further down
---@field option string? the option before it, whose value it may be

---@param command Command
---@param takes_value string? a pattern for the options whose value is no operand
---@return Word[] operands
---@return string options each with a space before and after it
function words.split(command, takes_value)
  local operands, options, ended = {}, " ", false
  for i = 2, #command.argv do
    local text, before = command.argv[i], not ended and command.argv[i - 1]:match("^%-[^=]*$") or nil
    if not ended and text:find("^%-.") then
      options, ended = options .. text .. " ", text == "--"
    elseif text ~= "" and not (before and takes_value and before:find(takes_value)) then
      operands[#operands + 1] = { text = text, unknown = command.unknown[i], option = before }
    end
  end
  return operands, options
end

---@param word Word
---@param command Command
---@return string? path absolute, with * for an unknown end; nil if not even its start is known
function words.locate(word, command)
  local text = word.text
  if word.unknown then
    text = text:gsub("^~(%w)", "/home/%1"):gsub("[$`{].*", "*"):gsub("!%b()", "./*")
    if text:find("^[*~]") then return nil end
  end
  text = path.normalize(path.join(command.cwd or ".", text))
  return text:find("^/") and text or nil
end

---@param file string
---@param folder string
---@return string? # the rest of the path if it is the folder or lies below it
function words.below(file, folder)
  if file == folder then return "" end
  if folder == "/" then return file:sub(2) end
  return file:sub(1, #folder + 1) == folder .. "/" and file:sub(#folder + 2) or nil
end

---@param pattern string
---@param name string
---@return boolean # false too if the pattern is no valid glob
function words.fits(pattern, name)
  local valid, fits = pcall(airsstack.glob.match, pattern, name)
  return valid and fits
end

---@param globs string[] from an option: relative to the project, ~ or /, or a name at any depth
---@param file string
---@param guard Guard
---@return boolean # whether one covers the file, or a folder that holds it
function words.listed(globs, file, guard)
  for _, glob in ipairs(globs) do
    local name = file ---@type string?
    if glob:find("^~/") then
      name, glob = words.below(file, guard.home), glob:sub(3)
    elseif glob:find("^[^/]+/.") or glob:find("^%.%.?/?$") then
      local folder = guard.project
      glob = path.normalize(glob) .. "/"
      while glob:find("^%.%./") do folder, glob = path.dirname(folder), glob:sub(4) end
      name, glob = words.below(file, folder), glob:find("^%.?/?$") and "**" or glob
    elseif not glob:find("^/") then
      name, glob = file:sub(2), "**/" .. glob
    end
    glob = glob:gsub("/$", "")
    if name and (airsstack.glob.match(glob, name) or airsstack.glob.match(glob .. "/**", name)) then return true end
  end
  return false
end

return words
