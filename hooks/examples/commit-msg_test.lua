local check = require("commit-msg")

local function refused(message, reason)
  local problem = assert(check(message), message)
  assert(problem:find(reason, 1, true), problem)
end

return {
  accepts_conventional_subjects = function()
    for _, message in ipairs({ "fix: a", "feat(api): é\n\nbody\n", "feat(a/b)!: c", "chore!: d" }) do
      assert(check(message) == nil, message)
    end
  end,

  accepts_what_git_writes = function()
    for _, message in ipairs({ "Merge branch 'x'", 'Revert "fix: a"', "fixup! x", "squash! x", "amend! x" }) do
      assert(check(message) == nil, message)
    end
  end,

  skips_comments_blank_lines_and_a_bom = function()
    assert(check("\u{FEFF}# note\r\n \r\nfix: a\r\n") == nil)
    refused("# fix: a\nwip", 'subject: "wip"')
  end,

  refuses_other_forms = function()
    for _, message in ipairs({ "fixed it", "fix:a", "fix: ", "fix(): a", "fix (a): b", "wip\nfix: a", "Merged it" }) do
      refused(message, "type(scope): description")
    end
  end,

  refuses_unknown_types = function()
    refused("feature: a", '"feature" is not')
    refused("Fix: a", '"Fix" is not')
    refused(": a", '"" is not')
  end,

  does_not_read_the_diff = function()
    refused("\n# ------------------------ >8 ------------------------\nfix: a", "is empty")
  end,
}
