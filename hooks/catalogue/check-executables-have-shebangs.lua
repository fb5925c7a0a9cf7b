local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

for _, file in ipairs(airsstack.hook.files()) do
  if file.kind == "executable" and file.read(0, 2) ~= "#!" and (upstream or require("lib.text").is_text(file)) then
    local cause = file.read(0, 5) == "\u{FEFF}#!" and "a byte order mark stands before its #!" or "has no #! line"
    airsstack.hook.problem(file.path, 1, "is executable, but " .. cause .. "; mend that, or use chmod -x and git add --chmod=-x")
  end
end
