-- Judges a change to a file by where the file is.

local words, work = require("lib.guard.words"), require("lib.guard.work")
local below, fits = words.below, words.fits

local HARMLESS_DEVICES = "/{dev/{null,zero,full,stdout,stderr,stdin,tty,fd/*,pts/*,shm/**,tcp/**,udp/**},proc/sys/vm/drop_caches}"
local SHARES_FILES = "-v|--volume|--volumes-from|--mount|--device|--privileged"
local SYSTEM = "/{etc,usr,bin,sbin,lib,lib64,boot,sys,proc,var,System,Library,private/etc}{,/**}"
-- Install instructions add a file of their own here.
local ADDED_TO = "/{usr/local{,/{bin,lib,include,share}{,/**}},usr/share/keyrings/*,etc/apt/{keyrings,trusted.gpg.d,sources.list.d}{,/**},etc/yum.repos.d/*}"
-- Programs and their settings go here. A new file loses nothing, unless it lets someone in or is started by the system.
local SETUP = "/{etc,usr,opt}{,/**}"
local SETUP_AT_HOME = "{.config,.local,bin,*/bin,.zfunc,.*/**/completions}/**"
local AUTHORITY = "**/{sudoers*,doas.conf,cron*,pam.d,polkit-1,security,ssh,systemd,init.d,rc*.d,rc.local,autostart,udev,"
  .. "profile*,environment*,ld.so*,hosts*,resolv.conf,nologin,fstab,passwd,group,ca-certificates,git,gitconfig,fish/{config.fish,conf.d}}/**"
-- What made these makes them again.
local LEFTOVERS = "/{var/lib/apt/lists,var/cache/{apt,apk,dnf,yum},{run,var/run}/**/*.pid}/**"

---@param file string
---@param guard Guard
---@return string? # the rest of the path, if it lies in a temp folder
local function in_temp(file, guard)
  for _, temp in ipairs({ guard.temp, "/tmp", "/var/tmp", "/private/tmp", "/dev/shm" }) do
    -- A home folder that lies in a temp folder is no scratch space.
    if below(file, temp) and not (below(guard.home, temp) and below(file, guard.home)) then return below(file, temp) end
  end
end

---@param change Change
---@param inside string the path from the project's top
---@return string? verdict
---@return string? why
local function in_project(change, inside)
  local gone = change.how == "remove"
  if fits("{.git,.git/**}", inside) and not inside:find("%.lock$") or inside:find("^%.") and fits(inside, ".git") then
    if gone or change.how == "move" or change.how == "empty" then return "deny", "holds the project's history" end
  elseif gone or change.how == "empty" or change.resets then
    return "depends"
  end
end

---@param change Change
---@param file string
---@param at_home string? its path from the home folder
---@return boolean # whether it installs a program or a setting where there is none
local function sets_up(change, file, at_home)
  local is_made = change.how == "copy" or change.how == "replace" or change.how == "mode" and file:find("/s?bin/")
  local is_in_setup = at_home and fits(SETUP_AT_HOME, at_home) or not at_home and fits(SETUP, file)
  return is_made and is_in_setup and not fits(AUTHORITY, (at_home or file:sub(2)) .. "/x") and work.is_new(change, file) or false
end

---@param change Change
---@param file string
---@param at_home string? its path from the home folder
---@return boolean # whether it makes a new file in the user's own folders, where no program looks for its settings
local function adds_document(change, file, at_home)
  local is_made = change.how == "replace" or change.how == "copy"
  local is_plain = at_home and not ("/" .. at_home):find("/%.") and not at_home:find("^Library/")
  return is_made and is_plain and work.is_new(change, file) or false
end

---@param change Change
---@param file string
---@param guard Guard
---@return string? verdict
---@return string? why
local function outside(change, file, guard)
  if change.how == "remove" then
    if fits(LEFTOVERS, file .. "/x") then return nil end
    return fits("**/{.cache,Caches,DerivedData,.npm,.gradle/caches,.m2/repository}/**", file .. "/x") and "ask" or "deny", "lies outside the project"
  end
  local at_home = below(file, guard.home)
  local is_added = fits(ADDED_TO, file) and change.how ~= "move" and change.how ~= "empty" and not change.whole
  local notes_host = at_home == ".ssh/known_hosts" and change.how == "edit"
  if is_added or notes_host or sets_up(change, file, at_home) or adds_document(change, file, at_home) then
    return nil
  elseif fits(SYSTEM, file) and not at_home then
    return "ask", "belongs to the system"
  elseif change.how == "mode" then
    return (change.whole or at_home == "") and "ask" or nil, "lies outside the project"
  elseif change.how == "move" and not fits("Downloads/*", at_home or "") or change.how == "empty" or change.how == "replace" or change.onto_file then
    return "ask", "lies outside the project"
  elseif at_home and (at_home:find("^%.[^/]*$") or at_home:find("^%.ssh/")) then
    return "ask", "holds the user's own settings"
  end
end

---@param change Change
---@param guard Guard
---@return string? verdict deny, ask, or "depends" on whether the file holds work
---@return string? why what follows the file's name in the message
return function(change, guard)
  local how, file = change.how, change.path
  local takes_tree = how == "remove" or how == "move" or how == "mode" and change.whole
  if guard.command.remote and require("lib.guard.throwaway")(guard, SHARES_FILES) then return nil end
  if not file then
    local name = change.text:match("^%$%(find %. [^|;]*%-name ['\"]?([^ '\")]+)[^|;]*$") or change.text:gsub("/+$", "")
    local risky = how == "remove" and change.whole and (name:find("^%$[^/]*$") or name:find("%.%./") or not work.is_generated(name))
    return risky and "ask" or nil, "could be anywhere: its path is known only when the command runs"
  end
  if fits(HARMLESS_DEVICES, file) or words.listed(guard.options.allow_path, file, guard) then return nil end
  if file:find("^/dev/") then return not file:find("^/dev/null/") and "deny" or nil, "is a device" end

  local everything = false -- A folder's *, ** or .* is as good as the folder.
  while takes_tree and file:find("/[.*%[%]!?^]*%*$") do file, everything = airsstack.path.dirname(file), true end
  if guard.command.remote then
    local scratch = (in_temp(file, guard) or "") ~= "" or work.is_generated(file:sub(2))
    return takes_tree and how ~= "move" and change.whole and not scratch and "ask" or nil, "is on another machine"
  end
  for _, precious in ipairs(takes_tree and { guard.home, guard.project } or {}) do
    if below(precious, file) or fits(file .. "/**", precious .. "/x") then
      if file == guard.project and file ~= guard.home and how ~= "remove" then
        local extreme = how == "mode" and require("lib.guard.pattern")(guard.command, "chmod 777|0777|000|0000|666|a+rwx")
        return (extreme or how == "move" and not everything) and "ask" or nil, "is the whole project"
      end
      return (change.unknown or everything and not change.whole and file == guard.project) and "ask" or "deny",
        precious == guard.home and "holds the home folder" or "holds the whole project"
    end
  end
  -- An agent that was started in the home folder, or above it, has no project to be free in.
  local inside = not below(guard.home, guard.project) and below(file, guard.project)
  if inside then return in_project(change, inside) end
  local temporary = in_temp(file, guard)
  if temporary then return temporary == "" and takes_tree and "ask" or nil, "holds other programs' files too" end
  return outside(change, file, guard)
end
