-- Stops a coding agent from force-pushing, and from deleting / or a home folder.
-- It parses the command and runs nothing, so it needs no grants.
--
--   airsl run --host claude --fail-closed guard-shell.lua

local hook, path = airsstack.hook, airsstack.path

local GIT_TAKES_VALUE = { ["-C"] = true, ["-c"] = true, ["--config-env"] = true, ["--git-dir"] = true, ["--namespace"] = true, ["--work-tree"] = true }
local HOME_SPELLINGS = { "^~[%w_.-]*", "^%$HOME%f[^%w_]", "^%${HOME%f[^%w_][^}]*}" }
local PRECIOUS = "{/,/root,/home,/home/*,/Users,/Users/*}"

---@param argv string[]
---@param pattern string
---@return boolean
local function has(argv, pattern)
  for _, word in ipairs(argv) do
    if word:find(pattern) then return true end
  end
  return false
end

---@param argv string[]
---@return boolean
local function force_pushes(argv)
  local i = 2
  while argv[i] and argv[i]:find("^%-") do i = i + (GIT_TAKES_VALUE[argv[i]] and 2 or 1) end
  if argv[i] ~= "push" or has(argv, "^%-%-dry%-run$") then return false end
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
---@param expands boolean false if ~ and $ are quoted
---@return string folder the absolute path that a word names, with some user's home for ~ and $HOME
local function locate(word, cwd, expands)
  if expands then
    for _, home in ipairs(HOME_SPELLINGS) do word = word:gsub(home, "/home/user") end
    word = word:gsub("^%${?PWD%f[^%w_]}?", ".")
  end
  return path.normalize(path.join(cwd, word))
end

---@param argv string[]
---@return string[] targets what rm -r, or a find without a filter, would delete whole
local function deleted_trees(argv)
  local program = path.basename(argv[1])
  if program == "rm" and (has(argv, "^%-%a*[rR]") or has(argv, "^%-%-r")) then
    return { table.unpack(argv, 2) }
  elseif program == "find" and (argv[3] == "-delete" or argv[3] == "-exec" and argv[4] == "rm") then
    return { argv[2] }
  end
  return {}
end

---@param text string
---@param cwd string? where the text starts
---@return string? problem
local function check(text, cwd)
  cwd = cwd or "/some/deeply/nested/project/folder"
  for _, command in ipairs(airsstack.shell.commands(text)) do
    local argv = command.argv
    local program = argv[1] and path.basename(argv[1])
    if program == "cd" or program == "pushd" then
      cwd = locate(argv[2] and argv[#argv] or "~", cwd, command.dynamic or not argv[2])
    elseif program == "git" and force_pushes(argv) then
      return "A force-push can destroy other people's commits. Push without force, or ask the user to do it."
    elseif program then
      for _, word in ipairs(deleted_trees(argv)) do
        -- A folder's *, ** or .* is as good as the folder.
        local folder = locate(word, cwd, command.dynamic):gsub("/[.*%[%]!?]*%*$", "/.")
        if word:find("^[^-]") and airsstack.glob.match(PRECIOUS, path.normalize(folder)) then
          return ("A recursive delete of %q would wipe the system or a home folder."):format(word)
        end
      end
    end
  end
end

if arg[0]:find("_test%.lua$") then return check end

local event = hook.event()
if event.kind == "before_tool" and event.command then
  local parsed, problem = pcall(check, event.command, event.cwd)
  if not parsed then hook.ask("This command could not be checked: " .. tostring(problem)) end
  if problem then hook.deny(problem) end
end
