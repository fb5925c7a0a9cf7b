local options = { assume_in_merge = false, upstream = false }
if arg[1] then require("lib.options")(options) end

-- A marker is seven characters long, unless the attribute conflict-marker-size says otherwise.
local may_have_marker = airsstack.regex.compile([[(?mR)^\x{FEFF}?(?:<<<|>>>>|\|\|\||===)]]).is_match

for _, file in ipairs(require("lib.content").files_with(may_have_marker)) do
  local conflicts = require("lib.conflicts")
  local report = options.upstream and conflicts.report_as_upstream or conflicts.report
  report(file, options.assume_in_merge)
end
