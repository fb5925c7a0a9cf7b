-- Stops a coding agent from force-pushing, and from deleting / or a home folder.
-- It parses the command and runs nothing, so it needs no grants.
--
--   airsl run --host claude --fail-closed guard-shell.lua

local hook, path = airsstack.hook, airsstack.path

local GIT_TAKES_VALUE = { ["-C"] = true, ["-c"] = true, ["--config-env"] = true, ["--git-dir"] = true, ["--namespace"] = true, ["--work-tree"] = true }
local HOME_SPELLINGS = { "^~[%w_.-]*", "^%$HOME%f[^%w_]", "^%${HOME%f[^%w_][^}]*}" }
local PRECIOUS = "{/,/root,/home,/home/*,/Users,/Users/*}"

---@param argv string[]
---@return boolean
local function force_pushes(argv)
  local i = 2
  while argv[i] and argv[i]:find("^%-") do i = i + (GIT_TAKES_VALUE[argv[i]] and 2 or 1) end
  if argv[i] ~= "push" then return false end
  for n = i + 1, #argv do
    local word = argv[n]
    if word == "--force" or word:find("^%-%-force%-w") or word:find("^%-%-m") -- git accepts --m for --mirror
        or word:find("^%-[dnquv46]*f") or word:find("^%+.") then
      return true
    end
  end
  return false
end

---@param word string
---@param cwd string
---@return string folder the absolute path that a word names, with some user's home for ~ and $HOME
local function locate(word, cwd)
  for _, home in ipairs(HOME_SPELLINGS) do word = word:gsub(home, "/home/user") end
  return path.normalize(path.join(cwd, word))
end

---@param argv string[]
---@param cwd string
---@return string? target
local function precious_target(argv, cwd)
  local recursive, target = false, nil
  for i = 2, #argv do
    local word = argv[i]
    if word:find("^%-") then
      recursive = recursive or word:find("^%-%a*[rR]") ~= nil or word:find("^%-%-r") ~= nil
    elseif word ~= "" and airsstack.glob.match(PRECIOUS, (locate(word, cwd):gsub("^(.+)/%*$", "%1"):gsub("^/%*$", "/"))) then
      target = word
    end
  end
  return recursive and target or nil
end

---@param text string
---@return string? problem
local function check(text)
  local cwd = "/some/deeply/nested/project/folder" -- until the text itself goes somewhere
  for _, command in ipairs(airsstack.shell.commands(text)) do
    local argv = command.argv
    local program = (argv[1] or ""):match("[^/]*$")
    if program == "cd" then
      cwd = locate(argv[2] and argv[#argv] or "~", cwd)
    elseif program == "git" and force_pushes(argv) then
      return "A force-push can destroy other people's commits. Push without force, or ask the user to do it."
    elseif program == "rm" then
      local target = precious_target(argv, cwd)
      if target then return ("A recursive delete of %q would wipe the system or a home folder."):format(target) end
    end
  end
end

if arg[0]:find("_test%.lua$") then return check end

local event = hook.event()
if event.kind == "before_tool" and event.command then
  local parsed, problem = pcall(check, event.command)
  if not parsed then hook.ask("This command could not be checked: " .. tostring(problem)) end
  if problem then hook.deny(problem) end
end
