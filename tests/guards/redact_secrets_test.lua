local token = "ghp" .. "_" .. airsstack.hash.sha256("made up"):sub(1, 18) .. "QwErTyUiOpAsDfGhJk"

---@param output string
---@param args string[]?
---@param command string?
local function run(output, args, command)
  local input = { command = command or "make" }
  local payload = { hook_event_name = "PostToolUse", tool_name = "Bash", tool_input = input, tool_response = { stdout = output, stderr = "" } }
  return airsstack.test.run("redact-secrets.lua", { host = "claude", payload = payload, args = args })
end

return {
  hides_a_secret_and_keeps_the_rest = function()
    local got = run("A=1\nTOKEN=" .. token .. "\nB=2")
    assert(got.reason == "A=1\nTOKEN=[redacted: a GitHub token]\nB=2", got.reason)
  end,

  leaves_clean_output_alone = function() assert(run("A=1").verdict == "pass") end,

  in_a_list_of_variables_the_name_is_enough = function()
    local listing = 'DB_PASSWORD=plain\n  API_KEY: plain\n  "A_TOKEN=plain",\nHOME=plain\nSSH_KEY=/a/b\nUSE_AUTH=true'
    local want = listing:gsub("plain", "[redacted: a secret variable]", 3)
    for _, command in ipairs({ "env | grep _", "printenv", "docker compose -f a.yml config", "docker inspect web" }) do
      local got = run(listing, nil, command)
      assert(got.reason == want, command .. ": " .. got.reason)
    end
    assert(run("Output: " .. listing, nil, "env").reason == "Output: " .. want)
    assert(run(listing, nil, "env A=1 cat notes").verdict == "pass")
  end,

  options = function()
    assert(run(token, { "--allow", "^ghp_" }).verdict == "pass")
    assert(run("id CUST-12.", { "--pattern", [[CUST-\d+]] }).reason == "id [redacted].")
  end,
}
