local options = { markdown_linebreak_ext = {}, chars = "", no_markdown_linebreak_ext = false, upstream = false }
if arg[1] then require("lib.options")(options) end

-- A form feed is a page break, and a carriage return may be part of a name, as in macOS's "Icon\r".
local default_chars = options.upstream and " \t\r\v\f" or " \t"
local chars = options.chars ~= "" and options.chars:gsub("%p", "%%%0") or default_chars
local blank = "[" .. chars .. "]"

local has_blank_line_end = airsstack.regex.compile([[[ \t\v\f]\n|[ \t\v\f\r]\r\n]]).is_match
local has_blank_end = function(text) return has_blank_line_end(text) or text:find(blank, -1) end
if chars ~= default_chars then
  has_blank_end = function(text) return text:find(blank .. " ? ?\r?\n") or text:sub(-3):find(blank) end
end

local markdown = table.concat(options.markdown_linebreak_ext, ",") .. (options.upstream and "" or ",md,markdown,mdown,mkd,mdx,mdc,rmd,qmd")
markdown = ("," .. markdown .. ","):lower():gsub(",%.", ",")

---@param file airsstack.file
---@return boolean
local function has_hard_breaks(file)
  local name, extension = airsstack.path.basename(file.path), airsstack.path.ext(file.path):lower()
  local may_be_markdown = name:lower() == "readme" or name:find("^%u[%u_-]+$") -- such as CHANGELOG
  if may_be_markdown and not options.upstream then return true end
  return markdown:find(",*,", 1, true) ~= nil or extension ~= "" and markdown:find("," .. extension .. ",", 1, true) ~= nil
end

---@param text string
---@param file airsstack.file
---@return string
local function trim(text, file)
  local keeps_breaks, ended = has_hard_breaks(file), text:byte(-1) == 10
  local is_in_literal = not options.upstream and require("lib.literals")(file.path, text)
  local trimmed = (ended and text or text .. "\n"):gsub("()([ \t\r\v\f" .. chars .. "]+)\n", function(at, tail)
    local is_escaped = text:sub(at - 1, at - 1) == "\\"
    if is_in_literal and (is_escaped or is_in_literal(at + #tail)) then return nil end
    local ending = tail:byte(-1) == 13 and at + #tail <= #text and "\r" or ""
    local has_words = at > 1 and text:byte(at - 1) ~= 10 or tail:find("%S")
    if keeps_breaks and has_words and tail:sub(-2 - #ending) == "  " .. ending then ending = "  " .. ending end
    return tail:sub(1, #tail - #ending):gsub(blank .. "+$", "") .. ending .. "\n"
  end)
  return ended and trimmed or trimmed:sub(1, -2)
end

---@param file airsstack.file
---@return boolean
local function spares(file)
  return require("lib.text").waives(file, "trailing-space", "blank-at-eol") or file.editorconfig().trim_trailing_whitespace == "false"
end

for _, file in ipairs(require("lib.content").files_with(function(text, _, last)
  return has_blank_end(last < #text and text:sub(1, last + 4) .. "." or text) -- the end of a piece is not the end of a line
end)) do
  require("lib.text").rewrite(file, { fix = trim, spares = spares, upstream = options.upstream })
end
