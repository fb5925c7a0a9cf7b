-- Matches a command against a pattern such as "git push -f|--force !--dry-run".
--
-- The first word is the program. An option may stand anywhere, and -f also matches -uf. Other words
-- are the first operands, in order and in any case; "..." skips any number of them, and "." is a dot.
-- a|b is either, * is any text, and !word must be absent.

-- These take several tasks, so the one that a pattern names may come after others.
local TASK_RUNNERS = " make gmake just task rake gradle gradlew mvn mvnw sbt "

---@param word string
---@param choices string
---@return boolean
local function fits(word, choices)
  if not choices:find("*", 1, true) then return ("|" .. choices .. "|"):find("|" .. word .. "|", 1, true) ~= nil end
  for choice in choices:gmatch("[^|]+") do
    if word:find("^" .. choice:gsub("[^%w*]", "%%%0"):gsub("%*", ".*") .. "$") then return true end
  end
  return false
end

---@param argv string[]
---@param choices string
---@return boolean
local function has(argv, choices)
  for i = 2, #argv do
    local word = argv[i]
    if fits(word, choices) or fits(word:match("^%-%-[^=]+") or word, choices) then return true end
    for letter in (word:gsub("m%a%a+$", "m"):match("^%-(%a%a%a?%a?%a?)$") or ""):gmatch(".") do -- In -mnote, "note" is a message.
      if fits("-" .. letter, choices) then return true end
    end
  end
  return false
end

---@param command Command
---@param pattern string
---@return boolean
return function(command, pattern)
  local argv, i, skipping = command.argv, 2, TASK_RUNNERS:find(" " .. command.program .. " ", 1, true) ~= nil
  local program, rest = pattern:match("(%S*)(.*)")
  if not fits(command.program, program) and not fits((argv[1] or ""):match("[^/]*$"), program) then return false end
  for absent, choices in rest:gmatch("(!?)(%S+)") do
    if absent == "!" or choices:find("^%-") then
      if has(argv, choices) == (absent == "!") then return false end
    elseif choices == "..." then
      skipping = true
    else
      while argv[i] and not fits(argv[i]:lower(), choices:lower()) do
        -- A word after an option may be that option's value.
        local is_option = argv[i]:find("^%-") or argv[i - 1]:find("^%-[^=]*$")
        local is_setting = argv[i]:find("^[%w_.-]+[:+?]?=") or argv[i]:find("^%+%w") -- as in make ENV=prod and cargo +nightly
        if not (skipping or is_option or is_setting) then return false end
        i = i + 1
      end
      if not argv[i] then return false end
      i, skipping = i + 1, false
    end
  end
  return true
end
