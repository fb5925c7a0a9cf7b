---@diagnostic disable: duplicate-set-field
local describe = require("session-context")

-- Describes a repository in which git prints this, and fails where it is nil.
local function simulate(status, log)
  airsstack.proc.run = function(argv)
    local output = status
    if argv[2] == "log" then output = log end
    return { status = output and 0 or 128, stdout = output or "", stderr = "" }
  end
  return describe()
end

return {
  shows_changes_and_commits = function()
    assert(simulate("## main\n M a\n", "1a2b fix: a\n") == "Branch and uncommitted changes:\n  ## main\n   M a\nLatest commits:\n  1a2b fix: a")
  end,

  cuts_a_long_list_short = function()
    assert(simulate(("?? x\n"):rep(25)):find("\n  and 5 more$"))
  end,

  says_nothing_outside_a_repository = function()
    assert(simulate() == "")
  end,
}
