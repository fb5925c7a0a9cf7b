-- Refuses a commit that stages conflict markers, a large file, or JSON, YAML or TOML that does not parse.
--
--   airsl run --allow-exec git hygiene.lua

local git = airsstack.git

local MAX_KIB = 1024
local PARSERS = {
  json = airsstack.json.decode,
  toml = airsstack.toml.decode,
  yaml = airsstack.yaml.decode_all,
  yml = airsstack.yaml.decode_all,
}
-- Data in name only: these allow comments, or are templates. Add your own.
local UNPARSED = "**/{tsconfig*.json,jsconfig*.json,.vscode/*.json,devcontainer.json,.eslintrc.json,templates/**}"
-- What git stages for a Git LFS file, and for a link to a file.
local POINTERS = { "^version https://git%-lfs", "^[%w_./-]+%.%a+$" }

---@param content string
---@return integer? line where a conflict starts. "=======" alone underlines headings, so it does not count.
local function conflict_line(content)
  local at = content:find("^<<<<<<< ") or content:find("^\u{FEFF}<<<<<<< ")
  at = at and 0 or content:find("\n<<<<<<< ", 1, true)
  if at and content:find("\n>>>>>>> ", at + 1, true) then
    return select(2, content:sub(1, at):gsub("\n", "")) + 1
  end
end

---@param path string
---@param content string
---@return string? problem to follow the path
local function check(path, content)
  if #content > MAX_KIB * 1024 then
    return (": %d KiB is over the limit of %d KiB"):format(math.ceil(#content / 1024), MAX_KIB)
  end
  local line = conflict_line(content)
  if line then return (":%d: conflict marker"):format(line) end

  local parse = PARSERS[airsstack.path.ext(path):lower()]
  if not parse then return nil end
  local ok, err = pcall(parse, content)
  if ok or airsstack.glob.match(UNPARSED, path) or content:find(POINTERS[1]) or content:find(POINTERS[2]) then return nil end
  return ": " .. tostring(err):gsub("^.-%.lua:%d+: ", ""):gsub("^%a+%.decode[_%a]*: ", "")
end

if arg[0]:find("_test%.lua$") then return check end

local problems = {}
for _, path in ipairs(git.staged()) do
  local ok, content = pcall(git.staged_content, path) -- a huge file does not fit under the memory ceiling
  local problem = not ok and ": too large, or unreadable: " .. tostring(content) or check(path, content)
  if problem then problems[#problems + 1] = path:gsub("%c", "?") .. problem end
end
if #problems > 0 then
  airsstack.hook.deny("some staged files are not fit to commit\n" .. table.concat(problems, "\n"))
end
