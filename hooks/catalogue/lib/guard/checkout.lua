-- git checkout, git restore and git rm -f, which replace the files that they name.

local matches, words = require("lib.guard.pattern"), require("lib.guard.words")

local KEEP = "Keep them with `git stash -u`, or ask the user."
local TAKES_VALUE = " -C -c -s --source --conflict --git-dir --work-tree "
local FILE_NAMES = "**/*.{go,mod,py,js,jsx,ts,tsx,rs,c,h,rb,java,json,md,yml,yaml,toml}"
local BRANCH_NAMES = "{renovate,dependabot,feat,feature,fix,bugfix,hotfix,chore,release,origin}/**"

---@class Checkout
---@field files Word[] the operands that may be files
---@field sure boolean whether they can be nothing else
---@field loses_staged boolean

---@param command Command
---@return Checkout? # nil if it replaces no working file
local function parse(command)
  local subcommand, before, after, ended = nil, {}, {}, false
  for i = 2, #command.argv do
    local word = { text = command.argv[i], unknown = command.unknown[i] }
    local is_option = word.text:find("^%-") or TAKES_VALUE:find(" " .. command.argv[i - 1] .. " ", 1, true)
    if ended then
      after[#after + 1] = word
    elseif word.text == "--" then
      ended = true
    elseif subcommand and not is_option then
      before[#before + 1] = word
    elseif not is_option then
      subcommand = word.text
    end
  end
  if matches(command, "git -p|--patch|--ours|--theirs|--help|-h|--dry-run") then return nil end
  if subcommand == "checkout" and not matches(command, "git -b|-B|--orphan|--detach") then
    return { files = ended and after or before, sure = ended, loses_staged = #before > (ended and 0 or 1) }
  end
  local files = table.move(after, 1, #after, #before + 1, before)
  if subcommand == "restore" and (matches(command, "git -W|--worktree") or not matches(command, "git -S|--staged")) then
    return { files = files, sure = true, loses_staged = matches(command, "git -S|--staged") }
  elseif subcommand == "rm" and matches(command, "git -f|--force !--cached !-n") then
    return { files = files, sure = true, loses_staged = true }
  end
end

---@param word Word a pathspec
---@param command Command
---@param guard Guard
---@return string? glob absolute
local function glob_of(word, command, guard)
  if word.text:find("^:") then return guard.project end
  local path = words.locate(word, command)
  return path and (path:gsub("/(%*[^/]*)$", "/**/%1")) -- Git's * also matches a slash.
end

---@param checkout Checkout
---@param command Command
---@param guard Guard
---@return string[]? globs nil if the files can't be known
local function globs_of(checkout, command, guard)
  local gets_more = command.parent and guard.text:find("xargs") or matches(command, "git --pathspec-from-file")
  local works_elsewhere = command.remote or command.assignments.GIT_DIR or matches(command, "git --git-dir|--work-tree")
  if gets_more or works_elsewhere then return nil end
  local globs = {}
  for i, word in ipairs(checkout.files) do
    local is_taken_for_branch = word.unknown and i == 1 and not checkout.sure
    if not is_taken_for_branch then
      local glob = glob_of(word, command, guard)
      if not glob then return nil end
      globs[#globs + 1] = glob
    end
  end
  return globs
end

---@param checkout Checkout
---@param globs string[]
---@param guard Guard
---@return string? path a file whose changes would be lost
---@return boolean is_all whether git could tell of every file
local function lost_by(checkout, globs, guard)
  if not globs[1] then return nil, true end
  local named = {} -- An untracked file is in danger only if a commit has one of its name.
  for i = checkout.sure and 1 or 2, #globs do named[globs[i]] = true end
  local found, is_all = require("lib.guard.work").uncommitted(globs, guard)
  for _, entry in ipairs(found) do
    local is_beyond_index = entry.standing == "staged" or entry.standing == "untracked" and named[entry.path]
    if entry.standing == "unstaged" or checkout.loses_staged and is_beyond_index then return entry.path, is_all end
    is_all = is_all and entry.standing ~= "foreign"
  end
  return nil, is_all
end

---@param checkout Checkout
---@return boolean
local function looks_like_files(checkout)
  local last = (checkout.files[#checkout.files] or {}).text or ""
  local is_file_name = words.fits(FILE_NAMES, last) and not words.fits(BRANCH_NAMES, last)
  return #checkout.files > 1 or is_file_name or last:find("/$") ~= nil or last:find("^%./") ~= nil
end

---@param command Command
---@param guard Guard
return function(command, guard)
  local checkout = parse(command)
  if not checkout then return end
  local takes_all = false
  for _, word in ipairs(checkout.files) do takes_all = takes_all or word.text:find("^%./?$") ~= nil or word.text == ":/" end

  local globs, file, is_all = globs_of(checkout, command, guard), nil, false
  if globs then file, is_all = lost_by(checkout, globs, guard) end
  if file then
    guard.stop(takes_all and "deny" or "ask", "discard-changes", ("This throws away changes to %q that were never committed. %s"):format(file, KEEP))
  elseif not is_all and (takes_all or checkout.sure or looks_like_files(checkout)) then
    local is_plain = takes_all or checkout.sure and not matches(command, "git rm")
    guard.stop(is_plain and "deny" or "ask", "discard-changes", "This throws away any changes that were never committed. " .. KEEP)
  end
end
