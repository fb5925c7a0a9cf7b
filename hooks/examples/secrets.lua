-- Refuses a commit whose staged content holds a credential. It says where, and never prints it.
-- To keep one on purpose, write "secrets:allow" on its line.
--
--   airsl run --allow-exec git secrets.lua

local git, regex = airsstack.git, airsstack.regex

local RULES = {
  { name = "an AWS access key", pattern = "(?:AKIA|ASIA)[0-9A-Z]{16}" },
  { name = "a GitHub token", pattern = "gh[pousr]_[0-9A-Za-z]{36}|github_pat_[0-9A-Za-z_]{22}" },
  { name = "a GitLab token", pattern = "glpat-[0-9A-Za-z_-]{20}" },
  { name = "a Slack token", pattern = "xox[abprs]-[0-9A-Za-z-]{10}" },
  { name = "a Stripe key", pattern = "[rs]k_live_[0-9A-Za-z]{16}" },
  { name = "a Google API key", pattern = "AIza[0-9A-Za-z_-]{35}" },
  { name = "an Anthropic or OpenAI key", pattern = "sk-(?:ant|proj)-[0-9A-Za-z_-]{32}" },
  { name = "a private key", pattern = "-----BEGIN [A-Z ]*PRIVATE KEY" },
}

-- One pass finds them all. Only a file with a match is looked at more closely.
local patterns = {}
for i, rule in ipairs(RULES) do patterns[i] = rule.pattern end
local any_secret = regex.compile(table.concat(patterns, "|"))

---@param path string
---@param content string
---@param findings string[] gains "path:line: what" for each line with a secret
local function scan(path, content, findings)
  if content:find("^\255\254") then content = content:gsub("\0", "") end -- UTF-16, as PowerShell writes
  if not any_secret.is_match(content) then return end
  local number, shown = 0, path:gsub("%c", "?")
  for line in content:gmatch("[^\n]*") do
    number = number + 1
    if any_secret.is_match(line) and not line:find("secrets:allow", 1, true) then
      for _, rule in ipairs(RULES) do
        if regex.is_match(rule.pattern, line) then
          findings[#findings + 1] = ("%s:%d: %s"):format(shown, number, rule.name)
        end
      end
    end
  end
end

if arg[0]:find("_test%.lua$") then return scan end

local findings = {}
for _, path in ipairs(git.staged()) do
  local ok, content = pcall(git.staged_content, path) -- a huge file does not fit under the memory ceiling
  if ok then
    scan(path, content, findings)
  else
    findings[#findings + 1] = ("%s: could not be scanned: %s"):format(path:gsub("%c", "?"), content)
  end
end
if #findings > 0 then
  airsstack.hook.deny("the commit would publish secrets; remove them and stage the files again\n" .. table.concat(findings, "\n"))
end
