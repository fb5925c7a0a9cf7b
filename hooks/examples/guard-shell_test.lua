-- These commands are only ever parsed.
local check = require("guard-shell")

local function all(commands, reason)
  for _, command in ipairs(commands) do
    local problem = check(command)
    assert(reason and problem and problem:find(reason, 1, true) or not reason and not problem, command)
  end
end

return {
  denies_force_pushes = function()
    all({
      "git push -f", "git push origin main --force", "git push -uf origin x", "git push origin +main",
      "git push --force-with-lease=main", "git push --mirror", "/usr/bin/git -c a=b --no-pager push -f",
      "cd x && git -C . push -f", "sudo sh -c 'git push --force'", "echo $(git push -f)",
      "bash <<EOF\ngit push -f\nEOF", "env A=1 g\\it pu''sh {-f,origin}",
    }, "force-push")
  end,

  denies_wiping_root_or_home = function()
    all({
      "rm -rf /", "rm -r -f /*", "sudo rm --recursive //", "rm / -R", "rm -fr ~", "rm -rf ~/", "rm -rf ~/*", "rm -rf ~/..",
      'rm -rf "$HOME"', "rm -rf ${HOME:?}/", "rm -rf /home/someone", "rm -rf -- /tmp/..", "cd && rm -rf .", "cd /; rm -rf *",
      "rm -rf ~/.*", "rm -rf ~/.[!.]*", "rm -rf ~/**", "find ~ -delete", "find / -exec rm -rf {} +", 'pushd ~ && rm -rf "$PWD"',
    }, "recursive delete")
  end,

  starts_from_the_agents_folder = function()
    assert(check("rm -rf *", "/home/me") and check("rm -rf ..", "/home/me/project"))
    assert(not check("rm -rf *", "/home/me/project"))
  end,

  passes_mere_mentions = function()
    all({ "echo 'git push -f'", "cat <<EOF\ngit push -f\nrm -rf /\nEOF", "git commit -m 'push -f'", "# rm -rf /" })
  end,

  passes_everyday_commands = function()
    all({
      "", "> log", "git", "git push", "git push --follow-tags -u origin fix", "git fetch -f", "git -C push status -f",
      "rm -rf build", "rm -rf *", "rm -rf ../x", "rm -rf ~/project/build", "rm -rf /tmp/x", "rm -rf $HOMEBREW", "rm --force /",
      "rm -rf '~'", "rm -rf ~/*.log", "find ~ -name '*.tmp' -delete", "git push --dry-run --force",
    })
  end,
}
