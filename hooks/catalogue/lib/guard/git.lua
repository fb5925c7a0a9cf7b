-- Version control: what discards changes, history, branches or stashes, and what skips hooks.

local DISCARDS = "This throws away changes that were never committed. Keep them with `git stash -u`, or ask the user."

local check = require("lib.guard.rules")({
  { name = "discard-changes", why = DISCARDS, deny = [[
    git reset --ha*|--merge
    git checkout -f|--force
    git switch -f|--force|--discard-changes
    git clean !-n|-i|--interactive|-h
    git checkout-index -f|--force
    git read-tree --reset -u
    git worktree remove -f|--force
    git submodule deinit -f|--force
    hg revert|purge
    hg update -C|--clean
    svn revert]], ask = [[
    git rm -r ... .|./ !--cached|-n
    git submodule update -f|--force]] },
  { name = "drop-stash", why = "A dropped stash is hard to get back. Leave it, or ask the user.", deny = "git stash drop|clear" },
  { name = "delete-branch", why = "This can lose commits that no other branch holds. Use `git branch -d` or a new name, or ask the user.", deny = [[
    git branch -D
    git branch -d|--delete -f|--force
    git update-ref -d|--delete]], ask = [[
    git branch -f|--force
    git checkout -B main|master|develop
    git switch -C|--force-create main|master|develop
    git update-ref ... refs/heads/*|head]] },
  { name = "rewrite-history", why = "This rewrites history, or removes what git could restore it from. Ask the user.", deny = [[
    git filter-branch|filter-repo !--analyze
    git-filter-repo !--analyze
    bfg
    git reflog expire|delete|drop !-n
    git gc --prune=now|--prune=all
    git prune !-n]], ask = [[
    git lfs migrate import|export
    git lfs prune -f|--force
    hg strip]] },
  { name = "force-push", why = "This can destroy commits on the remote. Use --force-with-lease on a branch of your own, or ask the user.", deny = [[
    git push -f|--force|--mirror|--prune !-n
    git push ... +* !-n]], ask = [[
    git push -d|--delete !-n
    git push ... :* !-n
    git push --force-with-lease ... main|master|trunk|develop|prod*|release*|*:main|*:master|*/main|*/master !-n
    git push --force-with-lease --all|--tags !-n]] },
  { name = "skip-hooks", why = "This skips the project's hooks. Fix what they report, or ask the user.", deny = [[
    git commit|push|merge|rebase|am|pull|cherry-pick --no-veri|--no-verif|--no-verify
    git commit -n !-uno
    git config ... core.hookspath * !--get|get
    git config ... core.hookspath --unset|--unset-all
    git config unset core.hookspath
    git config ... hook.*.* * !--get|get
    git ... core.hookspath=*|hook.*.enabled=* -c|--config-env]] },
})

---@param command Command
---@param guard Guard
return function(command, guard)
  local folder = (command.cwd or "") .. "/"
  local function within(other) return folder:sub(1, #other + 1) == other .. "/" end
  -- The files of a clone in the temp folder are the agent's own.
  local scratch = (within(guard.temp) or within("/tmp")) and not within(guard.project) and not within(guard.home)
  local subcommand = command.argv[command.argv[2] == "-C" and 4 or 2] or ""
  if scratch and (" reset clean checkout restore apply show "):find(" " .. subcommand .. " ", 1, true) and not next(command.assignments) then return end
  check(command, guard)
  local text = table.concat(command.argv, " ")
  local names_files = text:find(" checkout ") or text:find(" restore") or text:find(" rm ")
  if command.program == "git" and names_files then require("lib.guard.checkout")(command, guard) end
  if text:find("config ") or text:find(" %-c ") then require("lib.guard.settings")(command, guard) end
  local may_revert = command.program == "patch" or text:find(" apply") or command.writes and text:find(":")
  if may_revert and require("lib.guard.reverts")(command, guard) then guard.stop("deny", "discard-changes", DISCARDS) end
end
