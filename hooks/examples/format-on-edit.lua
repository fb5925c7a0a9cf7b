-- Formats each file that a coding agent has just edited, and tells it when a formatter objects.
-- A formatter that is not installed, and a file outside the grants, are skipped.
--
--   airsl run --host claude --allow-read . --allow-write . \
--     --allow-exec gofmt --allow-exec ruff --allow-exec rustfmt format-on-edit.lua
--
-- A rustfmt from rustup also needs --allow-read ~/.rustup.

---@type table<string, string[]>
local FORMATTERS = {
  go = { "gofmt", "-w" },
  py = { "ruff", "format", "--no-cache" },
  rs = { "rustfmt" },
}

---@param files string[] absolute, so that none reads as an option
---@return string[] complaints
local function format(files)
  local complaints = {}
  for _, file in ipairs(files) do
    local formatter = FORMATTERS[airsstack.path.ext(file)]
    local granted, exists = pcall(airsstack.fs.is_file, file)
    if formatter and granted and exists and airsstack.proc.which(formatter[1]) then
      local argv = { table.unpack(formatter) }
      argv[#argv + 1] = file
      local result = airsstack.proc.run(argv)
      if result.status ~= 0 then
        complaints[#complaints + 1] = ("%s could not format %s:\n%s"):format(formatter[1], file, result.stderr)
      end
    end
  end
  return complaints
end

if arg[0]:find("_test%.lua$") then return format end

local event = airsstack.hook.event()
local complaints = event.kind == "after_tool" and format(event.paths) or {}
if #complaints > 0 then airsstack.hook.inform(table.concat(complaints, "\n")) end
