local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

require("lib.syntax")(function(_, read)
  local text = read()
  return airsstack.toml.check(text) or upstream and require("lib.toml10")(text) or nil
end, upstream)
