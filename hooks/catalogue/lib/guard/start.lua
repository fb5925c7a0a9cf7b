-- What the two guards share: where the agent works, its commands, and the verdict.

---@class Command: airsstack.ShellCommand
---@field program string its base name, without a version or extension, as in python3.12 and mkfs.ext4
---@field writes boolean? whether it redirects output to a file
---@field only_reads boolean? whether it is sed or find without the option that makes it write
---@field piped_to Command?
---@field wraps boolean? whether it starts another of the commands

local WRITES_WITH = { sed = " %-%-?%a?%a?i", find = " %-delete" }

---@param name string
---@return string? # nil too without a grant for it
local function variable(name)
  local is_granted, value = pcall(airsstack.env.get, name)
  return is_granted and value or nil
end

---@param event airsstack.Event
---@param options table<string, string[]>? the script's options, with their defaults; nil for one that only reads commands
return function(event, options)
  local hook, path = airsstack.hook, airsstack.path
  local cwd, question = event.cwd or event.project or "/project", nil
  ---@class Guard
  local guard = {
    options = options and arg[1] and require("lib.options")(options) or options, event = event, text = event.command, commands = {},
    cwd = cwd, project = event.project or cwd,
    home = path.normalize(variable("HOME") or "/home/user"), temp = path.normalize((variable("TMPDIR") or ""):match("^/.+") or "/tmp"),
  }

  ---A denial ends the script at once. A question waits, since a later command may be denied.
  ---@param verdict "deny"|"ask"
  ---@param rule string the name that --allow takes
  ---@param why string
  function guard.stop(verdict, rule, why)
    if arg[1] and require("lib.guard.allowed")(rule, guard) then return end
    for _, name in ipairs(guard.options.ask_instead) do
      if name == rule then verdict = "ask" end
    end
    why = ("%s (rule %s)"):format(why, rule)
    if verdict == "deny" then hook.deny(why) end
    question = question or why
  end

  function guard.finish() return question and hook.ask(question) end

  ---Calls the latest check on each command of a text.
  ---@param text string
  ---@param folder string?
  ---@return boolean parsed
  ---@return any problem
  function guard.check(text, folder)
    local parsed, commands = pcall(airsstack.shell.commands, text, {
      cwd = folder, env = { HOME = guard.home, TMPDIR = guard.temp },
      outputs = { mktemp = guard.temp .. "/tmp.new", ["git rev-parse --show-toplevel"] = guard.project },
    })
    if not parsed then return false, commands end
    ---@cast commands Command[]
    for _, command in ipairs(commands) do
      command.program = (command.argv[1] or ""):match("[^/]*$"):gsub("(%a)%d*[.@].*", "%1"):gsub("(%a)%d+$", "%1")
      command.only_reads = WRITES_WITH[command.program] and not table.concat(command.argv, " "):find(WRITES_WITH[command.program])
      if command.parent then commands[command.parent].wraps = true end
      if command.piped_from then commands[command.piped_from].piped_to = command end
      for _, redirect in ipairs(command.redirects) do
        command.writes = command.writes or redirect.op:find(">") and redirect.path and redirect.path ~= "/dev/null"
      end
    end
    for _, command in ipairs(commands) do
      guard.commands, guard.command = commands, command
      guard.visit(command)
    end
    return true
  end

  ---@param visit fun(command: Command)
  function guard.each(visit)
    guard.visit = visit
    local parsed, problem = guard.check(event.command, cwd)
    if parsed or not options then return end
    guard.stop("ask", "unknown", "This command could not be checked: " .. problem:gsub("^.-shell%.commands: ", ""))
  end

  return guard
end
