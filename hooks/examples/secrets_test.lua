local scan = require("secrets")

-- Made up, and put together here so that this file can be committed.
local AWS = "AKIA" .. ("Q"):rep(16)

local function report(content, path)
  local findings = {}
  scan(path or "f", content, findings)
  return table.concat(findings, "; ")
end

return {
  gives_the_line_and_not_the_secret = function()
    assert(report("a\r\n\r\nkey = " .. AWS .. "\r\n\n" .. AWS) == "f:3: an AWS access key; f:5: an AWS access key")
  end,

  knows_each_kind = function()
    local tail = ("a1"):rep(20)
    for secret, name in pairs({
      ["ghp_" .. tail] = "GitHub", ["github_pat_" .. tail] = "GitHub", ["glpat-" .. tail] = "GitLab",
      ["xoxb-" .. tail] = "Slack", ["sk_live_" .. tail] = "Stripe", ["AIza" .. tail] = "Google",
      ["sk-ant-" .. tail] = "Anthropic", ["-----BEGIN RSA " .. "PRIVATE KEY-----"] = "private key",
    }) do
      assert(report(secret):find(name, 1, true), name)
    end
  end,

  looks_inside_binary_files = function()
    assert(report("\0\255" .. AWS) == "f:1: an AWS access key")
    assert(report("\255\254" .. ("\n" .. AWS):gsub(".", "%0\0")) == "f:2: an AWS access key")
  end,

  passes_lookalikes = function()
    assert(report("AKIA123 ghp_short -----BEGIN PUBLIC KEY-----") == "")
  end,

  the_marker_covers_its_own_line_only = function()
    assert(report(AWS .. " # secrets:allow\n" .. AWS) == "f:2: an AWS access key")
  end,

  a_file_name_stays_on_one_line = function()
    assert(report(AWS, "a\nb") == "a?b:1: an AWS access key")
  end,
}
