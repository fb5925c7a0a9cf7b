-- The benchmark generates rules0 to rules9.
local modules = {}
for i = 0, 9 do modules[i + 1] = require("rules" .. i) end

local branch, problems = airsstack.git.branch(), {}
for _, path in ipairs(airsstack.git.staged()) do
  for _, rules in ipairs(modules) do
    for _, rule in ipairs(rules) do problems[#problems + 1] = rule(path, branch) end
  end
end
if #problems > 0 then airsstack.hook.deny(table.concat(problems, "\n")) end
