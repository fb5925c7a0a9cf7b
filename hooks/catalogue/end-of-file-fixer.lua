local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

-- What is inserted into other text, or read as one value, would get the line break too.
local FRAGMENTS = "**/{{*templates,layouts,_includes,partials,secrets}/**,"
  .. "*.{tmpl,tpl,mustache,hbs,j2,jinja,jinja2,liquid,erb,ejs,njk,twig,phtml,blade.php},"
  .. "{,*[-_.]}{password,passwd,secret,token,key,version}{,.txt}}"

---@param text string
---@param file airsstack.file
---@return string
local function usual_ending(text, file)
  if upstream then return "\n" end
  local last = text:match("^.*()\n")
  if last then return text:sub(last - 1, last - 1) == "\r" and "\r\n" or "\n" end
  local is_converted_by_git = file.attributes.text or file.attributes.eol
  return not is_converted_by_git and file.editorconfig().end_of_line == "crlf" and "\r\n" or "\n"
end

---@param text string
---@param file airsstack.file
---@return string
local function fix(text, file)
  local last = text:match("^.*()[^\r\n]")
  if not last then return "" end
  return text:sub(1, last) .. (text:match("^\r?\n", last + 1) or text:match("^\r", last + 1) or usual_ending(text, file))
end

---The line breaks that end a YAML block are part of its value.
---@param file airsstack.file
---@return boolean
local function ends_in_yaml_block(file)
  if not file.path:lower():find("%.ya?ml$") then return false end
  local text = file.read()
  return require("lib.literals")(file.path, text)(#text)
end

---@param file airsstack.file
---@return boolean
local function spares(file)
  return airsstack.glob.match(FRAGMENTS, file.path:lower())
    or require("lib.text").waives(file, "trailing-space", "blank-at-eof")
    or file.editorconfig().insert_final_newline == "false"
    or ends_in_yaml_block(file)
end

for _, file in ipairs(airsstack.hook.files()) do
  if file.size > 0 and (file.kind == "file" or file.kind == "executable") then
    local tail = file.read(file.size > 3 and file.size - 3 or 0)
    local ends_well = tail:find("[^\r\n]\r?\n$") or tail:find("[^\r\n]\r$")
    if not ends_well then require("lib.text").rewrite(file, { fix = fix, spares = spares, upstream = upstream }) end
  end
end
