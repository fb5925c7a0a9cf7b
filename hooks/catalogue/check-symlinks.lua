local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

local tracked ---@type table<string, boolean>?

---A sparse checkout leaves files out of the work tree, but they are still in the commit.
---@param file airsstack.file
---@return boolean
local function leads_into_the_index(file)
  local target = file.read()
  if target:find("^/") then return false end
  if not tracked then
    tracked = {}
    for _, path in ipairs(airsstack.git.tracked()) do
      while path and not tracked[path] do tracked[path], path = true, path:match("^(.*)/") end
    end
  end
  local path = airsstack.path
  local inside = path.normalize(path.join(path.dirname(file.path), target))
  return tracked[inside] == true and inside ~= file.path
end

for _, file in ipairs(airsstack.hook.files()) do
  if file.kind == "symlink" and file.is_broken_link() and (upstream or not leads_into_the_index(file)) then
    airsstack.hook.problem(file.path, nil, "the symlink leads nowhere")
  end
end
