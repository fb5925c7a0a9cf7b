-- The rules that --deny and --ask add. Each is a pattern, and after " # " what to tell the agent.

---@param command Command
---@param guard Guard
return function(command, guard)
  for _, verdict in ipairs({ "deny", "ask" }) do
    for _, rule in ipairs(guard.options[verdict]) do
      local pattern, message = rule:match("^(.-)%s+#%s+(%S.*)")
      pattern = pattern or rule
      if require("lib.guard.pattern")(command, pattern) then
        guard.stop(verdict, "custom", message or ("This project leaves `%s` to the user."):format(pattern))
      end
    end
  end
end
