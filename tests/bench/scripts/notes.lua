-- Prints each note's title and open tasks, and how often each tag and link is used.
local lines, uses = {}, {}
for _, path in ipairs(airsstack.glob.walk(".", "**/*.md")) do
  local text, tasks = airsstack.fs.read(path), 0
  for _ in text:gmatch("\n%- %[ %]") do tasks = tasks + 1 end
  for tag in text:gmatch("#%a+") do uses[tag] = (uses[tag] or 0) + 1 end
  for link in text:gmatch("%[%[[^%]]+%]%]") do uses[link] = (uses[link] or 0) + 1 end
  lines[#lines + 1] = ("%s\t%s\t%d"):format(path, text:match("^# ([^\n]*)"), tasks)
end
for key, count in pairs(uses) do lines[#lines + 1] = key .. "\t" .. count end
table.sort(lines)
print(table.concat(lines, "\n"))
