local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

local find = airsstack.secrets.find_private_keys
if upstream then
  -- To pre-commit-hooks, a header anywhere is a key.
  local has_header = airsstack.regex.compile("BEGIN (?:(?:RSA |DSA |EC |OPENSSH |ENCRYPTED |SSH2 ENCRYPTED )?PRIVATE KEY"
    .. "|PGP PRIVATE KEY BLOCK|OpenVPN Static key V1)|PuTTY-User-Key-File-[2]").is_match
  for _, file in ipairs(require("lib.content").files_with(has_header)) do airsstack.hook.problem(file.path, nil, "a private key") end
  return
end

for _, file in ipairs(require("lib.content").files_with(function(text) return find(text)[1] end)) do
  require("lib.leaks")(file, { find = find })
end
