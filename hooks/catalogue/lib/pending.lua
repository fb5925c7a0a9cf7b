-- Asks once about the next commit. pre-commit-hooks goes by it, even for a push or for all files.

local pending = airsstack.git.pending()

local added = {}
for _, path in ipairs(pending.added) do added[path] = true end

return {
  ---@type fun(path: string): boolean
  adds = function(path) return added[path] == true end,
  is_conflicted = pending.has_message and (pending.operation == "merge" or pending.operation == "rebase"),
}
