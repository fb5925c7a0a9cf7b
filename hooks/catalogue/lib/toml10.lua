-- Finds what Python's tomllib refuses in valid TOML: a byte order mark, and what version 1.1 added.

---@param text string
---@param at integer the position of the opening quote
---@return integer last the position of the closing one
---@return boolean has_new_escape
local function read_string(text, at)
  local quote = text:sub(at, at)
  local closer = text:sub(at, at + 2) == quote:rep(3) and quote:rep(3) or quote
  local stops, has_new_escape = quote == '"' and '["\\]' or "'", false
  at = text:find(stops, at + #closer)
  while text:sub(at, at + #closer - 1) ~= closer do
    if text:find("^\\[ex]", at) then has_new_escape = true end
    at = text:find(stops, text:find("^\\", at) and at + 2 or at + 1)
  end
  return #closer == 1 and at or select(2, text:find(quote .. "+", at)), has_new_escape
end

---@param text string
---@return integer? position
---@return string? message
local function first_novelty(text)
  if text:find("^\u{FEFF}") then return 1, "the file starts with a byte order mark" end
  local open, at = {}, 0
  while true do
    at = text:find("[][{}#\"'\n,:]", at + 1)
    if not at then return nil end
    local found = text:sub(at, at)
    if found == "[" or found == "{" then
      open[#open + 1] = found
    elseif found == "]" or found == "}" then
      open[#open] = nil
    elseif found == "#" then
      at = (text:find("\n", at, true) or #text + 1) - 1
    elseif found == ":" then
      if not text:find("^:%d%d:", at) then return at, "a time needs its seconds in TOML 1.0" end
      at = select(2, text:find("^[%d:.+-]+", at))
    elseif found == "\n" or found == "," then
      local is_stray = found == "\n" or text:find("^,%s*}", at)
      if open[#open] == "{" and is_stray then return at, "TOML 1.0 allows an inline table no line break, and no comma at its end" end
    else
      local last, has_new_escape = read_string(text, at)
      if has_new_escape then return at, "TOML 1.0 has no \\e or \\x escape" end
      at = last
    end
  end
end

---@param text string valid TOML 1.1
---@return airsstack.SyntaxProblem?
return function(text)
  local position, message = first_novelty(text)
  return position and { message = message, line = select(2, text:sub(1, position - 1):gsub("\n", "")) + 1 }
end
