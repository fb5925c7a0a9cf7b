-- Reports the secrets in one file. Only a file with a finding needs this.

local lines, regex = require("lib.lines"), airsstack.regex

local MARKERS = "secrets:allow|gitleaks:allow|pragma: allowlist secret"
local REACH = 500 -- how much of a long line counts, on each side of a secret

---@class Leak
---@field what string
---@field line integer
---@field text string the lines that it stands on

---@param read fun(offset: integer, length: integer): string?
---@param find fun(text: string): airsstack.Secret[]
---@param rules table<string, fun(text: string): boolean>
---@return Leak[]
local function leaks_in(read, find, rules)
  local leaks = {}
  lines.scan(read, function(text, first, last, skipped)
    for _, secret in ipairs(find(text)) do
      if secret.start >= first and secret.start <= last then
        local before = text:sub(math.max(secret.start - REACH, 1), secret.start - 1):gsub("^.*\n", "")
        local after = text:sub(secret.stop + 1, secret.stop + REACH):match("^[^\n]*")
        local whole = before .. text:sub(secret.start, secret.stop) .. after
        leaks[#leaks + 1] = { what = secret.what, line = skipped + secret.line, text = whole:gsub("\0", "") }
      end
    end
  end)
  for what, matches in pairs(rules) do
    for _, line in ipairs(lines.matching(read, matches)) do leaks[#leaks + 1] = { what = what, line = line.number, text = line.text } end
  end
  return leaks
end

---A line stays the same line when its blanks change, as a fixer may have made them do.
---@param leak Leak
---@return string
local function identity(leak) return (leak.text:gsub("^\u{FEFF}", ""):gsub("%s+", "")) end

---@class LeakSearch
---@field find fun(text: string): airsstack.Secret[]
---@field rules? table<string, fun(text: string): boolean> more kinds, by name
---@field allow? string[] regexes for lines that may hold a secret
---@field added_only? boolean

---@param file airsstack.file
---@param search LeakSearch
return function(file, search)
  local old, in_commit = {}, file.commit and ", in commit " .. file.commit:sub(1, 7) or ""
  for _, leak in ipairs(search.added_only and leaks_in(file.previous, search.find, search.rules or {}) or {}) do
    old[identity(leak)] = (old[identity(leak)] or 0) + 1
  end
  for _, leak in ipairs(leaks_in(file.read, search.find, search.rules or {})) do
    local key = identity(leak)
    old[key] = (old[key] or 0) - 1
    local allowed = old[key] >= 0 or regex.is_match(MARKERS, leak.text)
    for _, pattern in ipairs(search.allow or {}) do allowed = allowed or regex.is_match(pattern, leak.text) end
    if not allowed then airsstack.hook.problem(file.path, leak.line, leak.what .. in_commit) end
  end
end
