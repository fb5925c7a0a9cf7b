-- A pre-push hook that refuses to update or delete a protected branch.
-- git sends the refs on stdin, so it needs no grants.
--
--   airsl run protect-branch.lua

local PROTECTED = "refs/heads/{main,master}"

---@param refs { remote_ref: string, local_oid: string }[]
---@return string? problem
local function check(refs)
  for _, ref in ipairs(refs) do
    if airsstack.glob.match(PROTECTED, ref.remote_ref) then
      local branch = ref.remote_ref:gsub("^refs/heads/", "")
      if ref.local_oid:find("^0+$") then return branch .. " is protected, and can't be deleted" end
      return branch .. " is protected: push to another branch and ask for a review"
    end
  end
end

if arg[0]:find("_test%.lua$") then return check end

local problem = check(airsstack.git.pushed())
if problem then airsstack.hook.deny(problem) end
