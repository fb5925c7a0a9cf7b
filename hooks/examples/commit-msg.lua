-- Checks that a commit's subject follows Conventional Commits.
--
--   airsl run --allow-read "$1" commit-msg.lua "$1"

local TYPES = "build, chore, ci, docs, feat, fix, perf, refactor, revert, style, test"

-- Subjects that git writes itself.
local GENERATED = { "^Merge ", '^Revert "', '^Reapply "', "^fixup! ", "^squash! ", "^amend! " }

---@param message string
---@return string? problem
local function check(message)
  local subject = airsstack.git.message(message):match("[^\n]+") -- without comments and the -v diff
  if not subject then return "the commit message is empty" end
  for _, pattern in ipairs(GENERATED) do
    if subject:find(pattern) then return nil end
  end

  local kind, rest = subject:match("^(%a*)(.*)")
  local problem
  if not rest:gsub("^%([^()]+%)", ""):find("^!?: +%S") then
    problem = 'the commit subject is not in the Conventional Commits form "type(scope): description"'
  elseif not (" " .. TYPES .. ","):find(" " .. kind .. ",", 1, true) then
    problem = ('"%s" is not a Conventional Commits type'):format(kind)
  end
  return problem and ("%s\n  subject: %q\n  example: fix(parser): accept empty input\n  types:   %s"):format(problem, subject, TYPES)
end

if arg[0]:find("_test%.lua$") then return check end

local problem = check(airsstack.fs.read(assert(arg[1], "name the message file after the script")))
if problem then airsstack.hook.deny(problem) end
