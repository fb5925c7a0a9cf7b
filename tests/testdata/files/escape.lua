-- Tries each function on each way out of the folder "in" that links.sh makes.
local fs, refused = airsstack.fs, 0
local function denied(fn, ...)
  local ok, problem = pcall(fn, ...)
  assert(not ok and (problem:find(" denied: ") or problem:find("NUL")), table.concat({ ... }, " ") .. ": " .. tostring(problem))
  refused = refused + 1
end
local final_links = { "in/absolute", "in/relative", "in/chained", "in/dangling", "in/dir" }
local others = { "in/dir/f", "in/dir/../secret", "in/../out/secret", "in/none/../../out/secret", "in-sibling/secret", "in/mine\0/../../out/secret" }
for _, names in ipairs({ final_links, others }) do
  for _, name in ipairs(names) do
    for fn in ("read read_lines exists is_file is_dir stat canonicalize list walk mkdir"):gmatch("%S+") do denied(fs[fn], name) end
    for fn in ("write append atomic_write create_exclusive"):gmatch("%S+") do denied(fs[fn], name, "x") end
    denied(fs.same_content, "in/mine", name)
    denied(fs.copy, name, "in/got")
    denied(fs.copy, "in/mine", name)
    denied(airsstack.glob.walk, name, "*")
    denied(airsstack.hash.hash_file, name)
  end
end
for _, name in ipairs(others) do -- these act on a final link itself
  denied(fs.remove, name)
  denied(fs.remove_dir, name)
  denied(fs.rename, name, "in/got")
  denied(fs.rename, "in/mine", name)
end
print("refused " .. refused)
