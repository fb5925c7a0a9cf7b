local hook = airsstack.hook

local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

-- pre-commit-hooks judges every file that it is given, and all that the next commit adds.
local new, is_listed = upstream and airsstack.git.pending().added or {}, {}
for _, path in ipairs(new) do is_listed[path] = true end
for _, file in ipairs(hook.files()) do
  local is_edit = file.status == "modified" or file.status == "type_changed"
  if not is_listed[file.path] and (upstream or not is_edit) then new[#new + 1] = file.path end
end
if #new == 0 then return end

local paths = airsstack.git.tracked()
local all = table.concat(paths, "/")
local fold = utf8.len(all) == #all and string.lower or require("lib.fold")

-- The name of each file and folder by its folded form, and for each that collides another spelling.
local spellings, rivals, visited = {}, {}, {}
for i = 1, #paths do
  local name = paths[i]
  while true do
    local key = fold(name)
    local other = spellings[key]
    if other and other ~= name then rivals[name], rivals[other] = other, name else spellings[key] = name end
    name = name:match("^(.*)/")
    if not name or visited[name] then break end
    visited[name] = true
  end
end

for _, path in ipairs(next(rivals) and new or {}) do
  local name = path
  while name and not rivals[name] do name = name:match("^(.*)/") end
  if name then hook.problem(path, nil, ("%q and %q differ only in case"):format(name, rivals[name])) end
end
