-- Tells whether files hold work: content that no commit has, and that no build makes again.
-- Git knows. Where it can't be asked, their names must do.

local words = require("lib.guard.words")
local fits = words.fits
local work = {}

local GENERATED = "**/{node_modules,dist,build,out,target,coverage,tmp,.cache,.next,.venv,venv,__pycache__,.*_cache,*.egg-info,.DS_Store,"
  .. "*.{log,out,tmp,pyc,o,class,orig,rej,bak,swp}}{,/**}"
-- These are kept out of git on purpose, and exist nowhere else.
local IRREPLACEABLE = "**/{.env,.env.local,.env.prod*,*.tfstate,*.tfstate.*,*prod*.{db,sqlite,sqlite3}}"
local DATA = "{data,uploads,backups}"

local SOURCES = "{src,source,lib,app,apps,packages,internal,cmd,pkg,test,tests,docs,migrations,.github}{,/**}"
local CODE = "**/*.{go,py,js,jsx,ts,tsx,rs,c,h,cpp,java,rb,php,md,json,toml,yml,yaml,sql,db,sqlite,sqlite3}"
local ALL_CODE = "{,[*][*]/,src/,src/[*][*]/}[*].{go,py,js,jsx,ts,tsx,rs,c,cpp,java,rb,php,md,sql}"

---@param name string
---@return boolean
function work.is_generated(name) return fits(GENERATED, name) end

---@param name string
---@return boolean
function work.is_irreplaceable(name) return fits(IRREPLACEABLE, name) end

---@param change Change
---@param file string absolute
---@return boolean # whether it is about one file, and that is not there yet
function work.is_new(change, file)
  if change.whole or change.merges or file:find("[*?[{$`]") then return false end
  local is_known, content = pcall(airsstack.hook.existing, file)
  return is_known and not content
end

---@param guard Guard
---@return boolean # whether an earlier command of the text may put work where git now sees none
local function work_may_arrive(guard)
  local matches = require("lib.guard.pattern")
  for _, command in ipairs(guard.commands) do
    if command == guard.command then break end
    if command.program == "mv" or matches(command, "git stash pop|apply") or matches(command, "git mv") then return true end
  end
  return false
end

---@param globs string[] absolute
---@param guard Guard
---@return airsstack.Uncommitted[] found
---@return boolean is_all false if git can't tell all that there will be
function work.uncommitted(globs, guard)
  local answered, found = pcall(airsstack.git.uncommitted, globs)
  if not answered then
    guard.stop("ask", "unknown", "This command could not be checked: " .. tostring(found))
    return {}, false
  end
  return found or {}, found ~= nil and not work_may_arrive(guard)
end

---@param entry airsstack.Uncommitted
---@param name string its path from the project's top
---@param targets table<string, Change> the changes, by their paths
---@return boolean
local function is_work(entry, name, targets)
  if entry.standing == "unstaged" or entry.standing == "staged" then return true end
  if work.is_generated(name) then return false end
  if entry.standing ~= "ignored" then return true end
  local target = targets[entry.path]
  return work.is_irreplaceable(name) or fits(DATA, name) or target ~= nil and target.resets == true
end

---@param change Change
---@param name string its path from the project's top
---@return boolean
local function looks_like_work(change, name)
  if work.is_generated(name) or change.resets then return false end -- The first copy of a template is the usual one.
  if work.is_irreplaceable(name) then return true end
  if change.how == "empty" then return fits(CODE, name) end
  local folder = name:gsub("/[.*]*%*$", "")
  local is_source_tree = change.whole and (fits(SOURCES, folder) or fits(DATA, folder) or name:find("/%.git$") ~= nil)
  return is_source_tree or fits(ALL_CODE, name)
end

---@param changes Change[] in the project
---@param guard Guard
---@return string? path a file or folder with work that one of them would lose
---@return string? why what follows its name in a message
function work.lost_by(changes, guard)
  local globs, targets = {}, {}
  for i, change in ipairs(changes) do
    globs[i] = change.glob or change.path
    targets[change.path] = change
  end
  local found, is_all = work.uncommitted(globs, guard)
  for _, entry in ipairs(found) do
    local name = words.below(entry.path, guard.project) or airsstack.path.basename(entry.path)
    if is_work(entry, name, targets) then return entry.path, "holds work that is not committed" end
  end
  for _, change in ipairs(is_all and {} or changes) do
    local name = words.below(change.path, guard.project) or ""
    if looks_like_work(change, name) then return change.path, "may hold work that is not committed" end
  end
end

return work
