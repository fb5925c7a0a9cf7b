-- Tells whether a copy starts a user's own file afresh, as `cp .env.example .env` does.

local words = require("lib.guard.words")

local TEMPLATES = "**/{*[._-],}{example,sample,template,dist,default,defaults}{,.*}"

---@param source string
---@param target string
---@param guard Guard
---@return boolean
return function(source, target, guard)
  local name = airsstack.path.basename(target)
  local is_template = words.fits(TEMPLATES, source) and source:find("%.[^/]*$") ~= nil
  local is_tested_first = guard.text:find("%-[efs] +['\"]?" .. target:gsub("%p", "%%%0")) ~= nil -- as in [ -f .env ] || cp
  return not is_tested_first and (is_template or require("lib.guard.work").is_irreplaceable(name))
end
