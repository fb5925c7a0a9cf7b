-- Works out what find -delete, find -exec and xargs act on.

local words = require("lib.guard.words")

local NARROWS = " -name -iname -path -ipath -wholename -regex -iregex -empty "

---@param search Command find, fd, ls or git ls-files
---@return Word[] # a path for each folder that it searches: the folder itself if nothing narrows the search
local function results(search)
  local argv, roots, names, i = search.argv, {}, {}, 2
  if search.program == "find" then
    while (argv[i] or ""):find("^%-[HLPEx]$") do i = i + 1 end
    while argv[i] and not argv[i]:find("^[-!(]") do roots[#roots + 1], i = { text = argv[i], unknown = search.unknown[i] }, i + 1 end
    for n = i, #argv do
      if argv[n]:find("^%-exec") then break end
      local excludes = argv[n - 1] == "!" or argv[n - 1] == "-not" or argv[n + 2] == "-prune" and argv[n + 3] == "-o"
      if NARROWS:find(" " .. argv[n] .. " ", 1, true) and not excludes then
        names[#names + 1] = argv[n]:find("name$") and argv[n + 1] or "found"
      end
    end
  elseif search.program == "ls" then
    roots = words.split(search)
  elseif search.program ~= "git" or argv[2] ~= "ls-files" or words.split(search)[2] then
    names[1] = "found"
    for _, operand in ipairs(words.split(search)) do
      if operand.text:find("^/") and search.program ~= "sed" and search.program ~= "awk" then roots[#roots + 1] = operand end
    end
  end
  local found = {}
  for _, root in ipairs(roots[1] and roots or { { text = "." } }) do
    for _, name in ipairs(names[1] and names or { "." }) do
      local word = { text = root.text .. "/" .. name, unknown = root.unknown }
      local at_any_depth = { text = root.text .. "/**/" .. name, unknown = root.unknown }
      local is_named = name ~= "." and name ~= "found"
      found[#found + 1] = { text = word.text, path = words.locate(word, search), glob = is_named and words.locate(at_any_depth, search) or nil }
    end
  end
  return found
end

---@param command Command
---@param commands Command[]
---@return Word[]? # what the wrapper of a command hands to it
local function handed_to(command, commands)
  local wrapper = commands[command.parent]
  while wrapper and not (" find fd xargs parallel "):find(" " .. wrapper.program .. " ", 1, true) do wrapper = commands[wrapper.parent] end
  if not wrapper then -- In a loop that reads a pipe, a variable holds what it read.
    local source = command.dynamic and commands[command.piped_from]
    return source and source.program == "find" and results(source) or nil
  end
  if wrapper.program == "find" or wrapper.program == "fd" then return results(wrapper) end
  local found, source = {}, commands[wrapper.piped_from]
  for text in (wrapper.input or ""):gmatch("%S+") do
    found[#found + 1] = { text = text, path = words.locate({ text = text, unknown = text:find("[$`]") ~= nil }, wrapper) }
  end
  if found[1] then return found end
  local filtered = false
  while source and source.piped_from do
    filtered, source = filtered or source.argv[2] ~= "-v", commands[source.piped_from]
  end
  if not source or not (" find fd ls git grep rg "):find(" " .. source.program .. " ", 1, true) then return { { text = "what it reads" } } end
  found = results(source)
  for _, word in ipairs(filtered and found or {}) do
    word.path, word.glob = word.path and word.path .. "/found", nil
  end
  return found
end

---Adds those files to a command's changes, in place of the {} that stands for them.
---@param command Command
---@param guard Guard
---@param changes Change[]
return function(command, guard, changes)
  local how, found = "remove", nil
  if command.program == "find" then
    found = require("lib.guard.pattern")(command, "find -delete") and results(command)
  elseif (" rm unlink shred truncate chmod chown "):find(" " .. command.program .. " ", 1, true) then
    how, found = command.program:find("^ch") and "mode" or "remove", handed_to(command, guard.commands)
  end
  for i = found and #changes or 0, 1, -1 do
    if changes[i].text:find("{}", 1, true) then table.remove(changes, i) end
  end
  for _, word in ipairs(found or {}) do changes[#changes + 1] = { text = word.text, path = word.path, glob = word.glob, how = how, whole = true } end
end
