-- Posts a line to a chat webhook when a coding agent has finished its turn. It sends the project's
-- name and nothing of the conversation. The URL is a secret, so it comes from the environment.
--
--   airsl run --host claude --fail-open --allow-env NOTIFY_URL --allow-net hooks.slack.com notify.lua

---@param url string
---@param event { host: string?, cwd: string? }
local function notify(url, event)
  local project = airsstack.path.basename(event.cwd or "a project")
  local response = airsstack.http.request({
    url = url,
    headers = { ["content-type"] = "application/json" },
    body = airsstack.json.encode({ text = ("%s has finished in %s"):format(event.host or "The agent", project) }),
    timeout = "5s",
  })
  if response.status >= 300 then error("the webhook answered " .. response.status, 0) end
end

if arg[0]:find("_test%.lua$") then return notify end

local event, url = airsstack.hook.event(), airsstack.env.get("NOTIFY_URL")
if event.kind == "stop" and url and url ~= "" then notify(url, event) end
