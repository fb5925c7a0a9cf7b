local options = arg[1] and require("lib.options")({ allow = {}, rule = {} }) or { rule = {} }
local find = airsstack.secrets.find

-- Tests are full of random values that open nothing.
local TESTS = "**/{{test,tests,Tests,*.Tests,testdata,spec,e2e,regress,testsuite,fixtures,__tests__,__mocks__,__fixtures__,__snapshots__,cassettes}/**,"
  .. "test_*.py,*{_test,_spec,.test,.spec,Test,Tests}.*}"

---@param text string
---@return airsstack.Secret[]
local function find_known_formats(text)
  local known = {}
  for _, secret in ipairs(find(text)) do
    if not secret.guess then known[#known + 1] = secret end
  end
  return known
end

local rules = {}
for _, rule in ipairs(options.rule) do
  local name, pattern = rule:match("^([^=]+)=(.+)")
  if not name or rules[name] then error("--rule takes NAME=REGEX, with a name of its own", 0) end
  rules[name] = require("lib.lines").matcher(pattern)
end

---@param text string
---@return any
local function may_leak(text)
  for _, matches in next, rules do
    if matches(text) then return true end
  end
  return find(text)[1]
end

local event = airsstack.hook.event()
local is_before_disk = event.kind == "prompt" or event.kind == "before_tool"
for _, file in ipairs(is_before_disk and require("lib.unwritten")(event) or require("lib.content").files_with(may_leak)) do
  if file.status ~= "merged" then
    local is_test = airsstack.glob.match(TESTS, file.path)
    require("lib.leaks")(file, { find = is_test and find_known_formats or find, rules = rules, allow = options.allow, added_only = true })
  end
end
