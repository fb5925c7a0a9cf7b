---@diagnostic disable: duplicate-set-field
local notify = require("notify")

-- Notifies a webhook that answers with this status, and returns the request that it got.
local function simulate(status, event)
  local sent
  airsstack.http.request = function(request)
    sent = request
    return { status = status, headers = {}, body = "" }
  end
  notify("https://chat.example/secret", event)
  return sent
end

return {
  names_the_agent_and_the_project = function()
    local sent = simulate(200, { host = "claude", cwd = '/home/me/my "shop"' })
    assert(sent.url == "https://chat.example/secret")
    assert(airsstack.json.decode(sent.body).text == 'claude has finished in my "shop"', sent.body)
  end,

  sends_nothing_of_the_conversation = function()
    assert(not simulate(204, { cwd = "/p", prompt = "private", raw = { last_assistant_message = "private" } }).body:find("private"))
  end,

  fails_on_a_refusal_without_showing_the_url = function()
    local ok, message = pcall(simulate, 403, { cwd = "/p" })
    assert(not ok and message == "the webhook answered 403", message)
  end,
}
