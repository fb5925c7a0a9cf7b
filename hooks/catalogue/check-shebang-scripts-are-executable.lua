local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

for _, file in ipairs(airsstack.hook.files()) do
  if file.kind == "file" and file.read(0, 2) == "#!" then
    local is_rust_attribute = file.read(2, 1) == "["
    if upstream or not is_rust_attribute and require("lib.text").is_text(file) then
      airsstack.hook.problem(file.path, 1, "has a #! line, but is not executable; use chmod +x and git add --chmod=+x")
    end
  end
end
