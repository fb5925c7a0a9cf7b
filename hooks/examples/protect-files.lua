-- Keeps a coding agent's file tools and shell redirections away from credentials, and from
-- editing the files that decide which hooks run. It looks only at names, so it needs no grants.
--
--   airsl run --host claude --fail-closed protect-files.lua

local glob, hook, path = airsstack.glob, airsstack.hook, airsstack.path

-- In lower case, since many disks ignore it.
local SECRET = "**/{.env,.env.*,*.pem,*.key,.netrc,.ssh/**,.aws/credentials}"
local TEMPLATE = "**/.env.{example,sample,template}"
local READ_ONLY = "**/{.git/**,airsl.toml,.claude/settings*.json,.codex/hooks.json,.cursor/hooks.json,.gemini/settings.json}"

local READERS = { Read = true, Grep = true, Glob = true, read_file = true, read_many_files = true, list_directory = true, glob = true, grep_search = true }

---@param file string
---@param reading boolean?
---@return string? problem
local function check_file(file, reading)
  local name = path.normalize(file):lower():gsub("^/", "")
  if glob.match(SECRET, name) and not glob.match(TEMPLATE, name) then
    return ("%q may hold credentials. Ask the user for what you need from it."):format(file)
  elseif not reading and glob.match(READ_ONLY, name) then
    return ("%q is protected. Ask the user to change it."):format(file)
  end
end

---@param event { tool: string?, command: string?, paths: string[] }
---@return string? problem
local function check(event)
  local problem
  for _, file in ipairs(event.paths) do
    problem = problem or check_file(file, READERS[event.tool or ""])
  end
  for _, command in ipairs(airsstack.shell.commands(event.command or "")) do
    for _, redirect in ipairs(command.redirects) do
      if not redirect.op:find("^<<") then problem = problem or check_file(redirect.target, redirect.op == "<") end
    end
  end
  return problem
end

if arg[0]:find("_test%.lua$") then return check end

local event = hook.event()
if event.kind == "before_tool" then
  local parsed, problem = pcall(check, event)
  if not parsed then hook.ask("This command could not be checked: " .. tostring(problem)) end
  if problem then hook.deny(problem) end
end
