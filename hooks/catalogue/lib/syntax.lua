-- Runs a syntax check on each regular file.

local hook = airsstack.hook

---Gets a file, and a function like file.read for the content to judge.
---@alias SyntaxCheck fun(file: airsstack.file, read: fun(offset?: integer, length?: integer): string?): airsstack.SyntaxProblem?

---A fixture may be broken on purpose, so it counts only if the change is what breaks it.
---@param file airsstack.file
---@param check SyntaxCheck
---@return boolean
local function is_broken_on_purpose(file, check)
  if not require("lib.verbatim").is_fixture(file) then return false end
  return file.previous(0, 0) == nil or check(file, file.previous) ~= nil
end

---@param check SyntaxCheck
---@param upstream? boolean make no exception
return function(check, upstream)
  for _, file in ipairs(hook.files()) do
    if file.kind == "file" or file.kind == "executable" then
      local ran, problem = pcall(function()
        local found = check(file, file.read)
        if found and (upstream or not is_broken_on_purpose(file, check)) then return found end
      end)
      if not ran then problem = { message = "could not be checked: " .. tostring(problem) } end
      if problem then
        local glob = airsstack.json.encode((file.path:gsub("[][*?{}\\]", "\\%0")))
        hook.problem(file.path, problem.line, ("%s (to skip this file: exclude = [%s])"):format(problem.message, glob))
      end
    end
  end
end
