-- What redact-secrets hides, and whether an edit would lose any of it.

local regex = airsstack.regex
local redaction = {}

---@class RedactionOptions
---@field allow string[] regexes for secrets that stay
---@field pattern string[] regexes for more to hide

-- In a list of variables the name is enough, since the value is the one in use.
local LISTS_VARIABLES = [[(?:^|[\s;&|(])(?:(?:env|set|export|export -p|declare -[px])\s*(?:$|[;&|)\n]|2>)|printenv\b|inspect\s|compose\s.*config\b)]]
local SECRET_VARIABLE = '^(%s*"?[%l -]*[%u%d_]+[=:] ?"?)(.-)("?,?\r?)$'
local LABEL = "^(Output[^:=]*: )(.*)" -- Some agents put one before the first line.
local SECRET_NAMES = [[(?:SECRET[A-Z_]*|TOKEN|PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|_KEY|APIKEY|_AUTH)[=:]\s?"?$]]
local NO_SECRET = [[^(?:|true|false|null|\d{1,5}|[/~$].*|.*\[redacted.*)$]]

---@param secret string
---@param options RedactionOptions
---@return boolean
local function is_allowed(secret, options)
  for _, pattern in ipairs(options.allow) do
    if regex.is_match(pattern, secret) then return true end
  end
  return false
end

---@param text string
---@param options RedactionOptions
---@return airsstack.Secret[]
local function secrets_in(text, options)
  local secrets = {}
  for _, found in ipairs(airsstack.secrets.find(text)) do
    if not is_allowed(text:sub(found.start, found.stop), options) then secrets[#secrets + 1] = found end
  end
  return secrets
end

---@param listing string
---@param options RedactionOptions
---@return string
local function without_secret_variables(listing, options)
  return (listing:gsub("[^\n]+", function(line)
    local label, rest = line:match(LABEL)
    local name, value, after = (rest or line):match(SECRET_VARIABLE)
    local is_secret = name and regex.is_match(SECRET_NAMES, name) and not name:find("PUBLIC") and not regex.is_match(NO_SECRET, value)
    if is_secret and not is_allowed(value, options) then return (label or "") .. name .. "[redacted: a secret variable]" .. after end
  end))
end

---@param output string
---@param options RedactionOptions
---@param command string? the shell text that printed it
---@return string
function redaction.apply(output, options, command)
  local pieces, from = {}, 1
  for _, found in ipairs(secrets_in(output, options)) do
    pieces[#pieces + 1] = ("%s[redacted: %s]"):format(output:sub(from, found.start - 1), found.what)
    from = found.stop + 1
  end
  local redacted = table.concat(pieces) .. output:sub(from)
  for _, pattern in ipairs(options.pattern) do redacted = regex.replace_all(pattern, redacted, "[redacted]") end
  if command and regex.is_match(LISTS_VARIABLES, command) then return without_secret_variables(redacted, options) end
  return redacted
end

---@param content string
---@param options RedactionOptions
---@return string[] # all that would be hidden of it
local function hidden_in(content, options)
  local hidden = {}
  for _, found in ipairs(secrets_in(content, options)) do hidden[#hidden + 1] = content:sub(found.start, found.stop) end
  for _, pattern in ipairs(options.pattern) do
    for _, match in ipairs(regex.find_all(pattern, content)) do hidden[#hidden + 1] = match end
  end
  return hidden
end

---@param text string
---@param part string
---@return boolean
local function holds(text, part) return text:find(part, 1, true) ~= nil end

---@param edit Edit
---@param secret string
---@param content string the file's
---@return boolean # whether the secret lies in what the edit replaces
local function reaches(edit, secret, content)
  if edit.how == "whole" then return true end
  if edit.how == "part" then
    local old = edit.old or ""
    local is_as_shown = holds(old, "[redacted") and not holds(content, old) -- Some agents match such text loosely.
    return is_as_shown or holds(old, secret)
  end
  -- What a program will do is unknown, so its script must name the secret as the file does.
  local start = content:find(secret, 1, true) or 1
  local line = content:sub(math.max(start - 200, 1), start - 1):gsub("^.*\n", "")
  return holds(edit.text, line:match("([%w_]+)[^%w_]*$") or "")
end

---@param edit Edit one whose text holds a placeholder
---@param options RedactionOptions
---@return boolean
function redaction.is_lost_by(edit, options)
  local content = airsstack.hook.existing(edit.path) or ""
  for _, secret in ipairs(hidden_in(content, options)) do
    if not holds(edit.text, secret) and reaches(edit, secret, content) then return true end
  end
  return false
end

return redaction
