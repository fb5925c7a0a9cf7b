-- Tells a coding agent, as its session starts, the branch, what is uncommitted and the latest commits.
--
--   airsl run --host claude --allow-exec git session-context.lua

local MAX_LINES = 20

local SECTIONS = {
  { title = "Branch and uncommitted changes", argv = { "git", "--no-optional-locks", "status", "--short", "--branch" } },
  { title = "Latest commits", argv = { "git", "log", "--max-count=5", "--format=%h %s" } },
}

---@return string context empty outside a repository
local function describe()
  local lines = {}
  for _, section in ipairs(SECTIONS) do
    local result, count = airsstack.proc.run(section.argv), 0
    if result.status == 0 then
      lines[#lines + 1] = section.title .. ":"
      for line in result.stdout:gmatch("[^\n]+") do
        count = count + 1
        if count <= MAX_LINES then lines[#lines + 1] = "  " .. line end
      end
      if count > MAX_LINES then lines[#lines + 1] = ("  and %d more"):format(count - MAX_LINES) end
    end
  end
  return table.concat(lines, "\n")
end

if arg[0]:find("_test%.lua$") then return describe end

local context = describe()
if context ~= "" then airsstack.hook.inform(context) end
