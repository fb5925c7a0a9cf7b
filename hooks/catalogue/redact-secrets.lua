-- Hides the secrets in a tool's output from the coding agent, and keeps it from writing their placeholders over them.

local hook = airsstack.hook

local event = hook.event()
local options = arg[1] and require("lib.options")({ allow = {}, pattern = {} }) or { allow = {}, pattern = {} }

if event.output then
  local redacted = require("lib.redaction").apply(event.output, options, event.command)
  if redacted ~= event.output then hook.redact(redacted) end
elseif event.kind == "before_tool" and (event.action ~= "shell" or (event.command or ""):find("[redacted", 1, true)) then
  for _, edit in ipairs(require("lib.guard.edits")(event)) do
    if edit.text:find("[redacted", 1, true) and require("lib.redaction").is_lost_by(edit, options) then
      hook.deny(("%q holds a secret that you were shown as [redacted...], and this would put that placeholder in its place. "
        .. "Edit only the lines around it, or ask the user. (rule redacted)"):format(edit.path))
    end
  end
end
