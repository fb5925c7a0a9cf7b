local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

require("lib.syntax")(function(_, read) return airsstack.xml.check(read) end, upstream)
