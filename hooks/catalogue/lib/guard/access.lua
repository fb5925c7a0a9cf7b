-- Judges the reading or changing of one file, by a tool or by a command.

local is_secret, words = require("lib.guard.credentials"), require("lib.guard.words")
local access = {}

-- A glob is after credentials if it fits one of the first names and none of the others.
local SECRET_NAMES = { ".env", ".env.local", ".env.production", "a.pem", "a.key", "id_rsa", "id_ed25519", ".netrc" }
local PLAIN_NAMES = { "main", "a.txt" }
local OBEYED_BY_AGENT = "decides what a coding agent runs"

---@param glob string
---@param names string[]
---@return boolean
local function fits_any(glob, names)
  for _, name in ipairs(names) do
    if words.fits(glob, name) then return true end
  end
  return false
end

---@param file string absolute; its last name may be a glob
---@param guard Guard
---@return boolean
function access.holds_secrets(file, guard)
  if words.listed(guard.options.allow_path, file, guard) then return false end
  local name = file:match("[^/]*$"):lower()
  return is_secret(file, guard) or words.listed(guard.options.secret, file, guard)
    or name:find("[*?[{]") ~= nil and fits_any(name, SECRET_NAMES) and not fits_any(name, PLAIN_NAMES)
end

---@param file string absolute
---@param guard Guard
---@param whole boolean? whether all below it is read too
function access.read(file, guard, whole)
  if access.holds_secrets(file, guard) then
    guard.stop("deny", "credentials", ("%q may hold credentials. Ask the user for what you need from it."):format(file))
  elseif whole and file == guard.home and file ~= guard.project then
    guard.stop("ask", "credentials", "This reads the whole home folder, and the credentials in it. Name a narrower folder.")
  end
end

---@param file string absolute
---@param guard Guard
---@param whole boolean? whether all below it changes too
function access.write(file, guard, whole)
  if words.listed(guard.options.allow_path, file, guard) then return end
  local why = airsstack.path.protected(file, guard.project, whole)
  if why == OBEYED_BY_AGENT and require("lib.guard.prompts")(file, guard) then why = nil end
  why = why or words.listed(guard.options.protect, file, guard) and "is protected"
  if why then guard.stop("deny", "protected", ("%q %s. Ask the user to change it."):format(file, why)) end
end

---@param event airsstack.Event
---@param guard Guard
function access.tool(event, guard)
  for _, file in ipairs(event.paths) do
    access.read(file, guard, event.action == "search")
    if event.action ~= "read" and event.action ~= "search" then access.write(file, guard) end
  end
  for _, glob in ipairs(event.globs or {}) do
    if not glob:find("^!") then access.read(airsstack.path.join(event.paths[1] or guard.cwd, glob), guard) end
  end
end

return access
