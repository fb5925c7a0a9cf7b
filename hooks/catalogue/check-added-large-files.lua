local options = { maxkb = 500, enforce_all = false, upstream = false }
if arg[1] then require("lib.options")(options) end

---@param file airsstack.file
---@return boolean
local function is_new(file)
  if options.upstream then return require("lib.pending").adds(file.path) end
  return file.status == "added" or file.status == "copied"
end

for _, file in ipairs(airsstack.hook.files()) do
  local is_large = file.size > options.maxkb * 1024 and file.attributes.filter ~= "lfs"
  if is_large and (options.enforce_all or is_new(file)) then
    airsstack.hook.problem(file.path, nil, ("%d KiB is over the limit of %s KiB"):format(math.ceil(file.size / 1024), options.maxkb))
  end
end
