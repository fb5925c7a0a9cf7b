local lines
if arg[1] == "walk" then
  lines = airsstack.fs.walk(".")
elseif arg[1] == "glob" then
  lines = airsstack.glob.walk(".", "**/*.md")
else
  lines = airsstack.glob.walk(".", "**/*.*")
  for i, path in ipairs(lines) do lines[i] = airsstack.hash.hash_file(path) .. "  " .. path end
end
print(table.concat(lines, "\n"))
