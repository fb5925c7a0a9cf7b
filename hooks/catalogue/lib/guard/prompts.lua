-- An agent's skills and commands are prompts, and run nothing unless they declare hooks or grant tools.

local PROMPTS = "^(.*/%.%a+/(%a+)/)(.+)"
local FOLDERS = " skills commands prompts agents "
-- A key of the front matter, also in a quoted string or a flow mapping; and a command whose output is pasted in.
local AUTHORITY = [[(?im)(?:^|\\n|[{,'"])[\s\x{FEFF}]*['"]?(?:hooks|allowed[-_]?tools|permission[-_]?mode|mcp[-_]?servers|sandbox_mode|approval_policy)['"]?\s*(?::|=)]]
  .. "|^\\[mcp_servers|(?:^|\\s)!`|^\\s*```!|!\\{"

---@param text string?
---@return boolean
local function grants(text) return text ~= nil and airsstack.regex.is_match(AUTHORITY, text) end

---@param file string absolute
---@param guard Guard
---@return boolean # whether the call spells out what it writes there, and no prompt has or gains authority by it
return function(file, guard)
  local folder, kind, name = file:match(PROMPTS)
  if not folder or not FOLDERS:find(" " .. kind .. " ", 1, true) then return false end
  local may_be_settings = ("/" .. name):find("/%.") or name:find("hooks/") or name:find("%.json$") or airsstack.path.basename(name) == "airsl.toml"
  local skill = kind == "skills" and folder .. name:match("^[^/]*") .. "/SKILL.md" or file
  local existing = airsstack.hook.existing(file)
  if may_be_settings or grants(existing) or grants(airsstack.hook.existing(skill)) then return false end

  guard.edits = guard.edits or require("lib.guard.edits")(guard.event)
  local is_spelled_out = false
  for _, edit in ipairs(guard.edits) do
    if edit.path == file then
      local first, last = (existing or ""):find(edit.old or "", 1, true)
      local result = existing and edit.how == "part" and first and existing:sub(1, first - 1) .. edit.text .. existing:sub(last + 1)
      if grants(edit.text) or grants(result or nil) then return false end
      is_spelled_out = true
    end
  end
  return is_spelled_out
end
