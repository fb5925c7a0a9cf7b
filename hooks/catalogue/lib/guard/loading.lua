-- Tells whether a command only helps to load a file into variables, as cat does in `export $(cat .env | xargs)`.

local LOADERS = " export env eval source . "
local FILTERS = " cat grep egrep sed awk tr cut sort xargs echo "

---@param command Command
---@return boolean # whether all that it prints goes down its pipeline
local function is_filter(command)
  local is_bare_read = not command.argv[1] -- as in $(<.env)
  for _, redirect in ipairs(command.redirects) do
    if redirect.op:find(">") and redirect.fd ~= "2" then return false end
  end
  return is_bare_read or FILTERS:find(" " .. command.program .. " ", 1, true) ~= nil
end

---@param command Command
---@return boolean
local function is_loader(command)
  local starts_nothing = command.program == "env" and command.unknown[#command.argv] and command.argv[#command.argv]:find("%)$")
  return LOADERS:find(" " .. command.program .. " ", 1, true) ~= nil and not starts_nothing -- env would print them
end

---@param commands Command[]
---@param at integer where a loader is
---@return Command[] # those in its substitutions, which are listed after what it starts
local function substituted(commands, at)
  local loader, count, first = commands[at], 0, at + 1
  for i, word in ipairs(loader.argv) do
    local script = loader.unknown[i] and word:match("^[$<]%((.*)%)$")
    local parsed, inner = pcall(airsstack.shell.commands, script or "")
    count = count + (parsed and #inner or 0)
  end
  while commands[first] and (commands[first].parent or 0) >= at do first = first + 1 end
  return table.move(commands, first, first + count - 1, 1, {})
end

---@param guard Guard
---@return table<Command, boolean> # the commands that only help to load
local function helpers_in(guard)
  local helpers = {}
  for at, loader in ipairs(guard.commands) do
    local inner, only_filters = is_loader(loader) and substituted(guard.commands, at) or {}, true
    for _, command in ipairs(inner) do only_filters = only_filters and is_filter(command) end
    for _, command in ipairs(inner) do helpers[command] = only_filters end
  end
  return helpers
end

local known ---@type table<Command, boolean>?

---@param command Command
---@param guard Guard
---@return boolean
return function(command, guard)
  known = known or helpers_in(guard)
  return known[command] == true
end
