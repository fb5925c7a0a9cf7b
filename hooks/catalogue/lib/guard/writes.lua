-- Commands that change protected files or credentials.

local access, words = require("lib.guard.access"), require("lib.guard.words")

---@param command Command
---@param guard Guard
---@param names_files any whether its program changes the files that it is given, or that its code names
return function(command, guard, names_files)
  local changes = names_files and require("lib.guard.changes")(command, guard) or {}
  for _, redirect in ipairs(command.redirects) do
    if redirect.op:find(">") then changes[#changes + 1] = { text = redirect.target, path = redirect.path, how = redirect.op:find(">>") and "edit" or "replace" } end
  end
  if names_files and (command.input or table.concat(command.argv):find("(", 1, true)) then
    local code = require("lib.guard.code")
    for _, name in ipairs(code.written(code.with_home(code.of(command), guard.home))) do
      changes[#changes + 1] = { text = name, path = words.locate({ text = name }, command), how = "replace" }
    end
  end
  for _, change in ipairs(command.remote and {} or changes) do
    -- Where the folder is unknown, the name alone may still tell.
    local file = change.path or airsstack.path.join(guard.project, change.text)
    local whole = change.whole and change.how ~= "mode" and change.path and file ~= guard.project .. "/*"
    access.write(whole and file:gsub("/%*$", "") or file, guard, whole and true)
    -- Making a project's .env from its example, or adding to it, loses and shows nothing.
    local harmless = change.how == "mode" and not table.concat(command.argv, " "):find(" 0?%d[1-7]%d ")
      or (change.how == "copy" or change.how == "edit") and words.below(file, guard.project)
    local may_be_first = change.how == "replace" and change.path and words.below(file, guard.project)
    if not harmless and access.holds_secrets(file, guard) and not (may_be_first and require("lib.guard.work").is_new(change, file)) then
      guard.stop("ask", "credentials", ("This changes %q, which may hold credentials that exist nowhere else."):format(file))
    end
  end
end
